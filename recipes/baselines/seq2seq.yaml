# llmdeid train baselines/seq2seq --set data.train=notes.jsonl --set output=my-t5
version: 1
description: FLAN-T5, tuned to write the same answers as Pythia.
system: seq2seq
prompt: compact
model:
  name: google/flan-t5-small
  freeze_embeddings: true
  dropout: 0
data:
  empty_share: 0.25
trainer:
  num_train_epochs: 3
  per_device_train_batch_size: 16
  learning_rate: 1e-3
  adam_beta2: 0.98
  warmup_steps: 0.05
  logging_steps: 25
  save_steps: 200
  save_total_limit: 2
