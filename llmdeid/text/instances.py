"""Sentences with their answers: what a model is trained on, and what a few-shot prompt quotes."""

import hashlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from llmdeid.document import Document, Span
from llmdeid.text import sentences, target
from llmdeid.text.view import View

Days = Callable[[Document], Callable[[int], str | None]]
"""For a note, the ISO day that it speaks from at each offset."""


@dataclass(frozen=True, slots=True, repr=False)
class Instance:
    """A sentence at `start` in its document. The offsets of `spans` count from the sentence."""

    text: str
    spans: tuple[Span, ...] = ()
    id: str = ""
    start: int = 0
    before: str = ""
    after: str = ""
    locale: str | None = None
    day: str | None = None
    """The ISO day that it speaks from, for a prompt that tells it."""

    @property
    def items(self) -> list[target.Item]:
        return target.items_of(self.text, self.spans)

    @property
    def frame(self) -> str:
        """What sentences that differ only in their spans have in common."""
        text = self.text
        for span in reversed(self.spans):
            text = text[: span.start] + span.label + text[span.end :]
        return re.sub(r"\W", "", text)

    def as_document(self) -> Document:
        """A document of one sentence, which also says where it came from and what its answer is."""
        context = {"before": self.before, "after": self.after} if self.before or self.after else {}
        extra = {"document": self.id, "offset": self.start, **context, "target": target.write(self.items)}
        return Document(self.text, f"{self.id}:{self.start}", locale=self.locale, spans=self.spans, extra=extra)


@dataclass
class Census:
    """What preparing a corpus kept and lost."""

    documents: int = 0
    sentences: int = 0
    duplicates: int = 0
    instances: int = 0
    spans_split: int = 0
    spans_overlapping: int = 0
    labels: Counter[str] = field(default_factory=Counter)

    def report(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "sentences": self.sentences,
            "duplicate_rate": self.duplicates / max(self.sentences, 1),
            "instances": self.instances,
            "spans": self.labels.total(),
            "spans_lost_to_splitting": self.spans_split,
            "lost_rate": self.spans_split / max(self.labels.total(), 1),
            "spans_overlapping": self.spans_overlapping,
            "labels": dict(self.labels.most_common()),
        }


def cut(
    document: Document, window: int = 0, max_chars: int = sentences.MAX_CHARS, days: Days | None = None
) -> Iterator[Instance]:
    """A document's sentences, each with `window` neighbours on either side.

    A span that crosses a cut is kept as a part in each sentence. Of overlapping spans, the first and longest is kept.
    """
    text = document.text
    ranges = sentences.split(text, max_chars)
    spans = _disjoint(document.spans)
    # A lone sentence has no note around it to take a day from.
    day_at = days(document) if days and (document.date or len(ranges) > 1) else lambda _: None
    first = 0
    for index, (start, end) in enumerate(ranges):
        while first < len(spans) and spans[first].end <= start:
            first += 1
        last = first
        while last < len(spans) and spans[last].start < end:
            last += 1
        before = text[ranges[max(index - window, 0)][0] : start]
        after = text[end : ranges[min(index + window, len(ranges) - 1)][1]]
        inside = tuple(_clip(span, text, start, end) for span in spans[first:last])
        yield Instance(text[start:end], inside, document.id, start, before, after, document.locale, day_at(start))


def prepare(
    documents: Iterable[Document],
    *,
    window: int = 0,
    max_chars: int = sentences.MAX_CHARS,
    max_duplicates: int | None = 3,
    seed: int = 0,
    days: Days | None = None,
) -> tuple[list[Instance], Census]:
    """A corpus's instances in order, with at most `max_duplicates` copies of a sentence, drawn with `seed`."""
    census = Census()
    instances: list[Instance] = []
    for document in documents:
        parts = list(cut(document, window, max_chars, days))
        spans = _disjoint(document.spans)
        starts = [part.start for part in parts]
        census.documents += 1
        census.labels.update(span.label for span in document.spans)
        census.spans_overlapping += len(document.spans) - len(spans)
        census.spans_split += sum(any(span.start < start < span.end for start in starts[1:]) for span in spans)
        instances += parts

    copies = defaultdict(list)
    for index, instance in enumerate(instances):
        copies[View(instance.text).text].append(index)
    draw = random.Random(seed)
    kept = sorted(i for same in copies.values() for i in draw.sample(same, min(len(same), max_duplicates or len(same))))
    census.sentences, census.duplicates, census.instances = len(instances), len(instances) - len(copies), len(kept)
    return [instances[index] for index in kept], census


def digest(instances: Iterable[Instance]) -> str:
    """A hash of sentences and their answers."""
    whole = hashlib.sha256()
    for instance in instances:
        whole.update(json.dumps([instance.text, [(s.start, s.end, s.label, s.value) for s in instance.spans]]).encode())
    return whole.hexdigest()


def _disjoint(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
    return kept


def _clip(span: Span, text: str, start: int, end: int) -> Span:
    whole = not (text[span.start : start] + text[end : span.end]).strip()
    return replace(
        span, start=max(span.start, start) - start, end=min(span.end, end) - start, value=span.value if whole else None
    )
