"""Makes a grid's tables from the records of its runs alone."""

import csv
import io
import statistics
from collections import defaultdict
from typing import Any

from eval import tables
from eval.study import folders
from eval.study.folders import Folders
from eval.study.grid import Cell, Table
from eval.study.plan import Plan
from eval.study.statistics import Counts, anova, difference, scores

Row = dict[str, Any]
Record = dict[str, Any]

PUBLISHED = tables.RESULTS / "published.csv"
HEADLINES = ("micro_f1", "macro_f1", "value_micro_f1", "value_macro_f1")
_DIFFERENCES = [
    f"{mean}_{end}" for mean in ("micro", "macro") for end in ("difference", "difference_low", "difference_high", "p")
]


def build(plan: Plan, at: Folders) -> dict[str, list[Row]]:
    """Each table's rows, for the cells that have a result. A table with `anova` brings three more."""
    built = {}
    for name, cells in plan.tables.items():
        table = plan.grid.tables[name]
        paths = [(cell, at.record(run)) for cell, run in cells]
        built[name] = _rows(table, [(cell, folders.load(path) if path.is_file() else None) for cell, path in paths])
        if table.anova:
            built |= {f"{name}_{part}": rows for part, rows in _across_seeds(built[name]).items()}
    return built


def as_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _short(key, x) for key, x in row.items()} for row in rows)
    return text.getvalue()


def _short(key: str, value: Any) -> Any:
    if not isinstance(value, float):
        return value
    # A p value keeps its digits, so that a tiny one does not read as zero.
    return float(f"{value:.4g}") if key == "p" else round(float(value), 5)


def write(built: dict[str, list[Row]], at: Folders) -> None:
    for name, rows in built.items():
        if rows:
            (at.results / f"{name}.csv").write_text(as_csv(rows), encoding="utf-8")


def published(cell: Cell) -> Row:
    """The paper's figures for this model and method, where its text gives any."""
    row = next(
        (row for row in tables.read(PUBLISHED) if (row["model"], row["method"]) == (cell.model, cell.method)), {}
    )
    return {f"published_{name}": row.get(name) for name in HEADLINES}


def recognition(cell: Cell, record: Record) -> Counts:
    """Without the filters, each line that they dropped is a false positive under the label that the model wrote."""
    if cell.filters:
        return record["recognition"]
    counts = [{label: list(row) for label, row in document.items()} for document in record["recognition"]]
    for document, dropped in zip(counts, record["dropped"], strict=True):
        for label, lines in dropped.items():
            document.setdefault(label, [0, 0, 0])[1] += lines
    return counts


def _rows(table: Table, results: list[tuple[Cell, Record | None]]) -> list[Row]:
    rows = {n: _row(cell, record) for n, (cell, record) in enumerate(results) if record}
    # The choice waits for every candidate, and the first wins a tie.
    candidates = [n for n, row in rows.items() if len(rows) == len(results) and "held_out_micro_f1" in row]
    chosen = max(candidates, key=lambda n: rows[n]["held_out_micro_f1"], default=None)
    kinds = [(cell.corpus, cell.system) for cell, _ in results]
    for n, row in rows.items():
        rival = chosen if table.choose else kinds.index(kinds[n])
        if rival in rows and rival != n:
            row |= difference(recognition(*results[n]), recognition(*results[rival]))
        else:
            row |= dict.fromkeys(_DIFFERENCES)
        if table.choose:
            row["chosen"] = n == chosen
        if table.published:
            row |= published(results[n][0])
    return list(rows.values())


def _row(cell: Cell, record: Record) -> Row:
    row = {"name": cell.name or cell.system}
    row |= cell.model_dump(include={"model", "method", "k", "deduplicate", "filters", "window", "augment", "seed"})
    row |= scores(recognition(cell, record))
    if record["data"]["test"]["values"]:
        row |= {f"value_{name}": figure for name, figure in scores(record["normalization"]).items()}
    if record.get("held_out"):
        row |= {f"held_out_{name}": x for name, x in scores(record["held_out"]).items() if name.startswith("micro")}
    elif "held_out" in record:
        # A stacker is fitted on those notes, so its figure is the cross-validated one that training gave.
        row["held_out_micro_f1"] = record["training"]["manifest"]["validation"]["f1"]
    for side, census in record["data"].items():
        row |= {f"{side}_{name}": census[name] for name in ("documents", "spans", "values")}
    inference, training = record["inference"], (record["training"] or {}).get("cost") or {}
    events = ("out_of_definition", "out_of_report", "repeat", "documents_not_fully_read")
    return row | {
        **{name: record["events"].get(name, 0) for name in events},
        "characters_per_second": round(record["data"]["test"]["characters"] / max(inference["seconds"], 0.001)),
        "peak_mb": inference["peak_mb"],
        "train_seconds": training.get("seconds"),
        "train_peak_mb": training.get("peak_mb"),
        "threads": inference["threads"],
        "cpu": inference["hardware"]["cpu"],
        "run": record["run"]["name"],
    }


def _across_seeds(rows: list[Row]) -> dict[str, list[Row]]:
    parts: dict[str, list[Row]] = {"means": [], "anova": [], "tukey": []}
    for measure in ("micro_f1", "macro_f1"):
        groups = defaultdict(list)
        for row in rows:
            groups[row["name"]].append(row[measure])
        parts["means"] += (
            {"measure": measure, "system": name, "seeds": len(x), "mean": statistics.mean(x), "sd": statistics.stdev(x)}
            for name, x in groups.items()
            if len(x) > 1
        )
        if tests := anova(groups):
            parts["anova"].append({"measure": measure, **tests[0]})
            parts["tukey"] += ({"measure": measure, **pair} for pair in tests[1])
    return parts
