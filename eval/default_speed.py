"""The default pipeline as whole processes: beside Presidio, from a cold start, and on ten times the input.

    python -m eval.default_speed NOTES.jsonl [--presidio VENV/bin/python] > eval/results/default_speed.json

Presidio gets one process for each core, and they share the notes evenly. The base model is on disk and converted.
"""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path

import llmdeid
from eval import machine, presidio_peer

SETTINGS = {"hybrid": [], "hybrid, no gate": ["--set", "gate=false"], "rules": ["--pipeline", "rules"]}


def deidentify(texts: list[str], work: Path, *options: str) -> dict[str, float]:
    notes = (llmdeid.Document(text, str(number)) for number, text in enumerate(texts))
    llmdeid.write(notes, work / "in.jsonl")
    return machine.run([machine.llmdeid("deidentify", work / "in.jsonl", "-o", work / "out.jsonl", *options)])


def presidio(texts: list[str], work: Path, python: str) -> dict[str, float]:
    cores = os.cpu_count() or 1
    shares = [work / f"share{core}.json" for core in range(cores)]
    for core, share in enumerate(shares):
        share.write_text(json.dumps(sorted(texts, key=len)[core::cores]))
    return machine.run([[python, presidio_peer.__file__]] * cores, shares, OMP_NUM_THREADS="1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--presidio", metavar="PYTHON", help="the interpreter of Presidio's environment")
    args = parser.parse_args()
    texts = [note.text for note in llmdeid.read(args.notes)]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        starts = {
            name: sorted(deidentify([presidio_peer.WARM_UP], work, *SETTINGS[name])["seconds"] for _ in range(5))[2]
            for name in ("hybrid", "rules")
        }
        rows = {name: deidentify(texts, work, *options) for name, options in SETTINGS.items()}
        if args.presidio:
            presidio(texts[:2], work, args.presidio)
            rows["Presidio"] = presidio(texts, work, args.presidio)
        # Each copy ends its lines differently, or the cache of sentences would answer for nine of them.
        tenfold = [re.sub(r"(?m)(?<=\w)(?=\.?$)", " a" * copy, text) for copy in range(10) for text in texts]
        larger = deidentify(tenfold, work)
    for row in rows.values():
        row["hybrid_is"] = round(row["seconds"] / rows["hybrid"]["seconds"], 2)
    size = {"documents": len(texts), "characters": sum(map(len, texts))}
    print(
        json.dumps({"machine": machine.describe(), **size, "start": starts, "rows": rows, "tenfold": larger}, indent=2)
    )


if __name__ == "__main__":
    main()
