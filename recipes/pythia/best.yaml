# llmdeid train pythia/best --set data.train=meddocan/train.jsonl --set output=my-model
version: 1
description: The most accurate recipe for two CPU cores. Measured on pythia-70m alone, which can't use four bits or ZeRO-3 here.
extends: pythia/lora
# Recombined sentences hold more spans than real ones, which leaves the model too ready to write one.
threshold: 0.8
lora:
  r: 64
  alpha: 64
data:
  empty_share: 0.13
  max_alike: 50
  validation_share: 0
augment:
  swap: 0.5
  recombine: 0.45
  rare_labels: 120
trainer:
  num_train_epochs: 13

sizes:
  pythia-14m: {trainer: {learning_rate: 5e-4}}
  pythia-31m: {trainer: {learning_rate: 3e-4}}
  pythia-70m: {model: {reset_queries: [4, 5]}, trainer: {learning_rate: 2.5e-4}}
  pythia-160m: {trainer: {learning_rate: 2e-4}}
  pythia-410m: {trainer: {learning_rate: 2e-4}}
  pythia-1b: {trainer: {learning_rate: 2e-4}}
