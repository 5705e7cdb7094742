"""Scores the values that the `rules` pipeline gives to dates and durations.

    python eval/temporal.py FILE.jsonl [--misses]

Each line holds a `text`, its `locale` and `date`, and `want`. A case is right when `want` is the `value` or the
`resolved` date of one of its spans.
"""

import argparse
import json
import sys
from pathlib import Path

import llmdeid


def score(path: Path, *, show_misses: bool) -> dict[str, float]:
    cases = list(llmdeid.read(path))
    if not cases or not all("want" in case.extra for case in cases):
        raise llmdeid.LlmdeidError(f"{path}: expected one case a line, each with a `want` field.")
    right = 0
    for case, found in zip(cases, llmdeid.Pipeline.load("rules").annotate(cases), strict=True):
        given = [value for span in found.spans for value in (span.value, span.resolved) if value]
        if case.extra["want"] in given:
            right += 1
        elif show_misses:
            print(case.id, case.extra["want"], " ".join(given), sep="\t", file=sys.stderr)
    return {"cases": len(cases), "right": right, "accuracy": round(right / len(cases), 4)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each wrong case: id, wanted, given")
    options = parser.parse_args()
    try:
        print(json.dumps(score(options.file, show_misses=options.misses)))
    except llmdeid.LlmdeidError as error:
        parser.exit(2, f"Error: {error}\n")


if __name__ == "__main__":
    main()
