"""Fills in what a mention leaves unsaid, from the note's own day and the words around the mention."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from llmdeid.temporal.context import after, before, in_plan, sentence, tense, words
from llmdeid.temporal.days import add, calendar_date, day_of_month
from llmdeid.temporal.holidays import holiday_in, nth_weekday
from llmdeid.temporal.mention import Clock, WrittenDate
from llmdeid.temporal.noteday import is_birth
from llmdeid.temporal.periods import Duration
from llmdeid.temporal.resolve import Calendar
from llmdeid.temporal.words import CUES, MONTHS, pattern

_STEPS = {"last": -1, "previous": -1, "past": -1, "this": 0, "the": 0, "next": 1, "following": 1, "coming": 1}
_NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_LINK = pattern(r" ?(?:[-/,&]|to|and|or|until|till|through|thru|y|al?)\s?(?:the )?")
# By tense: how many days ahead of the note a date without a year may lie before it is read as last year's.
_AHEAD = {-1: 31, 0: 150, 1: 215}
_PAIR_AHEAD, _FAR_AHEAD = 100, 330
_DAYS_IN = {"W": 7, "D": 1, "TH": 1 / 24, "TM": 1 / 1440, "TS": 1 / 86400}
_FROM_NOTE = {"ago": -1, "back": -1, "earlier": -1, "later": 1, "hence": 1}
_FROM_DATE = {"before": -1, "prior": -1, "after": 1, "from": 1}
_HOUR = 60


def day_of(calendar: Calendar, written: WrittenDate) -> date | None:
    """The day that a date stands for; None if it is impossible, or if the note doesn't settle it."""
    numbers, places = written.numbers, written.places
    if written.ambiguous or "unreadable" in places:
        return None
    if "holiday" in places:
        name = calendar.text[slice(*places["holiday"])]
        day = _in_some_year(calendar, written, lambda year: holiday_in(name, year, calendar.region))
        return day or _day_beside(calendar, written)
    if "day" in numbers and "month" not in numbers:
        return _day_alone(calendar, written)
    if "year" in numbers:
        return calendar.written_day(written)
    if "month" in numbers or "first" in numbers:
        return _in_some_year(calendar, written, lambda year: calendar_date(year, *written.month_and_day))
    note_day = calendar.note_day(written.start)
    if not note_day:
        return None
    if "relative" in numbers:
        return note_day.day + timedelta(numbers["relative"])
    return _weekday(calendar, written, note_day.day)


def _linked(calendar: Calendar, written: WrittenDate, step: int) -> WrittenDate | None:
    """The other end of a range, or the next item of a list, before (-1) or after (1) a date."""
    other = calendar.date_after(written.end) if step > 0 else calendar.date_before(written.start)
    if not other:
        return None
    left, right = (written, other) if step > 0 else (other, written)
    return other if _LINK.fullmatch(calendar.text, left.end, right.start) else None


def _day_beside(calendar: Calendar, written: WrittenDate) -> date | None:
    """The day of "Diwali on Monday"."""
    other = calendar.date_after(written.end)
    named = other and "holiday" not in other.places and other.names_a_day and other.start - written.end == 4
    return day_of(calendar, other) if other and named and calendar.text[written.end : other.start] == " on " else None


def _in_some_year(calendar: Calendar, written: WrittenDate, day_in: Callable[[int], date | None]) -> date | None:
    text = calendar.text
    if year := calendar.year_of(written):
        return day_in(year)
    later = _linked(calendar, written, 1)
    if later and later.places.keys() != {"year"} and (year := calendar.year_of(later)):
        day = day_in(year)
        return day_in(year - 1) if day and day.month > later.numbers.get("month", 12) else day
    today = calendar.day_at(written.start)
    if not today or (written.form == "month" and is_birth(text, written.start)):
        return None
    ahead = [word for word in after(text, written.end) if word not in ("of", ",")]
    if ahead[1] == "year" and ahead[0] in _STEPS:
        return day_in(today.year + _STEPS[ahead[0]])
    days = [day for year in range(today.year - 1, today.year + 2) if (day := day_in(year))]
    if "weekday" in written.numbers:
        days = [day for day in days if day.weekday() == written.numbers["weekday"]] or days
    limit = _days_ahead(text, written, today)
    return max((day for day in days if (day - today).days <= limit), default=days[0] if days else None)


def _days_ahead(text: str, written: WrittenDate, today: date) -> int:
    """How far ahead of the note a date without a year can lie."""
    back = before(text, written.start)
    if back[0] in ("last", "previous", "past"):
        return -1 if written.names_a_day else -today.day
    if back[0] == "since":
        return 0 if written.names_a_day else 15
    if back[0] == "next":
        return 366 if written.names_a_day else 381 - today.day
    direction = tense(text, written.start, written.end)
    if not direction and written.form == "pair":
        return _PAIR_AHEAD
    return _FAR_AHEAD if direction > 0 and CUES["far_future"].intersection(back[:3]) else _AHEAD[direction]


def _day_alone(calendar: Calendar, written: WrittenDate) -> date | None:
    """ "The 28th", or one end of "3-5 March"."""
    text, number = calendar.text, written.numbers["day"]
    for step in (1, -1):
        other = _linked(calendar, written, step)
        for _ in range(4):
            if other and "month" not in other.places and "day" in other.places:
                other = _linked(calendar, other, step)
        if other and {"day", "month"} <= other.numbers.keys() and (day := day_of(calendar, other)):
            crosses_month = (number - day.day) * step > 0
            return day_of_month(day, -step * crosses_month, number)
    note_day = calendar.note_day(written.start)
    if not note_day or written.form == "bare-day":
        return None
    today, ahead = note_day.day, after(text, written.end)
    if "month" in ahead[1:4] and (word := ahead[ahead.index("month") - 1]) in _STEPS:
        return day_of_month(today, _STEPS[word], number)
    days = [day for months in (-1, 0, 1) if (day := day_of_month(today, months, number))]
    if "weekday" in written.numbers:
        days = [day for day in days if day.weekday() == written.numbers["weekday"]]
    direction = tense(text, written.start, written.end)
    return min(days, key=lambda day: ((day - today).days * direction < 0, abs(day - today)), default=None)


def _weekday(calendar: Calendar, written: WrittenDate, today: date) -> date | None:
    text, weekday = calendar.text, written.numbers["weekday"]
    back = [word for word in before(text, written.start) if word not in ("on", "-")]
    ahead = [word for word in after(text, written.end) if word not in ("of", "the")]
    this_week = today + timedelta(weekday - today.weekday())
    coming = today + timedelta((weekday - today.weekday() - 1) % 7 + 1)
    gone = today - timedelta((today.weekday() - weekday - 1) % 7 + 1)
    if back[0] in ("every", "each") or _is_routine(calendar, written):
        return None
    if back[0] in _NTH:
        return nth_weekday(today.year, MONTHS.get(ahead[0], today.month), weekday, _NTH[back[0]])
    for word, noun in ((back[1], back[0]), (ahead[0], ahead[1])):
        if noun in ("week", "wk") and word in _STEPS:
            return this_week + timedelta(7 * _STEPS[word])
    match back[0]:
        case "previous":
            return this_week - timedelta(7)
        case "last" | "past" | "since":
            return gone
        case "next" | "following":
            # In "twice a week, next Sunday" it is the next visit, not the next week.
            return coming if back[1] == "," else this_week + timedelta(7)
        case "coming" | "upcoming":
            return coming
    direction = tense(text, written.start, written.end)
    if back[0] == "this":
        return this_week if direction < 0 or this_week >= today else coming
    if direction:
        return coming if direction > 0 else gone
    if this_week == today:
        return today
    # A note opens with the history and closes with the plan; in between, the nearer day is the likelier.
    place = written.start / len(text)
    reach = 6 if in_plan(text, written.start) else 4 if place > 0.8 else 3 if place > 0.5 else 1
    return coming if (coming - today).days <= reach else gone


def _is_routine(calendar: Calendar, written: WrittenDate) -> bool:
    """Mon/Wed/Fri names no one day."""
    linked = (_linked(calendar, written, step) for step in (1, -1))
    slashed = "/" in calendar.text[max(0, written.start - 1) : written.end + 1]
    return slashed and any(other and other.form == "weekday" for other in linked)


def day_of_clock(calendar: Calendar, clock: Clock) -> date | None:
    """The day of a time that stands alone: that of a date in its sentence, or else the note's."""
    text = calendar.text
    first, last = sentence(text, clock.start, clock.end)
    if written := _date_for(calendar, clock, first, last):
        return day_of(calendar, written)
    note_day = calendar.note_day(clock.start)
    if not note_day:
        return None
    near = " ".join(words(text, max(first, clock.start - 40), min(last, clock.end + 24)))
    if re.search("last night|last evening|overnight", near):
        same_evening = note_day.minutes is not None and note_day.minutes > clock.minutes
        return note_day.day - timedelta(clock.minutes >= 12 * _HOUR and not same_evening)
    if clock.minutes == 0 and tense(text, clock.start, clock.end) > 0:
        return note_day.day + timedelta(1)  # The coming midnight begins the next day.
    if note_day.minutes is None or re.search(r"tonight|\bthis\b", near):
        return note_day.day
    # A note written at 02:00 that tells of 23:00 means the day before.
    gap, direction = clock.minutes - note_day.minutes, tense(text, clock.start, clock.end)
    if direction <= 0 and gap > (6 if direction else 14) * _HOUR:
        return note_day.day - timedelta(1)
    return note_day.day + timedelta(gap < -(4 if direction > 0 else 18) * _HOUR)


def _date_for(calendar: Calendar, clock: Clock, first: int, last: int) -> WrittenDate | None:
    text = calendar.text
    earlier, later = calendar.date_before(clock.start), calendar.date_after(clock.end)
    if earlier and earlier.names_a_day and clock.start - earlier.end < 120 and not is_birth(text, earlier.start):
        between = text[earlier.end : clock.start]
        captioned = between.strip(" \t\r\n:,").lower() == "time"
        if captioned or (earlier.start >= first and before(text, earlier.start)[0] != "since"):
            return earlier
    if later and later.names_a_day and later.start < last and not re.search("[,;]", text[clock.end : later.start]):
        return later
    return None


def day_pointed_to(calendar: Calendar, duration: Duration) -> date | None:
    """The day that "two days ago", "in 3 weeks" or "a week after Easter" names."""
    text = calendar.text
    back = [word for word in before(text, duration.start) if word not in ("about", "approx", "around", "~")]
    ahead = after(text, duration.end)
    if ahead[0] in _FROM_DATE and ahead[1] != "now":
        written = calendar.date_after(duration.end)
        beside = written and written.names_a_day and written.start - duration.end <= len(ahead[0]) + 6
        origin = day_of(calendar, written) if written and beside and back[0] not in ("for", "x") else None
        return origin and _add(origin, duration, _FROM_DATE[ahead[0]])
    note_day = calendar.note_day(duration.start)
    direction = 1 if ahead[:2] == ["from", "now"] else _FROM_NOTE.get(ahead[0])
    if not note_day or not (direction or back[0] == "in"):
        return None
    if ahead[0] in ("later", "earlier") and calendar.date_before(duration.start):
        return None  # Counted from an event in the story, not from the note.
    if not direction and (tense(text, duration.start, duration.end) < 0 or CUES["tally"].intersection(back[1:4])):
        return None
    return _add(note_day.day, duration, direction or 1)


def _add(day: date, duration: Duration, direction: int) -> date | None:
    months = 12 * duration.amounts.get("Y", 0) + duration.amounts.get("M", 0)
    days = sum(duration.amounts.get(unit, 0) * length for unit, length in _DAYS_IN.items()) + months % 1 * 30
    if not months and days < 1:
        return None  # Hours may or may not cross midnight.
    return add(day, months=direction * int(months), days=direction * round(days))
