version: 1
description: Patterns and word lists. Needs no model and no network.
recognizers: [rules]
