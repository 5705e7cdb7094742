# llmdeid train baselines/encoder --set data.train=notes.jsonl --set output=my-encoder
# With a GPU, add: --set model.name=FacebookAI/xlm-roberta-base --set model.layers=null --set trainer.learning_rate=5e-5
version: 1
description: A pretrained encoder with BILUO tags and sliding windows, sized for two CPU cores.
system: encoder
model:
  name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  layers: 6
  freeze_embeddings: true
  dropout: 0
windows: {length: 96, overlap: 24} # in the encoder's tokens
data:
  empty_share: 0.25
trainer:
  num_train_epochs: 5
  per_device_train_batch_size: 8
  learning_rate: 5e-4
  adam_beta2: 0.98
  warmup_steps: 0.05
  logging_steps: 50
  eval_strategy: epoch
  save_steps: 500
  save_total_limit: 2
