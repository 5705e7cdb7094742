"""Retells the whole notes in `exemplars/*.txt` with other names, places, numbers and look-alikes.

They have the loose wording that a grammar lacks. A line `=== LOCALE kind` starts a note, and `{LABEL text}` is a span.
"""

import re
import string
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

from llmdeid.labels import CATEGORIES, PERSONS
from llmdeid.rules.lexicon import Likeness, is_given, is_listed, is_surname, likeness, sections, words
from llmdeid.synth.grammar import Grammar, Piece
from llmdeid.synth.people import split_of

_HEADING = re.compile(r"^=== (\S+) .*\n", re.MULTILINE)
_SPAN = re.compile(r"\{([A-Z-]+) ([^{}]+)\}")
_WORD = re.compile(r"[^\W\d_]+(?:(?<=\b[ODod])['’][^\W\d_]+)?")
_NUMBERED = frozenset({*CATEGORIES["ID"], "PHONE", "FAX", "ZIP", "STREET", "ROOM"})
_NAMED = frozenset({"HOSPITAL", "ORGANIZATION", "DEPARTMENT", "STREET", "LOCATION-OTHER"})
_WHOLE = {
    "CITY": ("real_town", 0.5),
    "COUNTRY": ("country", 0.5),
    "PROFESSION": ("job", 0.4),
    "HOSPITAL": ("hosp", 0.1),
    "ORGANIZATION": ("employer", 0.1),
}
"""The rule that may replace a whole span of a label, and how often it does."""


@cache
def exemplars(locale: str) -> list[list[Piece]]:
    found = defaultdict(list)
    for path in sorted((Path(__file__).parent / "exemplars").glob("*.txt")):
        _, *parts = _HEADING.split(path.read_text(encoding="utf-8"))
        for where, source in zip(parts[::2], parts[1::2], strict=True):
            found[where].append(_pieces(source.strip()))
    return found[locale]


def _pieces(source: str) -> list[Piece]:
    first, *rest = _SPAN.split(source)
    pieces = [Piece(first)]
    for label, text, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [Piece(text, label), Piece(after)]
    return [piece for piece in pieces if piece.text]


class Retelling:
    """One note's changes. A word that recurs changes in the same way each time."""

    def __init__(self, grammar: Grammar, split: str) -> None:
        self._grammar, self._random, self._split = grammar, grammar.random, split
        self._changed: dict[tuple[bool, str], str | None] = {}

    def __call__(self, pieces: list[Piece]) -> list[Piece]:
        return [piece._replace(text=self._retold(piece.text, piece.label)) for piece in pieces]

    def _retold(self, text: str, label: str | None) -> str:
        if label is None:
            return self._by_word(text, self._term, labelled=False)
        if label in PERSONS:
            return self._by_word(text, self._name)
        rule, share = _WHOLE.get(label, ("", 0))
        if self._random.random() < share:
            return _cased(self._grammar.text(rule), like=text)
        if label in _NAMED:
            text = self._by_word(text, self._place)
        if label in _NUMBERED:
            # A number's first digit often says what kind it is.
            text = re.sub(r"(?<=\d)\d", lambda _: self._random.choice(string.digits), text)
        return text

    def _by_word(self, text: str, change: Callable[[re.Match[str]], str | None], *, labelled: bool = True) -> str:
        def changed(word: re.Match[str]) -> str:
            key = labelled, word[0].lower()
            if key not in self._changed:
                self._changed[key] = change(word)
            return _cased(other, like=word[0]) if (other := self._changed[key]) else word[0]

        return _WORD.sub(changed, text)

    def _name(self, word: re.Match[str]) -> str | None:
        key, name = word[0].lower(), word.string
        if key in words("particle") and word[0] != name:
            return None
        if len(key) == 1 or (len(key) <= 3 and word[0] == name and not name.istitle() and not is_listed(key)):
            return self._letters(len(key))
        if self._random.random() < 0.25 and split_of(key) == self._split:
            return None
        if word[0] == name:
            is_family = is_surname(key) and not is_given(key)
        else:
            is_family = "," in name[word.end() :] if "," in name else word.end() == len(name)
        return self._grammar.text("family" if is_family else self._random.choice(["female", "male"]))

    def _place(self, word: re.Match[str]) -> str | None:
        if len(word[0]) < 5 or likeness(word[0].lower()) < Likeness.UNKNOWN or self._random.random() < 0.5:
            return None
        return self._grammar.text(self._random.choice(["real_town", "local_family"]))

    def _term(self, word: re.Match[str]) -> str | None:
        key = word[0].lower()
        if len(key) < 4 or likeness(key) < Likeness.UNKNOWN or self._random.random() < 0.6:
            return None
        if key in sections("products")["product"]:
            return self._grammar.text(self._random.choice(["listed_brand", "coined"]))
        if any(key in sections("clinical")[section] for section in ("eponym", "eponym with head", "scale")):
            return self._grammar.text(self._random.choice(["listed_eponym", "listed_eponym", "local_family"]))
        return None

    def _letters(self, count: int) -> str:
        return "".join(self._random.choices("AABBCCDDEFGHHIJJKKLLMMMNOPPRRSSSTTVWYZ", k=count))


def _cased(text: str, *, like: str) -> str:
    if like.islower():
        return text.lower()
    return text.upper() if like.isupper() else text[:1].upper() + text[1:]
