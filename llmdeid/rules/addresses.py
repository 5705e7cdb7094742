"""Postal addresses in the United States, Britain and Australia."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT, value_after
from llmdeid.rules.lexicon import Likeness, derived, is_everyday, likeness, sections, words
from llmdeid.rules.note import GUESS, LIKELY, SURE, WORD_END, Note, mark
from llmdeid.rules.proper import is_place_or_name
from llmdeid.temporal.patterns import regex

_DWELLING = r"(?i:unit|apt|apartment|flat|suite|ste|lot|level|floor|villa|shop|bldg)\.?[ ]?[#]?"
_NUMBER = r"(?:\d{1,4}[A-Za-z]?[/-]|\d/\d,[ ])?\d{1,5}[A-Za-z]?"
_HOUSE = regex(
    rf"""(?:"[A-Za-z' ]{{3,25}}",?[ ])?                               # a property's name
    (?:{_DWELLING}\d{{0,4}}[A-Za-z]?(?:,?[ ]|/)|(?i:lot|rmb)[ ]|U\d{{1,3}}[ /])?
    (?:(?<!\d)|(?<=\d{{6}}))(?<!\d[.:]){_NUMBER}[ ]$                  # perhaps glued to a record number""",
    re.VERBOSE,
)
_AFTER_STREET = regex(
    r"(?: (?:[NS][EW]|[NSEW]|North|South|East|West)(?=,|\n))?"
    rf"(?:\.?,? (?:{_DWELLING}|#)(?:\d{{1,4}}-?[A-Za-z]?|[A-Z]\d{{0,3}})\b)?"
)
_STREET_LINE = regex(
    rf"(?:[A-Z][a-z]+(?: [A-Z][a-z]+){{0,2}}, |{_DWELLING}\w{{1,4}},? )?"
    rf"{_NUMBER} (?:(?:[NSEW]\.? )?\d{{1,3}}(?i:st|nd|rd|th)|[A-Z][A-Za-z']{{1,20}})"
    r"(?: [A-Za-z']{1,20}){0,3}(?=,|\n|$|  )"
)
_BUILDING = regex(
    rf"(?P<flat>{_DWELLING}\w{{1,4}},? )?\b(?P<name>[A-Z][a-z']{{1,15}}(?: [A-Z][a-z']{{1,15}}){{1,2}}), $"
)
_BEFORE_POSTCODE = regex(
    r"(?<![\w/.:-])(?P<street>\d{1,4}[A-Za-z]? [A-Z][A-Za-z'-]{1,20}(?: (?:[A-Z][A-Za-z'-]{1,20}|y|yr|of|the)){0,3}"
    r"|(?:[A-Z][a-z']{1,20} ){1,3}(?:Farm|Farmhouse|Cottage|Barn|Croft|Bungalow|Rectory|Vicarage))"
    r"(?:(?:, |,?\n)[A-Z][A-Za-z' -]{2,25}){1,3}[ ,\n]{1,3}$"
)
_LINE_ABOVE = regex(rf"\n *(?P<street>(?:{_DWELLING}|\d{{1,5}}[A-Za-z]?[ /-])[\w/,.' -]{{2,50}}[A-Za-z]),? *\n *$")
_POSTCODE = regex(
    rf"(?<![A-Z\d])(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? {{0,2}}\d[ABD-HJLNP-UW-Z]{{2}}"
    rf"|(?<![a-z])[a-z]{{1,2}}\d\d? \d[abd-hjlnp-uw-z]{{2}}){WORD_END}(?!\d)"
)
_NOT_A_POSTCODE = regex(r"\w+ (?:1st|2nd|3rd|\d(?:th|hr|yr|ng|ug|bd))|[ctl]\d .*|b12 .*", re.IGNORECASE)
_ZIP = regex(r"\d{5}(?:-\d{4})?(?!\d)|\d{4}(?![\d/]|[.-]\d)")
_AUSTRALIAN_POSTCODE = regex(r"(?:2[1-9]|[3-7]\d)\d\d(?=[.,]?(?:\s|$))")
_AUSTRALIAN_PREFIXES = {
    "nsw": "12",
    "act": "02",
    "vic": "38",
    "qld": "49",
    "q": "4",
    "sa": "5",
    "wa": "6",
    "tas": "7",
    "nt": "0",
}
_SEPARATOR = regex(r"\.?,?[ \t]{0,8}\n?[ \t]{0,12}")
_ORDINALS = ("st", "nd", "rd", "th")
_BEFORE_A_TOWN = ("in", "from", "to", "near", "of")


def _in_town(note: Note, i: int) -> bool:
    key = note.keys[i]
    return key.isalpha() and (likeness(key) > Likeness.NEVER or (key == "upon" and note.is_title(i + 1)))


def _goes_on(note: Note, i: int) -> bool:
    """Whether token `i` goes on from the one before it in a town's name."""
    same_case = note.is_title(i) == note.is_title(i - 1) and note.is_capital(i) == note.is_capital(i - 1)
    return (
        note.gaps[i] in ("-", "'")
        or "upon" in note.keys[i - 1 : i + 1]
        or (same_case and note.gaps[i] == " ")
        or (note.gaps[i] == ". " and len(note.keys[i - 1]) == 2)
    )


def _town_before(note: Note, stop: int) -> int:
    """The first token of the town's name that ends before `stop`: a listed town, or else the words in one case."""
    first = stop
    while stop - first < 4 and _in_town(note, first - 1) and (first == stop or _goes_on(note, first)):
        first -= 1
    if note.opens_field(first) or "," in note.gaps[first]:
        return first
    return next((i for i in range(first, stop) if note.phrase(i, stop) in derived("towns")), first)


def _locality(note: Note, first: int, stop: int, rule: str, confidence: float) -> Span:
    is_county = note.phrase(first, stop) in sections("places")["county"] or note.keys[first] in ("co", "county")
    return note.span(first, stop, "LOCATION-OTHER" if is_county else "CITY", rule, confidence)


def _street_name_before(note: Note, kind: int) -> int:
    first = kind
    while kind - first < 4 and note.gaps[first] in (" ", "'", "-", ". "):
        key = note.keys[first - 1]
        if key in _ORDINALS and not note.gaps[first - 1] and note.keys[first - 2].isdigit():
            return first - 2 - (note.keys[first - 3] in words("direction"))
        fits = _in_town(note, first - 1) or key in ("hospital", "university", "medical", "center", "w", "the")
        cased = note.is_capital(first - 1) or note.words[kind].islower() or note.is_possessive(first - 1)
        glued = not note.gaps[first - 1] and note.keys[first - 2].isdigit()
        if not fits or not cased or glued or (note.gaps[first] == ". " and len(key) > 2):
            break
        first -= 1
    return first


def _is_followed_by_town(note: Note, first: int) -> bool:
    listed = any(note.phrase(first, first + size) in derived("towns") for size in (1, 2, 3))
    like = likeness(note.keys[first])
    return listed and (
        like > Likeness.WORD or (like == Likeness.WORD and note.is_capital(first) and note.gaps[first] != " ")
    )


def _is_street(note: Note, first: int, kind: int, weak: bool) -> bool:
    """Whether a number, some words and a street type are an address, unlike "2 weeks Dr Lee" or "3 nodes close"."""
    key, after = note.keys[kind], kind + 1
    if _is_followed_by_town(note, after):
        return True
    if (
        key == "dr"
        and note.gaps[after] in (" ", ". ")
        and note.is_capital(after)
        and likeness(note.keys[after]) > Likeness.NEVER
        and note.keys[after] not in ("ste", "suite", "apt", "bldg")
    ):
        return False
    if note.is_title(kind) and (note.is_capital(first) or note.keys[first].isdigit()):
        return True
    if weak:
        fills_line = note.opens_field(first - 1) and note.opens_field(after) and note.is_capital(kind)
        return fills_line and likeness(note.keys[kind - 1]) > Likeness.WORD
    return key not in ("st", "av", "ln", "rd", "drive") or (
        key != "ln" and likeness(note.keys[kind - 1]) > Likeness.WORD
    )


def _is_street_name(note: Note, first: int, kind: int) -> bool:
    """Whether the words name a street although no number precedes them."""
    if note.is_title(kind):
        in_address = note.gaps[kind + 1] in (", ", "\n", ",\n") and _is_followed_by_town(note, kind + 1)
        return note.is_title(first) and (in_address or not note.opens_sentence(first))
    led = note.keys[first - 1] in ("on", "off", "in", "at") and note.keys[kind] not in ("st", "ln", "drive", "circuit")
    is_plain = note.keys[kind] in ("rd", "road", "street", "ave", "avenue", "blvd") and kind - first == 1
    return led and (is_place_or_name(note.keys[first]) or (is_plain and not is_everyday(note.keys[first])))


def _with_building(note: Note, start: int) -> int:
    """Where an address starts, given the start of its street: "Flat 3b, Ings House, 17 Back Lane"."""
    building = _BUILDING.search(note.text, max(0, start - 60), start)
    if not building:
        return start
    keys = building["name"].lower().split()
    is_house = keys[-1] in sections("places")["house"] or keys[0] in ("ty", "bryn")
    return building.start() if building["flat"] or is_house else start


def _untyped_streets(note: Note, postcodes: list[Span]) -> Iterator[Span]:
    """A number and any capitalised words are a street if a town and a postcode follow."""
    for code in postcodes:
        line = _BEFORE_POSTCODE.search(note.text, max(0, code.start - 90), code.start)
        if line:
            street = mark(
                _with_building(note, line.start()), line.end("street"), "STREET", "postal-line", LIKELY + 0.04
            )
            yield street
            yield from _towns_after(note, street)


def _streets(note: Note, cues: Cues) -> Iterator[Span]:
    for section in ("street type", "weak street type"):
        weak = section.startswith("weak")
        for kind, after in cues[section]:
            first = _street_name_before(note, kind)
            if first == kind or first < 0 or note.gaps[kind] != " " or note.is_possessive(after):
                continue
            start = note.starts[first]
            house = _HOUSE.search(note.text, max(0, start - 50), start)
            extra = _AFTER_STREET.match(note.text, note.ends[after - 1])
            end = extra.end() if extra else note.ends[after - 1]
            if house and not UNIT.match(note.text, start - 1) and _is_street(note, first, kind, weak):
                yield mark(_with_building(note, house.start()), end, "STREET", "street", SURE - 0.02)
            elif not weak and _is_street_name(note, first, kind):
                yield mark(_with_building(note, start), end, "STREET", "street-name", LIKELY - 0.01)
    for _, first in cues["address field"]:
        line = _STREET_LINE.match(note.text, note.starts[first])
        if line and (":" in note.gaps[first] or note.keys[first - 1] == "at"):
            yield mark(*line.span(), "STREET", "address-field", LIKELY + 0.06)
    for first, after in cues["po box"]:
        if note.keys[first] == "box":
            # RR 2 Box 14
            first -= 2
            if note.keys[first] not in ("rr", "hc", "route", "rt"):
                continue
        if note.keys[after].isdigit() and len(note.gaps[after]) < 3:
            yield note.span(first, after + 1, "LOCATION-OTHER", "po-box", SURE)
    # In Welsh, the type comes first.
    for i in note.where({"heol", "ffordd", "stryd", "rhodfa"}):
        stop = i + 2 + (note.keys[i + 1] in ("y", "yr"))
        if note.is_capital(i) and note.is_capital(stop - 1) and note.gaps[i + 1] == " ":
            house = _HOUSE.search(note.text, max(0, note.starts[i] - 50), note.starts[i])
            start = _with_building(note, house.start() if house else note.starts[i])
            yield mark(start, note.ends[stop - 1], "STREET", "street", LIKELY + 0.04)
    for i in note.where({"i", "interstate"}):
        is_road = note.gaps[i + 1] == ("-" if note.keys[i] == "i" else " ") and note.keys[i - 1] in (
            "on",
            "from",
            "off",
            "along",
        )
        if is_road and note.is_capital(i) and note.keys[i + 1].isdigit() and len(note.keys[i + 1]) < 3:
            yield note.span(i, i + 2, "STREET", "highway", LIKELY)


def _towns_after(note: Note, street: Span) -> Iterator[Span]:
    """The village, town and county that follow a street."""
    first = bisect_left(note.starts, street.end)
    for _ in range(3):
        gap, end = note.gaps[first], first + 1
        if (
            not _SEPARATOR.fullmatch(gap)
            or (gap.startswith(".\n") and is_everyday(note.keys[first]))
            or not _in_town(note, first)
            or note.keys[first] in sections("places")["state"]
        ):
            return
        while end - first < 4 and _in_town(note, end) and _goes_on(note, end):
            end += 1
        listed = [stop for stop in range(first + 1, end + 1) if note.phrase(first, stop) in derived("towns")]
        closes = note.gaps[end] != " " or note.touches_digit(end) or note.keys[end].isdigit()
        has_postcode = (
            note.is_title(first) and note.gaps[end] == " " and _AUSTRALIAN_POSTCODE.match(note.text, note.starts[end])
        )
        whole = (
            ("," in gap or has_postcode)
            and note.is_capital(first)
            and closes
            and ":" not in note.gaps[end]
            and len(note.keys[end - 1]) > 3
        )
        if not whole and (not listed or gap.startswith(". ")):
            return
        stop = end if whole else listed[-1]
        yield _locality(note, first, stop, "town-after-street", LIKELY)
        if note.gaps[stop] in (" ", ", ", "  ") and (code := _ZIP.match(note.text, note.starts[stop])):
            yield mark(*code.span(), "ZIP", "town-after-street", LIKELY)
        first = stop


def _zip_after(note: Note, state: int, after: int) -> re.Match[str] | None:
    code = (
        _ZIP.match(note.text, note.starts[after])
        if len(note.gaps[after]) < 5 and not note.gaps[after].strip(" ,.\t\n")
        else None
    )
    if not code or UNIT.match(note.text, code.end()):
        return None
    if len(code[0]) > 4:
        return code
    is_australian = note.phrase(state, after) in sections("places")["australian state"]
    return code if code[0][0] in _AUSTRALIAN_PREFIXES.get(note.keys[state], "") or is_australian else None


def _is_town_and_state(note: Note, town: int, state: int, after: int, is_code: bool) -> bool:
    """Without a postcode, tells "Boston, MA" from "Ann Boston, MD"."""
    key, gap = note.keys[state], note.gaps[state]
    if town == state or gap not in (", ", " ") or note.phrase(town, state) in sections("places")["state"]:
        return False
    # "the Tuskegee VA" is a hospital.
    if note.keys[town - 1] == "the" and gap == " ":
        return False
    led = note.keys[town - 1] in _BEFORE_A_TOWN
    listed = note.phrase(town, state) in derived("towns")
    if not note.is_title(town):
        return listed and led and likeness(note.keys[state - 1]) > Likeness.WORD and key not in words("function")
    if not is_code or key in ("nsw", "qld", "vic", "tas"):
        return note.is_capital(state) and ((listed and (led or gap == ", ")) or (led and gap == ", "))
    if not (note.words[state].isupper() or (len(key) > 2 and note.gaps[after].startswith("."))) or note.touches_digit(
        state
    ):
        return False
    if key in words("doubtful degree") or key in words("function") or key in words("medical") or key in ("id", "ca"):
        return listed and (led or ("," in note.gaps[town] and gap == ", "))
    return listed or (led and gap == ", ")


def _last_lines(note: Note, cues: Cues) -> Iterator[Span]:
    """Town, state and postcode, or two of them."""
    for section in ("state", "state code"):
        is_code = section == "state code"
        for state, after in cues[section]:
            if is_code and note.words[state] in ("in", "or", "me", "ok") and not note.keys[after].isdigit():
                continue
            key, code = note.keys[state], _zip_after(note, state, after)
            if not _SEPARATOR.fullmatch(note.gaps[state]) or (
                not code and key in words("function") and not note.words[state].isupper()
            ):
                continue
            if is_code and note.words[state].isupper() and note.keys[after] in ("plate", "plates", "tag", "dl", "rego"):
                yield note.span(state, after, "STATE", "issuing-state", LIKELY)
                continue
            town = _town_before(note, state)
            listed = note.phrase(town, state) in derived("towns")
            if key == "q" and not (listed and code):
                continue
            if code:
                is_word = is_code and key not in ("nsw", "qld", "vic", "tas") and not note.words[state].isupper()
                if not listed and (is_word or (key in ("id", "in", "or") and "," not in note.gaps[state])):
                    continue
                yield mark(*code.span(), "ZIP", "postal-line", SURE + 0.01 if listed else LIKELY + 0.05)
            elif not _is_town_and_state(note, town, state, after, is_code):
                continue
            dotted = is_code and (note.is_title(state) or after - state > 1) and note.gaps[after].startswith(".")
            yield mark(note.starts[state], note.ends[after - 1] + dotted, "STATE", "postal-line", LIKELY + 0.05)
            if town < state:
                yield note.span(town, state, "CITY", "postal-line", LIKELY + 0.05)
                if code and (
                    street := _LINE_ABOVE.search(note.text, max(0, note.starts[town] - 80), note.starts[town])
                ):
                    yield mark(*street.span("street"), "STREET", "postal-line", LIKELY + 0.06)


def _postcodes(note: Note, cues: Cues) -> Iterator[Span]:
    for match in note.matches_at_numbers(_POSTCODE):
        stop = bisect_left(note.starts, match.start())
        first = _town_before(note, stop) if _SEPARATOR.fullmatch(note.gaps[stop]) else stop
        listed, upper = note.phrase(first, stop) in derived("towns"), match[0].isupper()
        if not listed and (_NOT_A_POSTCODE.fullmatch(match[0]) or (" " not in match[0] and "," not in note.gaps[stop])):
            continue
        yield mark(*match.span(), "ZIP", "postcode", SURE - 0.02 if listed or upper else GUESS)
        set_off = first == stop - 1 and "," in note.gaps[first] and likeness(note.keys[first]) > Likeness.AMBIGUOUS
        if listed or set_off or (first < stop and note.is_capital(first) and upper):
            yield _locality(note, first, stop, "postal-line", LIKELY + 0.01 if listed else LIKELY - 0.01)
            town = _town_before(note, first)
            if note.gaps[first] in ("\n", ", ", ",\n") and note.phrase(town, first) in derived("towns"):
                yield note.span(town, first, "CITY", "postal-line", LIKELY)
    for _, after in cues["ZIP"]:
        value = value_after(note, after)
        if value and (
            code := _ZIP.match(note.text, note.starts[value]) or _POSTCODE.match(note.text, note.starts[value])
        ):
            yield mark(*code.span(), "ZIP", "captioned-postcode", SURE)


def find_addresses(note: Note, cues: Cues) -> Iterator[Span]:
    for street in _streets(note, cues):
        yield street
        yield from _towns_after(note, street)
    lines = [*_last_lines(note, cues), *_postcodes(note, cues)]
    yield from lines
    yield from _untyped_streets(note, [span for span in lines if span.label == "ZIP"])
