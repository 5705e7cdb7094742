# The default for tuned models. Every token here is paid for on every sentence, so there are three.
# The opening line break takes the place where Pythia parks its attention, which would garble a first word.
version: 1
prompt: "\n {text}\n\n"
none: ""
short_labels: true
