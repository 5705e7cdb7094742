"""Calendar arithmetic that gives None for a day that doesn't exist."""

from calendar import monthrange
from datetime import date, timedelta


def calendar_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def add(day: date, *, months: int = 0, days: int = 0) -> date | None:
    """Months are added first, and the 31st becomes the last day of a shorter month."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    try:
        return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1])) + timedelta(days)
    except (OverflowError, ValueError):
        return None


def day_of_month(day: date, months: int, number: int) -> date | None:
    """That day of the month which lies `months` from a date's own."""
    month = add(day, months=months)
    return month and calendar_date(month.year, month.month, number)
