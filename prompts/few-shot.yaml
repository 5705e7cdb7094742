# For the icl pipeline. Each example is `prompt`, its answer and `end`, so a blank line closes an answer.
version: 1
instruction: "List the sensitive health information in each text, one TYPE: span a line.\n\n"
prompt: "Text: {text}\n"
end: "\n"
