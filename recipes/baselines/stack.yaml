# llmdeid train baselines/stack --set 'members=[my-crf, my-lstm, my-model]' --set data.train=notes.jsonl --set output=DIR
# It learns from the validation notes alone, so keep the members' data.train, data.validation_share and trainer.seed.
version: 1
description: A stacker, which learns on held-out notes which of several pipelines' spans to keep.
system: stack
trainer:
  penalty: 1 # higher keeps it closer to a plain vote
