"""Mends what a scanner misread: O and l in numbers, and 1 in words."""

from collections.abc import Iterator

from llmdeid.rules.lexicon import is_everyday
from llmdeid.temporal.patterns import regex

_SUSPECT = regex(r"[0-9](?:[Ol]|(?<=[Ol][0-9])|(?<=[A-Za-z]1)[a-z])")
# Shorter numbers are left alone outside a date: "O2", "2l" and "10l" are meant.
_NUMBER = regex(
    r"(?<![A-Za-z0-9])(?:[0-9Ol]{1,2}([-/.])(?:[0-9Ol]{1,2}|[A-Za-z]{3})\1[0-9Ol]{2,4}|[0-9Ol]{4,}|[0-9][0-9Ol][0-9O])"
    r"(?![A-Za-z0-9])"
)
_MISREAD_DIGIT = regex(r"(?<![A-Za-km-z][A-Za-z])[Ol](?![A-NP-Za-km-z])")
_WORD = regex(r"(?<![A-Za-z0-9])(?=[A-Za-z1]{5})[A-Z][a-z]*(?:1{1,2}[a-z]+)+(?![A-Z0-9])")
_DIGITS = {"O": "0", "l": "1"}


def mended_lines(text: str) -> Iterator[tuple[int, str]]:
    """Where each line with such a slip starts, and the line as it was probably printed, of the same length."""
    end = 0
    while suspect := _SUSPECT.search(text, end):
        start = text.rfind("\n", 0, suspect.start()) + 1
        end = text.find("\n", suspect.start()) % (len(text) + 1)
        line = _NUMBER.sub(lambda number: _as_number(number[0]), text[start:end])
        line = _WORD.sub(lambda word: _as_word(word[0]), line)
        if line != text[start:end]:
            yield start, line


def _as_word(written: str) -> str:
    stem, _, rest = written.partition("1")
    # "Stage1a" is meant.
    return written if len(rest) == 1 and is_everyday(stem.lower()) else written.replace("1", "l")


def _as_number(written: str) -> str:
    if sum(map(str.isdigit, written)) < 2:
        return written
    return _MISREAD_DIGIT.sub(lambda letter: _DIGITS[letter[0]], written)
