# For chat models, which get it as the user's turn, and as a second wording for augment.templates.
version: 1
prompt: "List the sensitive health information in this text, one TYPE: span a line.\nText: {text}\n\n"
