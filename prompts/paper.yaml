# The SREDH organisers' string, with their added tokens and their loss over the prompt as well.
version: 1
prompt: "<|endoftext|> {text}\n\n####\n\n"
closed_lines: false
end: " <|END|>"
added_tokens: ["<|END|>", "<|pad|>", "\n\n####\n\n"]
train_on_prompt: true
