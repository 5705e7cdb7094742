"""Reads a span whose boundaries someone else chose: a model, a gold file, or `find`."""

import re

from llmdeid.temporal.clocks import clock_at, dates_after, with_clock
from llmdeid.temporal.dates import dates_at
from llmdeid.temporal.mention import Mention
from llmdeid.temporal.periods import Duration, duration_at, frequency_at
from llmdeid.temporal.words import CUES, TOKEN

_PIECE = re.compile(rf"{TOKEN.pattern}|(?<![0-9])[/'](?=[0-9])|[^\W_]")
# No date is this long, and reading a span of any length would not be linear.
_LONGEST = 200


def read_mentions(text: str, start: int, end: int, label: str) -> list[Mention]:
    """The dates and times in a span; none unless they account for all of it but for words such as "on" and "last"."""
    if end - start > _LONGEST:
        return []
    return _read_all(text, start, end, label, "en") or _read_all(text, start, end, label, "es")


def _read_all(text: str, start: int, end: int, label: str, language: str) -> list[Mention]:
    mentions: list[Mention] = []
    position = start
    while piece := _PIECE.search(text, position, end):
        token = piece[0].lower()
        mention = _longest_at(text, token, piece.start(), end, label, language) if token.isascii() else None
        if mention:
            mentions.append(mention)
        elif token not in CUES["filler"] and token not in "/'":
            return []
        position = mention.end if mention else piece.end()
    # Numbers that fit no one form are a mistyped date, not several dates.
    loose = [mention for mention in mentions if mention.date and mention.date.form in ("bare-day", "dotted-pair")]
    worded = any(mention.date and "month" in mention.date.places for mention in mentions)
    return [] if loose and len(mentions) > 1 and not worded else mentions


def _longest_at(text: str, token: str, start: int, end: int, label: str, language: str) -> Mention | None:
    dates = [with_clock(text, date, end) for date in dates_at(text, token, start, end, language)]
    times: list[Mention] = []
    if clock := clock_at(text, start, end):
        times = [mention for mention, _ in dates_after(text, clock, end, language)]
        # A number that is no date must not pass for a time, which would stay in the text.
        if clock.form in ("marked", "colon") or (label == "TIME" and (clock.form == "dotted" or len(clock.value) == 5)):
            times.append(Mention(start, clock.end, clock=clock))
    readings = times + dates if label == "TIME" else dates + times
    if label == "TIME" and dates and dates[0].date and dates[0].date.complete:
        readings = dates + times
    return max(readings, key=lambda mention: mention.end, default=None)


def read_duration(text: str, start: int, end: int) -> Duration | None:
    """The one duration in a span, which may hold words such as "for" and "ago" too."""
    for token in TOKEN.finditer(text, start, min(end, start + _LONGEST)):
        if duration := duration_at(text, token.start(), end):
            return None if _has_digits(text, start, duration.start, duration.end, end) else duration
    return None


def read_frequency(text: str, start: int, end: int) -> str | None:
    """The value of the one frequency in a span."""
    if text[start:end].lower() == "once":
        return "R1"
    for token in TOKEN.finditer(text, start, min(end, start + _LONGEST)):
        if frequency := frequency_at(text, token.start(), end):
            return None if _has_digits(text, start, token.start(), frequency[1], end) else frequency[0]
    return None


def _has_digits(text: str, start: int, inner_start: int, inner_end: int, end: int) -> bool:
    return any(map(str.isdigit, text[start:inner_start] + text[inner_end:end]))
