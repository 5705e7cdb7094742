"""A study's YAML file: its corpora, and tables whose entries multiply out into cells."""

import itertools
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
import yaml
from pydantic import Field

from llmdeid import resources
from llmdeid.config import Settings, validate
from llmdeid.errors import LlmdeidError

SIZES = ("14m", "31m", "70m", "160m", "410m", "1b", "1.4b", "2.8b", "6.9b", "12b")
PYTHIAS = tuple(f"pythia-{size}" for size in SIZES)
TUNINGS = ("lora", "qlora", "full")
ENSEMBLES = ("union", "vote", "stack")

Slug = Annotated[str, Field(pattern=r"^\w[\w-]*$")]
Method = Literal[
    "icl", "lora", "qlora", "full", "rules", "crf", "recurrent", "encoder", "seq2seq", "union", "vote", "stack"
]
_AXES = ("model", "method", "deduplicate", "k", "filters", "window", "augment", "seed")


class Sampling(Settings):
    """A fixed draw from --train and --test, or from `llmdeid synth`. Without a count, every document is taken."""

    train: int | None = Field(default=None, ge=1)
    test: int | None = Field(default=None, ge=1)
    synth: int | None = Field(default=None, ge=1)
    """How many notes to invent for each side, before drawing."""
    locale: str | None = None
    fewest_values: int = Field(default=0, ge=0)
    """Draw only from notes with this many ISO values."""
    sentences: bool = False
    """Draw single sentences, each with its note's locale and day. Few of a note's sentences have a value to learn."""


class Cell(Settings):
    """One row of a table. A field that is left out keeps the recipe's or the pipeline's own setting."""

    name: str | None = None
    corpus: str = "main"
    model: str | None = None
    method: Method
    k: int | None = Field(default=None, ge=0)
    deduplicate: bool | None = None
    filters: bool = True
    window: int | None = Field(default=None, ge=0)
    augment: bool | None = None
    seed: int | None = Field(default=None, ge=0)
    rates: tuple[Annotated[float, Field(gt=0)], ...] | None = Field(default=None, min_length=1)
    """Learning rates to choose from on validation."""
    members: tuple[str, ...] = ()
    """The names of earlier cells in the same table."""
    recipe: dict[str, pydantic.JsonValue] = {}
    pipeline: dict[str, pydantic.JsonValue] = {}
    launcher: str | None = None
    """A file of recipes/accelerate, such as zero3."""

    @pydantic.model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.method in ("icl", *TUNINGS) and not self.model:
            raise ValueError(f"{self.method} needs a model")
        if self.model and "/" not in self.model and self.model not in PYTHIAS:
            raise ValueError(f"model must be a full hub name, or one of {', '.join(PYTHIAS)}")
        if (self.method in ENSEMBLES) != bool(self.members):
            raise ValueError(f"{', '.join(ENSEMBLES)}, and no other method, take members")
        if not self.filters and self.pipeline.get("raw") is not True:
            raise ValueError("filters: false needs pipeline: {raw: true}")
        if self.rates and "trainer.learning_rate" in self.recipe:
            raise ValueError("give rates or trainer.learning_rate, not both")
        if self.rates and self.recipe.get("folds"):
            raise ValueError("folds have no single curve to choose among rates by")
        for field, methods in _METHODS_OF.items():
            if getattr(self, field) is not None and self.method not in methods:
                raise ValueError(f"{field} does not apply to {self.method}")
        return self

    @property
    def system(self) -> str:
        return " ".join(filter(None, (self.model, self.method)))


_METHODS_OF = {
    "k": ("icl",),
    "deduplicate": ("icl", *TUNINGS),
    "window": TUNINGS,
    "augment": TUNINGS,
    "launcher": TUNINGS,
    "rates": (*TUNINGS, "recurrent", "encoder", "seq2seq"),
}
_SET_BY_EQUAL = {"trainer.num_train_epochs", "trainer.max_steps", "trainer.per_device_train_batch_size"}


class Equal(Settings):
    """Every tuned Pythia gets these, and the same data and optimiser. The recipes' `sizes` are then passed over."""

    epochs: int = Field(ge=1)
    batch: int = Field(ge=1)
    """Examples in a step, over all GPUs and accumulated gradients."""


class GridTable(Settings):
    cells: list[dict[str, Any]] = Field(min_length=1)
    """A list in any of `_AXES` stands for every combination."""
    anova: bool = False
    """Compare the systems across their seeds."""
    choose: bool = False
    """Pick the best cell on the notes that training held out, and compare the others with it."""
    published: bool = False


class Plots(Settings):
    """Which table gives each subtask, for the plots against size and against the number of examples."""

    prefix: Slug
    sizes: dict[Literal["recognition", "normalization"], str] = {}
    examples: dict[Literal["recognition", "normalization"], str] = {}


class Grid(Settings):
    version: Literal[1] = 1
    name: Slug
    corpora: dict[Slug, Sampling] = {"main": Sampling()}
    pythia: dict[str, Any] = {}
    """Defaults for the icl, lora, qlora and full cells, each for the methods that it applies to."""
    equal: Equal | None = None
    augmentation: dict[str, pydantic.JsonValue] = {"augment.swap": 0.4, "augment.noise": 0.15}
    """What `augment: true` sets."""
    tables: dict[Slug, GridTable]
    figures: Plots | None = None

    @classmethod
    def load(cls, name: str | Path) -> "Grid":
        """A bundled name or a YAML file."""
        path = resources.locate(name, "study/grids", "grid")
        try:
            # Stored results are named by a hash of these values, in which 5e-4 is text, as YAML 1.1 reads it.
            grid = validate(cls, yaml.safe_load(path.read_bytes()), path)
        except yaml.YAMLError as error:
            raise LlmdeidError(f"{path}: {error}") from None
        drawn = [*grid.figures.sizes.values(), *grid.figures.examples.values()] if grid.figures else []
        if unknown := set(drawn) - grid.tables.keys():
            raise LlmdeidError(f"{path}: figures name {', '.join(sorted(unknown))}, which is no table.")
        return grid

    def cells(self, table: str) -> list[Cell]:
        cells: list[Cell] = []
        where = f"Grid {self.name}, table {table}"
        for entry in self.tables[table].cells:
            axes = [axis for axis in _AXES if isinstance(entry.get(axis), list)]
            for values in itertools.product(*(entry[axis] for axis in axes)):
                cell = validate(Cell, self._with_defaults(entry | dict(zip(axes, values, strict=True))), where)
                if cell.corpus not in self.corpora:
                    raise LlmdeidError(f"{where}: there is no corpus named '{cell.corpus}'.")
                if unknown := set(cell.members) - {other.name for other in cells if other.corpus == cell.corpus}:
                    raise LlmdeidError(f"{where}: no earlier cell on that corpus is named {min(unknown)}.")
                if self.tables[table].choose and cells and cell.corpus != cells[0].corpus:
                    raise LlmdeidError(f"{where}: a table that chooses takes one corpus.")
                if self.equal and cell.method in TUNINGS and (keys := _SET_BY_EQUAL & cell.recipe.keys()):
                    raise LlmdeidError(f"{where}: `equal` sets {min(keys)} for every cell.")
                cells.append(cell)
        return cells

    def _with_defaults(self, entry: dict[str, Any]) -> dict[str, Any]:
        method = entry.get("method")
        if method not in ("icl", *TUNINGS):
            return entry
        defaults = {key: value for key, value in self.pythia.items() if method in _METHODS_OF.get(key, (method,))}
        both = [key for key, own in entry.items() if isinstance(own, dict) and isinstance(defaults.get(key), dict)]
        return defaults | entry | {key: defaults[key] | entry[key] for key in both}
