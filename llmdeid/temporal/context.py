"""The words around a mention. Every window is bounded, so a note is read in linear time."""

import re
from collections.abc import Iterable

from llmdeid.temporal.patterns import regex
from llmdeid.temporal.words import CUES, TOKEN, pattern

# A short word in mixed case, such as MoCA or mL, is one word and not two glued together.
_WORD = regex(rf"(?<![A-Za-z])[A-Za-z]{{2,5}}(?![A-Za-z])|{TOKEN.pattern}")
_PIECE = regex(rf"{_WORD.pattern}|[^ \r]")
_PADDING = [""] * 5
_SENTENCE_END = regex(r"(?<!\bDr)(?<!\bMr)(?<!\bMrs)(?<!\bdr)[.!?](?:\s|(?=[A-Z]{2}))|\n(?![a-z])|\t")
_HEADING = pattern(r"(?:^|\n|\. )[ #]{0,4}(?:[a-z]{1,12}[/&])?([a-z]{1,16})(?:[ -][a-z]{1,12}){0,2}(?::|\t| - )")
_SHORTHAND = pattern(r"\b([frdb])[/.]([uvco])(?:\.b)?\b")


def before(text: str, position: int, reach: int = 40) -> list[str]:
    """The lower-cased words, numbers and marks before a position, the nearest first, padded with empty strings."""
    pieces = _PIECE.findall(text, max(0, position - reach), position)
    return [*map(str.lower, reversed(pieces)), *_PADDING]


def after(text: str, position: int, reach: int = 30) -> list[str]:
    """The same, after a position."""
    return [*map(str.lower, _PIECE.findall(text, position, position + reach)), *_PADDING]


def caption(pieces: Iterable[str]) -> str:
    """The first piece that is more than a separator: "dob" for `D.O.B: `, if read by `before`."""
    letters = ""
    for piece in pieces:
        if piece and piece in ":.=-~(\n\t":
            continue
        if len(piece) > 1 or not piece.isalpha():
            return letters or piece
        letters = piece + letters
        if letters == "dob":
            break
    return letters


def sentence(text: str, start: int, end: int, reach: int = 120) -> tuple[int, int]:
    """Where the sentence around a mention starts and ends."""
    first = max(0, start - reach)
    for stop in _SENTENCE_END.finditer(text, first, start + 1):
        if stop.end() <= start:
            first = stop.end()
    last = _SENTENCE_END.search(text, end, end + reach)
    return first, last.start() if last else min(len(text), end + reach)


def words(text: str, start: int, end: int) -> list[str]:
    """The lower-cased words and numbers of a stretch of text, with f/u, r/v and D.O.B as one word each."""
    stretch = _SHORTHAND.sub(lambda match: re.sub("[/.]", "", match[0]), text[max(0, start) : end])
    return [word.lower() for word in _WORD.findall(stretch)]


def starts_line(text: str, position: int) -> bool:
    lead = text[max(0, position - 6) : position].rstrip(" \t[*")
    return lead.endswith(("\n", "\r")) or (position <= 6 and lead in ("", "\ufeff"))


def tense(text: str, start: int, end: int) -> int:
    """-1 if the sentence puts a mention in the past, 1 if in the future, and 0 if it doesn't say."""
    first, last = sentence(text, start, end)
    leading = words(text, first, start)[::-1]
    if (leading[:1] in (["by"], ["for"]) or leading[-1:] == ["for"]) and not any(map(is_past, leading[1:])):
        return 1
    for index, word in enumerate(leading):
        if word in CUES["future"] or leading[index : index + 2] in (["be", "to"], ["to", "home"]):
            return 1
        if is_past(word):
            return 1 if leading[index + 1 : index + 2] == ["be"] else -1
    for word in words(text, end, last)[:4]:
        if word in ("will", "if", "planned", "booked", "scheduled", "please", "pls"):
            return 1
        if is_past(word):
            return -1
    return 0


def is_past(word: str) -> bool:
    return word in CUES["past"] or (
        len(word) > 4 and word.endswith("ed") and not word.endswith("eed") and word not in CUES["future"]
    )


def in_plan(text: str, position: int) -> bool:
    """Whether a position lies under a heading such as "Plan:"."""
    headings = _HEADING.findall(text, max(0, position - 400), position)
    return bool(headings) and headings[-1].lower() in CUES["plan_headings"]
