"""Reads a recipe: its parents, then its settings for the model's size and for adapting, then the assignments."""

import math
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from llmdeid import config, resources
from llmdeid.errors import LlmdeidError
from llmdeid.models import hub
from llmdeid.models.manifest import LmManifest, Manifest, MarkerManifest, model_folder
from llmdeid.train.recipe import SYSTEMS, Data, LmRecipe, MarkerRecipe, Recipe

UNSIZED = "sizes=null"
"""The assignment with which every size gets the same settings."""

_NOT_FOR_TRAINING = ("accelerate/", "pipelines/", "policies/")
_PARAMETERS = re.compile(r"(\d+(?:\.\d+)?)([mb])$")


def bundled() -> list[str]:
    return [name for name in resources.names("recipes") if not name.startswith(_NOT_FOR_TRAINING)]


def load(name: str | Path, assignments: Iterable[str] = (), *, measure: bool = False) -> Recipe:
    """Any recipe. With `measure`, models are opened, and perhaps downloaded, to find the settings that suit them."""
    given = list(assignments)
    assignments = [each for each in given if each != UNSIZED]
    data = _read(name) | ({"sizes": None} if UNSIZED in given else {})
    sizes, adapting = data.pop("sizes", None) or {}, data.pop("adapting", None) or {}

    def build(*layers: dict[str, Any], origin: object = name) -> Recipe:
        settings = config.override(config.merge(data, *layers), assignments)
        if (system := str(settings.get("system", "causal"))) not in SYSTEMS:
            raise LlmdeidError(f"{name}: system must be one of {', '.join(SYSTEMS)}.")
        return config.validate(SYSTEMS[system], settings, str(origin))

    plain = build()
    if isinstance(plain, MarkerRecipe) and not sizes:
        return build(adapting if plain.model.start_from else {})
    if not isinstance(plain, LmRecipe):
        return build({key: value for key, value in {"sizes": sizes, "adapting": adapting}.items() if value})
    for size, settings in sizes.items():
        build(settings, origin=f"{name}, sizes.{size}")
    base, revision = plain.model.name, plain.model.revision
    if not plain.model.start_from:
        adapting = {}
    elif measure:
        folder = model_folder(plain.model.start_from)
        if isinstance(Manifest.load(folder), MarkerManifest):
            return _for_a_marker(config.override(_read(name, only_own=True), assignments))
        start = LmManifest.load(folder)
        base, revision = (str(folder), None) if start.weights == "full" else (start.base.name, start.base.revision)
        if adapting:
            adapting = config.merge({"data": start.segmentation.model_dump(exclude={"version"})}, adapting)
    size = Path(base).name.removesuffix("-deduped")
    if size not in sizes and measure:
        size = _nearest(sizes, base, revision)
    sized = sizes.get(size, {})
    if (share := adapting.pop("rate_share", None)) and (rate := build(sized).trainer.get("learning_rate")):
        adapting = config.merge({"trainer": {"learning_rate": float(f"{share * rate:.3g}")}}, adapting)
    return build(sized, adapting)


def _for_a_marker(own: dict[str, Any]) -> Recipe:
    """A model's kind carries over, so the `marker` recipe runs, with those of the user's settings that it has."""

    def among(settings: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if key in keys}

    usable = among(own, MarkerRecipe.model_fields.keys() - {"system"}) | {
        "model": among(own.get("model", {}), ["start_from"]),
        "data": among(own.get("data", {}), Data.model_fields.keys() - MarkerRecipe.unused),
    }
    stock = _read("marker")
    return config.validate(MarkerRecipe, config.merge(stock, stock.pop("adapting"), usable), "marker")


def _nearest(sizes: Collection[str], name: str, revision: str | None) -> str:
    """Of the sizes that end in a number of parameters, such as 1.4b, the one nearest to the model's."""
    named = {size: match for size in sizes if (match := _PARAMETERS.search(str(size)))}
    if not named:
        return ""
    from llmdeid.train.model import count_parameters

    millions = count_parameters(hub.fetch(name, revision)) / 1e6
    counts = {size: float(match[1]) * {"m": 1, "b": 1000}[match[2]] for size, match in named.items()}
    return min(counts, key=lambda size: abs(math.log(counts[size] / millions)))


def _read(name: str | Path, children: tuple[Path, ...] = (), only_own: bool = False) -> dict[str, Any]:
    """A recipe's settings, over those of the recipe that it `extends`. `only_own` leaves out the bundled recipes'."""
    if only_own and str(name) in bundled():
        return {}
    if str(name) not in bundled() and not Path(name).is_file():
        raise LlmdeidError(
            f"No recipe named '{name}'. Give the path of a YAML file, or one of: {', '.join(bundled())}."
        )
    path = resources.locate(name, "recipes", "recipe").resolve()
    if path in children:
        raise LlmdeidError(f"{path}: `extends` leads back to this recipe.")
    data = config.read_yaml(path)
    sizes = data.get("sizes") or {}
    if not isinstance(sizes, dict) or not all(isinstance(settings, dict) for settings in sizes.values()):
        raise LlmdeidError(f"{path}: `sizes` must map model names to settings.")
    if not isinstance(data.get("adapting") or {}, dict):
        raise LlmdeidError(f"{path}: `adapting` must hold settings.")
    if not (parent := data.pop("extends", None)):
        return data
    inherited = _read(parent if parent in bundled() else path.parent / str(parent), (*children, path), only_own)
    # What this recipe sets outranks what its parent sets for a size, or for adapting.
    own = {key: value for key, value in data.items() if key not in ("sizes", "adapting")}
    inherited["sizes"] = {size: config.merge(entry, own) for size, entry in (inherited.get("sizes") or {}).items()}
    inherited["adapting"] = inherited.get("adapting") and config.merge(inherited["adapting"], own)
    return config.merge(inherited, data)
