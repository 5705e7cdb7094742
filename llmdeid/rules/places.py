"""Towns, counties, states and countries in running text."""

from collections.abc import Iterator
from functools import cache

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import Likeness, derived, is_everyday, is_given, is_surname, likeness, words
from llmdeid.rules.note import GUESS, LIKELY, Note
from llmdeid.rules.proper import is_distinctive, read_to_right

_PREPOSITIONS = frozenset({"in", "from", "to", "near", "outside", "around", "visiting", "visited"})


@cache
def _first_words() -> frozenset[str]:
    return frozenset(name.partition(" ")[0] for kind in ("countries", "cities") for name in derived(kind))


def _listed(note: Note, first: int, kind: str) -> int:
    """The token after the longest listed name that starts at `first`; `first` itself if none does."""
    longest = first
    for stop in range(first + 1, first + 5):
        if note.phrase(first, stop) in derived(kind):
            longest = stop
        if note.gaps[stop] not in (" ", "-", "'", ". "):
            break
    return longest


def _is_led(note: Note, first: int) -> bool:
    at = first - (
        note.keys[first - 1]
        in ("the", "rural", "northern", "southern", "eastern", "western", "downtown", "central", "upstate")
    )
    return note.keys[at - 1] in _PREPOSITIONS and note.gaps[first] in (" ", "\n")


def _stands_alone(note: Note, first: int, stop: int) -> bool:
    """Whether the listed name is all of the name, unlike the Paris of Paris Hilton."""
    goes_on = note.gaps[stop] in (" ", "-") and note.is_title(stop) and likeness(note.keys[stop]) > Likeness.NEVER
    return not goes_on and not note.touches_digit(stop - 1) and note.gaps[first] != "-"


def _regions(note: Note, cues: Cues) -> Iterator[Span]:
    found = [(first, stop, "STATE") for first, stop in cues["state"]]
    found += [(first, stop, "LOCATION-OTHER") for first, stop in cues["county"]]
    found += [(first, stop, "COUNTRY") for first, stop in cues["country"]]
    starts = _first_words()
    for first in [i for i, key in enumerate(note.keys) if key in starts]:
        for kind, label in (("countries", "COUNTRY"), ("cities", "CITY")):
            if (stop := _listed(note, first, kind)) > first:
                found.append((first, stop, label))
    for first, stop, label in found:
        key, led = note.keys[first], _is_led(note, first)
        if not _stands_alone(note, first, stop) or (key == "the" and not note.is_title(first)):
            continue
        single = stop - first == 1
        is_word = single and (is_everyday(key) or key in derived("common_words") or likeness(key) == Likeness.NEVER)
        if led:
            fits = note.is_title(first) or not is_word or (label == "COUNTRY" and note.keys[first - 1] != "the")
            fits = fits and not (
                single and is_given(key) and note.keys[first - 1] in ("to", "visited") and label != "COUNTRY"
            )
        else:
            plain = single and (is_word or is_given(key) or (is_surname(key) and label == "CITY") or len(key) < 4)
            fits = not plain and (note.is_title(first) or (note.is_capital(first) and "," in note.gaps[first]))
        if fits:
            yield note.span(
                first, stop, label, "gazetteer", (LIKELY - 0.02 if led else GUESS + 0.12) - 0.01 * (label == "CITY")
            )


def _towns(note: Note, cues: Cues) -> Iterator[Span]:
    cued = {first for _, first in cues["town cue"] if note.gaps[first] in (" ", "\n")}
    cued.update(first for _, first in cues["town field"] if note.gaps[first].strip(" \t") == ":")
    for first in sorted(
        cued.union(i + 1 for i, key in enumerate(note.keys) if key in _PREPOSITIONS and note.gaps[i + 1] in (" ", "\n"))
    ):
        key, like = note.keys[first], likeness(note.keys[first])
        if (
            not note.is_capital(first)
            and like < Likeness.AMBIGUOUS
            and first not in cued
            or key in words("function")
            or note.is_possessive(first + 1)
        ):
            continue
        stop = _listed(note, first, "towns")
        if stop > first and _stands_alone(note, first, stop):
            if stop - first > 1:
                fits = note.is_capital(first) or first in cued or not all(map(is_everyday, note.keys[first:stop]))
            elif note.is_title(first):
                to_person = note.keys[first - 1] in ("to", "from", "visited", "visiting") and is_given(key)
                fits = like > Likeness.NEVER and (
                    first in cued or not (to_person or is_everyday(key) or "\n" in note.gaps[first])
                )
            else:
                fits = len(key) > 3 and (
                    like > Likeness.AMBIGUOUS
                    and (first in cued or not is_given(key))
                    or first in cued
                    and like > Likeness.NEVER
                    and not is_everyday(key)
                )
            if fits:
                yield note.span(first, stop, "CITY", "town", LIKELY - 0.03 if first in cued else GUESS + 0.12)
        elif first in cued and note.is_title(first):
            stop = read_to_right(note, first)
            if (
                stop > first
                and all(map(is_distinctive, note.keys[first:stop]))
                and (stop - first > 1 or not is_everyday(key))
            ):
                yield note.span(first, stop, "CITY", "town-cue", GUESS + 0.1)


def find_places(note: Note, cues: Cues) -> Iterator[Span]:
    yield from _regions(note, cues)
    yield from _towns(note, cues)
