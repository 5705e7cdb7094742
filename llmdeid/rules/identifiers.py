"""Record numbers and other codes, with or without a caption."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.document import Span
from llmdeid.labels import CATEGORIES
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import Likeness, likeness
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark
from llmdeid.rules.terms import Terms

_LONGEST = 16
"""Tokens in one code."""
_FILLERS = frozenset(
    {"no", "nos", "number", "num", "nbr", "nr", "id", "is", "was", "code", "ref", "of", "card", "ending"}
)
_LEAD_IN = re.compile(r"[ \t.:#=(\[\"'*_-]{0,24}|[ :#]{0,4}\n[ \t]{0,8}")
UNIT = re.compile(
    r" ?(?:%|(?:[mcn]m|[mnpuk]?g|mcg|[mdu]l|cc|iu|u|units?|mmol|meq|c?gy|k?cal|copies|cells|cfu|steps|grams?|lbs?|mmhg|bpm"
    r"|hours?|hrs?|days?|weeks?|wks?|months?|years?|yrs?|y/?o|mins?|minutes|times|patients)\b|/(?:[mud]?l|mm|cumm|hpf)| ?x ?\d)",
    re.IGNORECASE,
)
_DATE_OR_NUMBER = re.compile(
    r"\d{1,2}[/.-]\d{1,2}[/.-](?:\d\d|\d{4})|\d{4}-\d\d-\d\d(?:T.*)?|\d{1,2}/\d{1,4}|\d+\.\d{1,3}"
    r"|\d{1,2}-?[A-Za-z]{3}-?(?:\d\d|\d{4})|(?:19|20)\d\d[-/](?:19|20)?\d\d"
)
_NEXT_GROUP = re.compile(r" (?:\d{1,6}|[A-Z](?!\.))(?![\w/:+]|[.,-]\d)")
_CLINICAL_CODE = re.compile(
    r"(?:rs|nm_|np_|nct|ens[gt]|cosm|[cgpmr]\.|chr|icd|cpt|loinc|isrctn)[\d.-].*|[a-z]-?\d{4,5}/\d|\d{4}/\d.*|[mtpdf]-?\d{5}"
    r"|[a-z]\d{2,4}[a-z]{1,3}\d{0,2}|\d+(?:\.\d+)?(?:x\d+(?:\.\d+)?)+[a-z]*|\d{1,5}-\d{1,4}[a-z]*|\d+000|\d+[a-z]{2,5}"
    r"|[a-z]\d{1,2}(?:[-/.][a-z]?\d{1,2})+|[\d.]+(?:/[\d.]{1,5})+|[10il.-]+",
    re.IGNORECASE,
)
_CODED_AS = re.compile(
    r"\b(?:cpt|snomed|loinc|icd|ndc|pmid|omim|isbn|doi|codes?|read|mbs|item|model|clone|cat|load|count)\b\W*(?:\w+\W+)?$"
)
_SHAPES = (
    ("SSN", "ssn", SURE, re.compile(r"\d{3}-\d\d-\d{4}")),
    ("MEDICALRECORD", "record-and-site", SURE, re.compile(r"\d{6,8}\.[A-Z]{3}")),
    ("IDNUM", "accession", SURE, re.compile(r"\d\d[A-Z]{1,2}\d{5,8}[A-Z]?|[A-Z]{1,3}-?\d\d-\d{4,8}(?:-?[A-Z]\d?)?")),
    ("VEHICLE", "vin", LIKELY, re.compile(r"(?=.*[A-Z].*[A-Z].*[A-Z])[A-HJ-NPR-Z\d]{12}\d{5}")),
    ("HEALTHPLAN", "medicare-beneficiary", LIKELY, re.compile(r"\d[A-Z]{2}\d-?[A-Z]{2}\d-?[A-Z]{2}\d\d")),
)
_SPACED = re.compile(
    r"(?<![\w.,/-])(?=[0-9A-Z])(?:(?P<ACCOUNT>\d{4}(?: \d{4}){3})|(?P<HEALTHPLAN>[2-6]\d{3} \d{5} \d(?:[ /-]\d)?)"
    r"|(?P<SSN>\d{3} \d\d \d{4})|(?P<IDNUM>[A-Z]{2} \d\d \d\d \d\d [A-D]|[\dA-F]{8}(?:-[\dA-F]{4}){3}-[\dA-F]{12})"
    r"|(?P<DEVICE>[\dA-F]{2}(?::[\dA-F]{2}){5})|(?P<VEHICLE>[A-Z]{2}[0-26-7]\d [A-Z]{3}))(?![\w/]|[.,]\d)"
)
_PLATE = re.compile(
    r"(?=[A-Za-z -]{0,5}\d)(?:[A-Z\d]{1,4}[ -][A-Z\d]{2,4}(?:-[A-Z\d]{2,3})?|[A-Z\d]{5,17}|[a-z]{2}\d\d ?[a-z]{3})\b"
)
_ON_THE_ROAD = re.compile(r"\b(?:reg|registration|car|van|truck|vehicle|ute|driving|drove|tag)\b")


def _in_code(note: Note, i: int) -> bool:
    """Whether token `i` can be part of a code, and is no word that a lost line break glued to one."""
    word = note.words[i]
    if word.isdigit() or len(word) == 1:
        return True
    if not word or note.keys[i] in ("dob", "mrn", "dr", "sex", "age", "tel", "fax", "lab", "bed", "no", "id"):
        return False
    return len(word) <= 4 if word.isupper() else word.islower() and len(word) <= 3


def _read_code(note: Note, first: int) -> int:
    """The token after the code that starts at `first`."""
    stop = first + 1
    while stop - first < _LONGEST and note.gaps[stop] in ("", "-", "/", ".", "_") and _in_code(note, stop):
        if note.gaps[stop] == "." and note.words[stop].isalpha() and len(note.words[stop]) == 1:
            break
        stop += 1
    return stop


def _read_groups(note: Note, first: int) -> int:
    """As `_read_code`, for a code that may be written in groups, such as 471 093 6628."""
    group, stop = first, _read_code(note, first)
    while stop - first < _LONGEST and note.ends[stop - 1] - note.starts[group] <= 6:
        end = note.ends[stop - 1]
        if not _NEXT_GROUP.match(note.text, end) or UNIT.match(note.text, note.ends[stop]):
            break
        is_check_letter = note.words[stop].isalpha()
        if is_check_letter and group == first:
            break
        group, stop = stop, stop + 1
        if is_check_letter:
            break
    return stop


def _digits(code: str) -> int:
    return sum(map(str.isdigit, code))


def value_after(note: Note, stop: int) -> int | None:
    """The first token of the value whose caption ends before token `stop`."""
    for i in range(stop, stop + 4):
        if not _LEAD_IN.fullmatch(note.gaps[i]) or not note.words[i]:
            return None
        if note.keys[i] not in _FILLERS or (note.gaps[i + 1] in ("", "-") and note.words[i + 1].isdigit() and i > stop):
            return i
    return None


def _captioned(note: Note, cues: Cues, label: str, weak: bool) -> Iterator[Span]:
    for caption, after in cues[f"weak {label}" if weak else label]:
        first = value_after(note, after)
        if first is None or (note.gaps[caption] == "-" and note.keys[caption - 1].isdigit()):
            continue
        if label == "VEHICLE" and (plate := _PLATE.match(note.text, note.starts[first])):
            if plate[0].isupper() and _digits(plate[0]) > 1 and not UNIT.search(plate[0][-3:].replace("U", "")):
                yield mark(*plate.span(), label, "plate", SURE)
            continue
        if not _in_code(note, first) and not (note.words[first].isupper() and note.touches_digit(first)):
            continue
        if note.words[first].islower() and note.gaps[first + 1] == " ":
            continue
        # In MRN-12345 or SN4471 under a caption of its own, the letters belong to the code.
        if note.gaps[first] in ("", "-") and first == after and (weak or note.gaps[caption].strip() in (":", "#")):
            continue
        while True:
            stop = _read_groups(note, first)
            code = note.text[note.starts[first] : note.ends[stop - 1]]
            marked = first > after or "#" in note.gaps[first]
            if _digits(code) < (3 if not weak else 4 if marked or not code.isdigit() else 5):
                break
            if UNIT.match(note.text, note.ends[stop - 1]) or _DATE_OR_NUMBER.fullmatch(code):
                break
            if weak and not marked and _CLINICAL_CODE.fullmatch(code):
                break
            if (
                code.isdigit()
                and len(code) < 5
                and not marked
                and ":" not in note.gaps[first]
                and len(note.keys[caption]) != 3
            ):
                break
            yield note.span(first, stop, label, f"captioned-{label.lower()}", LIKELY if weak else SURE)
            if note.gaps[stop] not in (",", ", ") or len(note.words[stop]) != len(note.words[first]):
                break
            first = stop


def _uncaptioned(note: Note) -> Iterator[Span]:
    stop = 0
    for i in [i for i, word in enumerate(note.words) if len(word) > 2 and word.isdigit()]:
        if i < stop:
            continue
        first = i
        while (
            first > stop
            and i - first < _LONGEST
            and note.gaps[first] in ("", "-", "/", ".", "_")
            and _in_code(note, first - 1)
        ):
            first -= 1
        stop = max(_read_code(note, first), i + 1)
        code = note.text[note.starts[first] : note.ends[stop - 1]]
        if _digits(code) < 5:
            continue
        for label, rule, confidence, shape in _SHAPES:
            if shape.fullmatch(code):
                yield note.span(first, stop, label, rule, confidence - 0.05)
                break
        else:
            if _looks_like_identifier(note, first, stop, code):
                yield note.span(first, stop, _label_by_line(note, first, code), "long-code", GUESS)


def _looks_like_identifier(note: Note, first: int, stop: int, code: str) -> bool:
    if code.isdigit() and len(code) < 6 and "#" not in note.gaps[first]:
        return False
    # OCR reads a barcode's bars as ones.
    if code.count("1") > 5 and code.count("1") * 3 > _digits(code) * 2:
        return False
    if max(len(word) for word in note.words[first:stop] if word.isdigit()) < 4 and _digits(code) < 7:
        return False
    return not (
        _DATE_OR_NUMBER.fullmatch(code)
        or _CLINICAL_CODE.fullmatch(code)
        or re.search(r"\d\.\d|\d[/-]\d\d?[/-]\d\d", code[:12]) is not None
        and "-" not in code
        or UNIT.match(note.text, note.ends[stop - 1])
        or _CODED_AS.search(note.before(first, 24))
    )


def _label_by_line(note: Note, first: int, code: str) -> str:
    """A plain number in a patient's banner is most often the record number."""
    beside_name = any(note.is_capital(i) and likeness(note.keys[i]) > Likeness.WORD for i in range(first - 3, first))
    plain = re.fullmatch(r"[A-Z]{0,2}\d{6,9}", code)
    return "MEDICALRECORD" if plain and beside_name and "\n" not in note.gaps[first] else "IDNUM"


def find_identifiers(note: Note, cues: Cues) -> Iterator[Span]:
    for weak in (False, True):
        for label in CATEGORIES["ID"]:
            yield from _captioned(note, cues, label, weak)
    yield from _uncaptioned(note)
    for match in _SPACED.finditer(note.text):
        context = note.text[max(0, match.start() - 40) : match.start()].lower()
        if match.lastgroup != "VEHICLE" or _ON_THE_ROAD.search(context):
            yield mark(*match.span(), str(match.lastgroup), "grouped-number", LIKELY)


def repeat_identifiers(note: Note, spans: Iterable[Span]) -> Iterator[Span]:
    """Further mentions of captioned codes, even where they are glued to their neighbours."""
    codes = {
        note.text[span.start : span.end]: span.label
        for span in spans
        if span.label in CATEGORIES["ID"] and span.confidence == SURE and span.end - span.start > 5
    }
    for start, end, label in Terms(codes).find(note, glued=True):
        yield mark(start, end, label, "repeated-code", SURE - 0.01)
