"""Clinical terms that look like identifiers: eponyms, stages, genes and scores."""

import re
from collections.abc import Iterator

from llmdeid.rules.cues import Cues, find_cues
from llmdeid.rules.lexicon import Likeness, is_given, likeness, sections, words
from llmdeid.rules.note import Note

_CODES = re.compile(
    r"""(?<![\w.-])(?:
      (?:y?[cpr])?T(?:[0-4][a-d]?|is|X)[ ,]{0,2}[cp]?N[0-3X][a-c]?(?:[ ,]{0,2}[cp]?M[01X][a-c]?)?
    | y?[cp](?:T(?:[0-4][a-d]?|is|X)|N[0-3X][a-c]?|M[01X][a-c]?)
    | [cp]\.\(?[A-Za-z]{0,3}\d{1,5}[\w>+*-]{1,20}
    | t\(\d\d?;\d\d?\)
    | G\d\d?[ ]?P\d{1,4}
    | (?:CD|CK)\d{1,3}[a-z]?
    )(?![\w-])(?![ ]\d[A-Z]{2}\b)""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"(?: (?:score|grade|stage|level|class|type|group|category))?(?: of|:| ?=)? ?"
    r"(?:\d{1,2}(?: ?\+ ?\d(?: ?= ?\d\d?)?|/\d{1,3}|\.\d)?[a-cA-C]?|[IV]{1,3}[A-Ca-c]?|[A-D]\d?)(?![\w/]|[.:-]\d)"
)
_TITLES = frozenset({"dr", "drs", "mr", "mrs", "ms", "miss", "prof", "professor", "doctor", "nurse"})
_OBJECTS = frozenset({"the", "a", "an", "his", "her", "it", "this", "off", "consent", "forms", "form", "paperwork"})


def clinical_ranges(text: str) -> list[tuple[int, int]]:
    """The ranges of eponyms with their head nouns, stages, genes and scores: in text order, never overlapping."""
    note = Note(text)
    merged: list[tuple[int, int]] = []
    for start, end in sorted(note.restore(*found) for found in find_clinical(note, find_cues(note))):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def find_clinical(note: Note, cues: Cues, *, bare: bool = True) -> Iterator[tuple[int, int]]:
    """As `clinical_ranges`, but in `note.text` and in no order.

    Without `bare`, a one-word eponym counts only if its neighbours show it to be one: in a note about Mr Foley, a lone
    "Foley" may well be him.
    """
    after_staff_cue = {stop for _, stop in cues["staff verb"] if note.keys[stop - 1] in ("by", "w", "with", "dw")}
    after_staff_cue |= {
        stop
        for first, stop in cues["staff field"]
        if ":" in note.gaps[stop] and note.keys[first] not in words("loose caption")
    }
    for section in ("eponym", "eponym with head", "scale", "term"):
        for first, stop in cues[section]:
            if _is_surname(note, first):
                continue
            value = _VALUE.match(note.text, note.ends[stop - 1]) if section == "scale" else None
            if value:
                yield note.starts[first], value.end()
            elif head := _head_after(note, stop):
                yield note.starts[first], note.ends[head - 1]
            elif note.keys[first - 1] == "of" and note.keys[first - 2].removesuffix("s") in _heads("of"):
                yield note.starts[first - 2], note.ends[stop - 1]
            elif section == "term" or (section == "eponym" and first not in after_staff_cue):
                stop += note.is_possessive(stop)
                if _stands_for_term(note, first, stop, bare):
                    yield note.starts[first], note.ends[stop - 1]
    yield from _unlisted(note, cues)
    for first in note.where({"t", "p", "c", "r", "yp", "yc", "g", "cd", "ck"}):
        if match := _CODES.match(note.text, note.starts[first]):
            yield match.span()


def _heads(section: str) -> frozenset[str]:
    return sections("clinical_heads")[section]


def _is_surname(note: Note, first: int) -> bool:
    """Whether a title, or a given name, makes the eponym at `first` somebody's surname."""
    previous = note.keys[first - 1]
    if previous in _TITLES:
        return note.gaps[first] in (" ", ". ", ".", "")
    same_case = note.is_capital(first - 1) == note.is_capital(first)
    return note.gaps[first] == " " and same_case and is_given(previous) and likeness(previous) == Likeness.NAME


def _stands_for_term(note: Note, first: int, stop: int, bare: bool) -> bool:
    """Whether an eponym without its head noun is the term, and no person who speaks or has a wife."""
    following = note.keys[stop] if note.gaps[stop] == " " else ""
    if following in words("speech verb"):
        return False
    if note.is_possessive(stop - 1):
        return following not in sections("people")["relative"] and following not in _heads("belonging")
    return bare or stop - first > 1


def _is_noun(note: Note, i: int) -> bool:
    """Tells the Murphy sign from "have Murphy sign the form"."""
    return not (note.gaps[i + 1] == " " and note.keys[i + 1] in _OBJECTS)


def _head_after(note: Note, stop: int) -> int | None:
    """The token after the head noun that follows an eponym, as in Wilson's disease or Hoffa fat pad."""
    stop += note.is_possessive(stop)
    for i in (stop, stop + 1):
        key, gap = note.keys[i], note.gaps[i]
        if gap not in (" ", "-", "' ") and not (gap == "\n" and note.words[i].islower()):
            break
        if (key in _heads("head") or key.removesuffix("s") in _heads("head")) and _is_noun(note, i):
            return i + 1
        if key not in _heads("modifier"):
            break
    return None


def _unlisted(note: Note, cues: Cues) -> Iterator[tuple[int, int]]:
    """Some nouns make an eponym of any name, listed or not."""
    for head, stop in cues["eponym head"]:
        possessive = note.is_possessive(head - 1)
        first = head - 1 - possessive
        if (
            note.gaps[head] not in (" ", "' ")
            or likeness(note.keys[first]) <= Likeness.WORD
            or not _is_noun(note, head)
        ):
            continue
        never_owned = note.keys[head] in _heads("never owned")
        # "Jane's score", "Smith's tumour"
        if not never_owned and (possessive or is_given(note.keys[first])):
            continue
        while head - first < 5 and note.gaps[first] == "-" and note.words[first - 1].isalpha():
            first -= 1
        # "Marcus Gunn pupil"
        first -= never_owned and not possessive and note.keys[first - 1] not in _TITLES and _is_surname(note, first)
        if not _is_surname(note, first) and not (possessive and is_given(note.keys[first])):
            yield note.starts[first], note.ends[stop - 1]
