# llmdeid train pythia/best --set data.train=meddocan/train.jsonl --set output=my-model
version: 1
description: The most accurate recipe for two CPU cores. Measured on pythia-70m alone, which can't use four bits or ZeRO-3 here.
extends: pythia/lora
# Recombined sentences hold more spans than real ones, which leaves the model too ready to write one.
threshold: 0.7
lora:
  r: 64
  alpha: 64
data:
  empty_share: 0.24
  max_alike: 40
  validation_share: 0
augment:
  swap: 0.6
  recombine: 0.45
  blend: 0.3
  scatter: 0.5
  rare_labels: 120
trainer:
  num_train_epochs: 16
  seed: 1

# The model learns to copy spans from easier sentences.
first:
  data: {empty_share: 0.13, max_alike: 50}
  augment: {swap: 0.5, blend: 0, scatter: 0}
  trainer: {num_train_epochs: 13, seed: 42}

sizes:
  pythia-14m: {trainer: {learning_rate: 5e-4}}
  pythia-31m: {trainer: {learning_rate: 3e-4}}
  pythia-70m:
    model: {reset_queries: [4, 5]}
    first: {trainer: {learning_rate: 2.5e-4}}
    trainer: {learning_rate: 1.8e-4}
  pythia-160m: {trainer: {learning_rate: 1.8e-4}}
  pythia-410m: {trainer: {learning_rate: 1.8e-4}}
  pythia-1b: {trainer: {learning_rate: 1.8e-4}}
  pythia-1.4b: {trainer: {learning_rate: 1.8e-4}}
  pythia-2.8b: {trainer: {learning_rate: 1.8e-4}}
