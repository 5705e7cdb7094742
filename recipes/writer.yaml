# llmdeid train writer --set data.train=sentences.jsonl --set output=writer-model
# llmdeid/models/writer/README.md has the commands of its three stages.
version: 1
description: How the bundled generative model is trained, in single passes over invented sentences.
extends: pythia/lora
prompt: dated
model:
  reset_queries: [4, 5]
lora:
  r: 64
  alpha: 64
data:
  max_chars: 140
  # `synth --sentences` has chosen and varied the sentences already.
  validation_share: 0
  empty_share: 1
  max_alike: null
  replay_ratio: 0
augment:
  swap: 0
  rare_labels: 0
trainer:
  num_train_epochs: 1
  per_device_train_batch_size: 24
  optim: muon
  learning_rate: 5e-4
  logging_steps: 25
  save_steps: 100
