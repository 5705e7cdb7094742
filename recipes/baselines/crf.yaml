# llmdeid train baselines/crf --set data.train=notes.jsonl --set output=my-crf
version: 1
description: A conditional random field over written features. Needs the crf extra, and no torch.
system: crf
data:
  # The share of the sentences without spans to learn from. They take most of the time, and teach little.
  empty_share: 0.5
trainer:
  c1: 0.02 # L1 and L2 penalties
  c2: 0.08
  max_iterations: 100
