"""The forms that a date takes. Whether one that fits really is a date is for evidence.py to say."""

import re
from collections.abc import Iterator
from functools import cache

from llmdeid.temporal import holidays
from llmdeid.temporal.mention import WrittenDate
from llmdeid.temporal.numerals import CARDINAL, CARDINALS, DAY_IN_WORDS, ORDINALS, read_number
from llmdeid.temporal.words import END, GAP, MONTHS, NAMES, TOKEN, WEEKDAYS, WORDS, any_of, pattern

Forms = list[tuple[str, re.Pattern[str]]]

_RELATIVE: dict[str, int] = WORDS["relative"]
# Surrogate years in the SREDH corpus run past 3000.
_YEAR = r"(?:1[89]|2\d|3[01])\d\d"
_D = r"(?:3[01]|[12]\d|0?[1-9])"
_M = r"(?:1[0-2]|0?[1-9])"
_DD = r"(?:3[01]|[12]\d|0[1-9])"
_MM = r"(?:1[0-2]|0[1-9])"
_TH = r"(?:st|nd|rd|th)"
_WRAP = r"(?: ?\r?\n[ \t]{0,12})?"
_SLIP = r"(?:[/.,;\\-]{1,2} ?| (?:[/.-] ?)?)"

# A digit too many or too few.
_GARBLED = r"(?P<unreadable>\d{1,3}(?P<s>[/.])\d{1,3}(?P=s)\d{1,5})(?![/.]?\d)"

_SHORT_NUMBER = {
    "last-year": r"(?<=\b(?:19|20)\d\d[-/])(?P<year>\d\d)(?![/.-]?\d)",
    "numeric": rf"(?P<first>\d\d?){_WRAP}(?P<s>[/.\\-]){_WRAP}(?P<second>\d\d?){_WRAP}(?P=s){_WRAP}"
    rf"(?P<year>{_YEAR}|\d\d)(?!\d)",
    "glued-numeric": rf"(?P<first>{_D})(?P<s>[/.-])(?P<second>{_D})(?P=s)(?P<year>(?:19|20)\d\d)",
    "ordinal-numeric": rf"(?P<day>{_D}{_TH}){GAP}of{GAP}(?:the{GAP})?(?P<month>{_M}{_TH})"
    rf"(?:,?{GAP}(?P<year>{_YEAR}|\d\d)(?!\d))?",
    "mistyped": rf"(?P<first>{_D}){_SLIP}(?P<second>{_D}){_SLIP}(?P<year>{_YEAR}|\d\d)(?!\d)",
    "run-together": rf"(?P<first>{_D})[/.](?P<second>{_D})(?P<year>(?:19|20)\d\d)(?!\d)",
    "colons": rf"(?P<first>{_D}):(?P<second>{_D}):(?P<year>(?:19|20)\d\d)(?!\d)",
    "garbled": _GARBLED,
    "month-year": rf"(?P<month>{_M}){_WRAP}[/.-]{_WRAP}(?P<year>{_YEAR})(?!\d)",
    "pair": r"(?P<first>\d\d?)/(?P<second>\d\d?)(?!\d)",
    "dotted-pair": rf"(?P<first>{_D})[.-](?P<second>{_D})(?!\d)",
    "day": rf"(?P<day>{_D}{_TH}){END}",
    "bare-day": rf"(?P<day>{_D})(?:,{GAP}(?P<year>{_YEAR}))?(?!\d)",
}
_LONG_NUMBER = {
    "iso": rf"(?P<year>{_YEAR})(?P<s>[/._-]){_WRAP}(?P<month>\d\d?)(?P=s){_WRAP}(?P<day>\d\d?)(?!\d)",
    "compact": rf"(?P<year>{_YEAR})(?P<month>{_MM})(?P<day>{_DD})(?=(?:\d{{4}}|\d{{6}})?(?!\d))",
    "compact-numeric": rf"(?P<first>{_DD})(?P<second>{_DD})(?P<year>{_YEAR}|\d\d)(?!\d)",
    "run-together": rf"(?!(?:19|20)\d\d)(?P<first>{_D})(?P<second>{_DD})[/.](?P<year>(?:19|20)\d\d)(?!\d)",
    "garbled": _GARBLED,
    "year-month": rf"(?P<year>{_YEAR})[/-](?P<month>{_MM})(?![/-]?\d)",
    "decade": rf"(?P<unreadable>(?:19|20)\d0'?s){END}",
    "year": rf"(?P<year>{_YEAR})(?!\d)",
}
_PUNCTUATION = {
    "no-day": rf"/(?P<month>{_M})/(?P<year>{_YEAR}|\d\d)(?![/.]?\d)",
    "short-year": r"'(?P<year>\d\d)(?![\d'\"])",
}
_NAMED = {
    "holiday": rf"(?P<holiday>{holidays.HOLIDAY}){END}(?:,? (?:of )?(?P<year>(?:19|20)\d\d)(?!\d))?",
    "relative": rf"(?P<relative>{any_of(_RELATIVE)}){END}",
}

# What follows a month's name or its day. Two digits are no year where they begin a time, a decimal or a quantity.
_YEAR_AFTER = (
    rf"\.?(?: ?,{GAP}?|{GAP}(?:(?:of|del?){GAP}(?:ano )?)?| ?[/.-] ?{_WRAP}|)"
    rf"(?:(?P<year>{_YEAR})(?!\d| ?(?:h|hrs|hours|mg|ml|g)\b)"
    rf"|'(?P<quoted>\d\d)(?!\d)"
    r"|(?P<short>\d\d)(?![:./]?\d|%|(?:st|nd|rd|th)\b|[ -]?(?:[ap]\.?m|[mck]?g|[mc]m|ml|h|hrs?|hours?|min\w*|days?"
    r"|w(?:ee)?ks?|months?|y(?:ea)?rs?|y/?o|units?|times|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b))"
)
_YEAR_IN_WORDS = (
    rf",?{GAP}(?:of )?(?P<year>(?:two thousand(?: and)?|(?:nineteen|twenty)(?: oh)?)[ -]{CARDINAL}|two thousand){END}"
)
_AFTER_WEEKDAY = rf"\.?(?: ?[,-] ?|,?{GAP})(?:the{GAP})?"

STARTING_WORDS = frozenset(
    {*WEEKDAYS, *CARDINALS, *ORDINALS, *holidays.FIRST_WORDS, *(re.split("[ '/]", word)[0] for word in _RELATIVE)}
)
_NAMING_WORDS = STARTING_WORDS - {*WEEKDAYS, *CARDINALS, *ORDINALS}
_compiled = cache(pattern)


@cache
def _forms(kind: str, language: str) -> Forms:
    """The forms that can begin with a kind of token, in the order to try them. Each is compiled on first use."""
    month = f"(?P<month>{any_of(name for row in NAMES[language] for name in row)}){END}"
    to_month = rf"(?:(?: day)?{GAP}(?:of|de){GAP}|[.,]?{GAP}| ?[/.-] ?{_WRAP}|)"
    sources = {
        "short": {"day-month": rf"(?P<day>\d\d?{_TH}?){to_month}{month}", **_SHORT_NUMBER},
        "long": {
            "year-first": rf"(?P<year>{_YEAR})(?P<s>[/. -]?){month}(?P=s)(?P<day>{_D})(?![:.]?\d)",
            **_LONG_NUMBER,
        },
        "month": {
            "month-day": rf"{month}(?:\.?{GAP}(?:the{GAP})?|[/.-]?)(?P<day>{_D}(?:{_TH}{END})?)"
            r"(?!\d|:\d|[/.-]\d\d?[/.-]\d)",
            "month-words": rf"{month}\.?{GAP}(?:the{GAP})?(?P<day>{DAY_IN_WORDS}){END}",
            "month": month,
        },
        "number": {
            "words-month": rf"(?P<day>{DAY_IN_WORDS}){to_month}{month}",
            "day-in-words": rf"(?P<day>{DAY_IN_WORDS}){END}",
        },
        "named": _NAMED,
        "punctuation": _PUNCTUATION,
    }
    return [(name, pattern(source)) for name, source in sources[kind].items()]


def dates_at(text: str, token: str, start: int, end: int, language: str = "en") -> Iterator[WrittenDate]:
    """Every date that could begin at a lower-cased token and stop by `end`, the likeliest first."""
    if token in WEEKDAYS:
        yield from _weekday_at(text, token, start, end, language)
        return
    for kind in _kinds(token):
        for name, form in _forms(kind, language):
            if match := form.match(text, start, end):
                written = WrittenDate(start, match.end(), name, language=language)
                _take(written, match)
                if name in ("day-month", "month-day", "month-words", "words-month", "month"):
                    _take_year(written, text, end)
                yield written


def _kinds(token: str) -> list[str]:
    if token.isdigit():
        return ["short" if len(token) <= 2 else "long"]
    if token in "/'":
        return ["punctuation"]
    kinds = ["named"] if token in _NAMING_WORDS else []
    if token in MONTHS:
        kinds.append("month")
    if token in CARDINALS or token in ORDINALS:
        kinds.append("number")
    return kinds


def _take(written: WrittenDate, match: re.Match[str]) -> None:
    for group, words in match.groupdict().items():
        if words is None or group == "s":
            continue
        part = "year" if group in ("quoted", "short") else group
        written.places[part] = match.span(group)
        if part == "relative":
            written.numbers[part] = _RELATIVE[words.lower()]
        elif part not in ("holiday", "unreadable"):
            written.numbers[part] = MONTHS.get(words.lower()) or read_number(words)
    written.end = match.end()


def _take_year(written: WrittenDate, text: str, end: int) -> None:
    match = _compiled(_YEAR_AFTER).match(text, written.end, end)
    if match and match["short"]:
        joint = text[written.end : match.start("short")]
        day_last = written.form == "month-day"
        # "March 3-15" is a range of days, and in "3 March, 12 nodes" or "3 March. 12 nodes" a new clause has begun.
        if day_last and "-" in joint and "-" not in text[written.start : written.end]:
            return
        ends_clause = not text[match.end() : end][:2].strip(" ").isalpha()
        if (joint.startswith((", ", ". ")) or "\n" in joint or (day_last and joint == " ")) and not ends_clause:
            return
    elif not match and text[written.end : written.end + 8].lower().lstrip(", ").startswith(("tw", "nine", "of")):
        match = _compiled(_YEAR_IN_WORDS).match(text, written.end, end)
    if match:
        _take(written, match)
    elif written.form == "month-day" and text[written.places["day"][0] - 1] == "-" and _digits(written, "day") == 2:
        written.rename(day="year")  # Spreadsheets write March 2023 as Mar-23.


def _digits(written: WrittenDate, part: str) -> int:
    start, end = written.places[part]
    return end - start


def _weekday_at(text: str, token: str, start: int, end: int, language: str) -> Iterator[WrittenDate]:
    place = (start, start + len(token))
    link = _compiled(_AFTER_WEEKDAY).match(text, place[1], end)
    following = link and TOKEN.match(text, link.end(), end)
    if following and following[0].lower() not in WEEKDAYS:
        for written in dates_at(text, following[0].lower(), following.start(), end, language):
            if {"day", "first"} & written.places.keys() and written.form not in ("dotted-pair", "bare-day"):
                written.start = start
                written.places["weekday"], written.numbers["weekday"] = place, WEEKDAYS[token]
                yield written
    yield WrittenDate(*place, "weekday", {"weekday": place}, {"weekday": WEEKDAYS[token]})
