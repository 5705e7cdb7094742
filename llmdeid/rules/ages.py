"""Ages: the number alone."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT
from llmdeid.rules.lexicon import words
from llmdeid.rules.note import LIKELY, SURE, Note
from llmdeid.temporal.patterns import regex

_OLDEST = 120
_OLD = regex(
    r"""[ -]{0,3}(?:(?:years?|yrs?|y|months?|mths?|mos?|weeks?|wks?|days?)\.?(?:[ ]\d\d?[ ]mo\w*)?
      [\s-]{0,3}(?:old|of[ ]age|young)
    | y[./]?[ ]?o\.?(?:[awhb]{0,2}[mf])?(?![a-z])
    | (?:years?|yrs?|y|m/o|mo)\.?[ ,/]{0,2}(?:[mf]|male|female|man|woman|boy|girl|lady|gent\w*)\b
    | (?:st|nd|rd|th)[ ]birthday)""",
    re.IGNORECASE | re.VERBOSE,
)
_SEX = regex(
    r"(?:[MFmf]| ?/ ?[MF]| [MF]| (?i:male|female))(?![\w/+-])(?! (?i:cath|foley|sheath|drain|tube|stent|walk))"
)
_SEX_FIRST = regex(r"\s[MF]/$")
_MEASURED = regex(
    r"(?:\b(?:t|temp\w*|tmax|fever\w*|febrile|to|of|x|be|size|blocks?|walk\w*|mobil\w+|for|in|with|and)\W{0,3}"
    r"|\d(?! - )[\w, -]{0,3})$"
)
_AFTER_BIRTH_DATE = regex(r"(?:dob|d\.o\.b|birth|born)\b.{6,24}[( ]$")
_IN_YEARS = regex(r" ?(?:(?:y|yrs?|years?)\b|(?: ?[MF])?\))", re.IGNORECASE)
_YEARS_OF_SOMEONE = regex(r" ?(?:yr|y)\b(?! (?:h/?x|h/o|history|ago|of|post))", re.IGNORECASE)
_EVENT = regex(
    r"\b(?:died|deceased|passed|dx|diagnosed|mother|father|brother|sister|mum|mom|dad|aunt|uncle|grand\w+|[mp]g[mf]|menarche"
    r"|menopause|came|moved|retired|married|started|quit|left school)\b[^.;]{0,30} at $"
)
_IS = regex(
    r"\b(?:s?he|patient|pt|who|you|i|mother|father|mum|mom|dad|wife|husband|son|daughter|brother|sister)"
    r"(?: is| was| are| am|'s|'m)(?: now)? $"
)
_ENDS_CLAUSE = regex(
    r"[,.;)!?](?!\d)|\n|\t|  |$| (?:and|with|from|of|when|but|now|in|next|this|is)\b"
    r"| ?(?:y|yrs?|years)(?:[,.;)\t\n]|  | \d\d? ?m)"
)
_AFTER_NAME = frozenset({", ", " (", "\n(", " ", "\t", " | ", "  ", " is ", " was ", " is now ", ", now ", ", who is "})
_YEARS = regex(r" ?(?:y|yrs?|years)\b(?! ago)", re.IGNORECASE)
_ALIVE = regex(r"\b(?:living|alive|alive and well|a&w|deceased|died),? (?:at |\()?$")
_DECADE = regex(r"\b(?:his|her|their) (?:(?:early|mid|late)[ -])?$")


def _numbers(note: Note) -> Iterator[tuple[int, int]]:
    """The tokens of each number that is small enough to be an age."""
    spelled, stop = words("number"), 0
    for first in sorted([*note.where(spelled), *(i for i in note.numbers if len(note.keys[i]) < 4)]):
        if first < stop:
            continue
        stop = first + 1
        if note.keys[first] in spelled:
            while stop - first < 5 and note.gaps[stop] in (" ", "-"):
                if note.keys[stop] not in spelled and note.phrase(stop - 1, stop + 1) != "hundred and":
                    break
                stop += 1
        elif int(note.keys[first]) > _OLDEST or (
            note.gaps[first] in (".", "/", ":", ",") and note.keys[first - 1].isdigit()
        ):
            continue
        elif note.gaps[stop] == "." and note.keys[stop] == "5":
            stop += 1
        yield first, stop


def _fits_caption(note: Note, caption: str, first: int, end: int) -> bool:
    gap = note.gaps[first]
    if caption.startswith("age"):
        return (
            len(gap) < 12
            and gap.strip() in ("", ":", "=", "-", "(", "):", ",")
            and not re.match(r"[/:.]\d", note.text[end : end + 2])
        )
    # "d. 58" is an age at death, and "D. 58" a specimen.
    spaced = gap == ". " and note.words[first - 1] == "d" if caption == "d" else gap == " "
    ends = _ENDS_CLAUSE.match(note.text, end) or (caption in ("turned", "turns") and not UNIT.match(note.text, end))
    return spaced and len(note.keys[first]) > 1 and bool(ends)


def _is_great_age(note: Note, first: int, end: int) -> bool:
    """An age over 89 identifies, so it needs less evidence."""
    if not note.keys[first].isdigit() or not 89 < int(note.keys[first]) < 111:
        return False
    before = note.before(first)
    if _YEARS.match(note.text, end):
        return note.keys[first - 1] not in ("for", "of", "over", "than")
    if note.keys[first + 1] == "next" and note.gaps[first + 1] == " ":
        return True
    return (
        not UNIT.match(note.text, end)
        and note.gaps[first + 1] != "/"
        and bool(_IS.search(before) or _ALIVE.search(before))
    )


def _is_bare_age(note: Note, first: int, end: int) -> bool:
    text = note.text
    if _SEX_FIRST.search(text, max(0, note.starts[first] - 3), note.starts[first]) and note.opens_field(first - 1):
        return note.opens_field(first + 1)
    if _SEX.match(text, end):
        spaced = note.gaps[first][-1:] in (" ", "\n", "\t", "(", ":") or note.keys[first - 1] in (
            "clinical",
            "history",
            "details",
            "notes",
        )
        follows_code = len(note.keys[first - 1]) > 5 and note.keys[first - 1].isdigit()
        is_measure = not (note.opens_field(first) or follows_code) and _MEASURED.search(note.before(first, 14))
        return spaced and not note.keys[first].startswith("0") and not is_measure
    if _is_great_age(note, first, end):
        return True
    # "CLINICAL: 56 yr stock agent"
    if _YEARS_OF_SOMEONE.match(text, end) and (note.opens_sentence(first) or not note.gaps[first]):
        return note.keys[first - 1] in ("clinical", "details", "notes") and note.keys[first] > "17"
    if _IN_YEARS.match(text, end) and _AFTER_BIRTH_DATE.search(note.before(first)):
        return note.gaps[first].endswith("(") or note.keys[first + 1].startswith("y")
    if note.keys[first - 1] in ("at", "is", "was", "now", "are", "am", "s", "m") and _ENDS_CLAUSE.match(text, end):
        return bool(_EVENT.search(note.before(first, 50)) or _IS.search(note.before(first)))
    return (
        note.keys[first + 1] == "s"
        and note.keys[first].endswith("0")
        and _DECADE.search(note.before(first)) is not None
    )


def _follows_name(note: Note, first: int, end: int, name_ends: set[int]) -> bool:
    start = note.starts[first]
    led = any(start - len(link) in name_ends and note.text.startswith(link, start - len(link)) for link in _AFTER_NAME)
    if not led or _ENDS_CLAUSE.match(note.text, end):
        return led
    # "Edna PARFITT 93 CAP", on a handover sheet
    following = first + 1
    listed = (
        len(note.keys[first]) > 1 and note.gaps[following] in (" ", " #", " - ") and not note.words[following].islower()
    )
    return listed and note.keys[following].isalpha() and not UNIT.match(note.text, end) and not note.is_title(following)


def find_ages(note: Note, cues: Cues, people: Iterable[Span]) -> Iterator[Span]:
    captions = {
        after: note.keys[first] for first, after in cues["age"] if note.keys[first - 1] not in ("gestational", "bone")
    }
    name_ends = {span.end for span in people if span.label == "PATIENT"}
    for first, stop in _numbers(note):
        end = note.ends[stop - 1]
        if note.keys[stop] in ("cm", "mm", "x", "mg", "g") and note.gaps[stop] in ("", " ") and note.words[stop] != "G":
            continue
        if _OLD.match(note.text, end):
            yield note.span(first, stop, "AGE", "years-old", SURE)
        elif first in captions and _fits_caption(note, captions[first], first, end):
            yield note.span(first, stop, "AGE", "age-caption", SURE if captions[first].startswith("age") else LIKELY)
            # "ages 68 and 71"
            if captions[first] in ("ages", "aged") and not UNIT.match(note.text, note.ends[stop + 1]):
                captions[stop + (note.keys[stop] == "and")] = (
                    "ages" if note.keys[stop] == "and" or note.gaps[stop] == ", " else "d"
                )
        elif len(note.keys[first]) > 1 and _is_bare_age(note, first, end):
            yield note.span(first, stop, "AGE", "age-in-context", LIKELY)
        elif name_ends and _follows_name(note, first, end, name_ends):
            yield note.span(first, stop, "AGE", "age-after-name", LIKELY - 0.05)
