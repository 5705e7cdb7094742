# llmdeid study run converged --train meddocan/train.jsonl --test meddocan/dev.jsonl --jobs 2
version: 1
name: converged
corpora:
  main: {train: 50, test: 50}
  # The same training notes. A few-shot prompt is six times as long as its sentence.
  few: {train: 50, test: 6}
  synth: {synth: 3000, locale: en_AU, sentences: true, fewest_values: 1, train: 2000, test: 200}
equal: {epochs: 24, batch: 16}
pythia:
  k: 5
  deduplicate: true
  window: 0
  augment: false
  seed: 0
  recipe:
    # F1 on ten notes wavers. With less patience, a run stops by chance while its loss is still falling.
    patience: 4
    data.max_chars: 200
    data.empty_share: 0.3
    data.validation_share: 0.2
    # A falling rate would flatten every curve, and would put a cell that stops early on other terms.
    trainer.lr_scheduler_type: constant_with_warmup
    trainer.warmup_steps: 30
  pipeline: {decoding: free, raw: true, gate: false, backend.kind: onnx, max_tokens: 96}

tables:
  converged_scaling:
    cells:
      - {model: [pythia-14m, pythia-31m], method: lora, rates: &adapters [4e-4, 1.2e-3]}
      - {model: pythia-70m, method: lora, rates: [1.5e-4, 4e-4]}
      - {model: [pythia-14m, pythia-31m], method: full, rates: [6e-5, 2e-4]}
      - {model: pythia-70m, method: full, rates: [2e-5, 6e-5]}
      - corpus: few
        model: [pythia-14m, pythia-31m, pythia-70m, pythia-160m, pythia-410m, pythia-1b, pythia-1.4b]
        method: icl
  converged_normalization:
    cells:
      - {corpus: synth, method: rules}
      - corpus: synth
        model: [pythia-14m, pythia-31m]
        method: lora
        rates: *adapters
        # F1 looks at spans alone, and levels off long before the values do.
        recipe: {prompt: dated, trainer.metric_for_best_model: loss, patience: 2}
      - corpus: synth
        model: [pythia-14m, pythia-31m, pythia-70m, pythia-160m]
        method: icl
        pipeline: {examples.prompt: few-shot-dated}

figures:
  prefix: converged
  sizes: {recognition: converged_scaling, normalization: converged_normalization}
