"""A note's temporal spans: their values, the parts that identify, and their shifted spellings."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta

from llmdeid.document import Document, Span
from llmdeid.temporal.context import after, before, sentence, tense, words
from llmdeid.temporal.iso import agrees, is_valid, needs_order
from llmdeid.temporal.mention import Clock, Mention, Range, WrittenDate
from llmdeid.temporal.noteday import is_birth
from llmdeid.temporal.parse import read_duration, read_frequency, read_mentions
from llmdeid.temporal.periods import Duration
from llmdeid.temporal.render import padding, render
from llmdeid.temporal.resolve import Calendar, add_months, calendar_date
from llmdeid.temporal.words import plain

_CALENDAR_LABELS = ("DATE", "TIME")
_DAYS_IN = {"W": 7, "D": 1, "TH": 1 / 24, "TM": 1 / 1440, "TS": 1 / 86400}
_DIRECTIONS = {"ago": -1, "back": -1, "earlier": -1, "before": -1, "prior": -1}
_DIRECTIONS |= {"later": 1, "hence": 1, "after": 1, "from": 1, "since": 1}
# The last of three common years, so that no shift crosses a 29 February; and a leap year for that day itself.
_COMMON_YEAR, _LEAP_YEAR = 2003, 2004


class Timeline:
    """Settles the temporal spans of one note, whoever found them.

    `spans` are all of the note's spans, with default labels. `sredh` follows that corpus: the day comes first, and a
    two-digit year is always 20YY.
    """

    def __init__(self, document: Document, spans: Iterable[Span], *, sredh: bool = False) -> None:
        spans = list(spans)
        self._original = document.text
        self._text = text = plain(document.text)
        self._read = {
            (span.start, span.end, span.label): read_mentions(text, span.start, span.end, span.label)
            for span in spans
            if span.label in _CALENDAR_LABELS
        }
        mentions = sorted((mention for read in self._read.values() for mention in read), key=lambda m: m.start)
        self._calendar = Calendar(text, document, mentions, sredh=sredh)
        self._dates = [mention.date for mention in mentions if mention.date]
        self._date_starts = [written.start for written in self._dates]
        self._set_starts = sorted(span.start for span in spans if span.label == "SET")
        ages = (text[span.start : span.end] for span in spans if span.label == "AGE")
        self._ages = {int(age) for age in ages if age.isascii() and age.isdigit() and len(age) <= 3}
        habits = Counter(padding(text, written) for written in self._dates if written.form in ("numeric", "pair"))
        self._padded = habits[True] >= habits[False]

        self.counts: Counter[str] = Counter()
        """`ambiguous_dates` are those left without a value for want of the order of day and month."""
        self.spans = [self._settle(span) for span in spans]
        """The same spans in the same order, with `value` and `resolved` settled."""

    def identifying(self, span: Span) -> list[Range]:
        """The ranges of a DATE or TIME span that must go: its date and UTC offset, or all of it if it can't be read."""
        mentions = self._mentions(span)
        if not mentions:
            return [(span.start, span.end)]
        ranges = [(m.date.start, m.date.end) for m in mentions if m.date and m.date.form != "relative"]
        return sorted(ranges + [m.clock.zone for m in mentions if m.clock and m.clock.zone])

    def shifted(self, span: Span, days: int) -> str | None:
        """A DATE or TIME span moved by `days`, in the same spelling and without its UTC offset; None if it can't be."""
        mentions = self._mentions(span)
        if not mentions or self._cuts_a_date(span) or self.shows_age_over_89(span):
            return None
        changes: dict[Range, str] = {}
        for mention in mentions:
            if mention.clock and mention.clock.zone:
                changes[mention.clock.zone] = ""
            if mention.date and mention.date.form != "relative":
                parts = self._moved(mention.date, days)
                if parts is None:
                    return None
                changes |= parts
        pieces, position = [], span.start
        for (start, end), new in sorted(changes.items()):
            pieces += [self._original[position:start], new]
            position = end
        return "".join(pieces) + self._original[position : span.end]

    def year(self, span: Span) -> int | None:
        """The one year that a span's date lies in. A weekday or "yesterday" has none to show."""
        years = {self._year(mention.date) for mention in self._mentions(span) if mention.date}
        return years.pop() if len(years) == 1 else None

    def shows_age_over_89(self, span: Span) -> bool:
        """Whether a span holds a date 90 years or more before the note's day, or before today if that isn't known."""
        now = self._calendar.latest or date.today()
        for written in (mention.date for mention in self._mentions(span)):
            year = written and self._calendar.year_of(written)
            if not written or not year:
                continue
            birthday = (written.numbers.get("month", 1), written.numbers.get("day", 1))
            age = now.year - year - (birthday > (now.month, now.day))
            # Two digits can't tell a child of 2 from a woman of 102, but her age beside them can.
            centenarian = written.short_year and self._ages & {age + 99, age + 100, age + 101}
            if age > 89 or (centenarian and is_birth(self._text, written.start)):
                return True
        return False

    def _mentions(self, span: Span) -> list[Mention]:
        key = (span.start, span.end, span.label)
        if key not in self._read:
            self._read[key] = read_mentions(self._text, *key)
            for mention in self._read[key]:
                if mention.date:
                    self._calendar.settle_order(mention.date)
        return self._read[key]

    def _year(self, written: WrittenDate) -> int | None:
        if written.form in ("weekday", "relative"):
            return None
        day = self._calendar.day_of(written)
        return day.year if day else self._calendar.year_of(written)

    def _cuts_a_date(self, span: Span) -> bool:
        """Whether a span is part of a numeric date, as 4/9 is of 4/9/21. Moved, it would pass the rest off as fake."""
        text, inside = self._text, self._text[span.start : span.end]
        left, right = text[max(0, span.start - 2) : span.start], text[span.end : span.end + 2]
        if any(mention.date and mention.date.complete for mention in self._mentions(span)):
            return False
        if not any(mention.date for mention in self._mentions(span)):
            return False
        marks = "".join(mark for mark in "/.-" if mark in inside) or "/."
        if len(inside) == 4 and left[:1].isdigit() + right[1:].isdigit() == 1 and "." not in left + right:
            marks = "."  # One of two years, as in 2019/2020.
        return bool(
            (inside[0].isdigit() and re.search(rf"\d[{marks}]?$", left))
            or (inside[-1].isdigit() and re.match(rf"[{marks}]?\d", right))
        )

    def _moved(self, written: WrittenDate, days: int) -> dict[Range, str] | None:
        numbers = written.numbers
        if written.places.keys() & {"first", "holiday", "decade"}:
            return None
        if written.form == "weekday":
            return render(self._text, written, None, days, padded=self._padded)
        day = self._calendar.day_of(written)
        if day is None and "year" not in numbers and "month" in numbers:
            month, number = numbers["month"], numbers.get("day", 15)
            day = calendar_date(_COMMON_YEAR, month, number) or calendar_date(_LEAP_YEAR, month, number)
        if day is None or not 1000 <= day.year + days / 365 < 9998:
            return None
        moved = day + timedelta(days)
        written_parts = [part for part in ("year", "month", "day") if part in numbers]
        unchanged = all(getattr(moved, part) == getattr(day, part) for part in written_parts)
        if days and unchanged and written_parts != ["year"]:
            return None
        return render(self._text, written, moved, days, padded=self._padded)

    def _settle(self, span: Span) -> Span:
        offered = span.value if span.value and is_valid(span.label, span.value) else None
        if span.label in _CALENDAR_LABELS:
            return replace(span, value=self._calendar_value(span, offered), resolved=None)
        if span.label == "SET":
            return replace(span, value=read_frequency(self._text, span.start, span.end) or offered, resolved=None)
        if span.label != "DURATION":
            return span
        duration = read_duration(self._text, span.start, span.end)
        if not duration:
            return replace(span, value=offered, resolved=None)
        day = self._pointed_to(duration)
        return replace(span, value=duration.value, resolved=day.isoformat() if day else None)

    def _calendar_value(self, span: Span, offered: str | None) -> str | None:
        mentions = self._mentions(span)
        dates = [mention.date for mention in mentions if mention.date]
        clocks = [mention.clock for mention in mentions if mention.clock]
        if any(written.numbers.get("first") != written.numbers.get("second") for written in dates) or (
            not mentions
            and offered
            and not self._calendar.order
            and needs_order(self._text[span.start : span.end], offered)
        ):
            self.counts["ambiguous_dates"] += 1
            return None
        if not mentions or len(dates) > 1 or len(clocks) > 1:
            return offered
        day = self._calendar.day_of(dates[0]) if dates else self._day_of_clock(clocks[0])
        if day is None and dates and offered and agrees(offered, dates[0], self._calendar.latest):
            return offered
        if clocks:
            # A time whose written date is impossible has no value: half of one would hide the fault.
            if day is None and dates and dates[0].complete:
                return None
            return f"{day.isoformat() if day else ''}T{clocks[0].value}"
        if day is None:
            return None
        return day.isoformat()[: 10 if dates[0].names_a_day else 7 if "month" in dates[0].places else 4]

    def _day_of_clock(self, clock: Clock) -> date | None:
        """The day of a time that stands alone: that of a date in its sentence, or else the note's."""
        text = self._text
        first, last = sentence(text, clock.start, clock.end)
        if bisect_left(self._set_starts, max(first, clock.start - 30)) < bisect_left(
            self._set_starts, min(last, clock.end + 8)
        ):
            return None
        index = bisect_left(self._date_starts, clock.start)
        for written in self._dates[max(0, index - 1) : index + 1]:
            between = (
                text[written.end : clock.start] if written.start < clock.start else text[clock.end : written.start]
            )
            near = first <= written.start < last and (written.start < clock.start or not re.search("[,;]", between))
            if (
                (near or between.strip(" \t\r\n:,").lower() == "time")
                and written.names_a_day
                and not is_birth(text, written.start)
            ):
                return self._calendar.day_of(written)
        note_day = self._calendar.note_day(clock.start)
        if not note_day or not date.min < note_day.day < date.max:
            return None
        around = " ".join(words(text, max(first, clock.start - 40), min(last, clock.end + 24)))
        if "last night" in around or "last evening" in around or "overnight" in around:
            written_at_night = note_day.minutes is not None and note_day.minutes > clock.minutes >= 720
            return note_day.day - timedelta(clock.minutes >= 720 and not written_at_night)
        if note_day.minutes is None or "tonight" in around or "this" in around.split():
            return note_day.day
        gap, direction = clock.minutes - note_day.minutes, tense(text, clock.start, clock.end)
        if direction <= 0 and gap > (360 if direction else 720):
            return note_day.day - timedelta(1)
        if (direction > 0 and gap < -240) or gap < -1080:
            return note_day.day + timedelta(1)
        return note_day.day

    def _pointed_to(self, duration: Duration) -> date | None:
        """The day that "two days ago", "in 3 weeks" or "a week after Easter" names."""
        ahead, back = after(self._text, duration.end), before(self._text, duration.start)
        direction = _DIRECTIONS.get(ahead[0])
        note_day = self._calendar.note_day(duration.start)
        origin = note_day.day if note_day else None
        if ahead[0] in ("before", "prior", "after", "from", "since") and ahead[1] != "now":
            index = bisect_left(self._date_starts, duration.end)
            written = self._dates[index] if index < len(self._dates) else None
            if not written or written.start - duration.end > len(ahead[0]) + 6 or not written.names_a_day:
                return None
            if ahead[0] in ("from", "since") and back[0] in ("for", "x"):
                return None
            origin = self._calendar.day_of(written)
        elif (
            ahead[0] in ("later", "earlier")
            and tense(self._text, duration.start, duration.end) < 0
            and len(self._dates)
        ):
            return None  # Counted from an event in the story, not from the note.
        elif not direction and "in" in (back[0], back[1] if back[0] in ("about", "approx", "around", "~") else ""):
            direction = 1 if tense(self._text, duration.start, duration.end) >= 0 else None
        return _add(origin, duration, direction) if origin and direction else None


def _add(day: date, duration: Duration, direction: int) -> date | None:
    amounts = duration.amounts
    months = 12 * amounts.get("Y", 0) + amounts.get("M", 0)
    days = sum(amounts.get(unit, 0) * length for unit, length in _DAYS_IN.items()) + months % 1 * 30
    if not months and days < 1:
        return None  # Hours may or may not cross midnight.
    try:
        return add_months(day, direction * int(months)) + timedelta(direction * round(days))
    except (OverflowError, ValueError):
        return None
