"""Checks the values that a model offers."""

import re
from datetime import date

from llmdeid.temporal.days import calendar_date
from llmdeid.temporal.mention import WrittenDate
from llmdeid.temporal.words import MONTHS, TOKEN

_N = r"\d{1,6}(?:\.\d{1,3})?"
_PERIOD = rf"P(?=\d|T\d)(?:{_N}Y)?(?:{_N}M)?(?:{_N}W)?(?:{_N}D)?(?:T(?=\d)(?:{_N}H)?(?:{_N}M)?(?:{_N}S)?)?"
_CLOCK = r"T(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?"
_SHAPES = {
    "DATE": r"\d{4}(?:-\d\d){0,2}",
    "TIME": rf"(?:\d{{4}}-\d\d-\d\d)?{_CLOCK}",
    "DURATION": _PERIOD,
    "SET": rf"R{_N}|R(?:{_N})?{_PERIOD}",
}


def is_valid(label: str, value: str) -> bool:
    """Whether a value has the shape that its label calls for, and names a day that exists."""
    if label not in _SHAPES or not re.fullmatch(_SHAPES[label], value, re.ASCII):
        return False
    return not value[0].isdigit() or _day(value) is not None


def agrees(value: str, written: WrittenDate, near: date | None) -> bool:
    """Whether a value only fills in what a partial date leaves out, and lies within a year or so of the note."""
    day = _day(value)
    if not day or written.complete:
        return False
    parts = {"year": day.year, "month": day.month, "day": day.day, "weekday": day.weekday()}
    if any(parts.get(part, number) != number for part, number in written.numbers.items()):
        return False
    return "year" in written.numbers or (near is not None and abs((day - near).days) < 400)


def needs_order(spelling: str, value: str) -> bool:
    """Whether a value for an unreadable date could only have come from guessing which number is the month."""
    day = _day(value) if len(value) >= 10 else None
    tokens = TOKEN.findall(spelling)
    if not day or day.day > 12 or day.day == day.month or any(token.lower() in MONTHS for token in tokens):
        return False
    return any(token.isdigit() for token in tokens)


def _day(value: str) -> date | None:
    numbers = [int(number) for number in value.partition("T")[0].split("-") if number]
    year, month, day = [*numbers, 1, 1, 1][:3]
    return calendar_date(year, month, day) if numbers else None
