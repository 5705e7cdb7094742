"""New sentences from the parts of a corpus's own, in any language.

A model that sees a sentence many times recalls its answer from any of its words. These changes leave it only the words
beside a span to go by.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from llmdeid.text.instances import Instance
from llmdeid.train.edits import kind_of, splice

_WORD, _LETTERS, _LAST_DIGIT = re.compile(r"\S+"), re.compile(r"[^\W\d_]{4,}"), re.compile(r"\d(?!\d)")
_CUE_WORDS, _FEWEST_GRAFTED = 3, 3
_RARE = 0.02
"""A word in less than this share of a label's spans is a name. A commoner one, such as Hospital, is a cue."""


class Parts:
    def __init__(self, instances: Sequence[Instance]) -> None:
        self._plain = [word for each in instances if not each.spans for word in each.text.split()]
        self._tails: dict[object, list[tuple[Instance, int]]] = defaultdict(list)
        for each in {each.frame: each for each in instances}.values():
            # A value that rests on its note would be wrong in another.
            if all(kind_of(each, span) for span in each.spans):
                for span in each.spans:
                    self._tails[span.label, each.locale].append((each, span.end))
        items = [item for each in instances for item in each.items]
        spans = Counter(item.label for item in items)
        words = Counter((item.label, word) for item in items for word in _LETTERS.findall(item.text) if word.istitle())
        self._rare = {(label, word) for (label, word), count in words.items() if count < _RARE * spans[label]}
        self._names: dict[str, list[str]] = defaultdict(list)
        for label, word in sorted(self._rare):
            self._names[label].append(word)

    def cross(self, instance: Instance, draw: Random) -> Instance:
        """The sentence up to one of its spans, and then what follows such a span in another sentence."""
        pivot = draw.choice(instance.spans)
        if not (tails := self._tails.get((pivot.label, instance.locale))):
            return instance
        other, start = draw.choice(tails)
        own = (span for span in instance.spans if span.end <= pivot.end)
        taken = (span.moved(pivot.end - start) for span in other.spans if span.start >= start)
        return replace(instance, text=instance.text[: pivot.end] + other.text[start:], spans=(*own, *taken))

    def graft(self, instance: Instance, draw: Random) -> Instance:
        """Each run of words that lies far from every span gives way to as many from sentences without spans."""
        edges = [0, *(edge for span in instance.spans for edge in (span.start, span.end)), len(instance.text)]
        for start, end in reversed(list(zip(edges[::2], edges[1::2], strict=True))):
            words = list(_WORD.finditer(instance.text, start, end))
            far = words[_CUE_WORDS if start else 0 : -_CUE_WORDS if end < edges[-1] else None]
            if _FEWEST_GRAFTED <= len(far) < len(self._plain):
                first = draw.randrange(len(self._plain) - len(far))
                instance = splice(
                    instance, far[0].start(), far[-1].end(), " ".join(self._plain[first : first + len(far)])
                )
        return instance

    def respell(self, instance: Instance, draw: Random) -> Instance:
        """A rare name within a span becomes another, or halves of two, and each number ends in another digit."""

        def renamed(word: str, label: str) -> str:
            if (label, word) not in self._rare:
                return word
            first, second = draw.choices(self._names[label], k=2)
            return draw.choice([first, first[: len(first) // 2] + second[len(second) // 2 :]])

        for span in reversed([span for span in instance.spans if span.value is None]):
            text = _LAST_DIGIT.sub(lambda _: draw.choice("123456789"), instance.text[span.start : span.end])
            for word in reversed(list(_LETTERS.finditer(text))):
                text = text[: word.start()] + renamed(word[0], span.label) + text[word.end() :]
            instance = splice(instance, span.start, span.end, text)
        return instance
