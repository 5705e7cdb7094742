"""Single sentences for a model that writes ISO values, chosen so that few of their tokens are wasted.

Each value follows from its sentence and from the locale and day that the sentence carries. A weekday or a holiday,
which would take a calendar to work out, has none.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from random import Random
from typing import Any

from llmdeid import temporal
from llmdeid.document import Document, Span
from llmdeid.labels import CATEGORIES, TEMPORAL
from llmdeid.synth.notes import generate
from llmdeid.text import instances

MAX_CHARS = 140

_MOST_ALIKE = 25
_EMPTY_SHARE, _EMPTY_PROSE_SHARE, _PLAIN_SHARE = 0.3, 0.6, 0.3
_PRACTISED = dict.fromkeys((*CATEGORIES["ID"], *CATEGORIES["CONTACT"], "STREET", "ZIP"), 30)
_PRACTISED |= {"STATE": 10, "AGE": 5, "DURATION": 10, "SET": 8, "DATE": 3, "TIME": 3}
"""Such a span makes a sentence of so many characters sure to be kept. Names are in plenty without that."""
_FULL_DATE = 70
_HAS_YEAR = re.compile(r"\d[/.-]\w+[/.-]\d|\d{6}|(?i:[a-z/])\W*(?:19|20)\d\d|\d \w+ '?\d\d")
_DAY_AND_MONTH = re.compile(r"\d\d?([/.-])(\d\d?)(?=\1\d\d)")
_NO_LOCALE = 0.07
_OTHER_DAY_FIRST = ("en_NZ", "en_IE", "en_IN", "en_ZA")
_DAY_IF_NEEDED, _DAY_IF_TEMPORAL, _DAY_OTHERWISE = 0.88, 0.5, 0.25
_CLOCK = re.compile(r"(?<![\d/.:-])(?P<hour>\d\d?)(?P<mark>[:.]|(?<=\d\d))(?P<minute>\d\d)(?!\d|[/.-]\d)")
_AMOUNT = re.compile(r"(?<![\d/.])(?:[2-9]|[1-9]\d)(?![\d.])")


def lessons(count: int, seed: int = 0, **options: Any) -> Iterator[Document]:
    """`count` sentences from the notes that `generate` writes with these options."""
    return islice(_lessons(generate(sys.maxsize, seed, **options), Random(f"lessons {seed}")), count)


def _lessons(notes: Iterable[Document], random: Random) -> Iterator[Document]:
    """Sentences that differ only in their spans take turns, so that each retelling of a note yields other ones."""
    due: dict[str, float] = {}
    for note in notes:
        empty_share = _EMPTY_PROSE_SHARE if note.extra["layout"] == "carrier" else _EMPTY_SHARE
        for part in instances.cut(note, max_chars=MAX_CHARS, days=temporal.note_days):
            frame = part.frame.lower()
            before = due.get(frame, random.random())
            due[frame] = min(before + _share(part), _MOST_ALIKE) if part.spans else min(before + empty_share, 2)
            if int(due[frame]) > int(before):
                day = part.day or (date(2016, 1, 1) + timedelta(random.randrange(3650))).isoformat()
                sentence = Document(part.text, f"{note.id}-{part.start}", note.patient_id, note.locale, day)
                varied = _varied(replace(sentence, spans=part.spans), random)
                yield from (_told(each, random) for each in (varied, *_either_way(varied, random)))


def _either_way(sentence: Document, random: Random) -> Iterator[Document]:
    """Its first date in numbers with the word before it, changed so that only the locale tells the day from the month.

    In most dates a number over 12 tells them apart, and a model that has learnt that looks no further.
    """
    for span in sentence.spans:
        if span.label in TEMPORAL and (found := _DAY_AND_MONTH.match(sentence.text, span.start, span.end)):
            first, second = (f"{number:0{len(found[2])}}" for number in random.sample(range(1, 13), 2))
            cue = re.split(r"\s(?=\S)", sentence.text[: span.start])[-1]
            if not any(other.end > span.start - len(cue) for other in sentence.spans if other.start < span.start):
                text = f"{cue}{first}{found[1]}{second}{sentence.text[found.end() : span.end]}"
                yield replace(
                    sentence, text=text, id=f"{sentence.id}-date", spans=(Span(len(cue), len(text), span.label),)
                )
                return


def _share(sentence: instances.Instance) -> float:
    """The share of such sentences that is kept: most of the short ones with a number or a value to write."""
    worth = sum(
        _FULL_DATE if item.label in TEMPORAL and _HAS_YEAR.search(item.text) else _PRACTISED.get(item.label, 0)
        for item in sentence.items
    )
    return min(_PLAIN_SHARE + worth / len(sentence.text), 1)


def _varied(sentence: Document, random: Random) -> Document:
    """The sentence on another day, with other clock times and amounts in the same spellings."""
    assert sentence.date
    day = date.fromisoformat(sentence.date)
    # Some corpora move their dates decades ahead.
    first, last = random.choices([(2016, 2028), (2000, 2016), (2028, 2080)], [78, 15, 7])[0]
    other = date(random.randrange(first, last), 1, 1) + timedelta(random.randrange(365))
    timeline = temporal.Timeline(sentence, sentence.spans)

    def respelt(span: Span) -> str:
        text = sentence.text[span.start : span.end]
        if span.label in ("DURATION", "SET"):
            more = random.choice([0, 0, 1, 2, 3, random.randrange(10), random.randrange(30)])
            return _AMOUNT.sub(lambda amount: str(int(amount[0]) + more), text)
        if span.label in TEMPORAL:
            text = timeline.shifted(span, (other - day).days) or text
        return _another_clock(text, random) if span.label == "TIME" else text

    text, spans = _retyped(sentence.text, sentence.spans, map(respelt, sentence.spans))
    return replace(sentence, text=text, date=other.isoformat(), spans=spans)


def _another_clock(text: str, random: Random) -> str:
    def other(clock: re.Match[str]) -> str:
        if not clock["mark"] and clock[0][:2] in ("19", "20"):
            return clock[0]  # It may be a year.
        hour = random.randint(1, 12) if re.match(r"(?i)(?::\d\d)? ?[ap]", text[clock.end() :]) else random.randrange(24)
        padded = len(clock["hour"]) == 2 and (clock["hour"][0] == "0" or not re.search(r"(?i)\d ?[ap]\.?m?\b", text))
        return f"{hour:0{1 + padded}}{clock['mark']}{random.randrange(0, 60, random.choice([1, 5])):02}"

    return _CLOCK.sub(other, text)


def _retyped(text: str, spans: Iterable[Span], words: Iterable[str]) -> tuple[str, tuple[Span, ...]]:
    """The text with other words in each span, and the spans, without their values, where they then stand."""
    written, moved, position = "", [], 0
    for span, new in zip(spans, words, strict=True):
        written += text[position : span.start]
        moved.append(Span(len(written), len(written) + len(new), span.label))
        written, position = written + new, span.end
    return written + text[position:], tuple(moved)


def _told(sentence: Document, random: Random) -> Document:
    """The sentence with its values. At times it has no locale or no day, as a bare question has none."""
    locale = None if random.random() < _NO_LOCALE else sentence.locale
    if locale in ("en_GB", "en_AU") and random.random() < 0.05:
        locale = random.choice(_OTHER_DAY_FIRST)
    if not any(span.label in TEMPORAL for span in sentence.spans):
        return replace(sentence, locale=locale, date=sentence.date if random.random() < _DAY_OTHERWISE else None)
    dated, undated = (_valued(replace(sentence, locale=locale, date=day)) for day in (sentence.date, None))
    return (
        dated if random.random() < (_DAY_IF_TEMPORAL if dated.spans == undated.spans else _DAY_IF_NEEDED) else undated
    )


def _valued(sentence: Document) -> Document:
    timeline = temporal.Timeline(sentence, sentence.spans)
    spans = [replace(span, resolved=None) for span in timeline.spans]
    calendar = [span for span in spans if span.value and span.label in ("DATE", "TIME")]
    dates = {span: timeline.dates(span) for span in calendar}
    told = {"year", "month", "first", "relative"}
    reckoned = [
        span for span in calendar if any("holiday" in d.places or told.isdisjoint(d.places) for d in dates[span])
    ]
    known = {sentence.date, *(str(span.value)[:10] for span in calendar if dates[span] and span not in reckoned)}

    def knowable(span: Span) -> Span:
        day, mark, clock = (span.value or "").partition("T")
        if span in reckoned:
            return replace(span, value=None)
        return replace(span, value=mark + clock) if span in dates and not dates[span] and day not in known else span

    return replace(sentence, spans=tuple(map(knowable, spans)))
