"""Fills the marked blocks of README.md and docs/*.md from eval/results/: python -m eval.tables [--check]

A block is an HTML comment that holds YAML, then the generated text, then a closing comment:

    <!-- table
    from: scaling.csv
    where: {method: [icl, lora]}
    columns:
      Model: "{model}"
      Micro F1: "{micro_f1!i:.3f}"
    -->
    <!-- /table -->

    It reaches <!-- value {from: dev.json, cell: "{recognition.micro.f1:.3f}"} --><!-- /value --> on the dev notes.

from     A .csv, .jsonl or .json file, or a list of them. Each row gains `file`, that file's name without its suffix.
         A JSON file is a list of rows, or a single row.
rows     The dotted path of the rows within a JSON file. If it leads to a mapping, each entry is a row and gains `key`.
where    Keeps the rows whose field has that value, or one of a list. Rows come in a list's order, else in the file's.
columns  Each heading, and the template of its cells.
across   A template that gives further headings. Rows that agree in `columns` then share a line, and `cell` fills it.
cell     See `across`. In a `value` block it is the whole text, and exactly one row must be left.
names    Replaces a whole cell or heading, as in {lora: LoRA}.

Templates are those of `str.format`, with dotted paths into nested rows. `!i` adds the interval found in NAME_interval,
as `llmdeid score --json` writes it, or in NAME_low and NAME_high. `!p` writes "p = 0.025" or "p < 0.001". A cell reads
"n/a" when a field is empty in its row. A field that no row has is an error. A block with no rows, as when its file is
absent, says "not measured".

Markdown takes a line that starts with a comment for raw HTML, so put a word before a `value` block.
tests/eval/test_tables.py fails when a page and the files disagree.
"""

import argparse
import csv
import json
import re
import string
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pydantic
import yaml

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "eval" / "results"

Row = dict[str, Any]

_OPENING = re.compile(r"<!-- (?:table|value)\s")
# A block that lacks its closing comment must not swallow the prose up to the next block's.
_BLOCK = re.compile(r"(<!-- (table|value)\s((?:(?!-->).)*)-->)(?:(?!<!--).)*(<!-- /\2 -->)", re.DOTALL)
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?")
_ABSENT = object()


class TableError(Exception):
    pass


class Block(pydantic.BaseModel, extra="forbid"):
    files: str | list[str] = pydantic.Field(alias="from")
    rows: str = ""
    where: dict[str, Any] = {}
    columns: dict[str, str] = {}
    across: str = ""
    cell: str = ""
    names: dict[str, str] = {}


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fill(page: str, results: Path = RESULTS) -> str:
    """The text of a page, with every block made anew."""

    def replacement(match: re.Match[str]) -> str:
        opening, kind, settings, closing = match.groups()
        try:
            return opening + render(kind, Block.model_validate(yaml.safe_load(settings)), results) + closing
        except (TableError, ValueError, yaml.YAMLError) as error:
            line = page.count("\n", 0, match.start()) + 1
            raise TableError(f"line {line}: {error}") from None

    filled, blocks = _BLOCK.subn(replacement, page)
    if blocks != len(_OPENING.findall(page)):
        raise TableError("a block lacks its closing comment, <!-- /table --> or <!-- /value -->")
    return filled


def render(kind: str, block: Block, results: Path) -> str:
    """What goes between a block's two comments."""
    everything = [row for name in _listed(block.files) for row in read(results / name, block.rows)]
    templates = [*block.columns.values(), block.across, block.cell]
    for field in (*block.where, *(part[1] for text in templates for part in string.Formatter().parse(text))):
        if field and everything and all(_get(row, field) is _ABSENT for row in everything):
            raise TableError(f"no row has the field '{field}'")
    rows = everything
    for field, wanted in reversed(block.where.items()):
        rows = [row for value in _listed(wanted) for row in rows if _get(row, field) == value]
    if kind == "table":
        return f"\n\n{_table(block, rows) if rows else 'Not measured.'}\n\n"
    if len(rows) > 1 or not block.cell:
        raise TableError(f"a value needs a `cell` and one row; `where` leaves {len(rows)}")
    return _text(block, block.cell, rows[0]) if rows else "(not measured)"


def read(path: Path, within: str = "") -> list[Row]:
    """The rows of a result file, or none if it is absent. Numbers, true and false in a CSV file get their types."""
    if path.suffix not in (".csv", ".jsonl", ".json"):
        raise TableError(f"{path.name} is not a .csv, .jsonl or .json file")
    if not path.is_file():
        return []
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".csv":
        rows = [{name: _typed(cell) for name, cell in row.items()} for row in csv.DictReader(text.splitlines())]
    elif path.suffix == ".jsonl":
        rows = [json.loads(line) for line in text.splitlines() if line.strip()]
    elif not within:
        rows = _listed(json.loads(text))
    elif isinstance(rows := _get(json.loads(text), within), dict):
        rows = [{"key": key, **(row if isinstance(row, dict) else {"value": row})} for key, row in rows.items()]
    elif not isinstance(rows, list):
        raise TableError(f"{path.name} has no list or mapping at '{within}'")
    return [{"file": path.stem, **row} for row in rows]


def _table(block: Block, rows: list[Row]) -> str:
    if not block.columns or bool(block.across) != bool(block.cell):
        raise TableError("a table needs `columns`, and `across` goes with `cell`")
    lines = [[_text(block, template, row) for template in block.columns.values()] for row in rows]
    headings = list(block.columns)
    if block.across:
        spread: dict[tuple[str, ...], dict[str, str]] = {}
        further = [_text(block, block.across, row) for row in rows]
        for line, heading, row in zip(lines, further, rows, strict=True):
            if heading in spread.setdefault(tuple(line), {}):
                raise TableError(f"two rows fall in one cell under '{heading}'; narrow `where`")
            spread[tuple(line)][heading] = _text(block, block.cell, row)
        further = list(dict.fromkeys(further))
        lines = [[*line, *(cells.get(heading, "n/a") for heading in further)] for line, cells in spread.items()]
        headings += further
    head, *body = ("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in [headings, *lines])
    return "\n".join([head, "|---" * len(headings) + "|", *body])


def _text(block: Block, template: str, row: Row) -> str:
    parts = list(_parts(template, row))
    text = "n/a" if None in parts else "".join(map(str, parts))
    return block.names.get(text, text)


def _parts(template: str, row: Row) -> Iterator[str | None]:
    for literal, field, style, conversion in string.Formatter().parse(template):
        yield literal
        if field is None:
            continue
        if (value := _get(row, field)) in (None, _ABSENT):
            yield None
            continue
        if conversion == "p":
            yield "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
            continue
        yield format(value, style or "")
        if conversion == "i":
            bounds = _get(row, f"{field}_interval")
            low, high = bounds if isinstance(bounds, list) else (_get(row, f"{field}_{end}") for end in ("low", "high"))
            if low is _ABSENT:
                raise TableError(f"'{field}' has no interval")
            # Equal bounds mean that every resample agreed, which says nothing of certainty.
            if low != high:
                yield f" ({low:{style}} to {high:{style}})"


def _get(row: Any, path: str) -> Any:
    """The value at a dotted path. A key may itself hold dots."""
    if not isinstance(row, dict):
        return _ABSENT
    if path in row:
        return row[path]
    heads = (key for key in row if path.startswith(f"{key}."))
    return next((_get(row[key], path[len(key) + 1 :]) for key in heads), _ABSENT)


def _typed(cell: str) -> Any:
    if _NUMBER.fullmatch(cell):
        return json.loads(cell)
    return {"": None, "true": True, "false": False}.get(cell.lower(), cell)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def update(paths: list[Path], results: Path = RESULTS, *, write: bool = True) -> list[Path]:
    """Fill the pages, and return those that disagreed with the files."""
    stale = []
    for path in paths:
        text = path.read_text(encoding="utf-8")
        try:
            filled = fill(text, results)
        except TableError as error:
            raise TableError(f"{path}, {error}") from None
        if filled != text:
            stale.append(path)
            if write:
                path.write_text(filled, encoding="utf-8")
    return stale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, help="by default README.md and docs/*.md")
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if a page is out of date")
    args = parser.parse_args()
    try:
        stale = update(args.pages or pages(), args.results, write=not args.check)
    except (TableError, OSError) as error:
        parser.exit(2, f"{error}\n")
    for path in stale:
        print(f"{path} {'is out of date' if args.check else 'was updated'}.", file=sys.stderr)
    sys.exit(1 if args.check and stale else 0)


if __name__ == "__main__":
    main()
