"""Training. Nothing here loads torch until a run starts."""

import importlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from llmdeid.document import Document
from llmdeid.errors import LlmdeidError
from llmdeid.train import loader
from llmdeid.train.recipe import LmRecipe, NeuralRecipe, Recipe, Seq2seqRecipe
from llmdeid.train.run import TrainingRun, Weighted, read

_MODULES = {
    "causal": "causal",
    "marker": "marker",
    "crf": "baselines.crf",
    "recurrent": "baselines.windows",
    "encoder": "baselines.windows",
    "seq2seq": "baselines.seq2seq",
    "stack": "baselines.stack",
}


def finetune(
    documents: Iterable[Document],
    output: str | Path,
    recipe: str | Path = "pythia/lora",
    *,
    validation: Iterable[Document] | None = None,
    overrides: Iterable[str] = (),
    callbacks: Sequence[Any] = (),
) -> Path:
    """Train a model on labelled documents, or resume its training, and return its folder, `output`.

    `overrides` are `key=value` settings, as for `--set`, and `callbacks` are transformers' TrainerCallbacks.
    """
    loaded = loader.load(recipe, overrides, measure=True)
    if callbacks and not isinstance(loaded, NeuralRecipe):
        raise LlmdeidError(f"A {loaded.system} model has no Trainer to call callbacks.")
    return _run(loaded, Path(output), [(documents, 1)], validation, callbacks)


def train(name: str | Path, assignments: Iterable[str] = ()) -> Path:
    """Run a recipe, or resume it if its output holds checkpoints, and return the model folder."""
    recipe = loader.load(name, assignments, measure=True)
    if not recipe.data.train or recipe.output is None:
        raise LlmdeidError("Name the labelled notes and the model folder: --set data.train=IN --set output=DIR")
    return _run(recipe, recipe.output)


def check(name: str | Path, assignments: Iterable[str] = ()) -> None:
    """Raise LlmdeidError for a recipe that can't run, without reading notes or downloading a model."""
    _check(recipe := loader.load(name, assignments))
    if isinstance(recipe, NeuralRecipe):
        from llmdeid.train.arguments import arguments

        arguments(recipe, Path("model"))
        if isinstance(recipe, LmRecipe) and (first := recipe.first_stage()):
            arguments(first, Path("model"))


def _check(recipe: Recipe) -> None:
    if isinstance(recipe, LmRecipe | Seq2seqRecipe):
        _module(recipe).check(recipe)


def _run(
    recipe: Recipe,
    output: Path,
    given: Sequence[Weighted] = (),
    validation: Iterable[Document] | None = None,
    callbacks: Sequence[Any] = (),
) -> Path:
    _check(recipe)
    data = recipe.data
    named = [(read(path, data, data.answers), weight) for path, weight in data.train.items()]
    if validation is None and data.validation:
        validation = read(data.validation, data, data.validation_answers)
    _train(TrainingRun(recipe, output, [*given, *named], validation, callbacks))
    return output


def _train(run: TrainingRun) -> None:
    if run.recipe.folds:
        from llmdeid.train import folds

        folds.train(run, _train)
    else:
        _module(run.recipe).train(run, run.recipe)


def _module(recipe: Recipe) -> Any:
    return importlib.import_module(f"llmdeid.train.{_MODULES[recipe.system]}")
