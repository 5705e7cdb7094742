version: 1
description: The bundled English model alone.
recognizers: [tuned]
model: bundled
