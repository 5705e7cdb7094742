"""Heuristics that tell whether a sentence may hold an identifier with no label. The patterns are in `screen/`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from llmdeid.synth.grammar import alternatives
from llmdeid.synth.people import all_names
from llmdeid.synth.places import places

_WORD = re.compile("[A-Za-z]+")


@cache
def pattern(rule: str) -> re.Pattern[str]:
    return re.compile("|".join(line for name, _, line in alternatives("screen") if name == rule))


@cache
def _jobs() -> frozenset[str]:
    jobs = (line.rpartition("* ")[2] for rule, _, line in alternatives("grammar") if rule == "job")
    return frozenset(job.lower() for job in jobs if job.isalpha())


@cache
def _proper_nouns() -> frozenset[str]:
    return frozenset(name.lower() for name in all_names().union(*places().values()))


class Screen:
    """Knows from `texts` which names are also ordinary words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.counts = Counter(word for text in texts for word in _WORD.findall(text))

    def has_cue(self, text: str) -> bool:
        """Whether a title, caption, date or the like suggests an identifier."""
        return bool(pattern("cue").search(text.lower()) or pattern("cased_cue").search(text))

    def has_name(self, text: str) -> bool:
        """Whether a word may be a person, a place or a job."""
        if not _jobs().isdisjoint(re.findall(r"\w+", text.lower())):
            return True
        for match in _WORD.finditer(text):
            word = match[0]
            if len(word) < 3 or word.islower() or pattern("eponym_head").match(text, match.end()):
                continue
            common = self.counts[word.lower()] >= 3
            if word.lower() in _proper_nouns() and not (common and (word.isupper() or match.start() == 0)):
                return True
            if not common and word.istitle() and pattern("person_verb").match(text, match.end()):
                return True
        return False
