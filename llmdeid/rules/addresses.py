"""Postal addresses in the United States, Britain and Australia."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT, value_after
from llmdeid.rules.lexicon import Likeness, derived, is_medical, likeness, sections, words
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark

_DWELLING = r"(?i:unit|apt|apartment|flat|suite|ste|lot|level|floor|villa|shop|bldg)\.?[ ]?[#]?"
_HOUSE = re.compile(
    rf"""(?:"[A-Za-z' ]{{3,25}}",?[ ])?(?:{_DWELLING}\d{{0,4}}[A-Za-z]?(?:,?[ ]|/)|(?i:lot|rmb)[ ])?
    (?<![\d.:])(?:\d{{1,4}}[A-Za-z]?[/-])?\d{{1,5}}[A-Za-z]?,?[ ]$""",
    re.VERBOSE,
)
_AFTER_STREET = re.compile(
    rf"(?: (?:[NS][EW]|[NSEW]|North|South|East|West)\b(?=,|\n))?(?:\.?,? (?:{_DWELLING}|#)(?:\d{{1,4}}-?[A-Za-z]?|[A-Z]\d{{0,3}})\b)?"
)
_STREET_LINE = re.compile(
    rf"(?:{_DWELLING}\w{{1,4}},? )?(?:\d{{1,4}}[A-Za-z]?/)?\d{{1,5}}[A-Za-z]?(?: [A-Z][A-Za-z']{{1,20}}){{1,4}}(?=,|\n|$|  )"
)
_POSTCODE = re.compile(
    r"(?<![A-Za-z\d])(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? {0,2}\d[ABD-HJLNP-UW-Z]{2}|[a-z]{1,2}\d\d? \d[abd-hjlnp-uw-z]{2})(?![a-z\d]|[A-Z]{2})"
)
_NOT_A_POSTCODE = re.compile(
    r"(?i)(?:x|[ctl]|b|q|ph|fe|o)\d+ ?\d(?:st|nd|rd|th|hr|yr|bd|pa|ng|ug)|\w+ (?:1st|2nd|3rd|\dth|\dhr|\dyr)|\w\d\d\w\w"
)
_ZIP = re.compile(r"\d{5}(?:-\d{4})?(?!\d)|\d{4}(?![\d/]|[.-]\d)")
_AUSTRALIAN = {"nsw": "12", "act": "02", "vic": "38", "qld": "49", "sa": "5", "wa": "6", "tas": "7", "nt": "0"}
_SEPARATOR = re.compile(r"\.?,?[ \t]{0,8}\n?[ \t]{0,12}")


def _in_town(note: Note, i: int) -> bool:
    key = note.keys[i]
    return key.isalpha() and key not in words("function") and key not in words("never") and not is_medical(key)


def town_before(note: Note, stop: int) -> int:
    """The first token of the town's name that ends before `stop`: a listed town, or else the words in one case."""
    first = stop
    while (
        stop - first < 4 and _in_town(note, first - 1) and (first == stop or note.gaps[first] in (" ", "-", "'", ". "))
    ):
        if (
            first < stop
            and note.words[first - 1].isupper() != note.words[first].isupper()
            or note.words[first - 1].islower() != note.words[stop - 1].islower()
        ):
            break
        if first < stop and note.gaps[first] == ". " and len(note.keys[first - 1]) > 2:
            break
        first -= 1
    if note.opens_field(first) or "," in note.gaps[first]:
        return first
    return next((i for i in range(first, stop) if note.phrase(i, stop) in derived("towns")), first)


def _streets(note: Note, cues: Cues) -> Iterator[Span]:
    for section in ("street type", "weak street type"):
        for kind, after in cues[section]:
            if note.gaps[kind] != " " or note.is_possessive(after):
                continue
            first = kind
            while kind - first < 4 and _in_street(note, first - 1, kind) and note.gaps[first] in (" ", "'", "-", ". "):
                first -= 1
            if note.keys[first] in ("st", "nd", "rd", "th") and not note.gaps[first] and note.keys[first - 1].isdigit():
                first -= 1 + (note.keys[first - 2] in words("direction"))
            if first == kind or first < 0:
                continue
            start = note.starts[first]
            house = _HOUSE.search(note.text, max(0, start - 50), start)
            extra = _AFTER_STREET.match(note.text, note.ends[after - 1])
            end = extra.end() if extra else note.ends[after - 1]
            if house and not UNIT.match(note.text, start - 1) and _is_street(note, first, kind, section):
                yield mark(house.start(), end, "STREET", "street", SURE - 0.02)
            elif (
                note.is_title(kind)
                and note.is_title(first)
                and section == "street type"
                and note.keys[first - 1] in ("on", "in", "at", "off", "of")
            ):
                yield mark(start, end, "STREET", "street-name", LIKELY)
    for _, first in cues["address field"]:
        line = _STREET_LINE.match(note.text, note.starts[first])
        if line and (":" in note.gaps[first] or note.keys[first - 1] == "at"):
            yield mark(*line.span(), "STREET", "address-field", LIKELY)
    for first, after in cues["po box"]:
        if note.keys[after].isdigit() and len(note.gaps[after]) < 3:
            yield note.span(first, after + 1, "LOCATION-OTHER", "po-box", SURE)


def _in_street(note: Note, i: int, kind: int) -> bool:
    if note.is_possessive(i) or (note.keys[i] in ("st", "nd", "rd", "th") and not note.gaps[i]):
        return True
    if note.gaps[i + 1] == ". " and len(note.keys[i]) > 2 or not note.gaps[i] and note.keys[i - 1].isdigit():
        return False
    fits = _in_town(note, i) or note.keys[i] in ("hospital", "university", "medical", "center", "w")
    return fits and (note.is_capital(i) or note.words[kind].islower())


def _is_street(note: Note, first: int, kind: int, section: str) -> bool:
    key, after = note.keys[kind], kind + 1
    if key in ("dr", "st") and note.gaps[after] in (" ", ". ") and note.is_capital(after):
        if likeness(note.keys[after]) > Likeness.WORD and not _is_followed_by_town(note, after):
            return key == "st" and note.is_title(first)
    if note.is_title(kind) and note.is_capital(first):
        return section == "street type" or key != "dr" or note.is_title(first) or note.keys[first].isdigit()
    if section == "street type" and key not in ("st", "av", "ln", "rd", "drive"):
        return True
    return _is_followed_by_town(note, after) or (
        section == "street type" and key != "ln" and likeness(note.keys[kind - 1]) > Likeness.WORD
    )


def _is_followed_by_town(note: Note, first: int) -> bool:
    listed = any(note.phrase(first, first + size) in derived("towns") for size in (1, 2, 3))
    return (
        listed
        and likeness(note.keys[first]) > Likeness.NEVER
        and (likeness(note.keys[first]) > Likeness.WORD or note.is_capital(first) and note.gaps[first] != " ")
    )


def _town_after(note: Note, street: Span) -> Iterator[Span]:
    first = bisect_left(note.starts, street.end)
    gap = note.gaps[first]
    if not _SEPARATOR.fullmatch(gap):
        return
    for stop in range(first + 3, first, -1):
        if (
            town_before(note, stop) <= first
            and all(_in_town(note, i) for i in range(first, stop))
            and all(inner in (" ", "-") for inner in note.gaps[first + 1 : stop])
        ):
            listed = note.phrase(first, stop) in derived("towns")
            if listed or (
                gap.startswith(",")
                and note.is_capital(first)
                and note.is_capital(stop - 1)
                and note.gaps[stop] != " "
                and len(note.keys[stop - 1]) > 3
            ):
                yield note.span(first, stop, "CITY", "town-after-street", LIKELY)
                if note.gaps[stop] in (" ", ", ", "  ") and (code := _ZIP.match(note.text, note.starts[stop])):
                    yield mark(*code.span(), "ZIP", "town-after-street", LIKELY)
                return


def _last_lines(note: Note, cues: Cues) -> Iterator[Span]:
    """Town, state and postcode, or two of them."""
    for section in ("state", "state code"):
        for state, after in cues[section]:
            key, is_code = note.keys[state], section == "state code"
            code = (
                _ZIP.match(note.text, note.starts[after])
                if note.gaps[after] in (" ", "  ", ", ", "   ", "\t", "\n", "")
                else None
            )
            if (
                code
                and len(code[0]) == 4
                and (
                    is_code
                    and code[0][0] not in _AUSTRALIAN.get(key, "")
                    or not is_code
                    and code[0][:2] in ("19", "20")
                    and key != "new"
                )
            ):
                code = None
            if (
                not code
                and not (note.is_capital(state) and note.gaps[state] in (", ", " "))
                or not _SEPARATOR.fullmatch(note.gaps[state])
            ):
                continue
            if is_code and not code and (not note.words[state].isupper() or note.touches_digit(state)):
                continue
            first = town_before(note, state)
            listed = note.phrase(first, state) in derived("towns")
            if code and not UNIT.match(note.text, code.end()):
                if (
                    is_code
                    and not listed
                    and (
                        not note.words[state].isupper()
                        and key not in ("nsw", "qld", "vic", "tas")
                        or key in ("id", "in", "or")
                        and "," not in note.gaps[state]
                    )
                ):
                    continue
                yield mark(*code.span(), "ZIP", "postal-line", SURE + 0.01 if listed else LIKELY + 0.05)
            elif not (listed and note.is_title(first) and _is_state(note, first, state)) and not (
                first < state
                and note.is_title(first)
                and (not is_code or key in ("nsw", "qld"))
                and note.gaps[state] == ", "
                and note.keys[first - 1] in ("in", "from", "to", "near", "of")
                and note.phrase(first, state) not in sections("places")["state"]
            ):
                continue
            yield note.span(state, after, "STATE", "postal-line", LIKELY + 0.05)
            if first < state:
                yield note.span(first, state, "CITY", "postal-line", LIKELY + 0.05)


def _is_state(note: Note, town: int, state: int) -> bool:
    """Tells "Boston, MA" from "Ann Boston, MD"."""
    if note.keys[state] in ("md", "pa", "ma", "ms", "ct", "or", "in", "id", "mi", "ok", "pr", "ca", "va", "sc"):
        return note.keys[town - 1] in ("in", "from", "to", "near", "of") or (
            "," in note.gaps[town] and "," in note.gaps[state]
        )
    return True


def _postcodes(note: Note, cues: Cues) -> Iterator[Span]:
    for match in _POSTCODE.finditer(note.text):
        stop = bisect_left(note.starts, match.start())
        first = town_before(note, stop) if _SEPARATOR.fullmatch(note.gaps[stop]) else stop
        listed = note.phrase(first, stop) in derived("towns")
        if listed or not (_NOT_A_POSTCODE.fullmatch(match[0]) or " " not in match[0] and "," not in note.gaps[stop]):
            yield mark(*match.span(), "ZIP", "postcode", SURE - 0.02 if listed or match[0].isupper() else GUESS)
            if listed or (first < stop and note.is_capital(first) and match[0].isupper()):
                is_county = note.phrase(first, stop) in sections("places")["county"]
                yield note.span(first, stop, "LOCATION-OTHER" if is_county else "CITY", "postal-line", LIKELY)
    for _, after in cues["ZIP"]:
        value = value_after(note, after)
        if value and (
            code := _ZIP.match(note.text, note.starts[value]) or _POSTCODE.match(note.text, note.starts[value])
        ):
            yield mark(*code.span(), "ZIP", "captioned-postcode", SURE)


def find_addresses(note: Note, cues: Cues) -> Iterator[Span]:
    for street in _streets(note, cues):
        yield street
        yield from _town_after(note, street)
    yield from _last_lines(note, cues)
    yield from _postcodes(note, cues)
