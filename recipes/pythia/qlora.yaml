# llmdeid train pythia/qlora --set data.train=notes.jsonl --set output=my-model --set model.name=EleutherAI/pythia-2.8b
version: 1
description: LoRA over a 4-bit (NF4) base, for large models on small GPUs. Needs the qlora extra.
extends: pythia/lora
method: qlora
