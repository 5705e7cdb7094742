"""Bare staff initials, as in (RW/ta 13.3.19) or a closing KW:dd."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import is_everyday, words
from llmdeid.rules.note import GUESS, LIKELY, Note, keys_of, mark

_INITIALS = r"(?:[A-Z]{1,2}Mc[A-Z]?|[A-Z]{2,3}|[a-z]{2,3})"
_GROUP = rf"{_INITIALS}(?: ?[/:;] ?{_INITIALS}){{0,2}}"
_DAY = r"\d\d?[/.]\d\d?(?:[/.]\d{2,4})?"
_SECTION = r"(?i:micro|macro|diagnosis|comment)"
_PLACES = (
    # In brackets, after a full stop or before a date.
    re.compile(
        rf"\((?:(?<=[.\t\n]\()|(?<=[. \t] \()|(?=[^()]{{2,14}} {_DAY}\)))(?:TO: ?)?(?P<all>{_GROUP})(?: {_DAY})?\)(?=\.? *(?:\n|$|{_SECTION})|  )"
    ),
    re.compile(rf"TO: ?(?P<all>{_GROUP})(?![a-z]| [A-Za-z]{{2}})"),
    # Author and typist.
    re.compile(
        r"[\n ](?:(?<=\n)|(?<=[ .] ))(?P<all>[A-Z]{2,3}(?:[/:][A-Z]{2,3})?[/:][a-z]{2,3})(?= *\n| *$|  | \d\d?[/.]\d)"
    ),
    # After the last full stop of a paragraph, with a date.
    re.compile(rf"\. {{1,3}}(?P<all>[A-Z]{{2,3}}(?:/{_INITIALS})?) \d\d?[/.]\d\d?(?:[/.]\d{{2,4}})?(?= *\n| *$)"),
    # The author column of a practice's journal.
    re.compile(r"\n\d\d?[/.-]\w{1,3}[/.-]\d{2,4}(?: \d\d:\d\d)?(?:  +|\t)(?P<all>[A-Z]{2,3})(?=  |\t)"),
    re.compile(r" -{1,2} ?(?P<all>[a-z]{2,3}|[A-Z]{2,3})(?<![a-z] - [a-z]{3})(?<=-...|.-..)(?= *\n| *$)"),
)
_AFTER_CUE = re.compile(
    rf"(?P<all>[A-Z]{{2,3}}(?:/{_INITIALS})?)(?=M[AI]CROSCOP|[A-Z][a-z]{{3}}|[.,;)]| *\n| *$|  |\t| (?:on|at|re|\d)| \()"
)
_ONE = re.compile(r"[A-Za-z]+")


def _spans(match: re.Match[str], rule: str, confidence: float) -> Iterator[Span]:
    parts = list(_ONE.finditer(match.string, *match.span("all")))
    doubted = [
        key in words("not initials")
        or key in words("medical")
        or key in words("never")
        or (len(key) > 2 and is_everyday(key))
        for key in (part[0].lower() for part in parts)
    ]
    dated = len(match[0]) - len(match["all"]) > 8
    if not all(doubted) or (dated and len(parts) > 1):
        for part in parts:
            yield mark(*part.span(), "DOCTOR", rule, confidence)


def find_initials(note: Note, cues: Cues, people: Iterable[Span]) -> Iterator[Span]:
    for pattern in _PLACES:
        for match in pattern.finditer(note.text):
            yield from _spans(match, "initials", LIKELY)
    signed = [
        first
        for _, first in cues["staff verb"]
        if note.keys[first - 1] not in ("with", "w", "dw", "cc", "paged", "bleeped")
        and note.phrase(first - 2, first) != "referred to"
    ]
    signed += [
        first
        for caption, first in cues["staff field"]
        if ":" in note.gaps[first]
        and note.keys[caption] not in ("to", "from", "cc", "ref", "anesthesia", "anaesthesia", "primary", "present")
    ]
    for first in signed:
        if "\n" not in note.gaps[first] and (match := _AFTER_CUE.match(note.text, note.starts[first])):
            yield from _spans(match, "initials-after-cue", LIKELY - 0.03)
    # The initials of someone whom the note names, where they close a sentence or a line.
    named = set()
    for span in people:
        keys = keys_of(note.text[span.start : span.end]) if span.label == "DOCTOR" else []
        if len(keys) > 1:
            named |= {keys[0][0] + keys[-1][0], "".join(key[0] for key in keys)}
    for i in [i for i, key in enumerate(note.keys) if key in named and note.words[i].isupper()]:
        signs = (
            note.opens_sentence(i)
            and ":" not in note.gaps[i]
            and (note.opens_field(i + 1) or note.gaps[i + 1] in ("/", " ("))
        )
        if signs or (
            note.keys[i - 1] in ("by", "to", "per")
            and note.keys[i] not in words("medical")
            and note.keys[i] not in words("never")
        ):
            yield note.span(i, i + 1, "DOCTOR", "initials-of-name", GUESS + 0.1)
