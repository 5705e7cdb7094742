"""The notes under review, the two orders to read them in, and the file of corrected ones."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from llmdeid import corpus
from llmdeid.document import Document, Span
from llmdeid.errors import BadRecord, LlmdeidError
from llmdeid.review import estimate


class Session:
    """Notes are known by their position in the input. The output holds the saved ones, in that order."""

    def __init__(self, documents: Iterable[Document], output: Path, sample_size: int = 100) -> None:
        self.originals = [with_spans(document, document.spans) for document in documents]
        self.output = output
        self._positions = {document.id: position for position, document in enumerate(self.originals)}
        if not self.originals:
            raise LlmdeidError("The input holds no documents, so there is nothing to review.")
        if len(self._positions) < len(self.originals):
            raise LlmdeidError("Some documents share an id. Give each its own, so that its corrections can be kept.")

        self._stamp = {"version": 1, "input": _digest(self.originals)}
        self._on_disk = self._disk_state()
        self.saved = self._read_saved() if self._on_disk and output.stat().st_size else {}
        positions = range(len(self.originals))
        self.doubtful_first = sorted(positions, key=lambda position: _certainty(self.originals[position]))
        self.sample = sorted(positions, key=self._lot)[:sample_size]

    def current(self, position: int) -> Document:
        return self.saved.get(position, self.originals[position])

    def save(self, position: int, spans: Sequence[Span]) -> None:
        """Record a note as checked. On any failure the file and this session stay as they were."""
        if self._disk_state() not in (self._on_disk, None):
            raise LlmdeidError(f"Another program has changed {self.output}. Restart the review to load its changes.")
        note = with_spans(self.originals[position], spans)
        saved = {**self.saved, position: replace(note, extra={**note.extra, "review": self._stamp})}
        corpus.write((saved[position] for position in sorted(saved)), self.output, format="jsonl", annotated=True)
        self.saved, self._on_disk = saved, self._disk_state()

    def audits(self) -> list[estimate.Audit]:
        """The sample up to its first unchecked note. Were skipped notes left out, the rest would not be random."""
        checked = takewhile(self.saved.__contains__, self.sample)
        return [estimate.audit(self.originals[position], self.saved[position]) for position in checked]

    def _lot(self, position: int) -> bytes:
        """A note's place in the random order: the same after a restart, and nobody's choice."""
        return hashlib.sha256(f"{self._stamp['input']}:{position}".encode()).digest()

    def _disk_state(self) -> tuple[int, int] | None:
        try:
            status = self.output.stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_size

    def _read_saved(self) -> dict[int, Document]:
        saved = {}
        for document in corpus.read(self.output, format="jsonl"):
            position = self._positions.get(document.id)
            ours = document.extra.get("review") == self._stamp
            if not ours or position is None or position in saved or document.text != self.originals[position].text:
                raise LlmdeidError(
                    f"{self.output} is not a review of these notes and spans, and would be overwritten. "
                    "Give the input that it was made from, or another output."
                )
            saved[position] = with_spans(document, document.spans)
        return saved


def with_spans(document: Document, spans: Iterable[Span]) -> Document:
    """The document with these spans in text order. Raises BadRecord unless they fit it."""
    ordered, position = sorted(spans, key=lambda span: span.start), 0
    for span in ordered:
        if not position <= span.start < span.end <= len(document.text):
            problem = f"the span at offset {span.start} is empty, overlaps another or lies outside the text. Mend it."
            raise BadRecord(f"Document {document.id!r}", problem)
        position = span.end
    return replace(document, spans=tuple(ordered))


def lowest_confidence(document: Document) -> float | None:
    return min((span.confidence for span in document.spans if span.confidence is not None), default=None)


def _certainty(document: Document) -> tuple[float, bool]:
    """Among equals, a note in which nothing was found comes first."""
    lowest = lowest_confidence(document)
    return 1.0 if lowest is None else lowest, bool(document.spans)


def _digest(documents: Iterable[Document]) -> str:
    digest = hashlib.sha256()
    for document in documents:
        places = [(span.start, span.end, span.label) for span in document.spans]
        digest.update(json.dumps([document.id, document.text, places]).encode())
    return digest.hexdigest()[:32]
