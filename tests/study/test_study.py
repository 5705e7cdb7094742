import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml
from huggingface_hub.constants import HF_HUB_CACHE

import llmdeid
from eval import tables
from llmdeid.study import folders, report
from llmdeid.study.folders import Folders
from llmdeid.study.grid import Grid
from llmdeid.study.plan import Plan
from tests import invented

GRIDS = ["paper", "two-cores", "systems", "converged", "methods"]
TINY = """
name: tiny
corpora: {main: {train: 40, test: 4}}
pythia:
  k: 2
  augment: false
  recipe: {trainer.max_steps: 40, trainer.per_device_train_batch_size: 4, trainer.save_strategy: "no",
           trainer.learning_rate: 3e-3, data.validation_share: 0}
  pipeline: {decoding: free, raw: true, backend.kind: onnx, max_tokens: 24, examples.selection: random}
tables:
  scaling:
    published: true
    cells: [{model: pythia-14m, method: [icl, lora]}, {method: rules}]
  ablations:
    cells: [{model: pythia-14m, method: icl, filters: [true, false]}]
figures: {prefix: tiny, sizes: {recognition: scaling, normalization: scaling}, examples: {recognition: ablations}}
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory, labelled, cli):
    folder = tmp_path_factory.mktemp("study")
    (folder / "grid.yaml").write_text(TINY)
    llmdeid.write(invented.notes(6, seed=1), folder / "test.jsonl")

    def command(verb, *more, grid="grid.yaml", train=labelled, test=folder / "test.jsonl"):
        places = ["--work", folder / "work", "--results", folder / "results"]
        return cli("study", verb, folder / grid, "--train", train, "--test", test, *places, "--jobs", 2, *more)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
        assert command("run").code == 0, [log.read_text() for log in folder.rglob("*.log")]
        yield SimpleNamespace(command=command, folder=folder, work=folder / "work/tiny", results=folder / "results")


def records(study):
    return {path.name: path.read_text() for path in (study.results / "study/tiny").iterdir()}


def test_the_table_holds_what_llmdeid_scores(study):
    gold = list(llmdeid.read(study.work / "corpora/main-test.jsonl"))
    rows = tables.read(study.results / "scaling.csv")
    assert [(row["method"], row["test_documents"]) for row in rows] == [("icl", 4), ("lora", 4), ("rules", 4)]
    for row in rows:
        figures = llmdeid.score(gold, llmdeid.read(study.work / f"steps/{row['run']}.found.jsonl"))
        assert row["macro_f1"] == round(figures["recognition"]["macro"]["f1"], 5)
        assert row["value_micro_f1"] == round(figures["normalization"]["micro"]["f1"], 5)
    assert rows[1]["micro_f1"] > 0.3
    assert sorted(path.name for path in study.results.glob("*.png")) == [f"tiny-figure{n}.png" for n in (3, 4, 5)]


def test_cells_that_coincide_share_a_run(study):
    filtered, unfiltered = tables.read(study.results / "ablations.csv")
    assert len(records(study)) == 3
    assert filtered["run"] == unfiltered["run"]
    assert (filtered["filters"], unfiltered["filters"]) == (True, False)


def test_a_record_is_stamped_and_holds_no_note_or_path(study):
    record = next(json.loads(text) for name, text in records(study).items() if "lora" in name)
    assert record["training"]["manifest"]["recipe"]["trainer"]["learning_rate"] == 0.003
    assert len(record["data"]["train"]["sha256"]) == 64
    for stamp in (record["training"]["cost"], record["inference"]):
        assert min(stamp["seconds"], stamp["peak_mb"], stamp["hardware"]["cores"]) > 0
        assert "torch" in stamp["versions"]
    names = {text for note in invented.notes(6, 1) for text, label in invented.quoted(note) if label != "DATE"}
    everything = "".join(records(study).values())
    assert not [word for word in (*names, str(study.folder)) if word in everything]


def test_resuming_redoes_only_what_is_missing_and_adopts_a_model(study):
    before = records(study)
    lora = next(name for name in before if "lora" in name)
    (study.results / "study/tiny" / lora).unlink()
    shutil.rmtree(study.work / "steps")
    run = study.command("run")
    assert run.code == 0 and "train " not in run.err
    after = records(study)
    old, new = json.loads(before.pop(lora)), json.loads(after.pop(lora))
    assert after == before
    assert (new["recognition"], new["training"]["cost"]) == (old["recognition"], None)


def test_results_on_other_notes_are_not_mixed_in(study):
    other = study.folder / "other.jsonl"
    llmdeid.write(invented.notes(6, seed=2), other)
    assert "Choose another --work" in study.command("run", test=other).err
    assert "Choose another --results" in study.command("run", "--work", study.folder / "new", test=other).err


def test_seeds_are_compared_across_systems(study):
    text = TINY.partition("tables:")[0] + "tables: {seeds: {anova: true, cells: [%s]}}"
    (study.folder / "seeds.yaml").write_text(text % "{model: pythia-14m, method: [lora, full], seed: [0, 1]}")
    plan, at = Plan(Grid.load(study.folder / "seeds.yaml")), Folders("tiny", study.work, study.folder / "seeds")
    record = json.loads(next(iter(records(study).values())))
    for run, right in zip(plan.runs(), (1, 2, 7, 8), strict=True):
        folders.save(record | {"recognition": [{"DATE": [right, 10 - right, 10 - right]}]}, at.record(run))
    built = report.build(plan, at)
    assert [row["mean"] for row in built["seeds_means"][:2]] == pytest.approx([0.15, 0.75])
    assert built["seeds_anova"][0]["f"] == pytest.approx(72)
    assert built["seeds_tukey"][0]["difference"] == pytest.approx(0.6)


def test_a_failed_step_spares_the_others(study):
    cells = [{"method": "rules", "pipeline": {"rules": "absent.yaml"}}, {"method": "rules"}]
    (study.folder / "faulty.yaml").write_text(yaml.dump({"name": "faulty", "tables": {"two": {"cells": cells}}}))
    run = study.command("run", grid="faulty.yaml")
    assert run.code == 1 and "FAILED" in run.err
    assert len(tables.read(study.results / "two.csv")) == 1


def test_each_job_has_a_gpu_of_its_own(study, monkeypatch):
    cells = [{"method": "rules", "pipeline": {"sredh": sredh}} for sredh in (True, False)]
    (study.folder / "gpus.yaml").write_text(yaml.dump({"name": "gpus", "tables": {"gpus": {"cells": cells}}}))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    assert "--jobs 2 or fewer" in study.command("run", "--jobs", 3, grid="gpus.yaml").err
    assert study.command("run", grid="gpus.yaml").code == 0
    given = [folders.load(path)["inference"]["gpus_given"] for path in (study.results / "study/gpus").iterdir()]
    assert sorted(given) == [["3"], ["5"]]


def test_the_choice_is_made_on_held_out_notes_and_not_on_the_test(study):
    # The test notes are labelled as the rules would have it, and the training notes otherwise.
    notes = invented.notes(60)
    renamed = [replace(note, spans=[replace(span, label=f"OWN-{span.label}") for span in note.spans]) for note in notes]
    llmdeid.write(renamed, study.folder / "renamed.jsonl")
    cells = [
        {"name": "rules", "method": "rules"},
        {"name": "crf", "method": "crf"},
        {"method": ["union", "stack"], "members": ["crf", "rules"]},
    ]
    grid = {"name": "choice", "tables": {"systems": {"choose": True, "cells": cells}}}
    (study.folder / "choice.yaml").write_text(yaml.dump(grid))
    assert study.command("run", train=study.folder / "renamed.jsonl", grid="choice.yaml").code == 0
    rules, crf, *ensembles = tables.read(study.results / "systems.csv")
    assert (rules["chosen"], crf["chosen"]) == (False, True)
    assert rules["micro_f1"] > crf["micro_f1"]
    assert rules["micro_difference"] > 0
    assert all(row["held_out_micro_f1"] > 0 for row in ensembles)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ({"model": "pythia-3b", "method": "lora"}, "pythia-2.8b"),
        ({"model": "pythia-1b", "method": "lora", "k": 3}, "k does not apply to lora"),
        ({"model": "pythia-1b", "method": "icl", "filters": False}, "raw"),
        ({"method": "vote", "members": ["absent"]}, "no earlier cell"),
        ({"model": "pythia-1b", "method": "icl", "pipeline": {"examples.kk": 1}}, "examples.kk"),
        ({"model": "pythia-1b", "method": "full", "recipe": {"trainer.max_step": 1}}, "max_steps"),
        ({"model": "pythia-1b", "method": "full", "launcher": "zero4"}, "zero4"),
        ({"method": "crf", "rates": [0.1]}, "rates does not apply to crf"),
        ({"method": "recurrent", "rates": [0.1], "recipe": {"trainer.learning_rate": 1}}, "not both"),
    ],
)
def test_the_dry_run_names_a_fault(tmp_path, cli, cell, message):
    (tmp_path / "grid.yaml").write_text(yaml.dump({"name": "bad", "tables": {"one": {"cells": [cell]}}}))
    run = cli("study", "check", tmp_path / "grid.yaml")
    assert run.code == 2 and message in run.err


@pytest.mark.parametrize("name", GRIDS)
def test_every_bundled_cell_is_valid(name, cli):
    run = cli("study", "check", name)
    assert run.code == 0, run.err
    assert ("micro_f1 0.943" in run.out) == (name == "paper")


@pytest.mark.parametrize("name", ["two-cores", "systems", "methods", "converged"])
def test_the_stored_results_fill_every_cell_and_give_the_stored_tables(name, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("llmdeid.study.figures.draw", lambda *_: [])
    stored = tables.ROOT / "eval/results"
    shutil.copytree(stored / "study" / name, tmp_path / "study" / name)
    assert {path.stem for path in (stored / "study" / name).iterdir()} == {r.name for r in Plan(Grid.load(name)).runs()}
    assert "made_with" in cli("study", "report", name, "--results", tmp_path).out
    for table in tmp_path.glob("*.csv"):
        assert table.read_text() == (stored / table.name).read_text(), f"Run: llmdeid study report {name}"
