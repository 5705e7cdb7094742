"""Speed of the `rules` pipeline beside Presidio, and how its time grows on long runs of one kind of character.

    python -m eval.rules_speed NOTES.jsonl [--presidio VENV/bin/python] [--limit N] > eval/results/rules_speed.json

Presidio needs an environment of its own, with presidio-analyzer and spaCy's en_core_web_lg. Both tools get one core
and the same texts. Times are CPU seconds, and leave out loading.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import llmdeid
from eval import presidio_peer
from eval.machine import describe

RUNS = {"dots": ".", "digits": "7", "spaces": " ", "capitals": "A"}
SHORT, LONG = 100_000, 800_000


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(notes: Path, limit: int | None, presidio: Path | None) -> dict[str, object]:
    pipeline = llmdeid.Pipeline.load("rules")

    def time_rules(texts: list[str]) -> float:
        return cpu_seconds(lambda: list(pipeline.annotate(llmdeid.Document(text) for text in texts)))

    time_rules([presidio_peer.WARM_UP])
    texts = [document.text for document in islice(llmdeid.read(notes), limit)]
    characters, ours = sum(map(len, texts)), time_rules(texts)
    result = {"machine": describe(), "documents": len(texts), "characters": characters, "rules": characters / ours}
    if presidio:
        peer = [presidio, presidio_peer.__file__]
        theirs = float(subprocess.check_output(peer, input=json.dumps(texts), text=True))
        result |= {"presidio": characters / theirs, "ratio": theirs / ours}
    growth = {}
    for name, character in RUNS.items():
        short, long = (min(time_rules([character * size]) for _ in range(3)) for size in (SHORT, LONG))
        growth[name] = {"short": short, "long": long, "ratio": long / short}
    return result | {"growth": growth}


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--presidio", type=Path, metavar="PYTHON", help="the interpreter of Presidio's environment")
    parser.add_argument("--limit", type=int, metavar="N", help="use only the first N documents")
    options = parser.parse_args()
    print(json.dumps(compare(options.notes, options.limit, options.presidio), indent=2))


if __name__ == "__main__":
    main()
