"""Fake names, word by word.

A word's fake depends on the patient and the word alone, never on its place in a name, so "SMITH, Jane", "Jane Smith"
and "Jane" agree in every note. Each letter stands for another, and a fake name starts with the letter that its
original's initial stands for, so "J. Smith" agrees too, even in a note that never spells the name out.
"""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from llmdeid.surrogates import codes
from llmdeid.surrogates.draws import WORD, Draws, cased_like, fold, word_list

# The letters that start enough names of every kind.
_INITIALS = "abcdefghjklmnprstw"
_KINDS = ("female", "male", "male_or_surname", "surname")
_TITLES = frozenset({"Dr", "Mr", "Mrs", "Ms", "Miss", "Prof", "Jr", "Sr"})
_VOWEL = re.compile("[aeiouy]")


@cache
def _kinds() -> dict[str, str]:
    listed = {word: kind for kind in _KINDS for word in word_list(f"known_{kind}")}
    return listed | dict.fromkeys(map(fold, word_list("fake_neutral")), "neutral")


@cache
def _pool(kind: str, initial: str) -> tuple[str, ...]:
    return tuple(name for name in word_list(f"fake_{kind}") if name[0].lower() == initial)


class Names:
    """The fake names for one note. `mentions` are its real ones, which tell bare initials from short names."""

    def __init__(self, draws: Draws, mentions: Iterable[str]) -> None:
        self._draws = draws
        self._monograms: set[str] = set()
        self._spelled: set[str] = set()
        for mention in mentions:
            words = WORD.findall(mention)
            self._spelled.update(fold(word) for word in words if word.istitle())
            if len(words) > 1:
                letters = "".join(fold(word)[:1] for word in words)
                self._monograms.update((letters, letters[:1] + letters[-1:]))

    def replace(self, text: str, *, staff: bool) -> str | None:
        """The fake for one mention, with its punctuation and letter case; None if it holds no word."""
        words = [word for word in WORD.findall(text) if word not in _TITLES]

        def replace_word(match: re.Match[str]) -> str:
            word = match[0]
            if word in _TITLES or (word == "s" and text[: match.start()].endswith(("'", "’"))):
                return word
            if word.isdigit():
                return codes.code(word, self._draws) or ""
            if self._is_initials(word, text, bare=staff and len(words) == 1):
                return "".join(cased_like(letter, self._initial(letter)) for letter in word if letter.isalpha())
            return cased_like(word, self._name(fold(word)))

        return WORD.sub(replace_word, text) if words else None

    def _is_initials(self, word: str, mention: str, *, bare: bool) -> bool:
        folded = fold(word)
        if len(folded) == 1:
            return True
        if len(folded) > 3 or not folded.isascii() or word.istitle() or folded in self._spelled:
            return False
        # "AJ Smith" sets initials off by their capitals, but "XIE, Ruolan" does the same for a surname.
        set_off = len(folded) == 2 and word.isupper() and not mention.isupper() and f"{word}," not in mention
        if (bare and folded in self._monograms) or (set_off and _kinds().get(folded) != "surname"):
            return True
        return folded not in _kinds() and (bare or not _VOWEL.search(folded))

    @cached_property
    def _next_letter(self) -> dict[str, str]:
        """A keyed cycle, so that no letter stands for itself and no two stand for the same."""
        order = [
            letter for _, letter in sorted(zip(self._draws.stream(len(_INITIALS), "initials"), _INITIALS, strict=True))
        ]
        return dict(zip(order, order[1:] + order[:1], strict=True))

    def _initial(self, word: str) -> str:
        letter = fold(word)[:1]
        return self._next_letter.get(letter) or self._draws.choose(_INITIALS, "initial", letter)

    def _name(self, folded: str) -> str:
        # An unlisted word may be a given name of either gender or a surname, so its fake must pass as any of them.
        initial = self._initial(folded)
        pool = _pool(_kinds().get(folded, "neutral"), initial)
        return self._draws.fake(pool, "name", folded) or initial.upper()
