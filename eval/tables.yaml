# The tables that `python -m eval.tables` writes into the pages.
#
# from     A .csv, .jsonl or .json file in eval/results.
# rows     The key under which a JSON file holds its rows. The entries of a mapping gain `key`.
# where    For each field, the values to keep, in the order to show them.
# columns  Each heading, with a `str.format` template. A field may be a dotted path, and `!i` adds its interval.
# across   A template for further headings. Rows that agree in `columns` share a line, and `cell` fills it.
# names    Replaces whole cells or headings.

headline:
  from: accuracy.json
  rows: sets
  where: {set: [heldout], pipeline: [hybrid, llm, rules]}
  columns: {Pipeline: "`{pipeline}`", Identifiers removed: "{removed!i:.3f}", Clinical look-alikes kept: "{kept!i:.3f}"}

real_text:
  from: real_text.json
  columns:
    System: "{system}"
    Names, web: "{ewt.names:.3f}"
    Posts: "{wnut17.names:.3f}"
    Wikipedia: "{wikigold.names:.3f}"
    False, case reports: "{case_reports.false:.1f}"
    Pathology: "{pathology.false:.1f}"
    Terms kept: "{ncbi_disease.kept:.3f}"
parts:
  from: parts.json
  columns:
    Setting: "{variant}"
    Leaks: "{leaks}"
    Lost: "{lost}"
    Names, posts: "{wnut17.names:.3f}"
    Terms kept: "{ncbi_disease.kept:.3f}"
heldout:
  from: accuracy.json
  rows: sets
  where: {set: [heldout]}
  columns:
    Pipeline: "{pipeline}"
    Removed: "{removed!i:.3f}"
    Kept: "{kept!i:.3f}"
    Micro F1: "{micro_f1:.3f}"
    Macro F1: "{macro_f1:.3f}"
    Value F1: "{value_f1:.3f}"
development:
  from: accuracy.json
  rows: sets
  where: {set: [dev, tuning, merging, terms, varied], pipeline: [hybrid, llm, rules]}
  columns: {Notes: "{set}"}
  across: "{pipeline}"
  cell: "{removed:.3f}, {kept:.3f}"
asq_phi:
  from: accuracy.json
  rows: sets
  where: {set: [asq_phi], pipeline: [hybrid, llm, rules]}
  columns: {Pipeline: "{pipeline}", Removed: "{removed!i:.3f}"}
pathology:
  from: accuracy.json
  rows: sets
  where: {set: [pathology]}
  columns: {Pipeline: "{pipeline}", Surplus: "{surplus:.4f}", Words reread: "{reread:.0%}"}
names:
  from: accuracy.json
  rows: names
  columns: {Group: "{group}", Names: "{identifiers}", Removed: "{removed!i:.2f}"}
fake_names:
  from: fake_names.json
  columns:
    Words: "{words:,}"
    Taken for names: "{taken_for_names}"
    Given fake names: "{fake_names}"
    Per 10,000 words: "{per_10000_words:.2f}"

meddocan:
  from: meddocan.json
  columns: &scores
    Precision: "{recognition.micro.precision:.3f}"
    Recall: "{recognition.micro.recall:.3f}"
    Micro F1: "{recognition.micro.f1:.4f}"
    Macro F1: "{recognition.macro.f1:.3f}"
meddocan_best:
  from: meddocan_best.json
  columns: *scores
training_speed:
  from: training_speed.json
  columns: {Trainer: "{trainer}", Settings: "{settings}", Tokens a CPU second: "{tokens_per_s}"}
adapting:
  from: adapting.json
  columns: {Set: "{set}"}
  across: "Seed {seed}"
  cell: "{f1_before:.3f}→{f1_after:.3f}"
few_shot:
  from: few_shot.jsonl
  columns:
    Examples: "{selection}"
    Micro F1: "{micro_f1:.3f}"
    Macro F1: "{macro_f1:.3f}"
    Recall@5: "{recall@k:.3f}"
    MRR: "{mrr:.3f}"
    nDCG@5: "{ndcg@k:.3f}"
vllm:
  from: vllm.json
  columns: {Caller: "{caller}", Sentences: "{sentences}", With spans: "{with_spans}", Same answer: "{same}"}
llama_cpp:
  from: llama_cpp.json
  columns: {Serving: "{serving}", Answered: "{answered}", Set aside: "{set_aside}"}

default_speed:
  from: default_speed.json
  rows: rows
  columns: {Run: "{key}", Seconds: "{seconds:.1f}", CPU seconds: "{cpu_seconds:.1f}", Peak MiB: "{peak_mib:,}"}
default_limits:
  from: default_speed.json
  columns:
    Machine: "{machine}"
    Characters: "{characters:,}"
    Tenfold: "{tenfold.seconds:.0f} s, {tenfold.peak_mib:,} MiB"
    Times Presidio's speed: "{times_presidio}"
    Cold start: "hybrid {start.hybrid:.1f} s, rules {start.rules:.1f} s"
model_speed:
  from: model_speed.json
  rows: rows
  columns: {Run: "{name}", Characters/s: "{speed:,}", int8 gains: "{onnx_is:.1f}×", Micro F1: "{f1:.4f}"}
  names:
    generate: "`transformers.generate`, fp32, batches of 32"
    vllm: vLLM's CPU build, fp32
    transformers: llmdeid, fp32
    onnx: llmdeid, int8 (the default)
model_machine:
  from: model_speed.json
  columns: {Machine: "{machine}", Documents: "{documents}"}
rules_speed:
  from: rules_speed.json
  columns: {Machine: "{machine}", rules: "{rules:,.0f}", Presidio: "{presidio:,.0f}"}
scale:
  from: scale.json
  columns: {Notes: "{notes:,}", Knowledge: "{knowledge}", CPU seconds: "{cpu_seconds:.1f}", Peak MiB: "{peak_mib}"}

scaling:
  from: converged_scaling.csv
  columns: {Model: "{model}"}
  across: "{method}"
  cell: "{micro_f1!i:.3f}"
  names: {icl: ICL, lora: LoRA, full: Full tuning}
ablations:
  from: ablations.csv
  where:
    method: [icl, lora]
    name: [No filters, No deduplication, A sentence of context on each side, Augmentation, fp32 in place of int8]
  columns:
    Method: "{method}"
    Setting: "{name}"
    Micro F1: "{micro_difference:+.3f} ({micro_p:.3f})"
    Macro F1: "{macro_difference:+.3f} ({macro_p:.3f})"
  names: {icl: ICL, lora: LoRA}
normalization:
  from: converged_normalization.csv
  columns: {System: "{name}", Micro F1: "{value_micro_f1!i:.3f}"}
systems:
  from: systems.csv
  columns:
    System: "{name}"
    Held-out F1: "{held_out_micro_f1:.3f}"
    Dev micro F1: "{micro_f1!i:.3f}"
    Macro F1: "{macro_f1:.3f}"
    p: "{micro_p:.3f}"
    Characters/s: "{characters_per_second:,}"
    Training seconds: "{train_seconds:,.0f}"
methods:
  from: methods.csv
  columns: {Method: "{name}", Micro F1: "{micro_f1!i:.3f}"}
seq2seq:
  from: seq2seq.csv
  columns: {System: "{name}", Micro F1: "{micro_f1!i:.3f}", Macro F1: "{macro_f1:.3f}"}
writer:
  from: writer.json
  columns:
    Run: "{run}"
    Removed: "{removed:.3f}"
    Micro F1: "{micro_f1:.3f}"
    Value F1: "{value_f1:.3f}"
    Settled values: "{settled_f1:.3f}"
