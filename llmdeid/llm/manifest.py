"""What makes a model folder self-describing, so that training and inference cannot drift apart."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal

import pydantic

from llmdeid import config, resources, sentences
from llmdeid.errors import LlmdeidError
from llmdeid.llm.prompt import Dialect, Template

FILE = "llmdeid.json"


class Base(config.Settings):
    name: str
    revision: str | None = None


class Segmentation(config.Settings):
    version: Literal[1] = 1
    max_chars: int = pydantic.Field(sentences.MAX_CHARS, ge=20)
    window: int = pydantic.Field(0, ge=0)


class Manifest(config.Settings):
    version: Literal[1] = 1
    weights: Literal["adapter", "full"]
    base: Base
    template: Template
    chat: bool = False
    segmentation: Segmentation = Segmentation()
    labels: dict[str, str]
    """Each label, and how the model writes it."""
    valued: tuple[str, ...] = ()
    label_map: dict[str, str] = {}
    training: dict[str, Any] = {}
    """The recipe, data counts, figures and library versions. For people: nothing reads it back."""

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        path = folder / FILE
        try:
            data = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            unfinished = " Its training has not finished: run the same `train` command again to resume it."
            hint = unfinished if (folder / "checkpoints").is_dir() else " `train` and `export` write such folders."
            raise LlmdeidError(f"{folder} is not a model folder: it has no {FILE}.{hint}") from None
        except ValueError:
            raise LlmdeidError(f"{path} is not valid JSON. Restore it from a copy of the model folder.") from None
        return config.validate(cls, data, path)

    def save(self, folder: Path) -> None:
        draft = folder / f"{FILE}.part"
        draft.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
        draft.replace(folder / FILE)

    def dialect(self, tokenizer: Any) -> Dialect:
        return Dialect(self.template, self.labels, frozenset(self.valued), self.chat, tokenizer)


def model_folder(name: str | Path) -> Path:
    """The folder that a path, or the word `bundled`, stands for."""
    return resources.folder("models/english") if str(name) == "bundled" else Path(name)


def digest(folder: Path) -> str:
    """A hash of a model folder's manifest and weights."""
    whole = hashlib.sha256()
    for path in (folder / FILE, *sorted(folder.glob("*.safetensors"))):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()
