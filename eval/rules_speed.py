"""Speed of the `rules` pipeline beside Presidio, and how its time grows on long runs of one kind of character.

    python eval/rules_speed.py NOTES.jsonl [--presidio VENV/bin/python] [--limit N]

Presidio needs an environment of its own, with presidio-analyzer and spaCy's en_core_web_lg. Both tools get one core
and the same texts. Times are CPU seconds, and leave out loading.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

WARM_UP = "Dr Ann Lee of Leeds saw Mr Cole on 4 May 2021. Write to ann@example.org."
RUNS = {"dots": ".", "digits": "7", "spaces": " ", "capitals": "A"}
SHORT, LONG = 100_000, 800_000
TARGET = 10


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_presidio(texts: list[str]) -> float:
    """Runs in Presidio's environment, with its default recognizers and no network."""
    import spacy
    import tldextract
    from presidio_analyzer import AnalyzerEngine

    if not spacy.util.is_package("en_core_web_lg"):
        sys.exit("Install en_core_web_lg in Presidio's environment first.")
    # The e-mail recognizer would otherwise fetch a list of suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    analyzer = AnalyzerEngine()
    analyzer.analyze(WARM_UP, language="en")
    return cpu_seconds(lambda: [analyzer.analyze(text, language="en") for text in texts])


def compare(notes: Path, limit: int | None, presidio: Path | None) -> None:
    import llmdeid

    pipeline = llmdeid.Pipeline.load("rules")

    def time_rules(texts: list[str]) -> float:
        return cpu_seconds(lambda: list(pipeline.annotate(llmdeid.Document(text) for text in texts)))

    time_rules([WARM_UP])
    texts = [document.text for document in islice(llmdeid.read(notes), limit)]
    characters = sum(map(len, texts))
    ours = time_rules(texts)
    print(f"{len(texts)} documents, {characters:,} characters")
    print(f"rules     {characters / ours:>9,.0f} characters/s")
    if presidio:
        peer = [str(presidio), __file__, "--as-presidio"]
        theirs = float(
            subprocess.run(peer, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True).stdout
        )
        print(f"Presidio  {characters / theirs:>9,.0f} characters/s")
        print(f"rules is {theirs / ours:.1f} times as fast (target {TARGET})")

    print(f"\nSeconds for a run of {SHORT:,} and of {LONG:,} characters. Linear growth is {LONG // SHORT} times.")
    for name, character in RUNS.items():
        short, long = (min(time_rules([character * size]) for _ in range(3)) for size in (SHORT, LONG))
        print(f"{name:<9} {short:.3f}  {long:.3f}  {long / short:.1f} times")


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if sys.argv[1:] == ["--as-presidio"]:
        print(time_presidio(json.load(sys.stdin)))
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--presidio", type=Path, metavar="PYTHON", help="the interpreter of Presidio's environment")
    parser.add_argument("--limit", type=int, metavar="N", help="use only the first N documents")
    options = parser.parse_args()
    compare(options.notes, options.limit, options.presidio)


if __name__ == "__main__":
    main()
