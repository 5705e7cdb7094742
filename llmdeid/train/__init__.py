"""Fine-tuning. Nothing here loads torch until a run starts."""

from collections.abc import Iterable
from pathlib import Path

from llmdeid.errors import LlmdeidError
from llmdeid.train import checkpoints
from llmdeid.train.recipe import Recipe


def train(name: str | Path, assignments: Iterable[str] = ()) -> Path:
    """Run a recipe, or resume it if its output holds checkpoints, and return the model folder."""
    recipe = Recipe.load(name, assignments)
    if recipe.data.train is None or recipe.output is None:
        raise LlmdeidError("Name the labelled notes and the model folder: --set data.train=IN --set output=DIR")
    checkpoints.check_output(recipe.output)

    from llmdeid.train.run import run

    run(recipe, recipe.data.train, recipe.output)
    return recipe.output
