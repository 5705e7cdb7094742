"""How often each sentence is shown, and more variety from the same sentences."""

import itertools
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from llmdeid.labels import CATEGORY_OF, TEMPORAL, LabelMap, relabel
from llmdeid.surrogates import Key
from llmdeid.surrogates.substitutes import Substitutes
from llmdeid.temporal import Timeline
from llmdeid.text.instances import Instance
from llmdeid.train.edits import kind_of, splice
from llmdeid.train.recipe import Augment, Data
from llmdeid.train.recombine import Parts
from llmdeid.train.scatter import Phrases

_MOST_COPIES = 8
_FULL_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_JOINT = re.compile(r"(?<=\w)\W+(?=\w)")
_NAME = re.compile(r"[A-Z]|\S+@")
_PLAIN_WORD = re.compile(r"(?<= )[a-z]{2,12} ")


def shares(
    instances: Sequence[Instance], data: Data, weights: Mapping[str, float], rare_labels: int = 0
) -> list[tuple[Instance, float]]:
    """How often an epoch shows each sentence. `weights` are those of their documents.

    Sentences without spans, and the fields of a form, are many and teach little. Those of a label with fewer than
    `rare_labels` spans are repeated.
    """
    counts = Counter(span.label for instance in instances for span in instance.spans)
    alike = Counter(instance.frame for instance in instances if data.max_alike)

    def share(instance: Instance) -> float:
        if not instance.spans:
            return data.empty_share
        rarest = min(counts[span.label] for span in instance.spans)
        copies = min(max(math.ceil(rare_labels / rarest), 1), _MOST_COPIES)
        return copies * (min(data.max_alike / alike[instance.frame], 1) if data.max_alike else 1)

    return [(instance, share(instance) * weights[instance.id]) for instance in instances]


class Variation:
    """Swaps spans for others or for surrogates, and adds or drops plain words, keeping offsets and values right."""

    def __init__(self, instances: Sequence[Instance], settings: Augment, label_map: LabelMap) -> None:
        self._settings = settings
        self._label_map = label_map
        self._mentions: dict[tuple[object, ...], list[tuple[str, str | None]]] = defaultdict(list)
        self._words: list[str] = []
        self._parts = Parts(instances if settings.recombine else ())
        self._phrases = Phrases(instances if settings.scatter else ())
        for instance in instances:
            for span in instance.spans:
                if kind := kind_of(instance, span):
                    self._mentions[kind].append((instance.text[span.start : span.end], span.value))
            if settings.noise and not instance.spans:
                self._words += _PLAIN_WORD.findall(instance.text)

    def __call__(self, instance: Instance, draw: random.Random) -> Instance:
        changes = [self._parts.cross, self._parts.graft, self._parts.respell]
        if not instance.spans and self._settings.scatter and draw.random() < self._settings.scatter:
            instance, changes = self._phrases.scatter(instance, draw), [self._parts.respell]
        if instance.spans and draw.random() < self._settings.swap:
            instance = self._swap(instance, draw)
        for change in changes:
            if instance.spans and self._settings.recombine and draw.random() < self._settings.recombine:
                instance = change(instance, draw)
        if instance.spans and self._settings.blend and draw.random() < self._settings.blend:
            instance = self._blend(instance, draw)
        if instance.spans and self._settings.surrogates and draw.random() < self._settings.surrogates:
            instance = self._invent(instance, draw)
        if self._words and draw.random() < self._settings.noise:
            instance = self._add_noise(instance, draw)
        return instance

    def _swap(self, instance: Instance, draw: random.Random) -> Instance:
        for index in range(len(instance.spans)):
            span = instance.spans[index]
            if (kind := kind_of(instance, span)) and kind in self._mentions:
                text, value = draw.choice(self._mentions[kind])
                if value is None:
                    # Fresh digits teach a model to copy a number rather than recall it. Dates keep theirs.
                    text = re.sub(r"(?<=\d{4})\d", lambda _: draw.choice("0123456789"), text)
                instance = splice(instance, span.start, span.end, text, value)
        return instance

    def _blend(self, instance: Instance, draw: random.Random) -> Instance:
        """Each name ends as a like one does. A model that can recall how a span goes on never learns to copy it all."""
        for span in reversed(instance.spans):
            own, kind = instance.text[span.start : span.end], kind_of(instance, span)
            if span.value is None and _NAME.match(own) and kind and kind in self._mentions:
                blends = _blends(own, draw.choice(self._mentions[kind])[0])
                instance = splice(instance, span.start, span.end, draw.choice(blends or [own]))
        return instance

    def _invent(self, instance: Instance, draw: random.Random) -> Instance:
        """Use the surrogates and the date shift of `deidentify`, under a key drawn for this sentence."""
        key, original = Key(draw.randbytes(32)), instance
        document, spans = instance.as_document(), relabel(instance.spans, self._label_map)
        substitutes, timeline = Substitutes(document, spans, key, ""), Timeline(document, spans)
        days = key.shift("")
        for index, (span, read) in enumerate(zip(spans, timeline.spans, strict=True)):
            text, value = None, span.value
            if span.label not in TEMPORAL and span.label in CATEGORY_OF and span.label != "AGE":
                text = substitutes.replace(span)
            elif value and value == read.value and _FULL_DATE.match(value) and kind_of(original, original.spans[index]):
                text = timeline.shifted(read, days)
                value = (date.fromisoformat(value[:10]) + timedelta(days)).isoformat() + value[10:]
            if text:
                instance = splice(instance, instance.spans[index].start, instance.spans[index].end, text, value)
        return instance

    def _add_noise(self, instance: Instance, draw: random.Random) -> Instance:
        # A word beside a span is often its cue, as in "born" or "daughter", so those are left alone.
        words = [
            word.span()
            for word in _PLAIN_WORD.finditer(instance.text)
            if not any(word.start() <= span.end + 1 and span.start <= word.end() for span in instance.spans)
        ]
        if not words:
            return instance
        start, end = draw.choice(words)
        if draw.random() < 0.5:
            return splice(instance, start, end, "")
        return splice(instance, start, start, draw.choice(self._words))


def _blends(first: str, second: str) -> list[str]:
    """One's start and the other's end, joined at a mark that both have. One that each has once, such as @, stays so."""

    def single(text: str) -> set[str]:
        return {mark for mark, count in Counter(_JOINT.findall(text)).items() if count == 1}

    joints = itertools.product(_JOINT.finditer(first), _JOINT.finditer(second))
    joined = (first[: a.start()] + second[b.start() :] for a, b in joints if a[0] == b[0])
    return [text for text in joined if single(first) & single(second) <= single(text)]
