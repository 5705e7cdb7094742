# llmdeid train english-polish --set data.train=retold.jsonl --set model.start_from=english-model --set output=polished
# llmdeid/models/english/README.md has the `synth` command that makes the corpus.
version: 1
description: The second stage of the bundled English model, mostly on retold exemplars.
extends: english
data:
  # A sentence with no span is the same in each retelling, and teaches what to leave.
  max_duplicates: 3
trainer:
  learning_rate: 5e-4
