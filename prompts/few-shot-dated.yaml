# `few-shot`, with a line for each sentence's country and day where they are known: for a pool with ISO values.
version: 2
instruction: "List the sensitive health information in each text, one TYPE: span a line.\n\n"
prompt: "{setting}Text: {text}\n"
end: "\n"
