"""Checks the offsets in an annotation file against the text that they are said to point to."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from llmdeid.corpus.encoding import BOM
from llmdeid.corpus.notices import Notices
from llmdeid.document import Span

_BREAKS = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


@dataclass(frozen=True, slots=True, repr=False)
class Claim:
    """A span as a file states it. `quote` is the text said to be there; `pieces` are given if it has gaps."""

    where: str
    span: Span
    quote: str | None = None
    pieces: tuple[tuple[int, int], ...] = ()

    def holds(self, text: str) -> bool:
        pieces = self.pieces or ((self.span.start, self.span.end),)
        if not all(0 <= start < end <= len(text) for start, end in pieces):
            return False
        found = " ".join(text[start:end] for start, end in pieces)
        return self.quote is None or _words(found) == _words(self.quote)

    def spans(self, text: str) -> Iterator[Span]:
        """A span for each piece, joining those that only white space parts."""
        (start, end), *rest = sorted(self.pieces) or [(self.span.start, self.span.end)]
        for next_start, next_end in rest:
            if text[end:next_start].strip():
                yield replace(self.span, start=start, end=end)
                start = next_start
            end = max(end, next_end)
        yield replace(self.span, start=start, end=end)


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", text).split()


def flatten(text: str) -> str:
    """Text of the same length that fits in a tab-separated cell."""
    return _BREAKS.sub(" ", text)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def in_order(spans: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(sorted(spans, key=lambda span: (span.start, span.end)))


def checked(text: str, claims: Iterable[Claim], notices: Notices) -> tuple[Span, ...]:
    """The spans of the claims that hold. Each of the others is warned about."""
    spans: list[Span] = []
    for claim in claims:
        if claim.holds(text):
            spans += claim.spans(text)
        else:
            offsets = f"{claim.span.start} to {claim.span.end}"
            message = f"offsets {offsets} don't match the text, so the span is left out. Correct them to keep it."
            notices.warn("wrong_offsets", claim.where, message)
    return in_order(spans)


def settle(
    text: str, claims: Sequence[Claim], notices: Notices, *, prefer_unix: bool = False
) -> tuple[str, tuple[Span, ...]]:
    """The text as the annotation tool saw it, and the spans that hold in it.

    Tools differ on whether a byte-order mark counts and whether CRLF is one character or two, and files get saved
    again afterwards. The reading under which most claims hold is the right one.
    """
    unix = unix_lines(text)
    endings = [*([unix, text] if prefer_unix else [text, unix]), unix.replace("\n", "\r\n")]
    readings = dict.fromkeys(marked for ended in endings for marked in (ended.removeprefix(BOM), ended))
    best = max(readings, key=lambda reading: sum(claim.holds(reading) for claim in claims))
    return best, checked(best, claims, notices)


def unreadable(notices: Notices, where: str, expected: str) -> None:
    notices.warn("unreadable_spans", where, f"a span is left out. Expected {expected}.")


def is_offset(cell: str) -> bool:
    return re.fullmatch(r"\s*-?[0-9]{1,12}\s*", cell) is not None
