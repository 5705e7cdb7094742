"""Ages stay, but those of 90 and over are pooled."""

import re
from functools import cache

from llmdeid.config import read_yaml
from llmdeid.surrogates.draws import DATA, WORD, fold

POOLED = "90+"
_FRACTION = re.compile(r"(?<=\d)(?:[.,]\d+|/365)")
_UNIT_AFTER = re.compile(r"[ \u00a0-]?([^\W\d_]+)[ \u00a0-](?:old|of age|of life|de vida|de edad)\b", re.IGNORECASE)


@cache
def _words() -> dict[str, frozenset[str]]:
    return {group: frozenset(words) for group, words in read_yaml(DATA / "ages.yaml").items()}


def pooled(text: str, following: str) -> str | None:
    """An age as it may be released, given the text that follows it; None if it can't be read."""
    groups = _words()
    # Blanking a fraction keeps the offsets of the rest.
    words = list(WORD.finditer(_FRACTION.sub(lambda match: " " * len(match[0]), text)))
    folded = [fold(word[0]) for word in words]
    numbers = [word for word, plain in zip(words, folded, strict=True) if _is_number(plain)]
    others = {word for word in folded if not _is_number(word)}
    if not numbers or others - groups["filler"] - groups["short_units"]:
        return None
    if not any(_is_old(fold(number[0])) for number in numbers):
        return text
    unit = _UNIT_AFTER.match(following)
    last = fold(unit[1]) if unit else folded[-1]
    if len(numbers) == 1 and len(numbers[0][0]) <= 3 and last in groups["short_units"]:
        return text
    rest = text[numbers[-1].end() :]
    unit_kept = rest if rest[:1].isspace() and not others & groups["short_units"] else ""
    return "90" if following.startswith("+") and not unit_kept else POOLED + unit_kept


def stays(text: str, start: int, end: int) -> bool:
    """Whether the age at this place in a note is released as it is written."""
    return pooled(text[start:end], text[end : end + 30]) == text[start:end]


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in _words()["old"] or word in _words()["young"]


def _is_old(word: str) -> bool:
    return len(word) > 3 or int(word) >= 90 if word.isdecimal() else word in _words()["old"]
