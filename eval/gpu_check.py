"""Checks the GPU paths on models built from configs, with no downloads: python eval/gpu_check.py

It trains with bf16 LoRA, QLoRA, ZeRO-2 and ZeRO-3, reloads each folder, and times generation. A path passes when its
loss falls and its folder annotates. With --cpu it runs the same commands on a tiny model, to check the script itself.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tokenizers
import torch
import transformers

import llmdeid

ACCELERATE = Path(__file__).parent.parent / "recipes" / "accelerate"
PYTHIA_1B = {"hidden_size": 2048, "intermediate_size": 8192, "num_hidden_layers": 16, "num_attention_heads": 8}
TINY = {"hidden_size": 64, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
PATHS = {
    "bf16 LoRA": ("single", "pythia/lora"),
    "QLoRA": ("single", "pythia/qlora"),
    "ZeRO-2 LoRA": ("zero2", "pythia/lora"),
    "ZeRO-3 full": ("zero3", "pythia/full"),
}


def build_model(folder: Path, notes: list[llmdeid.Document], shape: dict[str, int]) -> None:
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator((note.text for note in notes), 4000, special_tokens=["<|endoftext|>"], show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(bpe.to_str()), eos_token="<|endoftext|>"
    )
    tokenizer.save_pretrained(folder)
    config = transformers.GPTNeoXConfig(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=0, **shape)
    transformers.GPTNeoXForCausalLM(config).save_pretrained(folder)


def check(config: str, recipe: str, work: Path, notes: list[llmdeid.Document], on_gpu: bool) -> dict[str, object]:
    output = work / f"{config}-{Path(recipe).name}"
    ranks = 1 if config == "single" or not on_gpu else torch.cuda.device_count()
    settings = [f"model.name={work / 'base'}", f"data.train={work / 'notes.jsonl'}", f"output={output}"]
    settings += ["data.validation_share=0", "trainer.max_steps=30", "trainer.logging_steps=10", "trainer.bf16=true"]
    launch = [sys.executable, "-m", "accelerate.commands.accelerate_cli", "launch", "--num_processes", str(ranks)]
    launch += ["--config_file", str(ACCELERATE / f"{config}.yaml"), "-m", "llmdeid.train", recipe]
    if subprocess.run([*launch, *(f"--set={setting}" for setting in settings)], stdout=sys.stderr).returncode:
        return {"passed": False}
    losses = json.loads((output / "llmdeid.json").read_text())["training"]["losses"]
    pipeline = llmdeid.Pipeline.load(output)
    began = time.perf_counter()
    read = sum(len(note.text) for note in pipeline.annotate(notes, on_bad=lambda _: None))
    speed = round(read / (time.perf_counter() - began))
    return {"passed": losses[-1] < losses[0] and read > 0, "ranks": ranks, "losses": losses, "characters_per_s": speed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true")
    on_gpu = not parser.parse_args().cpu
    if on_gpu and not torch.cuda.is_available():
        sys.exit("No CUDA device was found. Pass --cpu to check the script itself.")
    os.environ["HF_HUB_OFFLINE"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        subprocess.run(
            [sys.executable, "-m", "llmdeid", "synth", "-o", work / "notes.jsonl", "--count=200"], check=True
        )
        notes = list(llmdeid.read(work / "notes.jsonl"))
        build_model(work / "base", notes, PYTHIA_1B if on_gpu else TINY)
        results = {name: check(*how, work, notes[: 100 if on_gpu else 2], on_gpu) for name, how in PATHS.items()}
    print(json.dumps({"device": torch.cuda.get_device_name() if on_gpu else "cpu", **results}, indent=2))
    sys.exit(not all(result["passed"] for result in results.values()))


if __name__ == "__main__":
    main()
