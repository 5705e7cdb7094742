"""Sets spans, with the words beside them, into sentences that had none.

A corpus holds few spans in its narrative, and a model learns to expect them by the sentence's subject. Here it has to
look. Phrases that only resemble a span are set in too, so that a seam is no sign of one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from llmdeid.text.instances import Instance
from llmdeid.train.edits import kind_of

_WORD, _CORE = re.compile(r"\S+"), re.compile(r"\w+")
_CUE_WORDS, _MOST_WORDS, _MOST_PHRASES = 3, 10, 3
_DECOY_SHARE = 0.4
_NARRATIVE = 0.35
"""A sentence is narrative, and no address or field, if less than this share of it lies in spans."""
_SUSPECT = 0.1
"""A word resembles a span if this share of its uses lie in one."""


class Phrases:
    def __init__(self, instances: Sequence[Instance]) -> None:
        uses = Counter(form for each in instances for form in _forms(each.text))
        within = Counter(form for each in instances for item in each.items for form in _forms(item.text))
        marked: dict[object, Instance] = {}
        self._decoys: list[Instance] = []
        for each in instances:
            words = [word.span() for word in _WORD.finditer(each.text)]
            if sum(span.end - span.start for span in each.spans) < _NARRATIVE * len(each.text):
                marked |= {(each.locale, _frame(phrase)): phrase for phrase in _around_spans(each, words)}
            for at, (start, end) in enumerate(() if each.spans else words):
                word = each.text[start:end]
                if (at and word.istitle()) or any(within[form] > _SUSPECT * uses[form] for form in _forms(word)):
                    self._decoys.append(_excerpt(each, words, at, at))
        self._marked: dict[str | None, list[Instance]] = defaultdict(list)
        for phrase in marked.values():
            self._marked[phrase.locale].append(phrase)

    def scatter(self, instance: Instance, draw: Random) -> Instance:
        """Some stretches of a sentence without spans give way to phrases."""
        if not (marked := self._marked.get(instance.locale)):
            return instance
        words, count = instance.text.split(), draw.randint(1, _MOST_PHRASES)
        cuts = sorted(draw.choices(range(len(words) + 1), k=2 * count))
        text, spans = " ".join(words[: cuts[0]]), []
        for start, end in zip(cuts[1::2], [*cuts[2::2], len(words)], strict=True):
            phrase = draw.choice(self._decoys if self._decoys and draw.random() < _DECOY_SHARE else marked)
            text += " " * bool(text)
            spans += [span.moved(len(text)) for span in phrase.spans]
            text += " ".join([phrase.text, *words[start:end]])
        return replace(instance, text=text, spans=tuple(spans))


def _frame(phrase: Instance) -> tuple[str, ...]:
    """The labels and the words next to them. Of the phrases that share these, one is enough."""
    before, after = phrase.text[: phrase.spans[0].start].split(), phrase.text[phrase.spans[-1].end :].split()
    return *before[-2:], *(span.label for span in phrase.spans), *after[:1]


def _forms(text: str) -> list[str]:
    """Its words, with each number reduced to its length."""
    return _CORE.findall(re.sub(r"\d", "0", text))


def _around_spans(instance: Instance, words: list[tuple[int, int]]) -> Iterator[Instance]:
    """A phrase for each short run of spans that lie near each other."""
    runs: list[list[int]] = []
    for at, (start, end) in enumerate(words):
        if any(span.start < end and start < span.end for span in instance.spans):
            if runs and at - runs[-1][1] <= _CUE_WORDS:
                runs[-1][1] = at
            else:
                runs.append([at, at])
    for first, last in runs:
        phrase = _excerpt(instance, words, first, last)
        # A value that rests on its note would be wrong in another.
        if last - first < _MOST_WORDS and phrase.spans and all(kind_of(phrase, span) for span in phrase.spans):
            yield phrase


def _excerpt(instance: Instance, words: list[tuple[int, int]], first: int, last: int) -> Instance:
    start, end = words[max(first - _CUE_WORDS, 0)][0], words[min(last + _CUE_WORDS, len(words) - 1)][1]
    spans = (span.moved(-start) for span in instance.spans if start <= span.start and span.end <= end)
    return replace(instance, text=instance.text[start:end], spans=tuple(spans))
