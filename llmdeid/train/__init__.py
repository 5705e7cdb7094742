"""Training. Nothing here loads torch until a run starts."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from llmdeid.errors import LlmdeidError
from llmdeid.train import checkpoints
from llmdeid.train.baselines import recipe as baselines


def train(name: str | Path, assignments: Iterable[str] = ()) -> Path:
    """Run a recipe, or resume it if its output holds checkpoints, and return the model folder."""
    recipe = baselines.load(name, assignments)
    if recipe.data.train is None or recipe.output is None:
        raise LlmdeidError("Name the labelled notes and the model folder: --set data.train=IN --set output=DIR")
    checkpoints.check_output(recipe.output)

    _runner(recipe)(recipe, recipe.data.train, recipe.output)
    return recipe.output


def _runner(recipe: object) -> Callable[[Any, Path, Path], None]:
    match recipe:
        case baselines.CrfRecipe():
            from llmdeid.train.baselines import crf

            return crf.run
        case baselines.RecurrentRecipe() | baselines.EncoderRecipe():
            from llmdeid.train.baselines import windows

            return windows.run_recurrent if recipe.system == "recurrent" else windows.run_encoder
        case baselines.Seq2seqRecipe():
            from llmdeid.train.baselines import seq2seq

            return seq2seq.run
        case baselines.StackRecipe():
            from llmdeid.train.baselines import stack

            return stack.run
    from llmdeid.train.run import run

    return run
