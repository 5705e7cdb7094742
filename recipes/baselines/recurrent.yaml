# llmdeid train baselines/recurrent --set data.train=notes.jsonl --set output=my-lstm
version: 1
description: A bidirectional LSTM (or GRU) over words and characters, with a CRF layer. Needs no download.
system: recurrent
network:
  cell: lstm
  layers: 1
  hidden: 128
  embedding: 64
  dropout: 0.3
windows: {length: 64, overlap: 24} # in words
data:
  empty_share: 0.3
trainer:
  num_train_epochs: 15
  per_device_train_batch_size: 16
  learning_rate: 6e-3
  warmup_steps: 0.02
  logging_steps: 100
  eval_strategy: epoch
  save_steps: 500
  save_total_limit: 2
