version: 1
description: The default. Rules and the bundled English model together; --model DIR puts your own in its place.
recognizers: [rules, tuned]
model: bundled
