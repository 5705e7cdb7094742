"""Training recipes: what to tune, on what, and how. A recipe's `system` says which keys it takes."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import pydantic
from pydantic import Field

from llmdeid import config
from llmdeid.labels import LABELS
from llmdeid.models.manifest import Network, Windows
from llmdeid.models.settings import Member
from llmdeid.text import sentences

_ADAPTING = frozenset({"replay", "replay_ratio", "unlabelled"})
_PATHS = frozenset({"train", "answers", "validation", "validation_answers", "replay", "unlabelled"})


class Data(config.Settings):
    train: dict[Path, Annotated[float, Field(gt=0, le=100)]] = {}
    """Each corpus, and how many times an epoch shows it. A path or a list stands for weights of 1."""
    answers: Path | None = None
    """SREDH's answer.txt, when it lies apart from the reports."""
    tag_names: str | None = None
    """For numbered `ner_tags`, as `--tag-names` takes them."""
    validation: Path | None = None
    validation_answers: Path | None = None
    validation_share: float = Field(default=0.04, ge=0, lt=1)
    max_duplicates: int | None = Field(default=3, ge=1)
    window: int = Field(default=0, ge=0)
    max_chars: int = Field(default=sentences.MAX_CHARS, ge=20)
    empty_share: float = Field(default=1, gt=0, le=1)
    """The share of the sentences without spans that one epoch shows."""
    max_alike: int | None = Field(default=None, ge=1)
    """How many sentences that differ only in their spans one epoch shows."""
    values: bool = True
    label_map: dict[str, str] = {}
    replay: Path | None = None
    """Notes that the earlier model learnt from. For a model of the default labels, `synth` writes them."""
    replay_ratio: float = Field(default=0, ge=0, le=100)
    """How many of their sentences an epoch shows for each new one."""
    unlabelled: Path | None = None

    def check_adapting(self, earlier: Path | None) -> None:
        if not earlier and (keys := [key for key in sorted(_ADAPTING) if getattr(self, key)]):
            raise ValueError(f"data.{keys[0]} goes with model.start_from")
        if self.replay and not self.replay_ratio:
            raise ValueError("data.replay needs a data.replay_ratio")

    @pydantic.field_validator("train", mode="before")
    @classmethod
    def _weighs_alike(cls, value: Any) -> Any:
        paths = value if isinstance(value, list) else [value] * (value is not None)
        return value if isinstance(value, dict) else dict.fromkeys(map(str, paths), 1)

    @pydantic.field_validator("label_map")
    @classmethod
    def _maps_to_default_labels(cls, value: dict[str, str]) -> dict[str, str]:
        if unknown := sorted(set(value.values()) - set(LABELS)):
            raise ValueError(f"{', '.join(unknown)} is not a default label")
        return value


class Augment(config.Settings):
    swap: float = Field(default=0, ge=0, le=1)
    surrogates: float = Field(default=0, ge=0, le=1)
    noise: float = Field(default=0, ge=0, le=1)
    recombine: float = Field(default=0, ge=0, le=1)
    blend: float = Field(default=0, ge=0, le=1)
    scatter: float = Field(default=0, ge=0, le=1)
    templates: tuple[str, ...] = ()
    rare_labels: int = Field(default=0, ge=0)


class Recipe(config.Settings):
    version: Literal[1] = 1
    system: str
    description: str = ""
    output: Path | None = None
    data: Data = Data()
    folds: int | None = Field(default=None, ge=2)
    """Train this many models, each without a part of the notes, and let them vote."""
    trainer: Any

    unused: ClassVar[frozenset[str]] = _ADAPTING | {"max_duplicates", "max_alike", "window", "max_chars", "values"}
    """The keys of `data` that mean nothing to this system."""

    @pydantic.field_validator("output", mode="before")
    @classmethod
    def _takes_a_numbered_folder(cls, value: Any) -> Any:
        return str(value) if isinstance(value, int | float) else value

    @pydantic.model_validator(mode="after")
    def _ignores_nothing(self) -> Self:
        if keys := sorted(self.unused & self.data.model_fields_set):
            raise ValueError(f"a {self.system} model has no use for data.{keys[0]}")
        if not isinstance(self, NeuralRecipe) and set(self.data.train.values()) - {1}:
            raise ValueError(f"a {self.system} model has no use for weights in data.train")
        return self

    @property
    def seed(self) -> int:
        return int(dict(self.trainer).get("seed", 42))

    def portable(self, **options: Any) -> dict[str, Any]:
        """The settings without the paths of notes and members, which may move, and may name a patient."""
        paths: Any = {"output": True, "members": True, "word_lists": True, "data": _PATHS | self.unused}
        return self.model_dump(mode="json", exclude=paths, **options)


class NeuralRecipe(Recipe):
    trainer: dict[str, Any] = {}
    patience: int | None = Field(default=None, ge=1)
    """Stop after this many validations without a better one, and keep the best."""
    keep_checkpoints: bool = False


class Model(config.Settings):
    name: str = "EleutherAI/pythia-70m"
    revision: str | None = None
    start_from: Path | None = None
    """An earlier model folder to continue from, or `bundled`. Its base, prompt and labels carry over."""
    chat: bool | None = None
    """Whether to ask through the chat template; by default, when there is one."""
    frozen_layers: tuple[int, ...] = ()
    reset_queries: tuple[int, ...] = ()
    """Layers of a Pythia that learn their attention anew. With `start_from`, the earlier model's carry over."""


class Lora(config.Settings):
    """Any other key is a field of peft's LoraConfig."""

    model_config = pydantic.ConfigDict(extra="allow")

    r: int = Field(default=32, ge=1)
    alpha: float = Field(default=32, gt=0)
    dropout: float = Field(default=0, ge=0, lt=1)
    targets: Literal["all-linear"] | list[str] = "all-linear"


class Stage(config.Settings):
    """The settings in which a stage of training differs from its recipe."""

    data: dict[Literal["empty_share", "max_alike"], Any] = {}
    augment: dict[str, Any] = {}
    trainer: dict[str, Any] = {}


class LmRecipe(NeuralRecipe):
    """Unless they are set, `gate`, `screen` and `threshold` are those of the model that it starts from."""

    system: Literal["causal"] = "causal"
    method: Literal["lora", "qlora", "full"] = "lora"
    prompt: str = "compact"
    sampled_tokens: int | None = Field(default=None, ge=1)
    """Train the softmax on a sample of the vocabulary, which saves a third of the time at 70M."""
    gate: float | None = Field(default=None, gt=0, lt=1)
    """Also train a gate, which spares the model each sentence whose every token is less likely than this in a span."""
    screen: bool = False
    """When the model is used, drop its spans that the rules know for English clinical terms."""
    threshold: float | None = Field(default=None, gt=0, lt=1)
    tagging_layers: int | None = Field(default=None, ge=1)
    """Train a head that marks tokens on the model's lowest layers, where the model would otherwise write answers."""
    chain: int = Field(default=1, ge=1)
    """Chain-of-LoRA: train this many adapters of rank `lora.r` in turn, each over those before it."""
    first: Stage | None = None
    """An earlier stage, from whose model the recipe's own training starts. `model.start_from` takes its place."""
    model: Model = Model()
    lora: Lora = Lora()
    augment: Augment = Augment()
    unused = frozenset()

    def first_stage(self) -> "LmRecipe | None":
        if not self.first or self.model.start_from:
            return None
        settings = self.model_dump(exclude_unset=True, exclude={"first", "gate"})
        return config.validate(LmRecipe, config.merge(settings, self.first.model_dump()), "first")

    @pydantic.model_validator(mode="after")
    def _adapts_something(self) -> Self:
        self.data.check_adapting(self.model.start_from)
        if self.lora.model_extra and (self.model.start_from or self.method == "full"):
            raise ValueError(f"lora.{min(self.lora.model_extra)} is for a new adapter")
        plain = not (self.model.start_from or self.lora.model_extra or self.trainer.get("weight_decay"))
        if self.chain > 1 and (self.method == "full" or not plain):
            raise ValueError("chain is for a new, plain LoRA adapter, without weight decay")
        if self.first and self.chain > 1:
            raise ValueError("a chain has no first stage; set first=null")
        return self


class MarkerModel(config.Settings):
    name: str = "intfloat/e5-small-v2"
    """Any BERT. It is shown words in lower case, and told their case apart from that."""
    revision: str | None = None
    layers: int | None = Field(default=None, ge=1)
    """Keep only this many of the lowest layers."""
    start_from: Path | None = None


class Gating(config.Settings):
    epochs: float = Field(default=2, gt=0)
    learning_rate: float = Field(default=4e-3, gt=0)


class MarkerRecipe(NeuralRecipe):
    """Unless they are set, `doubt`, `screen`, `guesses` and `threshold` are those of the earlier model."""

    model: MarkerModel = MarkerModel()
    word_lists: Path | None = None
    """A folder of up to 32 .txt files with a word on each line; by default, the bundled model's lists."""
    gating: Gating = Gating()
    """How the gate is trained. `trainer` is for the encoder."""
    doubt: float = Field(default=0.01, gt=0, lt=1)
    """How likely the gate must be to err on a word for the encoder to reread it."""
    only_doubted: bool = False
    """Spare the encoder the spans that the gate is sure of. That suits a corpus too large for the gate to memorise."""
    screen: bool = False
    guesses: bool = True
    """Whether the rules are to guess at jobs and bare names beside it."""
    threshold: float = Field(default=0.5, gt=0, lt=1)
    unused = (Recipe.unused - _ADAPTING) | {"empty_share"}

    @pydantic.model_validator(mode="after")
    def _adapts_something(self) -> Self:
        self.data.check_adapting(self.model.start_from)
        if self.word_lists and self.model.start_from:
            raise ValueError("word_lists carry over from model.start_from")
        return self


class CrfSettings(config.Settings):
    seed: int = 42
    algorithm: Literal["lbfgs", "mira", "svm"] = "lbfgs"
    """The last two maximise a margin, and an SVM tags each word alone."""
    cost: float = Field(default=0.1, gt=0)
    """What they pay for a violation of the margin."""
    c1: float = Field(default=0.02, ge=0)
    c2: float = Field(default=0.08, ge=0)
    max_iterations: int = Field(default=100, ge=1)

    @pydantic.model_validator(mode="after")
    def _ignores_nothing(self) -> Self:
        unused = {"cost"} if self.algorithm == "lbfgs" else {"c1", "c2"}
        if keys := self.model_dump(include=unused, exclude_defaults=True):
            raise ValueError(f"{self.algorithm} has no use for {min(keys)}")
        return self


class CrfRecipe(Recipe):
    trainer: CrfSettings = CrfSettings()


class StackSettings(config.Settings):
    seed: int = 42
    algorithm: Literal["regression", "templates"] = "regression"
    penalty: float = Field(default=1, gt=0)
    """How firmly the weights are held to those of a plain vote."""


class StackRecipe(Recipe):
    members: tuple[Member, ...] = ()
    folds: None = None
    trainer: StackSettings = StackSettings()
    unused = Recipe.unused | {"empty_share"}


class RecurrentRecipe(NeuralRecipe):
    network: Network = Network()
    vectors: str | None = None
    """Pretrained word vectors: a word2vec or GloVe text file, or a model whose embedding table to take."""
    windows: Windows = Windows()


class Pretrained(config.Settings):
    name: str
    revision: str | None = None
    freeze_embeddings: bool = True
    dropout: float | None = Field(default=None, ge=0, lt=1)
    """By default, the model's own."""


class PretrainedEncoder(Pretrained):
    layers: int | None = Field(default=None, ge=1)
    """Keep only this many of the lowest layers."""


class EncoderRecipe(NeuralRecipe):
    model: PretrainedEncoder
    crf: bool = False
    """Put a CRF layer over the encoder."""
    windows: Windows = Windows()


class Seq2seqRecipe(NeuralRecipe):
    model: Pretrained
    lora: Lora | None = None
    """Tune an adapter, and not the model's own weights."""
    prompt: str = "compact"
    augment: Augment = Augment()
    unused = _ADAPTING

    @pydantic.field_validator("augment")
    @classmethod
    def _has_one_template(cls, value: Augment) -> Augment:
        if value.templates:
            raise ValueError("a seq2seq model has no use for templates")
        return value


SYSTEMS: dict[str, type[Recipe]] = {
    "causal": LmRecipe,
    "marker": MarkerRecipe,
    "crf": CrfRecipe,
    "recurrent": RecurrentRecipe,
    "encoder": EncoderRecipe,
    "seq2seq": Seq2seqRecipe,
    "stack": StackRecipe,
}
