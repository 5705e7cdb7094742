"""Turns an annotated note into one that can be released."""

import hashlib
import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import get_args

from llmdeid.document import Document, Span
from llmdeid.errors import BadRecord, LlmdeidError
from llmdeid.labels import CATEGORY_OF, LabelMap
from llmdeid.surrogates import ages, ids
from llmdeid.surrogates.dates import Dates
from llmdeid.surrogates.key import Key
from llmdeid.surrogates.policy import Mode, Policy
from llmdeid.surrogates.substitutes import Substitutes

_MASKED = re.compile(r"[^\r\n]")


class Rewriter:
    """Rewrites notes one at a time, and keeps nothing between them. Without a key, a random one serves."""

    def __init__(
        self,
        mode: str = "surrogate",
        policy: Policy | None = None,
        key: Key | None = None,
        label_map: LabelMap | None = None,
        sredh: bool = False,
    ) -> None:
        if mode not in get_args(Mode):
            raise LlmdeidError(f"No mode named '{mode}'. Choose one of: {', '.join(get_args(Mode))}.")
        self.policy = policy or Policy()
        self.mode = self.policy.mode or mode
        self.key = key or Key.random()
        self.label_map = dict(label_map or {})
        self.sredh = sredh

    @property
    def shifts_dates(self) -> bool:
        return "surrogate" in (self.policy.labels.get("DATE", self.mode), self.policy.labels.get("TIME"))

    def shift(self, document: Document) -> int:
        """The days that the note's dates move by: always negative."""
        return self.key.shift(_patient(document))

    def rewrite(self, document: Document) -> Document:
        """The new text, the id unless it holds an identifier, and a pseudonym for `patient_id`; nothing else.

        Under a policy that forbids pseudonyms, the id is random and `patient_id` is dropped.
        """
        pieces, position = [], 0
        for span, replacement in self.replacements(document):
            pieces += [document.text[position : span.start], replacement]
            position = span.end
        text = "".join([*pieces, document.text[position:]])

        if not self.policy.pseudonyms:
            return Document(text, id=f"note-{secrets.token_hex(12)}")
        return Document(
            text,
            id=self.note_pseudonym(document) if ids.holds_identifier(document, self.label_map) else document.id,
            patient_id=self.key.pseudonym("patient", document.patient_id) if document.patient_id else None,
        )

    def replacements(self, document: Document) -> Iterator[tuple[Span, str]]:
        """Each span in text order, with what stands for it in the new text."""
        spans = sorted(document.spans, key=lambda span: span.start)
        mapped = [replace(span, label=self.label_map.get(span.label, span.label)) for span in spans]
        note, position = _Note(self, document, mapped), 0
        for own, span in zip(spans, mapped, strict=True):
            if not position <= span.start < span.end <= len(document.text):
                raise BadRecord(f"offset {span.start}", "a span is empty, overlaps another or lies outside the text")
            yield own, note.replacement(span, own.label)
            position = span.end

    def note_pseudonym(self, document: Document) -> str:
        return self.key.pseudonym("note", document.id)


class _Note:
    """One note while it is rewritten. Its dates and surrogates are worked out only if a span needs them."""

    def __init__(self, rewriter: Rewriter, document: Document, spans: Sequence[Span]) -> None:
        self._rewriter = rewriter
        self._document = document
        self._spans = spans

    def replacement(self, span: Span, own_label: str) -> str:
        policy, label = self._rewriter.policy, span.label
        text, tag = self._document.text[span.start : span.end], f"[{label}]"
        chosen = policy.custom_labels.get(own_label) or policy.labels.get(label)
        if chosen == "keep":
            return text
        if chosen == "mask":
            return _mask(text)
        if chosen == "tag" or label not in CATEGORY_OF:
            return tag
        if label in ("DURATION", "SET"):
            return text
        if label == "AGE":
            return ages.pooled(text, self._document.text[span.end : span.end + 30]) or tag
        if label in ("DATE", "TIME"):
            # The date in a TIME span follows DATE, or a real date beside a shifted one would reveal the shift.
            return self._date(span, chosen or policy.labels.get("DATE") or self._rewriter.mode)
        action = chosen or self._rewriter.mode
        if action == "surrogate":
            return self._substitutes.replace(label, text) or tag
        return _mask(text) if action == "mask" else tag

    def _date(self, span: Span, action: str) -> str:
        match action:
            case "keep":
                return self._document.text[span.start : span.end]
            case "surrogate":
                return self._dates.shifted(span, self._shift)
            case "year":
                return self._dates.year(span)
            case "mask":
                return self._dates.masked(span, _mask)
            case _:
                return self._dates.tagged(span)

    @cached_property
    def _shift(self) -> int:
        return self._rewriter.shift(self._document)

    @cached_property
    def _dates(self) -> Dates:
        return Dates(self._document, self._spans, sredh=self._rewriter.sredh)

    @cached_property
    def _substitutes(self) -> Substitutes:
        return Substitutes(self._document, self._spans, self._rewriter.key, _patient(self._document))


def _patient(document: Document) -> str:
    """A note without a patient is its own patient, keyed on its text."""
    return document.patient_id or f"text:{hashlib.sha256(document.text.encode('utf-8', 'surrogatepass')).hexdigest()}"


def _mask(text: str) -> str:
    return _MASKED.sub("*", text)
