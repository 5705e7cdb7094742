"""How the time and memory of `llmdeid deidentify --pipeline rules` grow with the number of notes.

    python eval/scale.py                  # 10,000 and 100,000 notes
    python eval/scale.py --notes 200 2000

The notes are those of eval/data/notes_dev.jsonl, repeated. Each copy gets its own id, patient and last line, so that no
cache of whole notes can help.
"""

import argparse
import itertools
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NOTES = Path(__file__).parent / "data" / "notes_dev.jsonl"


def write_notes(path: Path, count: int) -> None:
    notes = [json.loads(line) for line in NOTES.read_text("utf-8").splitlines()]
    with path.open("w", encoding="utf-8") as file:
        for number, note in enumerate(itertools.islice(itertools.cycle(notes), count)):
            text = f"{note['text']}\nMRN {7_000_000 + number}"
            record = {"id": f"n{number}", "patient_id": f"p{number // 3}", "locale": note["locale"], "text": text}
            file.write(json.dumps(record) + "\n")


def measure(count: int) -> dict[str, float]:
    """One run of the command in a process of its own, start-up included."""
    with tempfile.TemporaryDirectory() as name:
        source, output = Path(name, "in.jsonl"), Path(name, "out.jsonl")
        write_notes(source, count)
        command = [sys.executable, "-m", "llmdeid", "deidentify", str(source), "-o", str(output), "--pipeline", "rules"]
        started = time.monotonic()
        process = subprocess.Popen(command, env=os.environ | {"LLMDEID_KEY": "a key for the benchmark"})
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"The run over {count:,} notes ended with exit status {process.returncode}.")
        manifest = json.loads(Path(f"{output}.manifest.json").read_text("utf-8"))
    return {
        "notes": manifest["documents"],
        "characters": manifest["characters"],
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "wall_seconds": round(wall, 2),
        "peak_mib": round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, nargs=2, default=(10_000, 100_000), metavar=("FEW", "MANY"))
    few, many = map(measure, parser.parse_args().notes)
    ratios = {name: round(many[name] / few[name], 2) for name in few}
    machine = {"processor": platform.machine(), "cores": os.cpu_count(), "python": platform.python_version()}
    print(json.dumps({"machine": machine, "runs": [few, many], "ratios": ratios}, indent=2))


if __name__ == "__main__":
    main()
