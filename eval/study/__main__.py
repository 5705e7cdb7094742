"""Reruns the Pythia scaling study: python -m eval.study run|check|report GRID

run     trains and scores every cell that has no result yet, then reports. The same command resumes it.
check   validates every cell and lists it, without data, downloads or training.
report  makes the tables and figures anew from the results, without data or models.
"""

import argparse
import signal
import sys
from pathlib import Path
from typing import Any

from eval import tables
from eval.study import check, corpora, figures, folders, report, runner
from eval.study.folders import Folders
from eval.study.grid import Grid
from eval.study.plan import Plan, Run
from llmdeid import LlmdeidError


def main(arguments: list[str] | None = None) -> int:
    """Exits 0 when all is done, 1 when some cells failed, and 2 when nothing could be done."""
    parser = argparse.ArgumentParser(
        "python -m eval.study", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("verb", choices=["run", "check", "report"])
    parser.add_argument("grid", help="paper, two-cores, systems, or a YAML file")
    parser.add_argument("--train", type=Path, nargs="+", default=[], metavar="IN", help="labelled notes to learn from")
    parser.add_argument("--test", type=Path, nargs="+", default=[], metavar="IN", help="labelled notes to score on")
    parser.add_argument("--work", type=Path, default=tables.ROOT / "runs" / "study", help="for notes, models and logs")
    parser.add_argument("--results", type=Path, default=tables.RESULTS, help="for counts, tables and figures")
    parser.add_argument("--jobs", type=int, default=1, help="steps at a time; they share the cores evenly")
    parser.add_argument("--tables", nargs="+", metavar="NAME", help="run or check only these tables")
    args = parser.parse_args(arguments)
    if args.jobs < 1:
        parser.error("--jobs must be 1 or more")
    try:
        plan = Plan(Grid.load(args.grid))
        at = Folders(plan.grid.name, args.work.resolve(), args.results.resolve())
        if unknown := set(args.tables or ()) - plan.tables.keys():
            raise LlmdeidError(f"No table named {', '.join(sorted(unknown))}. There are: {', '.join(plan.tables)}.")
        chosen = args.tables or list(plan.tables)
        runs = list({run.name: run for name in chosen for _, run in plan.tables[name]}.values())
        if args.verb == "check":
            check.validate(runs, at)
            _list(plan, chosen, at)
            return 0
        failed = _run(plan, runs, at, {"train": args.train, "test": args.test}, args.jobs) if args.verb == "run" else 0
        _report(plan, at)
    except (LlmdeidError, tables.TableError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    if failed:
        print(f"{failed} runs have no result. The same command tries them again.", file=sys.stderr)
    return 1 if failed else 0


def _run(plan: Plan, runs: list[Run], at: Folders, given: dict[str, Any], jobs: int) -> int:
    pending = [run for run in runs if not runner.is_done(run, at)]
    for name in dict.fromkeys(run.corpus for run in runs):
        corpus = plan.grid.corpora[name]
        if corpus.synth and not any(run.corpus == name for run in pending):
            continue
        corpora.prepare(name, corpus, given, at)
        data = corpora.describe(name, at)
        earlier = (at.record(run) for run in plan.runs if run.corpus == name and runner.is_done(run, at))
        if any(folders.load(record)["data"] != data for record in earlier):
            raise LlmdeidError(f"{at.results} holds this grid's results on other notes. Choose another --results.")
    print(f"{len(runs) - len(pending)} of {len(runs)} runs already have a result in {at.results}.", file=sys.stderr)
    check.validate(pending, at)
    return runner.execute(pending, at, jobs, lambda: report.write(report.build(plan, at), at))


def _list(plan: Plan, names: list[str], at: Folders) -> None:
    for name in names:
        print(name)
        for cell, run in plan.tables[name]:
            axes = cell.model_dump(
                include={"k", "deduplicate", "filters", "window", "augment", "seed"}, exclude_none=True
            )
            settings = " ".join(f"{key}={value}" for key, value in axes.items()).lower()
            print(f"  {'done' if runner.is_done(run, at) else 'valid':<6}{cell.name or cell.system:<26}{settings}")
            if run.model:
                print(f"{'':8}model folder: {at.model(run.model)}")
            known = report.published(cell) if plan.grid.tables[name].published else {}
            if any(known.values()):
                print(f"{'':8}published: " + ", ".join(f"{k.partition('_')[2]} {x}" for k, x in known.items() if x))


def _report(plan: Plan, at: Folders) -> None:
    built = report.build(plan, at)
    report.write(built, at)
    for name, cells in plan.tables.items():
        print(f"\n{name}: {len(built[name])} of {len(cells)} cells")
        if built[name]:
            print(tables.render("table", _columns(name, built[name]), at.results).strip())
    ours = at.results == tables.RESULTS
    if plan.grid.figures:
        for path in figures.draw(plan.grid.figures, built, tables.ROOT / "docs" if ours else at.results):
            print(f"Drew {path}.", file=sys.stderr)
    if ours:
        tables.update([tables.ROOT / "docs" / "study.md"])


def _columns(name: str, rows: list[report.Row]) -> tables.Block:
    columns = {"system": "{name}"}
    for axis in ("k", "deduplicate", "filters", "window", "augment", "seed"):
        if len({row[axis] for row in rows} - {None}) > 1:
            columns[axis] = f"{{{axis}}}"
    for measure in (measure for measure in report.HEADLINES if measure in rows[0]):
        columns[measure] = f"{{{measure}!i:.3f}}"
        if f"published_{measure}" in rows[0]:
            columns[f"published {measure}"] = f"{{published_{measure}:.3f}}"
    return tables.Block.model_validate({"from": f"{name}.csv", "columns": columns, "names": {"n/a": ""}})


if __name__ == "__main__":
    # Leaving by an exception also ends the steps that are running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("Stopped. The same command resumes.", file=sys.stderr)
        sys.exit(130)
