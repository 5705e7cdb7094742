"""Finds the dates, times, durations and frequencies of a note."""

import re
from collections.abc import Iterator

from llmdeid.document import Document, Span
from llmdeid.temporal.clocks import CLOCK_WORDS, clock_at, dates_after, with_clock
from llmdeid.temporal.context import after
from llmdeid.temporal.dates import STARTING_WORDS, dates_at
from llmdeid.temporal.evidence import Evidence
from llmdeid.temporal.locales import order_of
from llmdeid.temporal.mention import Mention, WrittenDate
from llmdeid.temporal.periods import DURATION_WORDS, SET_WORDS, duration_at, frequency_at
from llmdeid.temporal.resolve import Calendar
from llmdeid.temporal.words import MONTHS, TOKEN, plain

_DATE_WORDS = STARTING_WORDS | MONTHS.keys() | {"/", "'"}
_TRIGGERS = _DATE_WORDS | DURATION_WORDS | SET_WORDS | CLOCK_WORDS.keys()
_START = re.compile(rf"{TOKEN.pattern}|(?<![\w/])[/'](?=[0-9])")
# Most numbers in a report are sizes, which are passed over without trying any form.
_SIZE = re.compile(r"\d{1,3}(?:\.\d)? ?(?:x ?\d|[cm]m\b|%)")
# A number alone is tried as a duration or a clock time before it is tried as one of these.
_WEAK_FORMS = frozenset({"pair", "dotted-pair", "bare-day", "year", "day-in-words"})


def find(document: Document) -> list[Span]:
    """The temporal spans of a note, in order and without overlaps. A `Timeline` gives them their values."""
    text = plain(document.text)
    order = order_of(document.locale)
    language = "es" if (document.locale or "").lower().startswith("es") else "en"
    starts = [
        (match.start(), token)
        for match in _START.finditer(text)
        if (token := match[0].lower()) in _TRIGGERS or (token.isdigit() and not _SIZE.match(text, match.start()))
    ]
    evidence = Evidence(text, order)
    found = list(_scan(starts, evidence, language))
    if evidence.needs_calendar:
        mentions = [mention for _, mention in found if mention]
        if document.date or any(mention.date and mention.date.complete for mention in mentions):
            found = list(_scan(starts, Evidence(text, order, Calendar(text, document, mentions)), language))
    return [span for span, _ in found]


def _scan(starts: list[tuple[int, str]], evidence: Evidence, language: str) -> Iterator[tuple[Span, Mention | None]]:
    reached = 0
    for start, token in starts:
        found = _read(evidence, token, start, language) if start >= reached else None
        if found is None:
            continue
        reached = found.end
        if isinstance(found, Span):
            yield found, None
            continue
        evidence.last_date = found.date or evidence.last_date
        evidence.last_clock = found.clock or evidence.last_clock
        form = f"{found.date.form}-date" if found.date else "clock"
        yield Span(found.start, found.end, "TIME" if found.clock else "DATE", source=f"rule:{form}"), found


def _read(evidence: Evidence, token: str, start: int, language: str) -> Mention | Span | None:
    """The best reading of what begins at a token."""
    text, numeric = evidence.text, token.isdigit()
    end = len(text)
    weak: list[WrittenDate] = []
    if numeric or token in _DATE_WORDS:
        for date in dates_at(text, token, start, end, language):
            if date.form in _WEAK_FORMS and "weekday" not in date.places:
                weak.append(date)
            elif evidence.is_date(date):
                return with_clock(text, date, end)
    if (numeric or token in CLOCK_WORDS) and (time := _read_time(evidence, start, language)):
        return time
    if (numeric or token in SET_WORDS) and (frequency := _read_frequency(text, start)):
        return frequency
    if numeric or token in DURATION_WORDS:
        duration = duration_at(text, start, end)
        if duration and evidence.is_duration(duration):
            return Span(start, duration.end, "DURATION", source="rule:duration")
    for date in weak:
        if evidence.is_date(date):
            return with_clock(text, date, end)
    return None


def _read_time(evidence: Evidence, start: int, language: str) -> Mention | None:
    text = evidence.text
    clock = clock_at(text, start, len(text))
    if not clock:
        return None
    sure = evidence.is_clock(clock)
    for mention, linked in dates_after(text, clock, len(text), language):
        assert mention.date
        if (sure or (linked and clock.form == "colon")) and evidence.is_date(mention.date):
            return mention
    return Mention(start, clock.end, clock=clock) if sure else None


def _read_frequency(text: str, start: int) -> Span | None:
    frequency = frequency_at(text, start, len(text))
    if not frequency or re.search(r"\d[./]$|\b[A-Za-z]$", text[max(0, start - 2) : start]):
        return None
    value, end = frequency
    following = after(text, end)[0]
    # "Activities of daily living", and "twice the upper limit".
    if following == "living" or ("P" not in value and following in ("the", "as", "normal", "upper", "that", "its")):
        return None
    return Span(start, end, "SET", source="rule:frequency")
