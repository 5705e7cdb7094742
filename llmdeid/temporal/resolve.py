"""Settles what a note's dates mean: the order of day and month, the century, and all that is left unsaid."""

from bisect import bisect_right
from calendar import monthrange
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from llmdeid.document import Document
from llmdeid.temporal.context import after, before, in_plan, tense
from llmdeid.temporal.holidays import holiday_in, nth_weekday
from llmdeid.temporal.locales import Order, order_of, region_of
from llmdeid.temporal.mention import Mention, WrittenDate
from llmdeid.temporal.noteday import NoteDay, heads_entry, is_birth, own_day
from llmdeid.temporal.words import MONTHS, pattern

_STEPS = {"last": -1, "previous": -1, "past": -1, "this": 0, "the": 0, "next": 1, "following": 1, "coming": 1}
_NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_RANGE_LINK = pattern(r" ?(?:-|/|,|&|to|and|or|until|till|through|y|al?) ?(?:the )?")
# By tense: how many days ahead of the note a date without a year may lie before it is read as last year's.
_AHEAD = {-1: 31, 0: 150, 1: 320}


def calendar_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


class Calendar:
    """The days that a note's mentions stand for. A month stands for its 15th, and a year for its 2 July.

    The mentions come in text order. Their first and second numbers are renamed in place, where the order is settled.
    """

    def __init__(self, text: str, document: Document, mentions: Sequence[Mention], *, sredh: bool = False) -> None:
        self._text = text
        self._region = region_of(document.locale)
        self._sredh = sredh
        self._given = _given_day(document.date)
        dated = [(mention, mention.date) for mention in mentions if mention.date]
        self._dates = [written for _, written in dated]
        self._starts = [written.start for written in self._dates]
        self.order = "day_first" if sredh else order_of(document.locale) or _order_shown(self._dates)
        for written in self._dates:
            self.settle_order(written)

        years = [w.numbers["year"] for w in self._dates if w.complete or w.places.keys() == {"year", "month"}]
        self._present = self._given.year if self._given else max([date.today().year, *years])
        self._own: NoteDay | None = None
        self._entries: list[NoteDay] = []
        full = [
            (mention, day)
            for mention, written in dated
            if written.complete and not is_birth(text, mention.start) and (day := self._written_day(written))
        ]
        self._own = NoteDay(0, self._given) if self._given else own_day(text, full)
        self.latest = self._own.day if self._own else max((day for _, day in full), default=None)
        """The note's own day, or else the last date that it writes in full."""
        self._entries = self._find_entries(dated)
        self._entry_starts = [entry.start for entry in self._entries]

    def settle_order(self, written: WrittenDate) -> None:
        """Name a numeric date's day and month, unless both orders are possible and nothing says which."""
        if "first" not in written.numbers:
            return
        first, second = written.numbers["first"], written.numbers["second"]
        if written.form == "pair" and first <= 12 and not 0 < second <= (12 if self.order == "day_first" else 31):
            written.rename(first="month", second="year")
            return
        order = "day_first" if first > 12 else "month_first" if second > 12 else self.order
        if order == "day_first":
            written.rename(first="day", second="month")
        elif order == "month_first":
            written.rename(first="month", second="day")

    def _find_entries(self, dated: list[tuple[Mention, WrittenDate]]) -> list[NoteDay]:
        if not self._own:
            return []
        entries = []
        for mention, written in dated:
            if {"day", "month"} <= written.places.keys() and heads_entry(self._text, mention):
                day = None if is_birth(self._text, mention.start) else self.day_of(written)
                if day and (mention.clock or (day - self._own.day).days > -366):
                    entries.append(NoteDay.of(mention, day))
        # Dated lines under a dated heading are a history or a list of appointments, unless they carry times.
        if all(entry.start != self._own.start for entry in entries):
            entries = [entry for entry in entries if entry.minutes is not None or self._is_long(entry)]
        return entries

    def _is_long(self, entry: NoteDay) -> bool:
        """Whether a dated line opens a paragraph of its own."""
        return self._text[max(0, entry.start - 4) : entry.start].replace("\r", "").endswith("\n\n")

    def note_day(self, position: int) -> NoteDay | None:
        index = bisect_right(self._entry_starts, position) if self._entries else 0
        return self._entries[index - 1] if index else self._own

    def day_at(self, position: int) -> date | None:
        """The note's day at a position, or failing that the last date that it writes in full."""
        note_day = self.note_day(position)
        return note_day.day if note_day else self.latest

    def year_of(self, written: WrittenDate) -> int | None:
        """The year that is written, with its century."""
        year = written.numbers.get("year")
        if year is None or year >= 100:
            return year
        if self._sredh:
            return 2000 + year
        if is_birth(self._text, written.start):
            now = self._own.day if self._own else self._given or date.today().replace(self._present, day=28)
            birthday = (written.numbers.get("month", 1), written.numbers.get("day", 1))
            last = now.year - (birthday > (now.month, now.day))
        else:
            last = self._present + 5
            if (year - last) % 100 <= 15 and tense(self._text, written.start, written.end) > 0:
                last += 15
        return last - (last - year) % 100

    def day_of(self, written: WrittenDate) -> date | None:
        """The day that a date stands for; None if it is impossible, or if the note doesn't settle it."""
        try:
            return self._day_of(written)
        except (OverflowError, ValueError):  # Beyond the years that a calendar holds.
            return None

    def _day_of(self, written: WrittenDate) -> date | None:
        numbers, places = written.numbers, written.places
        if "first" in numbers and numbers["first"] != numbers["second"] or "decade" in places:
            return None
        if "holiday" in places:
            name = self._text[slice(*places["holiday"])]
            return self._in_some_year(written, lambda year: holiday_in(name, year, self._region))
        if "day" in numbers and "month" not in numbers:
            return self._day_of_month(written)
        if "year" in numbers:
            return self._written_day(written)
        if "month" in numbers or "first" in numbers:
            month, day = _month_and_day(written)
            return self._in_some_year(written, lambda year: calendar_date(year, month, day))
        note_day = self.note_day(written.start)
        if not note_day:
            return None
        if "relative" in numbers:
            return note_day.day + timedelta(numbers["relative"])
        return self._weekday(written, note_day.day)

    def _written_day(self, written: WrittenDate) -> date | None:
        year = self.year_of(written)
        if year is None or written.numbers.get("first") != written.numbers.get("second"):
            return None
        return calendar_date(year, *_month_and_day(written))

    def _neighbour(self, written: WrittenDate, step: int) -> WrittenDate | None:
        """The other end of a range, before (-1) or after (1) a date."""
        index = bisect_right(self._starts, written.start) - 1 + step
        if not 0 <= index < len(self._dates):
            return None
        other = self._dates[index]
        left, right = (written, other) if step > 0 else (other, written)
        return other if _RANGE_LINK.fullmatch(self._text, left.end, right.start) else None

    def _in_some_year(self, written: WrittenDate, day_in: Callable[[int], date | None]) -> date | None:
        if year := self.year_of(written):
            return day_in(year)
        later = self._neighbour(written, 1)
        if later and later.places.keys() != {"year"} and (year := self.year_of(later)):
            day = day_in(year)
            return day_in(year - 1) if day and day.month > later.numbers.get("month", 12) else day
        today = self.day_at(written.start)
        if not today or is_birth(self._text, written.start) and written.form == "month":
            return None
        ahead, word = after(self._text, written.end), before(self._text, written.start)[0]
        ahead = ahead[ahead[0] in ("of", ",") :]
        if ahead[1] == "year" and ahead[0] in _STEPS:
            return day_in(today.year + _STEPS[ahead[0]])
        days = [day for year in range(today.year - 1, today.year + 2) if (day := day_in(year))]
        if not days:
            return None
        if word in ("last", "previous", "past"):
            limit = -1 if written.names_a_day else -today.day
        elif word == "since":
            limit = 0 if written.names_a_day else 15
        elif word == "next":
            limit = 366 if written.names_a_day else 381
        else:
            limit = _AHEAD[tense(self._text, written.start, written.end)]
        return max((day for day in days if (day - today).days <= limit), default=days[0])

    def _day_of_month(self, written: WrittenDate) -> date | None:
        number = written.numbers["day"]
        for step in (1, -1):
            other = self._neighbour(written, step)
            if other and {"day", "month"} <= other.numbers.keys() and (day := self.day_of(other)):
                wraps = (number - day.day) * step > 0
                return _on_day(add_months(day, -step * wraps), number)
        note_day = self.note_day(written.start)
        if not note_day or "year" in written.numbers:
            return None
        today, ahead = note_day.day, after(self._text, written.end)
        if "month" in ahead[1:4] and (word := ahead[ahead.index("month") - 1]) in _STEPS:
            return _on_day(add_months(today, _STEPS[word]), number)
        days = [day for months in (-1, 0, 1) if (day := _on_day(add_months(today, months), number))]
        if "weekday" in written.numbers:
            days = [day for day in days if day.weekday() == written.numbers["weekday"]]
        direction = tense(self._text, written.start, written.end)
        return min(days, key=lambda day: ((day - today).days * direction < 0, abs(day - today)), default=None)

    def _weekday(self, written: WrittenDate, today: date) -> date | None:
        text, weekday = self._text, written.numbers["weekday"]
        back = [word for word in before(text, written.start) if word not in ("on", "-")]
        ahead = [word for word in after(text, written.end) if word not in ("of", "the")]
        this_week = today + timedelta(weekday - today.weekday())
        coming = today + timedelta((weekday - today.weekday() - 1) % 7 + 1)
        gone = today - timedelta((today.weekday() - weekday - 1) % 7 + 1)
        if back[0] in ("every", "each") or self._is_weekly(written):
            return None
        if back[0] in _NTH:
            month = today if ahead[0] not in MONTHS else today.replace(month=MONTHS[ahead[0]], day=1)
            return nth_weekday(month.year, month.month, weekday, _NTH[back[0]])
        for word, noun in ((back[1], back[0]), (ahead[0], ahead[1])):
            if noun in ("week", "wk") and word in _STEPS:
                return this_week + timedelta(7 * _STEPS[word])
        if back[0] == "previous":
            return this_week - timedelta(7)
        if back[0] in ("last", "past", "since"):
            return gone
        if back[0] in ("next", "following"):
            # In "twice a week, next Sunday" it is the next visit, not the next week.
            return coming if back[1] in (",", ".", ";") else this_week + timedelta(7)
        if back[0] in ("coming", "upcoming"):
            return coming
        direction = tense(text, written.start, written.end)
        if back[0] == "this":
            return this_week if direction < 0 or this_week >= today else coming
        if not direction:
            if this_week == today:
                return today
            direction = 1 if in_plan(text, written.start) else -1
        return coming if direction > 0 else gone

    def _is_weekly(self, written: WrittenDate) -> bool:
        """Mon/Wed/Fri is a routine, and names no one day."""
        return any(
            other.form == "weekday" and "/" in self._text[min(other.end, written.end) : max(other.start, written.start)]
            for step in (1, -1)
            if (other := self._neighbour(written, step))
        )


def _on_day(month: date, number: int) -> date | None:
    return calendar_date(month.year, month.month, number)


def _month_and_day(written: WrittenDate) -> tuple[int, int]:
    numbers = written.numbers
    if "first" in numbers:
        return numbers["first"], numbers["second"]
    return (numbers["month"], numbers.get("day", 15)) if "month" in numbers else (7, 2)


def _given_day(written: str | None) -> date | None:
    try:
        return date.fromisoformat(written[:10]) if written else None
    except ValueError:
        return None


def _order_shown(dates: list[WrittenDate]) -> Order | None:
    """The order that a note's unambiguous numeric dates agree on."""
    pairs = [(w.numbers["first"], w.numbers["second"]) for w in dates if "first" in w.numbers and w.complete]
    day_first = any(second <= 12 < first <= 31 for first, second in pairs)
    month_first = any(first <= 12 < second <= 31 for first, second in pairs)
    return None if day_first == month_first else "day_first" if day_first else "month_first"
