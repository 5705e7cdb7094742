"""Ages: the number alone."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT
from llmdeid.rules.lexicon import words
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark

_OLDEST = 120
_OLD = re.compile(
    r"[ -]{0,3}(?:(?:years?|yrs?|y|months?|mths?|mos?|weeks?|wks?|days?)\.?[\s-]{0,3}(?:old|of age)|y[./]? ?o\.?[mf]?(?![a-z])"
    r"|(?:years?|yrs?|y|m/o)\.?[ ,/]{0,2}(?:[mf]|male|female|man|woman|boy|girl|lady|gent\w*)\b|(?:st|nd|rd|th) birthday)",
    re.IGNORECASE,
)
_SEX = re.compile(
    r"(?:[MFmf]| ?/ ?[MF]| [MF]| (?i:male|female))(?![\w/+-])(?! (?i:cath|foley|sheath|drain|tube|stent|walk|with a stick))"
)
_NOT_BEFORE_SEX = re.compile(
    r"(?:\b(?:t|temp\w*|tmax|fever\w*|febrile|to|of|x|size|block\w*|cassettes?|walk\w*|mobil\w+|for|in|with|and)\W{0,3}|\d[\w, -]{0,3})$"
)
_AFTER_NAME = re.compile(r"(?:, | \(| |\t)(\d{1,3})(?=[,)\t]|  | ?(?:y|yrs?)\b)")
_AFTER_BIRTH_DATE = re.compile(r"(?:dob|d\.o\.b|birth|born)\b.{6,24}\($")
_IN_YEARS = re.compile(r" ?(?:y|yrs?|years?)?\)", re.IGNORECASE)
_RELATIVE_AT = re.compile(
    r"\b(?:died|deceased|passed|dx|diagnosed|mother|father|brother|sister|mum|mom|dad|aunt|uncle|menarche|menopause)\b[^.;]{0,30} at $"
)
_IS = re.compile(r"\b(?:he|she|patient|pt|who|mother|father|mum|mom|dad|wife|husband) (?:is|was)(?: now)? $")
_ENDS_CLAUSE = re.compile(r"[,.;)](?!\d)|\n|$| (?:and|with|from|of|when|but)\b")
_DECADE = re.compile(r"\b(?:his|her|their) (?:(?:early|mid|late)[ -])?$")


def _numbers(note: Note) -> Iterator[tuple[int, int]]:
    spelled, stop = words("number"), 0
    for first in [i for i, key in enumerate(note.keys) if key in spelled or (len(key) < 4 and key.isdigit())]:
        if first < stop:
            continue
        stop = first + 1
        if note.keys[first] in spelled:
            while (
                stop - first < 5
                and note.gaps[stop] in (" ", "-")
                and (note.keys[stop] in spelled or note.phrase(stop - 1, stop + 1) == "hundred and")
            ):
                stop += 1
        elif int(note.keys[first]) > _OLDEST if note.keys[first].isascii() else True:
            continue
        elif note.gaps[first] in (".", "/", ":", ",") and note.keys[first - 1].isdigit():
            continue
        elif note.gaps[stop] == "." and note.keys[stop] == "5":
            stop += 1
        yield first, stop


def find_ages(note: Note, cues: Cues, people: Iterable[Span]) -> Iterator[Span]:
    text = note.text
    captions = {
        after: note.keys[first] for first, after in cues["age"] if note.keys[first - 1] not in ("gestational", "bone")
    }
    for first, stop in _numbers(note):
        end = note.ends[stop - 1]
        if _OLD.match(text, end):
            yield note.span(first, stop, "AGE", "years-old", SURE)
        elif first in captions and len(note.gaps[first]) < 12:
            caption, gap = captions[first], note.gaps[first]
            if caption.startswith("age"):
                fits = gap.strip() in ("", ":", "=", "-", "(") and not re.match(r"[/:]\d|\.\d", text[end : end + 2])
            else:
                fits = (
                    gap == (". " if caption == "d" else " ")
                    and len(note.keys[first]) > 1
                    and _ENDS_CLAUSE.match(text, end) is not None
                    and note.words[first - 1] != "D"
                )
            if fits:
                yield note.span(first, stop, "AGE", "age-caption", SURE if caption.startswith("age") else LIKELY)
        elif len(note.keys[first]) > 1 and _is_bare_age(note, first, end):
            yield note.span(first, stop, "AGE", "age-in-context", LIKELY)
    for person in people:
        age = _AFTER_NAME.match(text, person.end)
        if age and person.label == "PATIENT" and int(age[1]) <= _OLDEST:
            yield mark(*age.span(1), "AGE", "age-after-name", GUESS + 0.15)


def _is_bare_age(note: Note, first: int, end: int) -> bool:
    text, previous = note.text, note.keys[first - 1]
    if _SEX.match(text, end):
        spaced = note.gaps[first][-1:] in (" ", "\n", "\t", "(", ":") and not note.keys[first].startswith("0")
        return spaced and (note.opens_field(first) or not _NOT_BEFORE_SEX.search(note.before(first, 14)))
    if note.gaps[first].endswith("("):
        return bool(_IN_YEARS.match(text, end) and _AFTER_BIRTH_DATE.search(note.before(first)))
    if previous in ("at", "is", "was", "now") and _ENDS_CLAUSE.match(text, end) and not UNIT.match(text, end):
        return bool(_RELATIVE_AT.search(note.before(first, 50)) or _IS.search(note.before(first)))
    return (
        note.keys[first + 1] == "s"
        and note.keys[first].endswith("0")
        and _DECADE.search(note.before(first)) is not None
    )
