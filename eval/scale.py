"""How the time and memory of `llmdeid deidentify --pipeline rules` grow with the number of notes.

    python -m eval.scale [--notes 10000 100000] [--characters 250] > eval/results/scale.json

The notes are those of eval/data/notes_dev.jsonl, cut into pieces and repeated. Each copy gets its own id, patient and
last line, so that no cache of whole notes can help.
"""

import argparse
import itertools
import json
import tempfile
from pathlib import Path

from eval import machine

NOTES = Path(__file__).parent / "data" / "notes_dev.jsonl"


def write_notes(path: Path, count: int, size: int) -> None:
    whole = [json.loads(line) for line in NOTES.read_text("utf-8").splitlines()]
    notes = [
        note | {"text": note["text"][at : at + size]} for note in whole for at in range(0, len(note["text"]), size)
    ]
    with path.open("w", encoding="utf-8") as file:
        for number, note in enumerate(itertools.islice(itertools.cycle(notes), count)):
            text = f"{note['text']}\nMRN {7_000_000 + number}"
            record = {"id": f"n{number}", "patient_id": f"p{number // 3}", "locale": note["locale"], "text": text}
            file.write(json.dumps(record) + "\n")


def measure(count: int, size: int) -> dict[str, float]:
    """One run of the command in a process of its own, start-up included."""
    with tempfile.TemporaryDirectory() as name:
        source, output = Path(name, "in.jsonl"), Path(name, "out.jsonl")
        write_notes(source, count, size)
        cost = machine.run([machine.llmdeid("deidentify", source, "-o", output, "--pipeline", "rules")])
        manifest = json.loads(Path(f"{output}.manifest.json").read_text("utf-8"))
    return {"notes": manifest["documents"], "characters": manifest["characters"], **cost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, nargs=2, default=(10_000, 100_000), metavar=("FEW", "MANY"))
    parser.add_argument("--characters", type=int, default=250, help="the most in a note")
    args = parser.parse_args()
    few, many = (measure(count, args.characters) for count in args.notes)
    ratios = {name: round(many[name] / few[name], 2) for name in few}
    print(json.dumps({"machine": machine.describe(), "runs": [few, many], "ratios": ratios}, indent=2))


if __name__ == "__main__":
    main()
