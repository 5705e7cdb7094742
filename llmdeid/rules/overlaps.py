"""Chooses between overlapping spans without uncovering a name or a number that any of them would remove."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from llmdeid.document import Span
from llmdeid.labels import CATEGORIES, PERSONS
from llmdeid.rules.names import UNSETTLED
from llmdeid.rules.note import LIKELY, SURE

_STAYS_IN_TEXT = ("DURATION", "SET")
_HOLDS_DIGITS = frozenset({*CATEGORIES["ID"], *CATEGORIES["CONTACT"], "STREET", "ZIP", "ROOM", "DEPARTMENT"})


class Cover:
    """A set of character ranges, in which a look-up costs the length of what is looked up."""

    def __init__(self, length: int, ranges: Iterable[tuple[int, int]] = ()) -> None:
        self._covered = bytearray(length)
        for start, end in ranges:
            self.add(start, end)

    def add(self, start: int, end: int) -> None:
        self._covered[start:end] = b"\1" * (end - start)

    def touches(self, start: int, end: int) -> bool:
        return self._covered.find(1, start, end) >= 0

    def holds(self, start: int, end: int) -> bool:
        return self._covered.find(0, start, end) < 0

    def free_parts(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The range itself if nothing covers it; else what is left of it, without punctuation at the edges."""
        if not self.touches(start, end):
            yield start, end
            return
        while (start := self._covered.find(0, start, end)) >= 0:
            stop = self._covered.find(1, start, end)
            stop = end if stop < 0 else stop
            letters = [at for at in range(start, stop) if text[at].isalnum()]
            if letters:
                yield letters[0], letters[-1] + 1
            start = stop


def rank_times(times: Iterable[Span], others: Sequence[Span], length: int) -> Iterator[Span]:
    """The temporal spans that are no part of a code or an address, each with a confidence for `resolve`."""
    codes = Cover(length, ((s.start, s.end) for s in others if s.label in _HOLDS_DIGITS and (s.confidence or 0) > 0.75))
    for span in times:
        if codes.holds(span.start, span.end) and (
            codes.touches(max(0, span.start - 1), span.start) or codes.touches(span.end, span.end + 1)
        ):
            continue
        if span.label in _STAYS_IN_TEXT:
            confidence = LIKELY - 0.1
        else:
            # A written-out date outranks all but a caption; a lone month or year may be a name or a number.
            written = span.end - span.start > 6 or (span.source == "rule:day-month-date" and span.end - span.start > 4)
            confidence = SURE - 0.03 if written else LIKELY - 0.08
        yield replace(span, confidence=round(confidence, 2))


def _is_worth_keeping(part: str, span: Span) -> bool:
    """Whether what is left of a span that lost an overlap should still be removed."""
    if span.label in (*_STAYS_IN_TEXT, "AGE"):
        return False
    is_name = span.label in PERSONS or span.label == UNSETTLED
    return is_name or (span.confidence or 0) > 0.75 or any(map(str.isdigit, part))


def resolve(text: str, spans: Iterable[Span], allowed: Iterable[tuple[int, int]] = ()) -> list[Span]:
    """Spans in text order that overlap neither each other nor `allowed`. The surer wins, and then the longer."""
    taken = Cover(len(text), allowed)
    chosen: list[Span] = []
    for span in sorted(
        spans,
        key=lambda s: (s.label in _STAYS_IN_TEXT and s.confidence != 1, -(s.confidence or 0), s.start - s.end, s.start),
    ):
        for start, end in list(taken.free_parts(text, span.start, span.end)):
            if (start, end) == (span.start, span.end):
                chosen.append(span)
            elif _is_worth_keeping(text[start:end], span):
                chosen.append(replace(span, start=start, end=end, value=None, resolved=None))
            else:
                continue
            taken.add(start, end)
    return sorted(chosen, key=lambda span: span.start)
