"""Chooses between overlapping spans without uncovering what any of them would remove."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from llmdeid.document import Span
from llmdeid.labels import TEMPORAL
from llmdeid.rules.note import LIKELY, SURE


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


def _rank(span: Span) -> tuple[float, int, int]:
    strength = span.confidence or 0
    if span.label in TEMPORAL and strength < 1 or span.label in TEMPORAL and span.source not in ("rule:known",):
        # A written-out date outranks all but a caption; a lone month or year may be a name or part of a number.
        strength = SURE - 0.03 if span.end - span.start > 6 and span.label in ("DATE", "TIME") else LIKELY - 0.08
    return -strength, span.start - span.end, span.start


def resolve(text: str, spans: Iterable[Span], allowed: Iterable[tuple[int, int]] = ()) -> list[Span]:
    """Spans in text order that overlap neither each other nor `allowed`. The surer wins, and then the longer."""
    taken = Cover(len(text), allowed)
    chosen: list[Span] = []
    for span in sorted(spans, key=_rank):
        for start, end in list(taken.free_parts(text, span.start, span.end)):
            if (start, end) == (span.start, span.end):
                chosen.append(span)
            elif (
                span.label in ("DURATION", "SET", "AGE")
                or (span.confidence or 1) < LIKELY - 0.05
                and not any(map(str.isdigit, text[start:end]))
                and span.label not in ("PATIENT", "DOCTOR")
            ):
                continue
            else:
                chosen.append(replace(span, start=start, end=end, value=None, resolved=None))
            taken.add(start, end)
    return sorted(chosen, key=lambda span: span.start)
