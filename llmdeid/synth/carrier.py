"""Real clinical sentences that hold no identifier, and the weaving of invented ones into them.

The screen is a heuristic that keeps labels right. It is no de-identification: treat the output as you treat its input.
"""

import re
from collections.abc import Iterable, Iterator
from random import Random

from llmdeid.errors import LlmdeidError
from llmdeid.synth.grammar import Grammar, Piece, tidy
from llmdeid.synth.screening import Screen, pattern
from llmdeid.synth.times import SMALL_NUMBERS

_BREAK = re.compile(r"(\s*\n\s*|(?<=[a-z)]{3}[.?!]) +(?=[A-Z]))")
_AGE_UNIT = re.compile(r"(?i)[- ]years?[- ]old\b| y/?o\b")
_SURE = re.compile(
    r"(?i)\b(?P<age>\d{1,2})(?=[- ]years?[- ]old\b| ?y/?o\b)"
    rf"|(?:(?<=for )|(?<=past )|(?<=in )|(?<=about ))(?P<count>\d{{1,2}}|{'|'.join(SMALL_NUMBERS)}) "
    r"(?P<unit>day|week|month|year)s?\b(?![- ](?:old|of age|gest|preg|and))"
)
_SUBJECT = re.compile(r"\b(?:[Tt]he patient|THE PATIENT)\b|^(?:Patient|Pt|She|He)(?= [a-z]+(?:s|ed)\b)")
_RELATIVE = re.compile(r"(?i)\b(?:wife|husband|daughter|son|mother|father|sister|brother|partner|friend)(?= [a-z])")
_PHRASE = re.compile(r"[A-Z][A-Za-z/]+(?: [\w/%'+-]+,?){1,11}\.|[A-Z][A-Za-z/]+(?: [A-Za-z/]+,?){0,3} [A-Za-z]{4,}")

Sentence = tuple[list[Piece], str]
"""A sentence, and the white space that followed it."""


class Carrier:
    """The usable sentences of some sources, each source being the texts of one file."""

    def __init__(self, sources: Iterable[Iterable[str]]) -> None:
        texts = [list(source) for source in sources]
        self._screen = Screen(text for source in texts for text in source)
        self._seen: set[str] = set()
        self.skipped = 0
        self._sources = [kept for source in texts if (kept := [each for text in source for each in self._usable(text)])]
        self.kept = sum(map(len, self._sources))
        if not self.kept:
            raise LlmdeidError("No carrier sentence is free of possible identifiers. Give more text, or none.")
        self._phrases = [found for source in self._sources if (found := _phrases(source))] or [["no change"]]

    def passages(self, random: Random) -> Iterator[list[Sentence]]:
        """Runs of sentences without end. None comes again until its source is used up."""
        waiting: list[list[list[Sentence]]] = [[] for _ in self._sources]
        weights = [len(source) ** 0.6 for source in self._sources]
        while True:
            index = random.choices(range(len(waiting)), weights)[0]
            if not waiting[index]:
                source = self._sources[index]
                waiting[index] = [source[start : start + 10] for start in range(0, len(source), 10)]
                random.shuffle(waiting[index])
            yield waiting[index].pop()

    def phrase(self, random: Random) -> str:
        """A short sentence without its full stop, to stand beside an identifier in an invented one."""
        phrase = random.choice(random.choices(self._phrases, [len(each) ** 0.4 for each in self._phrases])[0])
        first = phrase.split()[0]
        return phrase[0].lower() + phrase[1:] if first.istitle() and self._screen.counts[first.lower()] else phrase

    @staticmethod
    def weave(passage: list[Sentence], grammar: Grammar) -> list[Piece]:
        """The passage with identifiers in some of its sentences; the rest stay as negatives."""
        woven: list[Piece] = []
        for sentence, gap in passage:
            first, last, draw = sentence[0], sentence[-1], grammar.random.random()
            subject = None if first.label else _SUBJECT.search(first.text)
            relative = None if first.label else _RELATIVE.search(first.text)
            if relative and draw < 0.7:
                sentence = _splice(sentence, relative.end(), relative.end(), grammar.expand("carrier_relative"))
            elif subject and draw < 0.6:
                sentence = _splice(sentence, *subject.span(), grammar.expand("pt"))
            elif draw < 0.17 and re.search(r"\w\w\.$", last.text):
                sentence = [*sentence[:-1], Piece(last.text[:-1]), *grammar.expand("carrier_tail"), Piece(".")]
            elif draw > 0.85 and first.text[:1].isupper():
                sentence = [*grammar.expand("carrier_head"), *sentence]
            woven += [*sentence, Piece(gap)]
        return tidy(woven[:-1])

    def _usable(self, text: str) -> Iterator[Sentence]:
        parts = [*_BREAK.split(text.strip()), "\n"]
        previous = ""
        for sentence, gap in zip(parts[::2], parts[1::2], strict=True):
            # What follows a title or a caption is its value, on whichever line it lands.
            continues, previous = pattern("dangling").search(previous), sentence
            if sentence in self._seen or not 3 < len(sentence) < 260:
                continue
            self._seen.add(sentence)
            pieces = _label_surely(sentence)
            rest = "_".join(piece.text for piece in pieces if not piece.label)
            if pieces[1:]:
                rest = _AGE_UNIT.sub("", rest)
            if continues or self._screen.has_cue(rest) or self._screen.has_name(rest):
                self.skipped += 1
            else:
                yield pieces, "\n" if "\n" in gap else " "


def _phrases(sentences: list[Sentence]) -> list[str]:
    return [
        pieces[0].text.rstrip(".") for pieces, _ in sentences if not pieces[1:] and _PHRASE.fullmatch(pieces[0].text)
    ]


def _splice(sentence: list[Piece], start: int, end: int, pieces: list[Piece]) -> list[Piece]:
    text = sentence[0].text
    return [Piece(text[:start]), *pieces, Piece(text[end:]), *sentence[1:]]


def _label_surely(sentence: str) -> list[Piece]:
    pieces, position = [], 0
    for match in _SURE.finditer(sentence):
        if match["age"]:
            found = Piece(match[0], "AGE")
        else:
            count = match["count"].lower()
            number = int(count) if count.isdigit() else SMALL_NUMBERS.index(count)
            found = Piece(match[0], "DURATION", f"P{number}{match['unit'][0].upper()}")
        pieces += [Piece(sentence[position : match.start()]), found]
        position = match.end()
    return [*pieces, Piece(sentence[position:])]
