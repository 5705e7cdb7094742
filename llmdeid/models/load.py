"""Makes the recognizer that a model's settings describe. Each loader imports only the libraries that its kind needs."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from llmdeid import config
from llmdeid.document import Recognizer
from llmdeid.errors import LlmdeidError
from llmdeid.models import hub, runtime, tokenizer
from llmdeid.models.generative.prompt import Template, spell_labels
from llmdeid.models.generative.recognizer import LlmRecognizer
from llmdeid.models.manifest import (
    FILE,
    HEAD,
    Base,
    ClassifierManifest,
    LmManifest,
    Manifest,
    MarkerManifest,
    model_folder,
)
from llmdeid.models.settings import ModelSettings
from llmdeid.models.tagging.hub_labels import label_map, parse_tag
from llmdeid.text.view import View

_OBEYED = {
    "seq2seq": {"max_tokens", "trace"},
    "stack": {"threshold"},
    "classifier": {"threshold"},
    "marker": {"threshold", "backend", "base"},
}


@dataclass(frozen=True)
class Loaded:
    recognizer: Recognizer
    label_map: dict[str, str]
    hashes: dict[str, str]
    screen: bool = False
    guesses: bool = True
    """Whether the rules are to guess beside it."""


def find(name: str) -> tuple[Path, Manifest]:
    """The folder and manifest of a model of ours, or of anyone's token classifier, here or on the hub."""
    folder = hub.fetch(name) if hub.is_name(name) else model_folder(name)
    if (folder / FILE).exists() or not (folder / "config.json").is_file() or (folder / "checkpoints").is_dir():
        return folder, Manifest.load(folder)
    described = config.read_yaml(folder / "config.json")
    if not any(kind.endswith("ForTokenClassification") for kind in described.get("architectures") or ()):
        raise LlmdeidError(
            f"{name} is neither a token-classification model nor a folder from `train` (it has no {FILE}). "
            "To prompt a language model with examples, use --pipeline icl."
        )
    labels = sorted({label for tag in described.get("id2label", {}).values() if (label := parse_tag(tag)[1])})
    if not labels or any(re.fullmatch(r"LABEL_\d+", label) for label in labels):
        raise LlmdeidError(f"{name} does not name its labels. Give them, with O for none, as id2label in config.json.")
    return folder, ClassifierManifest(labels=tuple(labels), label_map=label_map(labels))


def check(manifest: Manifest, settings: ModelSettings) -> None:
    """Refuse the settings that only another kind of model would obey."""
    if isinstance(manifest, LmManifest):
        return
    plain = ModelSettings(decoding="free" if settings.decoding == "free" else None)
    for key in ("backend", "base", "decoding", "examples", "max_tokens", "threshold", "trace"):
        if key not in _OBEYED.get(manifest.kind, ()) and getattr(settings, key) != getattr(plain, key):
            raise LlmdeidError(f"{settings.model} holds a {manifest.kind} model, which has no `{key}` setting.")


def tuned(folder: Path, manifest: Manifest, settings: ModelSettings) -> Loaded:
    """The recognizer of a model folder."""
    screen = False
    if isinstance(manifest, LmManifest | MarkerManifest):
        if manifest.threshold and "threshold" not in settings.model_fields_set:
            settings = settings.model_copy(update={"threshold": manifest.threshold})
        screen = manifest.screen and settings.screen
    recognizer = _LOADERS[manifest.kind](folder, manifest, settings)
    guesses = not isinstance(manifest, MarkerManifest) or manifest.guesses
    return Loaded(recognizer, manifest.label_map, {"model": manifest.digest(folder)}, screen, guesses)


def few_shot(settings: ModelSettings) -> Loaded:
    """A pretrained model, prompted with examples. A server's model need not be on this machine."""
    from llmdeid.models.generative.retrieval import Pool

    examples = settings.examples
    folder = None if settings.backend.url else hub.fetch(settings.model)
    reader = folder and tokenizer.load(folder)
    chat = bool(reader.chat_template) if reader else settings.backend.chat
    template = Template.load("chat" if chat and "prompt" not in examples.model_fields_set else examples.prompt)
    pool = Pool(examples, template.days)
    manifest = LmManifest(
        weights="full",
        base=Base(name=settings.model),
        # A chat model ends its own turn, and a stop string could fire within its reasoning or its answer.
        template=template.model_copy(update={"end": None}) if chat else template,
        chat=chat,
        labels=spell_labels(pool.labels),
        valued=tuple(pool.valued),
    )
    dialect = replace(manifest.dialect(reader), reasons=examples.reasoning)
    backend = runtime.backend(folder, manifest, dialect, settings, is_tuned=False)
    recognizer = LlmRecognizer(
        backend, dialect, examples=pool.choose, max_tokens=settings.max_tokens, trace=settings.trace
    )
    return Loaded(recognizer, {}, {"pool": pool.digest} | ({"model": folder.name} if folder else {}))


def _generative(folder: Path, manifest: LmManifest, settings: ModelSettings) -> Recognizer:
    if settings.backend.kind == "vllm" and manifest.weights == "adapter":
        raise LlmdeidError(f"vLLM needs merged weights. Make them with: llmdeid export {settings.model} -o MERGED")
    if settings.backend.chat:
        raise LlmdeidError("backend.chat is for few-shot models: a tuned model needs its own prompt, exactly.")
    dialect = manifest.dialect(tokenizer.load(folder, chat=manifest.chat))
    gate = _gate(folder, manifest, settings)
    return LlmRecognizer(
        runtime.backend(folder, manifest, dialect, settings, is_tuned=True),
        dialect,
        manifest.segmentation,
        gate=(lambda text: gate(dialect.encode(f" {View(text).text}"))) if gate else None,
        max_tokens=settings.max_tokens,
        trace=settings.trace,
    )


def _tagging(folder: Path, manifest: LmManifest, settings: ModelSettings) -> Recognizer:
    from llmdeid.models.tagging.marks import Cutoffs
    from llmdeid.models.tagging.recognizer import TaggingRecognizer

    if settings.backend.kind in ("vllm", "openai") or settings.decoding or settings.trace:
        raise LlmdeidError(
            f"The model '{settings.model}' marks tokens and writes no answers, so it has no decoding or trace, and "
            "can't run on vLLM or a server. Leave those settings out, or name a model from pythia/lora with --model."
        )
    if not (folder / HEAD).is_file():
        raise LlmdeidError(f"{folder / HEAD} is missing. Copy the whole model folder.")
    dialect = manifest.dialect(tokenizer.load(manifest.tokenizer_folder(folder, settings.base)))
    scorer, remember = runtime.scorer(folder, manifest, dialect, settings)
    cutoffs, gate = Cutoffs.at(settings.threshold), _gate(folder, manifest, settings)
    return TaggingRecognizer(scorer, dialect, manifest.segmentation.max_chars, cutoffs, gate=gate, remember=remember)


def _gate(folder: Path, manifest: LmManifest, settings: ModelSettings) -> Callable[[list[int]], bool] | None:
    from llmdeid.models.tagging.gate import SentenceGate

    if manifest.gate and settings.gate:
        return functools.partial(SentenceGate.load(folder).passes, threshold=manifest.gate)
    return None


def _marker(folder: Path, manifest: MarkerManifest, settings: ModelSettings) -> Recognizer:
    from llmdeid.models.marker.recognizer import Marker
    from llmdeid.models.marker.stored import Stored

    stored = Stored(folder)
    networks = runtime.marker(stored, manifest, settings)
    return Marker(
        stored.describe, networks, manifest.labels, manifest.doubt if settings.gate else 0, settings.threshold
    )


def _crf(folder: Path, *_: Any) -> Recognizer:
    from llmdeid.models.baselines.crf import CrfRecognizer

    return CrfRecognizer(folder)


def _recurrent(folder: Path, manifest: Any, _: ModelSettings) -> Recognizer:
    from llmdeid.models.baselines.recurrent import Recurrent

    return Recurrent.load(folder, manifest)


def _encoder(folder: Path, manifest: Any, _: ModelSettings) -> Recognizer:
    from llmdeid.models.baselines.encoder import Encoder

    return Encoder.load(folder, manifest)


def _seq2seq(folder: Path, manifest: Any, settings: ModelSettings) -> Recognizer:
    from llmdeid.models.generative.seq2seq import Seq2seq

    return Seq2seq.load(folder, manifest, settings.max_tokens, settings.trace)


def _classifier(folder: Path, _: Manifest, settings: ModelSettings) -> Recognizer:
    from llmdeid.models.tagging.classifier import TokenClassifier

    return TokenClassifier(folder, settings.threshold)


_LOADERS: dict[str, Callable[[Path, Any, ModelSettings], Recognizer]] = {
    "generative": _generative,
    "tagging": _tagging,
    "marker": _marker,
    "crf": _crf,
    "recurrent": _recurrent,
    "encoder": _encoder,
    "seq2seq": _seq2seq,
    "classifier": _classifier,
}
