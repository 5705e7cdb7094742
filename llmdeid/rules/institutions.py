"""Hospitals, employers, schools, insurers and landmarks."""

import re
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import Likeness, derived, is_everyday, is_given, likeness, sections, words
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark
from llmdeid.rules.proper import is_distinctive, is_namelike, read_to_left, read_to_right

_HEADS = (
    ("hospital head", "HOSPITAL"),
    ("organization head", "ORGANIZATION"),
    ("weak hospital head", "HOSPITAL"),
    ("weak organization head", "ORGANIZATION"),
    ("landmark head", "LOCATION-OTHER"),
)
_PREPOSITIONS = frozenset(
    {"at", "to", "from", "in", "with", "by", "for", "near", "via", "w", "round", "attends", "the"}
)
_PLAIN_NAMES = frozenset({"general", "community", "university", "children", "women", "royal", "national"})
_FIELD_VALUE = re.compile(r"[A-Za-z][\w'&.,-]{0,30}(?: (?![A-Za-z]+:)[A-Za-z&][\w'&.,-]{0,30}){0,9}")
_FIELD_GAP = re.compile(r" ?:[ \t]{0,12}|:? {0,4}\n[ \t]{0,4}|\t")
_ACRONYM = re.compile(r"[A-Z]{1,4}(?:H|MC|RI|HC)")


def _tail(note: Note, head: int, stop: int, ends: dict[int, int]) -> int:
    """Extends a name past its head word: Hospital and Health Service, University of Leeds."""
    for _ in range(4):
        link = stop + (note.keys[stop] == "and")
        if note.gaps[stop] not in (" ", " & ") or note.words[link].islower() != note.words[head].islower():
            if note.keys[stop] not in ("of", "for") or note.gaps[stop] != " ":
                break
        if (
            link in ends
            and note.keys[link] not in ("ed", "er", "pharmacy")
            and not note.gaps[ends[link]].startswith(":")
        ):
            stop = ends[link]
        elif note.keys[stop] in ("of", "for") and note.is_title(head):
            first = stop + 1 + (note.keys[stop + 1] == "the")
            if not note.is_title(first) or (end := read_to_right(note, first)) == first:
                break
            if note.keys[stop] == "for" and note.keys[stop - 1] not in ("hospital", "center", "centre", "institute"):
                break
            if note.keys[stop] == "for" and not any(key in words("generic") for key in note.keys[first:end]):
                break
            stop = end
        else:
            break
    return stop


def _is_named(note: Note, first: int, head: int, stop: int, section: str) -> bool:
    weak = section.startswith(("weak", "landmark"))
    own = [i for i in range(first, stop) if is_distinctive(note.keys[i]) and i != head]
    if not any(i < head or note.keys[i - 1] in ("of", "the") for i in own):
        plain = note.keys[first] in _PLAIN_NAMES and note.is_title(first) and first < head
        return plain and section == "hospital head" and note.keys[head] in ("hospital", "infirmary", "medical")
    led = note.keys[first - 1] in _PREPOSITIONS and note.gaps[first] in (" ", "\n")
    alone = note.opens_field(first) and (note.opens_field(stop) or note.gaps[stop].strip() in ("-", ",", "*", "***"))
    namelike = is_namelike(note, first, stop) or any(
        note.keys[i] in derived("towns") and not is_everyday(note.keys[i]) for i in own
    )
    if note.is_title(head) or (note.is_title(first) and note.words[head].isupper()):
        if not weak:
            return not (
                head - first == 1
                and note.opens_sentence(first)
                and not alone
                and likeness(note.keys[first]) == Likeness.WORD
                and is_everyday(note.keys[first])
            )
        if section == "landmark head":
            return (led or note.keys[head] == "county") and not (
                is_given(note.keys[first]) and note.keys[head] in ("park", "lake", "forest", "beach", "parish")
            )
        listed = any(_is_place_or_name(note.keys[i]) for i in own)
        return (
            led
            and not note.words[first].isupper()
            or (listed or (namelike and stop - first > 1 and "," in note.gaps[first]))
            and not note.gaps[stop].startswith(":")
            or (alone and first < 3 and len(own) > 1)
        )
    if note.words[head].isupper():
        if weak:
            listed = any(_is_place_or_name(note.keys[i]) for i in own)
            return (
                (listed and (led or alone or "," in note.gaps[first]))
                or (note.keys[head] == "county" and led)
                or (led and section == "landmark head" and len(own) > 1)
            )
        return namelike or led or alone or len(own) > 1
    if weak:
        return (
            led
            and namelike
            and note.keys[head] in ("surgery", "practice", "county", "house", "lodge", "general", "memorial", "centre")
            and any(_is_place_or_name(note.keys[i]) for i in own)
        )
    listed = any(_is_place_or_name(note.keys[i]) for i in own) or note.keys[first] in ("st", "royal")
    return listed or (
        led and note.keys[first - 1] != "the" and (len(own) > 1 or (namelike and note.keys[head] != "clinic"))
    )


def _is_place_or_name(key: str) -> bool:
    return len(key) > 3 and (likeness(key) == Likeness.NAME or (key in derived("towns") and not is_everyday(key)))


def _by_head(note: Note, cues: Cues) -> Iterator[Span]:
    ends = {head: stop for section, _ in reversed(_HEADS[:3]) for head, stop in cues[section]}
    for section, label in _HEADS:
        for head, after in cues[section]:
            first, stop = read_to_left(note, head), after
            if (
                note.words[head].islower()
                and note.gaps[head] == " "
                and section == "hospital head"
                and note.is_title(head - 1)
            ):
                # "our Riverside clinic"
                first = read_to_left(note, head - 1)
                if (
                    is_namelike(note, first, head)
                    and note.keys[first - 1] in ("the", "our", "at", "to", "from")
                    and note.phrase(first, head) not in derived("towns")
                ):
                    yield note.span(first, after, label, "head-word", GUESS)
                continue
            if (
                section == "landmark head"
                and first == head
                and note.keys[head] in ("lake", "county")
                and note.is_title(head)
            ):
                if note.is_title(after) and note.gaps[after] == " " and _is_place_or_name(note.keys[after]):
                    yield note.span(head, after + 1, label, "head-word", GUESS)
                continue
            if section != "landmark head":
                stop = _tail(note, head, after, ends)
            if stop - first == after - head or not _is_named(note, first, head, stop, section):
                continue
            if section == "landmark head" and note.phrase(first, stop) in derived("towns"):
                continue
            if (
                note.words[first - 1] == "The"
                and note.gaps[first] == " "
                and (not note.opens_sentence(first - 1) or note.opens_field(stop))
            ):
                first -= 1
            is_care = label == "ORGANIZATION" and any(
                key in ("hospital", "medical", "clinic", "health") for key in note.keys[after:stop]
            )
            firm = section in ("hospital head", "organization head") and not note.words[head].islower()
            confidence = (
                SURE + 0.01
                if firm and note.keys[first] == "dr" or note.keys[first] == "dr" and note.keys[head] == "partners"
                else LIKELY + 0.04
                if firm
                else LIKELY
            )
            if note.keys[first] == "dr" and any(map(note.is_possessive, range(first, stop))):
                continue
            yield note.span(first, stop, "HOSPITAL" if is_care else label, "head-word", confidence)


def _by_field(note: Note, cues: Cues) -> Iterator[Span]:
    for section, label in (("hospital field", "HOSPITAL"), ("organization field", "ORGANIZATION")):
        for caption, first in cues[section]:
            gap = note.gaps[first]
            if (
                not _FIELD_GAP.fullmatch(gap)
                or not note.is_capital(first)
                or not (note.opens_field(caption) or note.gaps[caption] in ("", " ("))
            ):
                continue
            value = _FIELD_VALUE.match(note.text, note.starts[first])
            if note.keys[first - 1] == "name" and value and note.keys[first] not in ("unknown", "none"):
                yield mark(value.start(), value.start() + len(value[0].rstrip(".,")), label, "institution-field", SURE)
            elif ":" in gap and note.keys[caption] not in ("site", "location", "loc"):
                stop = read_to_right(note, first)
                if any(map(is_distinctive, note.keys[first:stop])) and not note.touches_digit(stop - 1):
                    yield note.span(first, stop, label, "institution-field", LIKELY)


def _by_cue(note: Note, cues: Cues) -> Iterator[Span]:
    starts = {
        first: ("HOSPITAL", False)
        for first in range(1, note.count)
        if note.keys[first - 1] == "at" or note.gaps[first] == " @ "
    }
    for _, after in [*cues["job"], *cues["weak job"]]:
        if note.keys[after] in ("at", "with", "for", "w") and note.gaps[after] == " ":
            starts[after + 1] = ("ORGANIZATION", True)
    for section, label in (("hospital cue", "HOSPITAL"), ("organization cue", "ORGANIZATION")):
        starts.update({first: (label, True) for _, first in cues[section]})
    for first, (label, cued) in starts.items():
        first += note.words[first] in ("the", "THE")
        if note.gaps[first] not in (" ", " @ ", "\n") or note.keys[first] == "dr":
            continue
        stop = read_to_right(note, first)
        if stop == first and (cued or note.keys[first] in ("st", "royal", "queen")):
            while (
                stop - first < 3
                and note.words[stop].islower()
                and (likeness(note.keys[stop]) > Likeness.NEVER or stop == first and note.keys[stop] == "st")
                and note.gaps[stop] in (" ", "'")
            ):
                stop += 1
        if stop == first or note.touches_digit(stop - 1) or not any(map(is_distinctive, note.keys[first:stop])):
            continue
        phrase = note.phrase(first, stop)
        if (
            phrase in derived("countries")
            or phrase in sections("places")["state"]
            or note.keys[stop] in ("ward", "unit")
        ):
            continue
        if note.is_title(first):
            single = stop - first == 1
            fits = (
                (cued and not (single and is_given(phrase) and note.keys[first - 1] != "at"))
                or is_namelike(note, first, stop)
                or not single
            )
            fits = fits and not (single and label == "HOSPITAL" and likeness(phrase) == Likeness.WORD)
        elif note.words[first].isupper() and not note.is_cased_like_neighbours(first):
            fits = _ACRONYM.fullmatch(note.words[first]) is not None or (
                cued
                and 2 < len(note.keys[first]) < 7
                and (label == "ORGANIZATION" or note.keys[first - 1] == "at" or stop - first > 1)
            )
        else:
            fits = (
                is_namelike(note, first, stop)
                and (cued or note.keys[first] in ("st", "royal", "queen"))
                and (label == "ORGANIZATION" or stop - first > 1)
            )
        if fits:
            is_town = phrase in derived("towns") and note.keys[first - 1] != "at"
            yield note.span(
                first, stop, "CITY" if is_town else label, "institution-cue", LIKELY - 0.04 if cued else GUESS + 0.11
            )


def _by_name(note: Note, cues: Cues) -> Iterator[Span]:
    for section, label in (("hospital name", "HOSPITAL"), ("organization name", "ORGANIZATION")):
        for first, stop in cues[section]:
            yield note.span(
                first,
                max(stop, read_to_right(note, first) if note.is_title(first) else 0),
                label,
                "institution-list",
                LIKELY + 0.01,
            )
    for first in [i for i, word in enumerate(note.words) if word in ("St", "Saint", "ST")]:
        if note.gaps[first + 1] in (" ", ". ") and is_given(note.keys[first + 1]) and note.is_possessive(first + 2):
            yield note.span(first, first + 3, "HOSPITAL", "saint", LIKELY)


def find_institutions(note: Note, cues: Cues) -> Iterator[Span]:
    yield from _by_head(note, cues)
    yield from _by_field(note, cues)
    yield from _by_cue(note, cues)
    yield from _by_name(note, cues)
