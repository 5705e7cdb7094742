"""A grid's `equal` and a cell's `rates`."""

import json
from pathlib import Path

import pytest
import yaml

import llmdeid
from eval import tables
from llmdeid import LlmdeidError
from llmdeid.study import corpora, folders, rates, runner, steps
from llmdeid.study.folders import Folders
from llmdeid.study.grid import Grid, Sampling
from llmdeid.study.plan import Plan, Training
from llmdeid.text import sentences
from llmdeid.train import loader
from tests import invented

AT = Folders("grid", Path("work"), Path("results"))
MAY_DIFFER = "bf16", "gradient_checkpointing", "seed", "per_device_train_batch_size", "gradient_accumulation_steps"


def trainings(grid):
    return [step for step in steps.needed(Plan(grid).runs()) if isinstance(step, Training)]


@pytest.mark.parametrize(("name", "gpus"), [("converged", ""), ("paper", "0"), ("paper", "0,1,2,3,4,5")])
def test_every_size_and_method_trains_on_equal_terms(name, gpus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpus)
    grid, data, schedules = Grid.load(name), {}, {}
    for model in trainings(grid):
        recipe = loader.load(model.recipe, steps.settings(model, AT))
        trainer, ranks = recipe.trainer, steps._processes(model)
        assert ranks == (4 if model.launcher and "5" in gpus else 1)
        assert (
            ranks * trainer["per_device_train_batch_size"] * trainer["gradient_accumulation_steps"] == grid.equal.batch
        )
        assert trainer["num_train_epochs"] == grid.equal.epochs and len(model.rates) > 1
        assert name != "paper" or recipe.data.max_chars == loader.load("pythia/paper").data.max_chars
        shown = recipe.data, recipe.augment, recipe.prompt, recipe.sampled_tokens, recipe.patience, trainer["optim"]
        assert data.setdefault(model.corpus, shown) == shown
        schedule = {key: value for key, value in trainer.items() if key not in MAY_DIFFER}
        assert schedules.setdefault((model.corpus, model.recipe), schedule) == schedule


def test_a_cell_may_split_the_batch_but_not_change_it():
    def settings(recipe):
        cells = [{"model": "pythia-1b", "method": "lora", "recipe": recipe}]
        (model,) = trainings(Grid(name="a", equal={"epochs": 2, "batch": 8}, tables={"a": {"cells": cells}}))
        return steps.settings(model, AT)

    assert "trainer.per_device_train_batch_size=2" in settings({"trainer.gradient_accumulation_steps": 4})
    with pytest.raises(LlmdeidError, match="must divide"):
        settings({"trainer.gradient_accumulation_steps": 3})
    with pytest.raises(LlmdeidError, match=r"`equal` sets trainer\.max_steps"):
        settings({"trainer.max_steps": 3})


@pytest.mark.parametrize(
    ("scores", "measure", "climbing"),
    [
        ([0.5, 0.7, 0.8, 0.9], "f1", True),
        ([0.5, 0.7, 0.9, 0.8], "f1", True),
        ([0.5, 0.9, 0.902, 0.89], "f1", False),
        ([0.9, 0.9], "f1", True),
        ([2, 1, 0.9, 0.8], "loss", True),
        ([2, 1, 0.99, 1.2], "loss", False),
    ],
)
def test_a_curve_that_has_not_levelled_off_is_flagged(scores, measure, climbing):
    assert rates.is_climbing(scores, measure) == climbing


def test_a_rate_is_chosen_on_validation_and_every_curve_is_kept(cli, labelled, tmp_path, monkeypatch):
    def in_this_process(waiting, at, *_):
        for step in waiting:
            (steps.train if isinstance(step, Training) else steps.score)(step, at)

    def until_the_last(model, assignments, fit=steps._fit):
        if "trainer.learning_rate=1e-09" in assignments:
            raise KeyboardInterrupt
        fit(model, assignments)

    monkeypatch.setattr(runner, "_execute", in_this_process)
    monkeypatch.setattr("llmdeid.train.curves.plot", lambda *_: None)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    cell = {"model": "pythia-14m", "method": "lora", "rates": [1e30, 2e-3, 1e-9], "augment": False}
    cell["recipe"] = {"trainer.metric_for_best_model": "loss", "data.validation_share": 0.1}
    cell["pipeline"] = {"backend.kind": "transformers", "raw": True, "max_tokens": 16}
    grid = {"name": "g", "corpora": {"main": {"train": 10}}, "equal": {"epochs": 3, "batch": 8}}
    (tmp_path / "g.yaml").write_text(yaml.dump(grid | {"tables": {"t": {"cells": [cell]}}}))
    llmdeid.write(invented.notes(1, seed=1), tmp_path / "test.jsonl")
    command = ["study", "run", tmp_path / "g.yaml", "--train", labelled, "--test", tmp_path / "test.jsonl"]
    command += ["--work", tmp_path / "work", "--results", tmp_path]
    with monkeypatch.context() as patch:
        patch.setattr(steps, "_fit", until_the_last)
        assert cli(*command).code
    run = cli(*command)
    assert (run.code, run.err.count("Wrote "), "was still climbing" in run.err) == (0, 1, True), run.err

    (row,), (record,) = tables.read(tmp_path / "t.csv"), map(folders.load, (tmp_path / "study/g").iterdir())
    assert (row["learning_rate"], row["still_climbing"], row["step_kept"]) == (2e-3, True, row["last_step"])
    assert [len(curve["validations"]) for curve in record["training"]["rates"]["curves"]] == [0, 3, 3]
    (folder,) = (tmp_path / "work/g/models").iterdir()
    assert json.loads((folder / "llmdeid.json").read_text())["training"]["recipe"]["trainer"]["learning_rate"] == 2e-3
    assert (tmp_path / "g-curves.png").is_file()


def test_a_corpus_of_sentences_keeps_their_day_and_values(tmp_path):
    at = Folders("grid", tmp_path / "work", tmp_path / "results")
    corpus = Sampling(synth=60, locale="en_AU", sentences=True, fewest_values=1, train=20, test=10)
    corpora.prepare("values", corpus, {"train": [], "test": []}, at)
    drawn = list(llmdeid.read(at.notes("values", "train")))
    assert len(drawn) == 20
    for sentence in drawn:
        assert len(sentences.split(sentence.text)) == 1
        assert sentence.date and sentence.patient_id and sentence.locale == "en_AU"
        assert any(span.value for span in sentence.spans)
