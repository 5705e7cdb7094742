"""One tuned model, run in several ways on the same notes and cores, with accuracy beside speed.

    python -m eval.model_speed MODEL GOLD [--documents N] [--vllm VENV/bin/python] > eval/results/model_speed.json

Each run has a process of its own and no gate. Times leave out loading. vLLM and the default take turns, five times, so
that both meet the same load on the host; `onnx_is` is the median of the ratios within a turn.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import llmdeid
from eval import machine

# The baseline needs the model's prompts and filters, which have no public interface.
from llmdeid.models.generative.backends import Reply, Request
from llmdeid.models.generative.recognizer import LlmRecognizer
from llmdeid.models.manifest import LmManifest

CONTENDERS = {
    "generate": [],
    "transformers": ["backend.kind=transformers"],
    "vllm": ["backend.kind=vllm"],
    "onnx": ["backend.kind=onnx"],
}
PAIR, TURNS = ("vllm", "onnx"), 5
Notes = list[llmdeid.Document]


class Generate:
    """`transformers.generate` in fp32, on batches of 32 prompts sorted by length."""

    context = 2048

    def __init__(self, folder: Path) -> None:
        import torch
        import transformers

        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, padding_side="left")
        self.tokenizer.pad_token = self.tokenizer.eos_token
        self._model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    def complete(self, requests: Sequence[Request]) -> list[Reply]:
        end, replies = self.tokenizer.eos_token_id, {}
        by_length = iter(sorted(requests, key=lambda request: len(self.tokenizer.encode(request.prompt))))
        while batch := list(itertools.islice(by_length, 32)):
            inputs = self.tokenizer([request.prompt for request in batch], padding=True, return_tensors="pt")
            rows = self._model.generate(**inputs, max_new_tokens=batch[0].max_tokens, do_sample=False, pad_token_id=end)
            for request, row in zip(batch, rows[:, inputs["input_ids"].shape[1] :].tolist(), strict=True):
                replies[request] = Reply(self.tokenizer.decode(row, skip_special_tokens=True), finished=end in row)
        return [replies[request] for request in requests]


def load(name: str, folder: Path) -> Callable[[Notes], Notes]:
    if name != "generate":
        pipeline = llmdeid.Pipeline.load(folder, overrides=[*CONTENDERS[name], "gate=false"])
        return lambda notes: list(pipeline.annotate(notes, on_bad=lambda _: None))
    manifest, backend = LmManifest.load(folder), Generate(folder)
    recognizer = LlmRecognizer(backend, manifest.dialect(backend.tokenizer), manifest.segmentation)
    return lambda notes: [
        replace(note, spans=found.spans) for note, found in zip(notes, recognizer.recognize(notes), strict=True)
    ]


def measure(name: str, folder: Path, gold: Notes) -> dict[str, object]:
    annotate = load(name, folder)
    annotate([llmdeid.Document("A first note, to warm up.")])
    began = time.monotonic()
    found = annotate([replace(note, spans=()) for note in gold])
    speed = sum(len(note.text) for note in gold) / (time.monotonic() - began)
    return {"name": name, "speed": round(speed), "f1": llmdeid.score(gold, found)["recognition"]["micro"]["f1"]}


def summary(runs: list[dict[str, Any]], default: list[dict[str, Any]]) -> dict[str, Any]:
    speeds = [run["speed"] for run in runs]
    ratio = statistics.median(rival["speed"] / speed for speed, rival in zip(speeds, default, strict=False))
    return runs[0] | {"speed": statistics.median(speeds), "speeds": speeds, "onnx_is": round(ratio, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--documents", type=int, help="use only the first so many")
    parser.add_argument("--vllm", metavar="PYTHON", help="the interpreter of an environment with vLLM and llmdeid")
    parser.add_argument("--only", nargs=2, metavar=("NAME", "FILE"), help=argparse.SUPPRESS)
    args = parser.parse_args()
    gold = list(itertools.islice(llmdeid.read(args.gold), args.documents))
    if args.only:
        Path(args.only[1]).write_text(json.dumps(measure(args.only[0], args.model, gold)))
        return
    runs: dict[str, list[dict[str, Any]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        merged, result = Path(scratch, "merged"), Path(scratch, "result.json")
        subprocess.run(machine.llmdeid("export", args.model, "-o", merged), check=True, stdout=sys.stderr)
        for name in (*CONTENDERS, *PAIR * (TURNS - 1)):
            if python := args.vllm if name == "vllm" else sys.executable:
                command = [python, "-m", "eval.model_speed", merged, args.gold, f"--documents={len(gold)}"]
                # vLLM's CPU build would otherwise keep one of the cores for its front end.
                environment = {"VLLM_CPU_KVCACHE_SPACE": "2", "VLLM_CPU_NUM_OF_RESERVED_CPU": "0", **os.environ}
                subprocess.run([*command, "--only", name, result], check=True, stdout=sys.stderr, env=environment)
                runs.setdefault(name, []).append(json.loads(result.read_text()))
    rows = [summary(own, runs["onnx"]) for own in runs.values()]
    print(json.dumps({"machine": machine.describe(), "documents": len(gold), "rows": rows}, indent=2))


if __name__ == "__main__":
    main()
