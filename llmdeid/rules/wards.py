"""Wards that have a name or number of their own, rooms and beds."""

import re
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT
from llmdeid.rules.lexicon import Likeness, is_everyday, likeness
from llmdeid.rules.note import LIKELY, SURE, WORD_END, Note, keys_of, mark
from llmdeid.rules.proper import is_distinctive, read_to_left
from llmdeid.temporal.patterns import regex
from llmdeid.temporal.words import MONTHS

_WARD_NUMBER = regex(
    rf"(?:\d{{1,2}}[A-Za-z]{{0,2}}?|[A-Z]\d{{0,2}}){WORD_END}(?: (?i:north|south|east|west))?(?![\d/']|[.,:]\d)"
)
_ROOM_NUMBER = regex(
    rf"(?:[A-Z]{{1,4}}-?|[a-z])?\d{{1,4}}(?:-?[A-Za-z](?:-?\d{{1,3}})?|-\d{{1,3}}|(?<=\d{{3}})/\d)?{WORD_END}(?![\d/%]|[.:]\d)"
)
_NAMED_ROOM = regex(r"(?!Air|Temp)[A-Z][A-Za-z]{1,11} \d{1,2}(?=\.?\n|\.?$|  |\t|, )")
_LETTER = regex(r"[A-H]\b")
_FLOOR_AND_SIDE = regex(r"\d\d?(?:[NE]\b(?![/-])|[SW](?=,? (?i:rm|room|bed)\b))")
_LOCATION = regex(r"(?P<ward>[^\n:\t]{1,40}?) ?- ?(?P<site>[A-Z][A-Z'&. -]{5,60}[A-Z])(?=\n|$|  |\t)")
_WARD_FIELD = regex(
    r"[A-Z\d][A-Za-z\d'-]{0,20}?(?: [A-Z\d][A-Za-z\d'-]{0,20}?){0,3}?"
    r"(?=\n|$|  |\t|[,;]|CLINICAL| ?(?:[A-Z][a-z]+|Dr)(?: [A-Za-z]+)?:| [A-Z]{3,}:| (?:Bed|Room)\b)"
)
_NOT_A_BED = frozenset(
    {"tumor", "tumour", "nail", "gallbladder", "surgical", "ulcer", "wound", "liver", "prostate", "of", "per"}
)


def _has_own_name(ward: str) -> bool:
    keys = keys_of(ward)
    lettered = len(keys) > 1 and len(keys[-1]) == 1
    return lettered or any(key.isdigit() or (is_distinctive(key) and len(key) > 3) for key in keys)


def _numbered(note: Note, head: int, after: int) -> Span | None:
    """Ward 7B, NICU Pod C."""
    key = note.keys[head]
    number = _WARD_NUMBER.match(note.text, note.starts[after]) if note.gaps[after] in (" ", "") else None
    if not number or UNIT.match(note.text, number.end()):
        return None
    is_article = number[0] in ("A", "I") and note.gaps[after + 1] == " " and note.words[head].isupper()
    is_postoperative_day = key == "pod" and number[0].isdigit() and not note.is_title(head)
    if is_article or is_postoperative_day or not (key in ("ward", "pod", "wing") or note.is_title(head)):
        return None
    named = note.gaps[head] == " " and (
        note.keys[head - 1].endswith("icu")
        or (key == "team" and note.is_title(head - 1))
        or (
            key in ("pavilion", "tower", "wing")
            and note.is_title(head - 1)
            and is_distinctive(note.keys[head - 1])
            and not note.opens_sentence(head - 1)
        )
    )
    if key == "team" and not named:
        return None
    return mark(note.starts[head - named], number.end(), "DEPARTMENT", "ward-number", LIKELY + 0.02)


def _named(note: Note, head: int, after: int) -> Span | None:
    """Juniper Ward, but not Ann Ward or the Stroke Unit."""
    key, first = note.keys[head], read_to_left(note, head)
    if key in ("pod", "tower", "team", "delivery") or note.gaps[head] != " ":
        return None
    if note.words[head].islower():
        first = head - 1
        unusual = not is_everyday(note.keys[first]) and likeness(note.keys[first]) > Likeness.NEVER
        unusual &= note.keys[first - 1] in ("on", "to", "in", "from", "at", "the") or note.opens_field(first)
        fits = key == "ward" and (unusual or (note.is_title(first) and not note.opens_sentence(first)))
    elif key == "ward":
        led = note.keys[first - 1] in ("on", "to", "in", "from", "the", "ward")
        fits = led or note.words[head].isupper() or likeness(note.keys[first]) != Likeness.NAME
    else:
        fits = note.is_title(head)
    if (
        fits
        and note.keys[first] != "dr"
        and any(is_distinctive(word) and len(word) > 2 for word in note.keys[first:head])
    ):
        return note.span(first, after, "DEPARTMENT", "ward-name", LIKELY)
    return None


def _wards(note: Note, cues: Cues) -> Iterator[Span]:
    for head, after in cues["ward"]:
        if note.gaps[after].startswith(":"):
            field = _WARD_FIELD.match(note.text, note.starts[after]) if note.keys[head] in ("ward", "unit") else None
            if field and "\n" not in note.gaps[after] and _has_own_name(field[0]) and not re.search(r"\d{4}", field[0]):
                yield mark(*field.span(), "DEPARTMENT", "ward-field", LIKELY + 0.05)
        else:
            # In "Juniper Unit 8 Feb", the number is the date's.
            dated = note.keys[after + 1] in MONTHS and note.gaps[after + 1] == " "
            numbered, named = _numbered(note, head, after), _named(note, head, after)
            if span := (named or numbered) if dated else (numbered or named):
                yield span
    for i in note.where({"north", "south", "east", "west", "tower"}):
        number = note.keys[i - 1]
        is_floor = (
            number.isdigit()
            and len(number) < 3
            and note.gaps[i] in (" ", "", "-")
            and note.gaps[i - 1][-1:] in (" ", "\n", "\t", "(", ":")
        )
        is_street = note.is_title(i + 1) and note.gaps[i + 1] == " " and is_distinctive(note.keys[i + 1])
        if is_floor and not is_street:
            in_unit = note.keys[i - 2].endswith(("icu", "level")) and note.gaps[i - 1] == " "
            yield note.span(i - 1 - in_unit, i + 1, "DEPARTMENT", "ward-number", LIKELY)


def _floors(note: Note) -> Iterator[Span]:
    """On 7N."""
    for side in note.where({"n", "s", "e", "w"}):
        led = note.keys[side - 2] in ("on", "to", "from") and note.gaps[side - 1] == " "
        if led and (floor := _FLOOR_AND_SIDE.match(note.text, note.starts[side - 1])):
            yield mark(*floor.span(), "DEPARTMENT", "ward-number", LIKELY)


def _locations(note: Note, cues: Cues) -> Iterator[Span]:
    """The `Location: ward-HOSPITAL` line of a printed report."""
    heads = {note.ends[stop - 1] for section in ("hospital head", "weak hospital head") for _, stop in cues[section]}
    for caption, first in cues["hospital field"]:
        if note.keys[caption] not in ("location", "loc") or ":" not in note.gaps[first] or "\n" in note.gaps[first]:
            continue
        line = _LOCATION.match(note.text, note.starts[first])
        if line and heads.intersection(range(line.start("site"), line.end() + 1)):
            yield mark(*line.span("site"), "HOSPITAL", "location-field", SURE)
            if _has_own_name(line["ward"]):
                yield mark(*line.span("ward"), "DEPARTMENT", "location-field", SURE)


def _rooms(note: Note, cues: Cues) -> Iterator[Span]:
    for caption, first in cues["room"]:
        key, gap = note.keys[caption], note.gaps[first].strip(" \t")
        if gap not in ("", ":", "#", ": #", "#:") and not (gap == "." and note.keys[first - 1] in ("rm", "no")):
            continue
        number = _ROOM_NUMBER.match(note.text, note.starts[first])
        if not number and key in ("side", "bay", "cubicle") and note.is_capital(first) and note.gaps[first + 1] != " ":
            number = _LETTER.match(note.text, note.starts[first])
        if not number and (gap == ":" or (key == "room" and note.is_title(caption))):
            number = _NAMED_ROOM.match(note.text, note.starts[first])
        if not number or UNIT.match(note.text, number.end()) or note.keys[caption - 1] in _NOT_A_BED:
            continue
        start = number.start()
        if key == "or":
            led = note.words[caption - 1] in ("in", "to") or (
                note.opens_field(caption) and "\n" not in note.gaps[caption]
            )
            fits = note.words[caption] == "OR" and led and len(number[0]) < 3
        elif key == "ot":
            fits = note.opens_field(caption) and note.opens_field(first + 1) and len(number[0]) < 3
        elif key == "sr":
            fits = "\n" in note.gaps[caption] and len(number[0]) < 3 if note.gaps[first] else note.opens_field(caption)
            start = start if note.gaps[first] else note.starts[caption]
        else:
            fits = key != "chair" or note.is_title(caption)
        if fits:
            yield mark(start, number.end(), "ROOM", "room", LIKELY)


def find_wards(note: Note, cues: Cues) -> Iterator[Span]:
    for find in (_wards, _locations, _rooms):
        yield from find(note, cues)
    yield from _floors(note)
