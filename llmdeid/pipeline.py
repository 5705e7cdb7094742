"""Recognizers, then one merged and normalised list of spans, then the rewritten note."""

import hashlib
import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self, overload

import pydantic

from llmdeid import config, hybrid, resources, rules, taggers, temporal
from llmdeid.document import Document, Finding, Recognizer, Span
from llmdeid.ensemble import Choice, Ensemble, EnsembleSettings, Member, Stacker, Vote
from llmdeid.errors import BadRecord, LlmdeidError
from llmdeid.labels import relabel
from llmdeid.llm import assembly
from llmdeid.llm.manifest import model_folder
from llmdeid.llm.settings import ModelSettings
from llmdeid.surrogates import Key, Policy, Rewriter

_log = logging.getLogger("llmdeid")

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 128, 200_000
_DEEPEST_ENSEMBLE = 8
_UNREAD = {
    "sentences_unanswered": "the server gave no answer",
    "sentences_without_scores": "the model's scores were not finite",
    "notes_in_unknown_script": "it has a word in letters that the model's tokenizer lacks",
}
OnBad = Callable[[BadRecord], None]


class PipelineSettings(ModelSettings):
    version: Literal[1] = 1
    description: str = ""
    recognizers: tuple[Literal["rules", "tuned", "few_shot", "ensemble"], ...] = pydantic.Field(min_length=1)
    ensemble: EnsembleSettings | None = None
    rules: Path | None = None
    """The site's own patterns, deny lists and allow lists."""
    sredh: bool = False
    """Read dates by the SREDH corpus's conventions."""
    raw: bool = False
    """For studies: give the model's own answer, without the filters or the time normaliser."""

    @pydantic.field_validator("recognizers")
    @classmethod
    def _has_one_model(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(value)) < len(value) or len(set(value) - {"rules"}) > 1:
            raise ValueError("name rules at most once, and at most one of tuned, few_shot and ensemble")
        return value

    @pydantic.model_validator(mode="after")
    def _ignores_nothing(self) -> Self:
        if self.raw and "rules" in self.recognizers:
            raise ValueError("raw is for a model alone, without the rules")
        if self.rules and "rules" not in self.recognizers:
            raise ValueError("site rules need the rules recognizer; use --pipeline hybrid --model DIR")
        if self.recognizers == ("rules",) and {"model", "backend", "examples"} & self.model_fields_set:
            raise ValueError("this pipeline has no model to set; use --pipeline hybrid or llm")
        if ("ensemble" in self.recognizers) != bool(self.ensemble):
            raise ValueError("the ensemble recognizer and the ensemble section go together")
        if self.ensemble and (keys := self.model_fields_set & ModelSettings.model_fields.keys() - {"label_map"}):
            raise ValueError(f"an ensemble has no {min(keys)} of its own; put it in a member's `set`")
        return self

    @classmethod
    def load(cls, name: str | Path, overrides: Sequence[str] = ()) -> "PipelineSettings":
        """A bundled name, a YAML file or a model folder. Paths in a file count from that file."""
        if not is_bundled(name) and Path(name).is_dir():
            data: dict[str, Any] = {"recognizers": ["tuned"], "model": str(Path(name).absolute())}
        else:
            path = resources.locate(name, "recipes/pipelines", "pipeline or model folder")
            data = config.read_yaml(path)
            config.anchor(data, path.parent, ("model", "base", "rules", "examples.pool", "examples.prompt"))
            if "ensemble" in data:
                own = config.validate(EnsembleSettings, data["ensemble"], f"{name}, ensemble")
                data["ensemble"]["members"] = [_anchored(member, path.parent) for member in own.members]
        return config.validate(cls, config.override(data, overrides), name)


@dataclass(frozen=True)
class Outcome:
    """A document with its spans, or the reason that it has to be set aside."""

    document: Document
    counts: Counter[str] = field(default_factory=Counter)
    problem: str | None = None


class Finder:
    """A pipeline's rules and model as one recognizer. `depth` counts the ensembles that it is within."""

    def __init__(self, settings: PipelineSettings, locale: str | None = None, depth: int = 0) -> None:
        site = rules.SiteRules.load(settings.rules) if settings.rules else None
        self._rules = rules.RuleRecognizer(site) if "rules" in settings.recognizers else None
        self._model: Recognizer | None = None
        self._depth = depth
        self.label_map = dict(settings.label_map)
        self.hashes = {"pipeline": _fingerprint(settings, site, locale)}
        if settings.ensemble:
            chosen = settings.ensemble
            quorum = chosen.quorum if chosen.method == "vote" else 0
            self._gather(chosen.members, Vote([member.weight for member in chosen.members], quorum))
        elif "tuned" in settings.recognizers and taggers.system_of(model_folder(settings.model)):
            self._load_baseline(settings)
        elif kinds := set(settings.recognizers) - {"rules"}:
            model = assembly.tuned(settings) if "tuned" in kinds else assembly.few_shot(settings)
            self._model, self.label_map = model.recognizer, model.label_map | self.label_map
            self.hashes |= model.hashes

    @classmethod
    def of(cls, member: Member, depth: int = 1) -> "Finder":
        if depth > _DEEPEST_ENSEMBLE:
            raise LlmdeidError(f"{member.pipeline} is a member of itself, or of too many nested ensembles.")
        return cls(PipelineSettings.load(member.pipeline, member.set), depth=depth)

    def recognize(self, documents: Sequence[Document]) -> list[Finding]:
        found = [recognizer.recognize(documents) for recognizer in (self._rules, self._model) if recognizer]
        if not (self._rules and self._model):
            return found[0]
        return [
            Finding(
                tuple(hybrid.join(document, by_rules.spans, by_model.spans, self.label_map, self._rules.site)),
                by_rules.counts + by_model.counts,
                by_rules.complete and by_model.complete,
            )
            for document, by_rules, by_model in zip(documents, *found, strict=True)
        ]

    def _load_baseline(self, settings: PipelineSettings) -> None:
        from llmdeid.taggers import assembly
        from llmdeid.taggers.manifest import Manifest, StackManifest

        folder = model_folder(settings.model)
        manifest = Manifest.load(folder)
        assembly.check(settings, manifest)
        self.label_map = manifest.label_map | self.label_map
        if isinstance(manifest, StackManifest):
            members = [_anchored(member, folder.resolve()) for member in manifest.members]
            finders = self._gather(members, Stacker(manifest.weights, settings.threshold))
            for member, finder, fitted in zip(members, finders, manifest.models, strict=True):
                if finder.hashes.get("model") != fitted:
                    raise LlmdeidError(f"{member.pipeline} has changed since {folder} was fitted on it. Fit it again.")
        else:
            self._model = assembly.recognizer(folder, manifest, settings)
        self.hashes["model"] = _hash(self.hashes.get("model"), manifest.digest())

    def _gather(self, members: Sequence[Member], choose: Choice) -> list["Finder"]:
        finders = [Finder.of(member, self._depth + 1) for member in members]
        self.label_map = {own: to for finder in finders for own, to in finder.label_map.items()} | self.label_map
        self._model = Ensemble(finders, choose, self.label_map)
        self.hashes["model"] = _hash([finder.hashes for finder in finders])
        return finders


class Pipeline:
    """Finds sensitive health information, and removes it. Make one with `load`."""

    def __init__(self, settings: PipelineSettings, locale: str | None, rewriter: Rewriter) -> None:
        self._settings = settings
        self._locale = locale and temporal.check_locale(locale)
        self._finder = Finder(settings, self._locale)
        self._undefined: dict[str, str] = {}
        self.rewriter = rewriter
        self.fingerprint = self._finder.hashes
        """Hashes of all that decides which spans are found."""
        rewriter.label_map = self._finder.label_map

    @classmethod
    def load(
        cls,
        name: str | Path = "hybrid",
        *,
        locale: str | None = None,
        mode: str = "surrogate",
        key: Key | bytes | None = None,
        policy: str | Path | None = None,
        overrides: Sequence[str] = (),
    ) -> "Pipeline":
        """`name` is `hybrid`, `rules`, `llm`, `icl`, a pipeline YAML or a model folder.

        `overrides` are `a.b=value` changes to its settings. Without `key` or LLMDEID_KEY, a random key serves.
        """
        settings = PipelineSettings.load(name, overrides)
        if not isinstance(key, Key | bytes | None):
            raise LlmdeidError("key must be bytes, such as the contents of a key file.")
        key = Key(key) if isinstance(key, bytes) else key or Key.load(None)
        return cls(settings, locale, Rewriter(mode, Policy.load(policy) if policy else None, key, sredh=settings.sredh))

    def annotate(self, documents: Iterable[Document], *, on_bad: OnBad | None = None) -> Iterator[Document]:
        """The documents with their spans: lazily, in batches and in order.

        A document that was not fully read raises BadRecord, or is handed to `on_bad` and left out.
        """
        warned = False
        for number, outcome in enumerate(itertools.chain.from_iterable(map(self.examine, _batches(documents))), 1):
            if outcome.counts["ambiguous_dates"] and not warned:
                _log.warning(
                    "Some dates could be day-first or month-first, and have no value. Give a locale (--locale)."
                )
                warned = True
            if outcome.problem is None:
                yield outcome.document
            elif on_bad is None:
                raise BadRecord(f"document {number}", outcome.problem)
            else:
                on_bad(BadRecord(f"document {number}", outcome.problem))

    @overload
    def deidentify(self, notes: str) -> str: ...
    @overload
    def deidentify(self, notes: Document) -> Document: ...
    @overload
    def deidentify(self, notes: Iterable[Document], *, on_bad: OnBad | None = None) -> Iterator[Document]: ...
    def deidentify(
        self, notes: str | Document | Iterable[Document], *, on_bad: OnBad | None = None
    ) -> str | Document | Iterator[Document]:
        """A string for a string, a document for a document, and documents, lazily, for documents."""
        if isinstance(notes, str):
            return self.deidentify(Document(notes)).text
        if isinstance(notes, Document):
            return next(self.deidentify([notes]))
        return map(self.rewrite, self.annotate(notes, on_bad=on_bad))

    def rewrite(self, annotated: Document) -> Document:
        """The note as it can be released, going by the spans that it carries."""
        if self._settings.raw:
            raise LlmdeidError("raw is for measuring a model with annotate. Leave it out to de-identify.")
        return self.rewriter.rewrite(replace(annotated, locale=annotated.locale or self._locale))

    def examine(self, documents: Sequence[Document]) -> list[Outcome]:
        """One batch, with what was counted and what went wrong for each document."""
        try:
            unlabelled = [replace(d, spans=(), extra={}, locale=self._locale_of(d)) for d in documents]
            findings = self._finder.recognize(unlabelled)
            return [self._conclude(*parts) for parts in zip(documents, unlabelled, findings, strict=True)]
        except Exception as error:
            if isinstance(error, LlmdeidError) and not isinstance(error, BadRecord):
                raise
            if len(documents) > 1:
                return [outcome for document in documents for outcome in self.examine([document])]
            # A library's message may quote the note.
            reason = error.reason if isinstance(error, BadRecord) else f"reading it failed ({type(error).__name__})"
            return [Outcome(replace(documents[0], spans=()), problem=reason)]

    def _locale_of(self, document: Document) -> str | None:
        try:
            return temporal.check_locale(document.locale) if document.locale else self._locale
        except LlmdeidError:
            raise BadRecord("locale", "its locale is not known; use one such as en_US, en_AU or en_GB") from None

    def _unplaced(self, finding: Finding) -> Iterator[Span]:
        """An empty span for each labelled line that a filter dropped."""
        for reason, label in finding.dropped:
            if label and reason == "out_of_definition":
                # An invented label may quote the note.
                label = self._undefined.setdefault(label, f"UNDEFINED-{len(self._undefined) + 1}")
            if label:
                yield Span(0, 0, label, source=f"filter:{reason}")

    def _conclude(self, original: Document, document: Document, finding: Finding) -> Outcome:
        spans, counts = finding.spans, finding.counts
        if self._settings.raw:
            problem = None if finding.complete else "it was not fully read"
            return Outcome(replace(original, spans=(*self._unplaced(finding), *spans)), counts, problem)
        if not finding.complete:
            problem = next((words for name, words in _UNREAD.items() if counts[name]), "an answer was cut off")
            return Outcome(replace(original, spans=()), counts, f"it was not fully read: {problem}")
        timeline = temporal.Timeline(document, relabel(spans, self._finder.label_map), sredh=self._settings.sredh)
        settled = (replace(new, label=old.label) for old, new in zip(spans, timeline.spans, strict=True))
        return Outcome(replace(original, spans=tuple(settled)), counts + timeline.counts)


def is_bundled(name: str | Path) -> bool:
    return str(name) in resources.names("recipes/pipelines")


def _anchored(member: Member, folder: Path) -> Member:
    """A member of the ensemble whose file is in `folder`."""
    path = member.pipeline if is_bundled(member.pipeline) else str(folder / member.pipeline)
    return member.model_copy(update={"pipeline": path})


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if not isinstance(document, Document):
            raise LlmdeidError(
                "Expected documents. Wrap a string as llmdeid.Document(text), or use llmdeid.read(path)."
            )
        batch.append(document)
        size += len(document.text)
        if len(batch) == _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _fingerprint(settings: PipelineSettings, site: rules.SiteRules | None, locale: str | None) -> str:
    # Files count by their contents, and a server by its model, so that either may move between runs.
    incidental = {"rules": True, "model": True, "base": True, "description": True, "examples": {"pool", "index"}}
    server = {"backend": {"url", "allow_remote", "concurrency", "timeout", "retries"}}
    members = {"ensemble": {"members": {"__all__": {"pipeline", "set"}}}}
    own = settings.model_dump_json(exclude=incidental | server | members)  # type: ignore[arg-type]
    return _hash(own, site and site.model_dump_json(), locale)


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
