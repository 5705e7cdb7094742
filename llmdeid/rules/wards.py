"""Wards that have a name or number of their own, rooms and beds."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT
from llmdeid.rules.lexicon import Likeness, is_everyday, likeness, words
from llmdeid.rules.note import LIKELY, SURE, Note, mark
from llmdeid.rules.proper import is_distinctive, read_to_left

_WARD_NUMBER = re.compile(r"(?:\d{1,2}[A-Za-z]{0,2}|[A-Z]\d{0,2})(?: (?i:north|south|east|west))?(?![a-z\d/:']|[.,]\d)")
_ROOM_NUMBER = re.compile(r"(?:[A-Z]{1,4}-?|[a-z])?\d{1,4}(?:-?[A-Za-z](?![a-z])|-\d{1,3})?(?![\d/:%]|\.\d|[a-z])")
_LOCATION = re.compile(r"(?P<ward>[^\n:\t-]{1,40}?) ?- ?(?P<site>[A-Z][A-Z'&. ]{5,60}[A-Z])(?=\n|$|  |\t)")
_FIELD = re.compile(
    r"[A-Z\d][A-Za-z\d'-]{0,20}?(?: [A-Z\d][A-Za-z\d'-]{0,20}?){0,3}?(?=\n|$|  |\t|[,;]| ?(?:[A-Z][a-z]+|[A-Z]{3,})(?: [A-Z]+)?:| (?:Bed|Room)\b)"
)
_NOT_A_BED = frozenset(
    {"tumor", "tumour", "nail", "gallbladder", "surgical", "ulcer", "wound", "liver", "prostate", "of", "per"}
)


def _has_own_name(ward: str) -> bool:
    keys = re.findall(r"[a-z]+|\d+", ward.lower())
    return any(key.isdigit() or (is_distinctive(key) and len(key) > 3) for key in keys) or (
        len(keys) > 1 and len(keys[-1]) == 1
    )


def _wards(note: Note, cues: Cues) -> Iterator[Span]:
    for head, after in cues["ward"]:
        key, gap = note.keys[head], note.gaps[after]
        if gap.startswith(":") and key in ("ward", "unit"):
            field = _FIELD.match(note.text, note.starts[after])
            if field and "\n" not in gap and _has_own_name(field[0]) and not re.search(r"\d{4}", field[0]):
                yield mark(*field.span(), "DEPARTMENT", "ward-field", LIKELY + 0.05)
            continue
        number = _WARD_NUMBER.match(note.text, note.starts[after]) if gap in (" ", "") else None
        if number and not UNIT.match(note.text, number.end()) and key != "bay" and not note.keys[head - 1].isdigit():
            is_article = number[0] in ("A", "I") and note.gaps[after + 1] == " " and note.words[head].isupper()
            if not is_article and (key in ("ward", "pod", "wing") or note.is_title(head)):
                first = head - (note.keys[head - 1].endswith("icu") and note.gaps[head] == " ")
                yield mark(note.starts[first], number.end(), "DEPARTMENT", "ward-number", LIKELY + 0.02)
                continue
        first = read_to_left(note, head)
        if key in ("ward", "unit", "day", "wing", "pavilion") and first < head:
            if note.words[head].islower():
                first = head - 1
                named = (
                    key == "ward" and not is_everyday(note.keys[first]) and likeness(note.keys[first]) > Likeness.NEVER
                )
            else:
                # "Ann Ward" is a person, but "to Victoria Ward" is not.
                led = note.keys[first - 1] in ("on", "to", "in", "from", "the")
                named = (
                    key != "ward" or led or likeness(note.keys[first]) != Likeness.NAME or note.words[head].isupper()
                )
                named = named and (note.is_title(head) or key == "ward") and note.keys[first] != "dr"
            if named and any(is_distinctive(word) and len(word) > 2 for word in note.keys[first:head]):
                yield note.span(first, after, "DEPARTMENT", "ward-name", LIKELY)
        elif key == "ward" and note.gaps[head] == " " and note.is_title(head - 1) and not note.opens_sentence(head - 1):
            if is_distinctive(note.keys[head - 1]) and note.words[head].islower():
                yield note.span(head - 1, after, "DEPARTMENT", "ward-name", LIKELY)
    for i in [i for i, key in enumerate(note.keys) if key in words("direction") and len(key) > 3]:
        if (
            note.keys[i - 1].isdigit()
            and len(note.keys[i - 1]) < 3
            and note.gaps[i] in (" ", "", "-")
            and note.gaps[i - 1][-1:].isspace()
        ):
            if note.keys[i] not in ("main", "central") and not (
                note.is_title(i + 1) and note.gaps[i + 1] == " " and is_distinctive(note.keys[i + 1])
            ):
                yield note.span(i - 1, i + 1, "DEPARTMENT", "ward-number", LIKELY)


def _locations(note: Note, cues: Cues) -> Iterator[Span]:
    """The `Location: ward-HOSPITAL` line of a printed report."""
    for caption, first in cues["hospital field"]:
        if note.keys[caption] in ("location", "loc") and ":" in note.gaps[first] and "\n" not in note.gaps[first]:
            line = _LOCATION.match(note.text, note.starts[first])
            if line and any(head >= first and note.starts[head] < line.end() for head, _ in _heads_from(cues, first)):
                yield mark(*line.span("site"), "HOSPITAL", "location-field", SURE)
                if _has_own_name(line["ward"]):
                    yield mark(*line.span("ward"), "DEPARTMENT", "location-field", SURE)


def _heads_from(cues: Cues, first: int) -> Iterator[tuple[int, int]]:
    for section in ("hospital head", "weak hospital head"):
        at = bisect_left(cues[section], (first, 0))
        yield from cues[section][at : at + 1]


def _rooms(note: Note, cues: Cues) -> Iterator[Span]:
    for caption, first in cues["room"]:
        key = note.keys[caption]
        if note.gaps[first].strip(" ") not in ("", ":", "#", ".", ": #", ":\t") or note.keys[caption - 1] in _NOT_A_BED:
            continue
        number = _ROOM_NUMBER.match(note.text, note.starts[first])
        if (
            not number
            or UNIT.match(note.text, number.end())
            or (note.gaps[first] == "." and key != "rm")
            or note.gaps[first] == ". "
            and key != "rm"
        ):
            continue
        if key == "or" and not (
            note.words[caption] == "OR"
            and (note.opens_field(caption) or note.words[caption - 1] in ("in", "to"))
            and len(number[0]) < 3
            and "\n" not in note.gaps[caption]
        ):
            continue
        if key == "sr":
            if note.opens_field(caption) and not note.gaps[first]:
                yield mark(note.starts[caption], number.end(), "ROOM", "room", LIKELY)
        elif key != "chair" or note.is_title(caption):
            yield mark(*number.span(), "ROOM", "room", LIKELY)


def find_wards(note: Note, cues: Cues) -> Iterator[Span]:
    yield from _wards(note, cues)
    yield from _locations(note, cues)
    yield from _rooms(note, cues)
