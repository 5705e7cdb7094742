"""Tells dates, times and durations from the scores, counts, doses and codes that look like them."""

import re
from datetime import date

from llmdeid.temporal.context import after, before, caption, sentence, starts_line, words
from llmdeid.temporal.locales import Order
from llmdeid.temporal.mention import Clock, WrittenDate
from llmdeid.temporal.periods import UNITS, Duration
from llmdeid.temporal.resolve import Calendar
from llmdeid.temporal.words import CUES, MONTHS, WEEKDAYS, pattern

_ALSO_WORDS = frozenset({"may", "march", "april", "june", "august", "jan", "mar", "sep", "dec", "aug", "oct"})
_LINKS = frozenset({"-", "/", "to", "and", "or", "&", ",", "through", "till", "until"})
_JOINERS = frozenset({"is", "was", "of", "at", "to", "now", "from", "a", "about", "around", "only", "still", "up"})
_AFTER_A_DAY = frozenset(
    {
        "",
        ".",
        ",",
        ";",
        ")",
        "?",
        "!",
        "\n",
        "-",
        "at",
        "and",
        "for",
        "to",
        "with",
        "when",
        "but",
        "if",
        "in",
        "so",
        "or",
    }
)
_LOG_LINE = re.compile(r"^[ \t]{0,4}(?:[01]\d|2[0-3])[0-5]\d(?:[ \t:-]{1,4})[A-Za-z]", re.MULTILINE)
_DIGITS_BEFORE = re.compile(r"(?:\d{2}\)?[ .-]|\d[,./:]|[A-Za-z\d][-_/]|[A-Za-z+])$")
_DIGITS_AFTER = re.compile(r"[ -]\d{3}|[.,/:]\d|[-_/][A-Z\d]|[A-Za-z](?![A-Za-z]{3})")
_YEAR_RANGE = re.compile(r"(?<![\w.-])(?:19|20)\d\d[-/](?:(?:19|20)\d\d|\d\d|present)(?![\w-])")
_CLOCK_RANGE = re.compile(r"(?<![\w.-])(?:[01]\d|2[0-3])[0-5][05]-(?:[01]\d|2[0-3])[0-5][05](?![\d-])")
_DATE_AHEAD = pattern(r"(?:st|nd|rd|th)? ?(?:-|to|and|&|or|,|/) ?(?:the )?\d\d?(?:st|nd|rd|th)?(?: of)? ([a-z]{3,9})\b")
_RANGE_AHEAD = re.compile(r"-\d\d?([/.])\d\d?\1\d\d")
_PARITY = re.compile(r"\bG\d ?P\d")


class Evidence:
    """Judges the candidates of one note, in text order.

    Some can only be judged beside the note's own dates. Without a `calendar` those are judged on wording alone, and
    `needs_calendar` says that a second reading is worth it.
    """

    def __init__(self, text: str, order: Order | None, calendar: Calendar | None = None) -> None:
        self.text = text
        self.order = calendar.order if calendar else order
        self.calendar = calendar
        self.needs_calendar = False
        self.last_date: WrittenDate | None = None
        self.last_clock: Clock | None = None

    def is_date(self, written: WrittenDate) -> bool:
        form, text = written.form, self.text
        if form in ("relative", "decade", "ordinal-numeric"):
            return True
        if form == "bare-day":
            return self._is_day_in_range(written)
        if form == "dotted-pair":
            return self._is_dotted_pair(written)
        if self._continues_number(written):
            return False
        back, ahead = before(text, written.start), after(text, written.end)
        match form:
            case "numeric" | "glued-numeric" | "iso" | "mistyped" | "run-together":
                return self._is_numeric(written, back, ahead)
            case "compact" | "compact-numeric":
                return self._is_compact(written, back)
            case "pair":
                return self._is_pair(written, back, ahead)
            case "month-year" | "year-month" | "no-day":
                return self._is_month_of_year(written, back, ahead)
            case "year":
                return self._is_year(written, back, ahead)
            case "short-year":
                return not text[written.start - 1 : written.start].isdigit() and not _is_quantity(ahead)
            case "day" | "day-in-words":
                return self._is_day(written, back, ahead)
            case "weekday":
                return self._is_weekday(written, back, ahead)
            case "holiday":
                named = ahead[0] in ("disease", "factor", "tree", "island", "seals") or ahead[0] in CUES["street"]
                return not named and caption(back) not in ("dr", "mr", "mrs", "ms", "miss")
        return self._is_worded(written, back, ahead)

    def _continues_number(self, written: WrittenDate) -> bool:
        """Whether a candidate is the tail of a decimal or of a longer code."""
        text, start = self.text, written.start
        if not text[start].isdigit() or start < 2 or (self.last_date and self.last_date.end >= start - 1):
            return False
        if text[start - 1] not in "./," or not text[start - 2].isdigit():
            return False
        return written.short_year or not written.complete

    def _follows_date(self, start: int) -> bool:
        last = self.last_date
        return last is not None and start - last.end < 12 and self.text[last.end : start].strip().lower() in _LINKS

    def _day(self, position: int) -> date | None:
        self.needs_calendar = True
        return self.calendar.day_at(position) if self.calendar else None

    def _is_numeric(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        numbers, text = written.numbers, self.text
        low, high = sorted(numbers[part] for part in ("first", "second", "day", "month") if part in numbers)
        cued = caption(back) in CUES["date"] | CUES["birth"]
        regular = written.form in ("numeric", "glued-numeric", "iso")
        spelling = text[written.places.get("first", (written.start,))[0] : written.end]
        if regular and not written.short_year:
            # An impossible date is still a date, mistyped or with its day unknown.
            return cued or "/" in spelling or (low <= 12 and high <= 31 and high > 0)
        if not (0 < low <= 12 and high <= 31):
            return cued and regular and "/" in spelling and high < 40
        if _is_quantity(ahead) and not (regular and cued) and not (regular and len(ahead[0]) == 1 and ahead[0] != "%"):
            return False
        if regular:
            mark = next(character for character in spelling if character in "/.-\\")
            longer = re.match(rf"{re.escape(mark)}\d(?!\d?[/.-]\d\d?[/.-]|\d?:)", text[written.end : written.end + 8])
            coded = back[0] == mark and back[1].isdigit() and not self._follows_date(written.start)
            listed = caption(back) in ("apgar", "apgars", "blocks", "cassettes", "levels", "version", "v", "hpv")
            return cued or not (longer or coded or listed)
        if "/" in spelling and (written.short_year or "-" in spelling) and re.search(r"-|, | \d+/|/\d+ ", spelling):
            return False  # A range or a list: 8/27-30, 3-4/12.
        if not written.short_year:
            tight = " " not in spelling or "/" in spelling
            return numbers["year"] < 2100 and (cued or (tight and caption(back) not in CUES["score_before"]))
        if ahead[0] in ".,/-" and ahead[1].isdigit() and text[written.end + 1].isdigit():
            return False
        if cued and caption(back) != "from" and ", " not in spelling and "-" not in spelling:
            return True
        day = self._day(written.start)
        return day is not None and (day.year - numbers["year"]) % 100 in (0, 1, 99) and not _is_score(back, ahead)

    def _is_compact(self, written: WrittenDate, back: list[str]) -> bool:
        leading = set(words(self.text, written.start - 24, written.start)[-3:])
        cued = caption(back) in CUES["date"] | CUES["birth"] or bool(leading & {"date", "datetime", "dob"})
        if written.form == "compact-numeric":
            return cued and caption(back) not in CUES["code"] and min(written.numbers.values()) <= 12
        if caption(back) in CUES["code"]:
            return False
        coded = back[0] == "-" or (len(back[0]) < 3 and self.text[written.start - 1 : written.start].isalpha())
        return cued or (1900 <= written.numbers["year"] < 2100 and not coded)

    def _is_month_of_year(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        text, year = self.text, written.numbers["year"]
        spelling, previous = text[written.start : written.end], text[written.start - 1 : written.start]
        if written.form == "no-day":
            return not previous.isalnum()
        if (
            _is_quantity(ahead)
            or caption(back) in CUES["ratio"]
            or (ahead[0] in "-/" and ahead[1].isdigit() and "-" in spelling)
        ):
            return False
        if "/" in spelling and written.form == "month-year":
            return 1900 <= year < 2100 or (year % 100 != 0 and self._is_plausible_year(year, written.start))
        if previous.isalpha() or previous == "-" or caption(back) in CUES["code"]:
            return False
        if written.form == "year-month" and 0 < written.numbers["month"] - year % 100 <= 1:
            return False  # 2011-12 is two years.
        cued = caption(back) in CUES["date"] | CUES["month"]
        return self._is_plausible_year(year, written.start) and (cued or "." not in spelling)

    def _is_plausible_year(self, year: int, position: int) -> bool:
        if 1900 <= year <= date.today().year + 5:
            return True
        day = self._day(position)
        return day is not None and day.year - 100 <= year <= day.year + 10

    def _is_year(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        text, start, end = self.text, written.start, written.end
        if _is_quantity(ahead) and not (ahead[0] in ("l", "x", "m") and back[0] in CUES["month"]):
            return False
        if not self._is_plausible_year(written.numbers["year"], start) or _is_address(text, end, ahead):
            return False
        if caption(back) in CUES["citation"] or ahead[0] in CUES["citation"] - {"v", "ed", "act", "al"}:
            return False
        if back[0] in ("in", "since", "year", "during", "circa") and text[start - 1] in " \n":
            return not re.match(r"[.,:]\d", text[end : end + 2])
        if _is_measure(back) or "al" in back[:3]:
            return False
        if _YEAR_RANGE.match(text, start) or _YEAR_RANGE.match(text, max(0, start - 5)):
            return True
        if self._follows_date(start) or (back[0] == "-" and back[1] in ("mid", "pre", "post")):
            return True
        return not _is_in_code(text, start, end)

    def _is_pair(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        """4/14 may be a date, a node count, a score, a fraction or "secondary to"."""
        text, first, second = self.text, written.numbers["first"], written.numbers["second"]
        start, end = written.places["first"][0], written.end
        low, high = sorted((first, second))
        as_day = 0 < low <= 12 and high <= 31
        if not (as_day or (0 < first <= 12 and end - written.places["second"][0] == 2)):
            return False
        if "weekday" in written.places:
            return as_day
        glued = text[start - 1 : start].isalpha() and len(back[0]) < 3
        if glued or re.match(r"[./]\d|[a-z+%]", text[end : end + 2]) or _is_quantity(ahead, loosely=True):
            return False
        cued = caption(back) in CUES["date"] or self._follows_date(start)
        scale = first <= second and (second in (2, 3, 4, 5, 6, 10) or first == second)
        if cued and back[0] in ("on", "since", "until", "till", "til", "dated"):
            return ahead[0] not in CUES["score_after"] or (not scale and ahead[0] in ("positive", "negative", "pain"))
        if _is_score(back, ahead) or (back[0].isdigit() and second in (2, 4, 7) and first < second):
            return False
        if "0" in (text[start], text[written.places["second"][0]]) and second:
            return True
        if first <= second and CUES["nodes"].intersection(words(text, *sentence(text, start, end, 70))):
            return cued and not scale
        if cued and not (scale and back[0] in ("from", "to", "-", ",", "and", "or") and not self._follows_date(start)):
            return True
        if not as_day:
            return back[0] in CUES["month"] or (second not in (40, 50, 52, 60) and self._is_recent_year(second, start))
        day = self._day(start)
        if day is None:
            return high > 12 and back[0] != "(" and second not in (15, 20, 30)
        distance = _days_apart(day, first, second, self.order)
        if scale:
            return distance <= 21 and (first, second) != (1, 2)
        return distance <= 120 or (high > 12 and back[0] != "(" and second not in (20, 30))

    def _is_recent_year(self, short_year: int, position: int) -> bool:
        day = self._day(position)
        return day is not None and (day.year - short_year) % 100 <= 10

    def _is_dotted_pair(self, written: WrittenDate) -> bool:
        text, start = self.text, written.start
        if _RANGE_AHEAD.match(text, written.places["first"][1]) or text[max(0, start - 3) : start].lower() != "on ":
            return False
        ahead = after(text, written.end)
        day = None if _is_quantity(ahead, loosely=True) or ahead[1].isdigit() else self._day(start)
        return day is not None and _days_apart(day, *written.numbers.values(), self.order) <= 21

    def _is_day_in_range(self, written: WrittenDate) -> bool:
        """The 3 of "3-5 March", and the 5 of "March 3-5"."""
        text, start, last = self.text, written.start, self.last_date
        later = _DATE_AHEAD.match(text, written.end)
        if (later and later[1].lower() in MONTHS and later[1] != "may") or _RANGE_AHEAD.match(text, written.end):
            return not text[start - 1 : start].isalnum() and (later is None or "," not in later[0])
        if not last or not self._follows_date(start) or "year" in last.places:
            return False
        if last.form not in ("month-day", "pair") or (last.form == "pair" and text[last.end : start] != "-"):
            return False
        ahead = after(text, written.end)
        if "year" in written.places:
            return True
        rising = written.numbers["day"] > last.numbers.get("day", last.numbers.get("second", 31))
        return (
            rising
            and "," not in text[last.end : start]
            and not _is_quantity(ahead, loosely=True)
            and ahead[0] not in "/:"
        )

    def _is_day(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        if "weekday" in written.places:
            return written.form == "day" or "the" in self.text[written.start : written.end].lower().split()
        if ahead[ahead[0] == "day"] == "of" and "month" in ahead[2:4]:
            return True
        if written.form == "day-in-words":
            return False
        later = _DATE_AHEAD.match(self.text, written.end)
        if (later and later[1].lower() in MONTHS) or self._follows_date(written.start):
            return later is not None or ahead[0] in _AFTER_A_DAY
        lead = back[1] if back[0] == "the" else back[0]
        if ahead[0] in ("and", "to", "or", "-", ",") and ahead[1].isdigit() and ahead[3] not in _AFTER_A_DAY:
            return False  # "the 4th and 5th ribs"
        return ahead[0] in _AFTER_A_DAY - {"-"} and (lead in CUES["date"] or lead in ("by", "for", "before", "after"))

    def _is_weekday(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        word = self.text[written.start : written.end]
        if caption(back) in ("dr", "mr", "mrs", "ms", "miss"):
            return False
        if word.lower() not in ("sat", "sun", "mon", "wed", "thu"):
            return True
        if self._follows_date(written.start) or (ahead[0] in _LINKS and ahead[1] in WEEKDAYS):
            return True
        if ahead[0] in ("exposure", "exposed", "damage", "damaged", "protection", "up", "down", "out", "probe"):
            return False
        if word.lower() in ("sat", "sun"):
            cued = back[0] in CUES["weekday"] - {"from", "for"} and not (ahead[0].isdigit() and int(ahead[0]) > 59)
            return cued or ahead[0] in ("morning", "afternoon", "evening", "night", "am", "pm")
        return back[0] in CUES["weekday"] or (not back[0].isdigit() and word.lower() != "thu" and ahead[0] != "-")

    def _is_worded(self, written: WrittenDate, back: list[str], ahead: list[str]) -> bool:
        """A date with a month's name, which may be a person, a verb or an abbreviation."""
        text = self.text
        name = text[slice(*written.places["month"])]
        if written.numbers.get("day", 1) > 31 or written.numbers.get("day") == 0:
            return written.complete and not written.short_year
        if written.complete or not (written.short_year or "year" not in written.places):
            return True
        doubtful = name.lower() in _ALSO_WORDS
        cued = back[0] in CUES["month"] or (
            back[0] in ("-", "of") and back[1] in ("mid", "end", "start", "beginning", "middle", "month", "as")
        )
        if name.lower() == "may" and (
            ahead[0] in ("be", "have", "not", "also", "need", "represent", "require")
            or (name == "may" and back[0] == "this")
        ):
            return False
        if written.form == "month" and "year" not in written.places:
            if ahead[0] == "'" or caption(back) in ("dr", "mr", "mrs", "ms", "miss") or ahead[0] in CUES["street"]:
                return False
            if name.isupper() and name in ("MAR", "OCT", "SEP"):
                return back[0] in ("since", "last", "until", "early", "late", "mid")
            ranged = self._follows_date(written.start) or (ahead[0] in _LINKS and ahead[1] in MONTHS)
            if doubtful and back[0] in ("by", "from", "after", "before") and ahead[0] not in _AFTER_A_DAY:
                return ranged
            return cued or (ranged and name != "may") or not doubtful
        cued = cued or caption(back) in CUES["date"] or back[0] == "the"
        if written.form in ("month-words", "words-month"):
            day = text[slice(*written.places["day"])].lower()
            return day.endswith(("st", "nd", "rd", "th")) and (cued or name != "may") and ahead[0] not in UNITS
        if written.form != "day-month" and (
            _is_quantity(ahead, loosely=True) or re.match(r"\.\d", text[written.end : written.end + 2])
        ):
            return cued and ahead[0] not in UNITS and len(ahead[0]) == 1
        if name.lower() == "may" and not name.istitle():
            return cued or ahead[0] in _AFTER_A_DAY or "weekday" in written.places
        glued = text[written.start - 1 : written.start].isalpha() and len(back[0]) < 3
        return cued or not (
            glued
            or (name.lower() == "oct" and re.fullmatch(r"(?i)oct-?[234]", text[written.start : written.end]))
            or name == "dec"
        )

    def is_clock(self, clock: Clock) -> bool:
        text, start, end = self.text, clock.start, clock.end
        last = self.last_clock
        ranged = last is not None and start - last.end < 8 and text[last.end : start].strip().lower() in _LINKS
        if not ranged and re.search(r"\d[.:/]$|(?<![A-Za-z])[A-Za-z]$", text[max(0, start - 2) : start]):
            return False
        if clock.form == "marked":
            return True
        back, ahead = before(text, start), after(text, end)
        if _is_quantity(ahead, loosely=clock.form != "colon") and not (clock.form == "colon" and len(ahead[0]) == 1):
            return False
        if clock.form == "colon":
            around = set(words(text, *sentence(text, start, end, 60)))
            face = clock.value <= "12:30" and clock.value[3:] in ("00", "30") and text[start] != "0"
            ratio = text[start : start + 2] == "1:" and (around & CUES["ratio"] or back[0] not in CUES["clock"])
            return not (face and around & CUES["clock_face"]) and not ratio
        cued = ranged or caption(back) in CUES["clock"] or back[:2] in (["room", "in"], ["in", "time"])
        if clock.form == "dotted":
            if any(word in CUES["measure"] for word in back[:4]) or re.match(r"[.,]\d", text[end : end + 2]):
                return False
            wide = text[start + 1].isdigit()
            return (
                cued
                and (
                    wide
                    or (back[0] in ("at", "@") and clock.value[3:] in ("00", "15", "30", "45") and clock.value > "06")
                )
            ) or (
                wide
                and starts_line(text, start)
                and (text[start] == "0" or clock.value[4] in "05")
                and ahead[0].isalpha()
            )
        if len(clock.value) > 5 or _is_address(text, end, ahead):
            return False
        if _CLOCK_RANGE.match(text, start) and (cued or text[start] == "0"):
            return True
        if not ranged and _is_in_code(text, start, end):
            return False
        like_year = "1900" <= text[start:end] <= str(date.today().year + 5)
        if cued:
            if any(word in CUES["measure"] for word in back[1:4]) and clock.value[3:] == "00" and text[start] != "0":
                return False
            return not like_year or ranged or caption(back) in ("at", "@", "time", "room", "out", "arrived", "arrival")
        if starts_line(text, start) and _LOG_LINE.match(text, text.rfind("\n", max(0, start - 6), start) + 1 or start):
            others = [line[0].strip()[:4] for line in _LOG_LINE.finditer(text, max(0, start - 600), start + 600)]
            return text[start] == "0" or (len(others) > 1 and any(not "1900" <= other < "2040" for other in others))
        return text[start] == "0" and clock.value > "00:59" and clock.value[4] in "05" and not _is_measure(back)

    def is_duration(self, duration: Duration) -> bool:
        text, start, end = self.text, duration.start, duration.end
        back, ahead = before(text, start), after(text, end)
        previous = text[max(0, start - 2) : start]
        if re.search(r"\d[./,]$", previous) or (previous[-1:].isalpha() and len(back[0]) < 3 and back[0] != "x"):
            return False
        cued = back[0] in CUES["duration"] or ahead[0] in ("ago", "history", "hx", "later", "prior", "post", "course")
        if not duration.unit:
            return self._is_shorthand(duration, back, ahead, cued)
        unit, amount = next(iter(duration.amounts.items()))
        following = ahead[1] if ahead[0] in ("-", ".") else ahead[0]
        if (
            following in ("old", "olds")
            or ahead[:2] in (["of", "age"], ["/", "o"], [".", "o"])
            or caption(back) in CUES["age_before"]
            or back[:2] == ["of", "age"]
        ):
            return False
        if not text[start].isdigit() and text[start:end].lower().split()[0] in ("a", "an"):
            rate = (
                back[0].isdigit()
                or back[1].isdigit()
                or (back[0].endswith("s") and back[0] not in ("was", "is", "has", "takes", "lasts"))
            )
            return (
                (cued or not rate)
                and duration.unit.lower() not in ("second", "night", "min", "sec")
                and (cued or unit != "D")
            )
        if len(duration.unit) == 1:
            tight = text[end - 2].isdigit()
            if (
                ahead[0] == "/"
                or text[end : end + 1].isdigit()
                or (duration.unit.isupper() and back[0] in ("in", "of"))
            ):
                return False
            if not cued and not (tight and duration.unit in "hd"):
                return False
        if unit == "Y" and not cued:
            bracketed = back[0] in ("(", ",") and ahead[0] in (")", ",") and amount > 17
            return not (bracketed or ahead[0] in CUES["age_after"] or back[0] in ("male", "female", "m", "f"))
        if unit == "W" and 4 <= amount <= 43:
            if (
                ahead[0] in CUES["pregnancy"]
                or ahead[1] in ("gestation", "gestational")
                or (back[0].isdigit() and amount < 7)
            ):
                return False
            near = text[max(0, start - 120) : end + 60]
            if back[0] == "at" or (amount >= 20 and not cued):
                return not (_PARITY.search(near) or CUES["pregnancy"].intersection(words(near, 0, len(near))))
        return not (duration.unit.lower() == "hr" and ahead[0].isdigit()) and amount < 1000

    def _is_shorthand(self, duration: Duration, back: list[str], ahead: list[str], cued: bool) -> bool:
        """3/52 is three weeks, but 3/12 may be a day in December or a node count."""
        text, start = self.text, duration.start
        unit, amount = next(iter(duration.amounts.items()))
        if ahead[0] in ("weeks", "wks", "old") or _is_quantity(ahead) or caption(back) in CUES["age_before"]:
            return False
        if unit == "W":
            return amount <= 52 and caption(back) not in ("bp", "pa", "pressure")
        if text[start] == "0" or caption(back) in CUES["date"] - {"due"} or self._follows_date(start):
            return ahead[0] == "ago"
        if ahead[0] in ("ago", "history", "hx") or back[0] == "x":
            return True
        if self.order is None:
            self.needs_calendar = True
        if self.order == "month_first" or amount > (14 if unit == "D" else 24) or (unit == "TH" and not cued):
            return False
        if ahead[0] in CUES["score_after"] - {"of", "pain"} or (back[0] == "(" and self.order is None):
            return False
        if back[0] in ("for", "over", "last", "past", "next"):
            return True
        if caption(back) in CUES["score_before"] - {"pain", "od"} or back[:3] == ["c", "-", "audit"]:
            return False
        return cued or not CUES["nodes"].intersection(words(text, start - 30, duration.end + 20))


def _is_quantity(ahead: list[str], *, loosely: bool = False) -> bool:
    """Whether a unit follows; `loosely` counts units of time too. "L wrist" and "u/s" are no units."""
    if len(ahead[0]) == 1 and ahead[0] in "lmx" and ahead[1].isalpha():
        return False
    if ahead[0] == "/":
        return ahead[1] in CUES["unit"] or ahead[1] in UNITS
    return (ahead[0] in CUES["unit"] and ahead[1:3] != ["/", "s"] and ahead[1] != ":") or (
        loosely and len(ahead[0]) > 1 and ahead[0] in UNITS and ahead[0] not in ("day", "night")
    )


def _is_score(back: list[str], ahead: list[str]) -> bool:
    if ahead[0] in CUES["score_after"]:
        return True
    for piece in back[:5]:
        if piece in CUES["score_before"]:
            return True
        if piece in (".", "\n", ",") or (len(piece) > 1 and piece.isalpha() and piece not in _JOINERS):
            break
    return False


def _is_measure(back: list[str]) -> bool:
    if back[0] in ("=", "<", ">") or caption(back) in CUES["code"] or back[:2] == ["12", "b"]:
        return True
    return caption(piece for piece in back if piece not in _JOINERS) in CUES["measure"]


def _is_in_code(text: str, start: int, end: int) -> bool:
    """Whether four digits are one group of a phone number, an identifier or a longer number."""
    return bool(_DIGITS_BEFORE.search(text, max(0, start - 4), start) or _DIGITS_AFTER.match(text, end))


def _is_address(text: str, end: int, ahead: list[str]) -> bool:
    named = ahead[0].isalpha() and text[end + 1 : end + 2].isupper()
    return named and any(word in CUES["street"] for word in ahead[1:4]) and "," not in ahead[:2]


def _days_apart(day: date, first: int, second: int, order: Order | None) -> int:
    """About how far a day and month lie from a date, in whichever year is nearest."""
    readings = [(first, second)] * (order != "day_first") + [(second, first)] * (order != "month_first")
    gaps = [abs((month - day.month) * 30.4 + number - day.day) for month, number in readings if month <= 12]
    return round(min((min(gap, abs(365 - gap)) for gap in gaps), default=365))
