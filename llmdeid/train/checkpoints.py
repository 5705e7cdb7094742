"""Decides whether an output folder holds a run to resume."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from llmdeid import config
from llmdeid.errors import LlmdeidError
from llmdeid.models import manifest
from llmdeid.text.instances import Instance, digest
from llmdeid.train.recipe import Recipe

FOLDER = "checkpoints"
FIRST_STAGE = f"{FOLDER}/first-stage"
_STAMP = f"{FOLDER}/run.json"
_FREE_TO_CHANGE = ("logging_", "save_", "eval_")


class RunStamp(config.Settings):
    """What a checkpoint belongs to."""

    version: Literal[1, 2] = 2
    """A language model's run of version 1 abbreviates its labels."""
    recipe: str
    data: str

    @classmethod
    def of(cls, recipe: Recipe, instances: Iterable[Instance], weights: list[float]) -> "RunStamp":
        settings = recipe.portable(exclude_defaults=True)
        settings.pop("keep_checkpoints", None)
        settings["trainer"] = {key: v for key, v in dict(recipe.trainer).items() if not key.startswith(_FREE_TO_CHANGE)}
        if settings["trainer"].get("optim") is None:
            settings["trainer"].pop("optim", None)
        if set(weights) != {1}:
            settings["weights"] = weights
        summary = json.dumps(settings, sort_keys=True, default=str)
        return cls(recipe=hashlib.sha256(summary.encode()).hexdigest(), data=digest(instances))

    @classmethod
    def load(cls, output: Path) -> "RunStamp":
        return config.validate(cls, config.read_yaml(output / _STAMP), output / _STAMP)

    def latest_checkpoint(self, output: Path) -> Path | None:
        """The newest whole checkpoint of this run. A checkpoint of another run is an error."""
        saved = (path for path in (output / FOLDER).glob("checkpoint-*") if _is_whole(path))
        latest = max(saved, key=lambda path: int(path.name.rpartition("-")[2]), default=None)
        if latest or (output / FIRST_STAGE / manifest.FILE).exists():
            self.check_same(output, output / FOLDER)
        return latest

    def check_same(self, output: Path, remains: Path) -> None:
        """Refuse to go on with another run, of which `remains` holds what is left."""
        if ((earlier := self.load(output)).data, earlier.recipe) != (self.data, self.recipe):
            difference = "data" if earlier.data != self.data else "settings"
            raise LlmdeidError(
                f"{output} holds an unfinished run with other {difference}. "
                f"Repeat its command to resume it, choose another output, or delete {remains}."
            )

    def begin(self, output: Path) -> None:
        (output / FOLDER).mkdir(parents=True, exist_ok=True)
        (output / _STAMP).write_text(self.model_dump_json())


def remove(output: Path) -> None:
    """Delete the checkpoints. TensorBoard's logs lie among them, and stay."""
    for path in (*(output / FOLDER).glob("checkpoint-*"), *output.glob(FIRST_STAGE)):
        shutil.rmtree(path)
    (output / _STAMP).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        (output / FOLDER).rmdir()


def check_output(output: Path) -> None:
    """Refuse a folder whose contents a run would overwrite."""
    if (output / manifest.FILE).exists():
        tunable = isinstance(manifest.Manifest.load(output), manifest.LmManifest | manifest.MarkerManifest)
        further = f"; to tune it further, add --set model.start_from={output}" if tunable else ""
        raise LlmdeidError(f"{output} already holds a finished model. Choose another output{further}.")
    if output.is_file() or (output.exists() and any(output.iterdir()) and not (output / FOLDER).is_dir()):
        raise LlmdeidError(f"{output} is not an empty folder. Choose another output.")


def _is_whole(checkpoint: Path) -> bool:
    # The Trainer writes its state last, so a kill during saving leaves that file missing or short.
    try:
        return bool(json.loads((checkpoint / "trainer_state.json").read_bytes()))
    except (OSError, ValueError):
        return False
