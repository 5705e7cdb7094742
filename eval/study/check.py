"""The dry run: has llmdeid validate the recipe and the pipeline of every cell, with nothing downloaded or trained."""

import contextlib
import io
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eval.study import steps
from eval.study.command import llmdeid_command, set_options
from eval.study.folders import Folders
from eval.study.plan import Run
from llmdeid import LlmdeidError


def validate(runs: Sequence[Run], at: Folders) -> None:
    """Raises one error that names every faulty step."""
    with tempfile.TemporaryDirectory() as scratch:
        problems = list(_problems(runs, replace(at, work=Path(scratch))))
    if problems:
        raise LlmdeidError("\n".join(["The grid is not valid.", *problems]))


def _problems(runs: Sequence[Run], at: Folders) -> Iterator[str]:
    for model in {model.name: model for run in runs for model in run.models}.values():
        yield from _ask(model.name, model.recipe, steps.recipe_settings(model, at))
        if model.launcher and not (steps.ACCELERATE / f"{model.launcher}.yaml").is_file():
            yield f"{model.name}: there is no recipes/accelerate/{model.launcher}.yaml."
    for run in runs:
        bundled = "llm" if run.model else None if run.members else run.method
        pipeline = f"pipelines/{bundled}" if bundled else steps.pipeline_of(run, at)
        yield from _ask(run.name, pipeline, steps.pipeline_settings(run, at))


def _ask(step: str, recipe: str, settings: dict[str, object]) -> Iterator[str]:
    with contextlib.redirect_stderr(io.StringIO()) as said:
        status = llmdeid_command("recipes", recipe, "--validate", *set_options(settings))
    if status:
        yield f"{step}: {said.getvalue().strip().removeprefix('Error: ')}"
