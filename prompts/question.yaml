# A further wording for augment.templates.
version: 1
prompt: "Note: {text}\nWhich words could identify someone?\n\n"
