"""Named days, and when they fall."""

import re
from calendar import monthrange
from datetime import date, timedelta

from llmdeid.temporal.words import any_of, load

_NAMED = load("holidays")


def _key(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


_RULES = {_key(name): rule for name, rule in _NAMED.items()}
FIRST_WORDS = frozenset(re.split("[ ']", written)[0] for name in _NAMED for written in (name, name.replace("'", "")))
HOLIDAY = any_of(_NAMED).replace("'", "'?").replace("|st ", r"|st\.? ").replace(" ", r"\s{1,3}")


def holiday_in(name: str, year: int, region: str | None) -> date | None:
    """The day of a holiday in a year; None for one whose date can't be computed."""
    rule = _RULES[_key(name)]
    if isinstance(rule, dict):
        rule = rule.get(region or "US", rule.get("other"))
    if not rule:
        return None
    if rule.startswith("easter"):
        return _easter(year) + timedelta(int(rule.split()[1]))
    if " " in rule:
        month, weekday, nth = map(int, rule.split())
        return nth_weekday(year, month, weekday, nth)
    return date.fromisoformat(f"{year:04}-{rule}")


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date:
    """The first to fourth, or with -1 the last, such weekday of a month."""
    first, length = monthrange(year, month)
    days = range(1 + (weekday - first) % 7, length + 1, 7)
    return date(year, month, days[nth - 1 if nth > 0 else nth])


def _easter(year: int) -> date:
    """Western Easter: the Sunday after the paschal full moon."""
    golden, century = year % 19, year // 100
    moon = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
    if moon == 29 or (moon == 28 and golden > 10):
        moon -= 1
    full_moon = date(year, 3, 21) + timedelta(moon)
    return full_moon + timedelta(7 - full_moon.isoweekday() % 7)
