"""Clinical terms that look like identifiers: eponyms, stages, genes and scores."""

import re
from collections.abc import Iterator

from llmdeid.rules.cues import Cues, find_cues
from llmdeid.rules.lexicon import Likeness, is_given, likeness, sections
from llmdeid.rules.note import Note

_CODES = re.compile(
    r"""(?<![\w.-])(?=[A-Zycrpt])(?:
      (?:y?[cpr])?T(?:[0-4][a-d]?|is|X)(?:[ ,]{0,2}[cp]?N[0-3X][a-c]?)(?:[ ,]{0,2}[cp]?M[01X][a-c]?)?
    | y?[cp](?:T(?:[0-4][a-d]?|is|X)|N[0-3X][a-c]?|M[01X][a-c]?)
    | [cp]\.\(?[A-Za-z]{0,3}\d{1,5}[\w>+*-]{1,20}
    | t\(\d\d?;\d\d?\)
    | G\d\d?[ ]?P\d{1,4}
    | (?:CD|CK)\d{1,3}[a-z]?
    )(?![\w-])""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"(?: (?:score|grade|stage|level|class|type|group|category))?(?: of|:| ?=)? ?"
    r"(?:\d{1,2}(?: ?\+ ?\d(?: ?= ?\d\d?)?|/\d{1,3}|\.\d)?[a-cA-C]?|[IV]{1,3}[A-Ca-c]?|[A-D]\d?)(?![\w/]|[.:-]\d)"
)
_TITLES = frozenset({"dr", "drs", "mr", "mrs", "ms", "miss", "prof", "professor", "doctor"})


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


def _is_person(note: Note, first: int) -> bool:
    """Whether a title, or a given name, makes the eponym at `first` somebody's surname."""
    previous = note.keys[first - 1]
    if previous in _TITLES:
        return note.gaps[first] in (" ", ". ", ".", "")
    same_case = note.is_capital(first - 1) == note.is_capital(first)
    return note.gaps[first] == " " and same_case and is_given(previous) and likeness(previous) == Likeness.NAME


def _head_after(note: Note, stop: int, heads: frozenset[str]) -> int | None:
    """The token after the head noun that follows an eponym, as in Wilson's disease or Hoffa fat pad."""
    stop += note.is_possessive(stop)
    for i in (stop, stop + 1):
        if note.gaps[i] not in (" ", "-", "' ", "\n") or (note.gaps[i] == "\n" and not note.words[i].islower()):
            break
        if note.keys[i] in heads or note.keys[i].removesuffix("s") in heads:
            return i + 1
        if note.keys[i] not in sections("clinical_heads")["modifier"]:
            break
    return None


def find_clinical(note: Note, cues: Cues) -> Iterator[tuple[int, int]]:
    """As `clinical_ranges`, but in `note.text` and in no order."""
    heads = sections("clinical_heads")["head"]
    for section in ("eponym", "eponym with head", "scale", "term"):
        for first, stop in cues[section]:
            if _is_person(note, first):
                continue
            head = _head_after(note, stop, heads)
            value = _VALUE.match(note.text, note.ends[stop - 1]) if section == "scale" else None
            if value:
                yield note.starts[first], value.end()
            elif head:
                yield note.starts[first], note.ends[head - 1]
            elif section in ("eponym", "term"):
                yield note.starts[first], note.ends[stop - 1 + note.is_possessive(stop)]
            elif (
                note.keys[first - 1] == "of"
                and note.keys[first - 2].removesuffix("s") in sections("clinical_heads")["of"]
            ):
                yield note.starts[first - 2], note.ends[stop - 1]
    # These nouns make an eponym of any name, listed or not.
    for head, stop in cues["eponym head"]:
        first = head - 1 - note.is_possessive(head - 1)
        if note.gaps[head] in (" ", "' ") and first >= 0 and likeness(note.keys[first]) > Likeness.WORD:
            while first > max(0, head - 5) and note.gaps[first] == "-" and note.words[first - 1].isalpha():
                first -= 1
            # "Jane's disease has progressed"
            owns = note.is_possessive(head - 1) and (
                is_given(note.keys[first]) or note.keys[head] in ("disease", "tumour", "tumor")
            )
            if not owns and not _is_person(note, first):
                yield note.starts[first], note.ends[stop - 1]
    for match in _CODES.finditer(note.text):
        yield match.span()
