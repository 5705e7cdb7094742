"""Record numbers and other codes, with or without a caption."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.document import Span
from llmdeid.labels import CATEGORIES
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import Likeness, likeness
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark
from llmdeid.rules.terms import Terms
from llmdeid.temporal.patterns import regex

UNIT = regex(
    r"""[ ]?(?:%|/(?:[mud]?l|mm|cumm|hpf)|x[ ]?\d{1,2}\b
    | (?:[mcn]m|[mnpuk]?g|mcg|[mdu]l|cc|iu|u|units?|mmol|meq|c?gy|k?cal|copies|cells|cfu|steps|grams?|lbs?|mmhg|bpm
      |hours?|hrs?|days?|weeks?|wks?|months?|years?|yrs?|y/?o|mins?|minutes|times|patients)\b(?![:#]))""",
    re.IGNORECASE | re.VERBOSE,
)
"""What follows a measurement."""

_MOST_TOKENS = 16
_INNER_GAPS = ("", "-", "/", ".", "_")
_FILLERS = frozenset(
    {"no", "nos", "number", "num", "nbr", "nr", "id", "is", "was", "code", "ref", "of", "card", "ending"}
)
_GLUED_CAPTIONS = frozenset({"dob", "mrn", "dr", "sex", "age", "tel", "fax", "lab", "bed", "no", "id"})
_LEAD_IN = regex(r"[ \t.:#=()\[\"'*_-]{0,24}|[ :#]{0,4}\n[ \t]{0,8}")
_DATE_OR_NUMBER = regex(
    r"[0-3]?\d[/.-][0-3]?\d[/.-](?:\d\d|\d{4})|\d{4}-[01]\d-[0-3]\d(?:T.*)?|\d{1,2}/\d{1,4}|\d+\.\d{1,3}"
    r"|\d{1,2}-?[A-Za-z]{3}-?(?:\d\d|\d{4})|(?:19|20)\d\d[-/](?:19|20)?\d\d"
)
_NEXT_GROUP = regex(r" (?:\d{3}[A-Z]|\d{1,6}|[A-Z](?!\.\w))(?![\w:+]|[.,-]\d|/\d\d|/\d/)")
_SUFFIX = regex(r" 0\d(?![\w/:.-])")
_UDI = regex(r"\(01\) ?\d{14}(?: ?\(\d\d\) ?[A-Za-z\d-]{1,20}){0,4}")
_CLINICAL_CODE = regex(
    r"""(?:rs|nm_|np_|nct|ens[gt]|cosm|[cgpmr]\.|chr|icd|cpt|loinc|isrctn)[\d.-].*   # registers of variants and trials
    | [a-z]?-?\d{4,5}/\d | [mtpdf]-?\d{5} | (?:cd|ck|p)\d+-\d{5}                     # ICD-O, SNOMED, CPT
    | [a-z]\d{2,4}[a-z]{1,3}\d{0,2} | \d{1,2}[pq]\d.* | d\d{1,2}s\d+                  # variants and loci
    | [\d.]+(?:x[\d.]+)+[a-z]* | [1-9]\d{0,3}-[1-9]\d{0,3}[a-z]* | \d+000 | \d+[a-z]{2,5}   # sizes, ranges, amounts
    | [a-z]\d{1,2}(?:[-/.][a-z]?\d{1,2})+ | [\d.]+(?:/[\d.]{1,5})+                    # blocks, ratios""",
    re.IGNORECASE | re.VERBOSE,
)
_CODED_AS = regex(
    r"\b(?:cpt|snomed|loinc|icd|ndc|pmid|omim|isbn|doi|codes?|mbs|item|model|clone"
    r"|cat|load|count|platelets|plt|ck|hcg)\b\W*(?:\w+\W+)?$"
)
_TRUST_CODE = regex(r"\bR[A-Z]\d $")
_BILLED_STAIN = regex(r"-883(?:0[2-9]|1[1-3]|3[12]|4[12]|6[01])$")
_DIALLED = regex(r"\b(?:call\w*|ring|phone\w*|try|reach\w*|contact\w*|text|sms|cell|mob\w*|number)\b[^\n\d]{0,30}$")
_SHAPES = (
    ("SSN", "ssn", LIKELY + 0.05, regex(r"\d{3}-\d\d-\d{4}")),
    ("MEDICALRECORD", "record-and-site", LIKELY + 0.05, regex(r"\d{6,8}\.[A-Z]{3}")),
    (
        "IDNUM",
        "accession",
        LIKELY - 0.01,
        regex(r"\d\d[A-Z]{1,2}\d{5,8}[A-Z]?|[A-Z]{1,3}-?\d\d-\d{4,8}(?:-?[A-Z]\d?)?"),
    ),
    ("HEALTHPLAN", "medicare-beneficiary", LIKELY, regex(r"\d[A-Z]{2}\d-?[A-Z]{2}\d-?[A-Z]{2}\d\d")),
)
_GROUPED = regex(
    r"""(?<![\w.,/-])(?:
      (?P<ACCOUNT>\d{4}(?:[ ]\d{4}){3} | [3-6]\d{3}(?:-\d{4}){3})
    | (?P<HEALTHPLAN>[2-6]\d{3}[ ]\d{5}[ ]\d(?:[ /-]\d)?)
    | (?P<BIOID>[A-Z]\d{4}[ ]\d\d[ ]\d{6} | G\d{3}(?:[ ]\d{3}){4})
    | (?P<SSN>\d{3}[ ]\d\d[ ]\d{4})
    | (?P<IDNUM>[A-Z]{2}[ ]\d\d[ ]\d\d[ ]\d\d[ ][A-D] | [\dA-F]{8}(?:-[\dA-F]{4}){3}-[\dA-F]{12})
    | (?P<VEHICLE>(?=\d{0,3}[A-Z]\d{0,3}[A-Z])[A-HJ-NPR-Z\d]{12}\d{5})
    | (?P<DEVICE>[\dA-F]{2}(?::[\dA-F]{2}){5})
    )(?![\w/]|[.,]\d)""",
    re.VERBOSE,
)
_PLATE = regex(
    r"(?:[A-Z]{2}\d\d ?[A-Z]{3}|[A-Z]{2,3}[ -]\d{2,4}[A-Z]?|\d{1,4}[ -][A-Z]{3}"
    r"|\d\d?-\d{4,5}[A-Z]|\d[A-Z]{2} \d[A-Z]{2}|[A-Z\d]{1,4}(?:-[A-Z\d]{2,4}){1,2}"
    r"|[A-Z\d]{5,8}|[a-z]{2}\d\d ?[a-z]{3})(?![\w-])"
)


def _digits(code: str) -> int:
    return sum(map(str.isdigit, code))


def _in_code(note: Note, i: int) -> bool:
    """Whether token `i` can be part of a code, and is no word that a lost line break glued to one."""
    word = note.words[i]
    if word.isdigit() or len(word) == 1:
        return True
    if note.keys[i] in _GLUED_CAPTIONS:
        return False
    return len(word) <= 4 if word.isupper() else word.islower() and len(word) <= 3


def _is_inner(note: Note, i: int) -> bool:
    is_joined = note.gaps[i + 1] in ("", "-") and note.words[i + 1].isdigit()
    return (
        is_joined and note.words[i].isupper() and len(note.words[i - 1]) < 4 and likeness(note.keys[i]) > Likeness.NEVER
    )


def _read_code(note: Note, first: int) -> int:
    """The token after the code that starts at `first`."""
    stop = first + 1
    # Capitals between short runs of digits are the code's own, however many.
    while stop - first < _MOST_TOKENS and (_in_code(note, stop) or _is_inner(note, stop)):
        # Some laboratories write M,24.0518832.T
        has_prefix = (
            note.gaps[stop] == "," and stop == first + 1 and note.words[first].isalpha() and note.words[stop].isdigit()
        )
        starts_sentence = (
            note.gaps[stop] == "."
            and len(note.words[stop]) == 1
            and note.words[stop].isalpha()
            and note.gaps[stop - 1] != "."
        )
        if (note.gaps[stop] not in _INNER_GAPS and not has_prefix) or starts_sentence:
            break
        stop += 1
    return stop


def _read_groups(note: Note, first: int) -> int:
    """As `_read_code`, for a code that may be written in groups, such as 471 093 6628 or JT 48 20 71 C."""
    group, stop = first, _read_code(note, first)
    has_prefix = stop == first + 1 and note.words[first].isupper() and note.gaps[stop] == " "
    if has_prefix and note.words[stop].isdigit() and len(note.words[stop]) > 6:
        stop += 1
        return stop + bool(_SUFFIX.match(note.text, note.ends[stop - 1]))
    while stop - first < _MOST_TOKENS and note.ends[stop - 1] - note.starts[group] <= 6:
        if not _NEXT_GROUP.match(note.text, note.ends[stop - 1]) or UNIT.match(note.text, note.ends[stop]):
            break
        if note.words[stop].isalpha():
            return stop + (group > first)
        group, stop = stop, stop + 1
        if not note.gaps[stop] and len(note.words[stop]) == 1:
            return stop + 1
    return stop


def value_after(note: Note, stop: int) -> int | None:
    """The first token of the value whose caption ends before token `stop`."""
    for i in range(stop, stop + 4):
        if not _LEAD_IN.fullmatch(note.gaps[i]) or not note.words[i]:
            return None
        is_prefix = note.gaps[i + 1] == "-" and note.words[i].isupper() and note.words[i + 1].isdigit()
        if note.keys[i] not in _FILLERS or is_prefix:
            return i
    return None


def _is_value(note: Note, first: int, stop: int, weak: bool, marked: bool) -> bool:
    """Whether the tokens after a caption are a code. `marked` says that "no", "ID" or "#" came between."""
    code = note.text[note.starts[first] : note.ends[stop - 1]]
    digits = _digits(code)
    if UNIT.match(note.text, note.ends[stop - 1]) or _DATE_OR_NUMBER.fullmatch(code):
        return False
    if weak and not marked and _CLINICAL_CODE.fullmatch(code):
        return False
    if len(code) > 8 and not code.strip("1Il"):
        return False
    if code.isdigit():
        return digits >= (3 if marked else 4) + weak
    return digits >= 3 + weak or (
        len(code) >= 6 + (weak and not code[:4].isalpha()) and digits >= 2 and " " not in code
    )


def _captioned(note: Note, caption: int, after: int, label: str, weak: bool) -> Iterator[Span]:
    first = value_after(note, after)
    if first is None or (note.gaps[caption] == "-" and note.keys[caption - 1].isdigit()):
        return
    # Letters inside a code are no caption.
    if (
        len(note.keys[caption]) < 3
        and not note.gaps[caption]
        and not note.gaps[after]
        and note.keys[caption - 1].isdigit()
    ):
        return
    # "last 4 SSN 7731"
    if note.keys[first] == "ssn":
        return
    word = note.words[first]
    if not _in_code(note, first) and not (word.isupper() and note.touches_digit(first)):
        return
    # In "Ref: MRN-12345" the letters belong to the code.
    is_prefix = note.gaps[first] in ("", "-") and first == after and (weak or note.gaps[caption].strip() in (":", "#"))
    if is_prefix or (word.isalpha() and note.gaps[first + 1] == " " and (word.islower() or weak)):
        return
    marked = first > after or "#" in note.gaps[first] or (not weak and ":" in note.gaps[first])
    while _is_value(note, first, stop := _read_groups(note, first), weak, marked):
        confidence = LIKELY + 0.005 * (label != "IDNUM") if weak else SURE
        yield note.span(first, stop, label, f"captioned-{label.lower()}", confidence)
        if note.gaps[stop] not in (",", ", ") or len(note.words[stop]) != len(word):
            return
        if note.words[stop].isalpha() and note.gaps[stop + 1] == " ":
            return  # The next caption.
        first = stop


def _plates(note: Note, cues: Cues) -> Iterator[Span]:
    for section in ("VEHICLE", "weak VEHICLE"):
        for _, after in cues[section]:
            first = value_after(note, after)
            # A surgeon's plate has a model number, so only a vanity plate's full caption lets one digit do.
            fewest = 1 if note.keys[after - 2] in ("license", "licence", "number") else 2
            plate = first and _PLATE.match(note.text, note.starts[first])
            if (
                plate
                and fewest <= _digits(plate[0]) < len(plate[0]) - 1
                and not _CLINICAL_CODE.fullmatch(plate[0].replace("-", " "))
            ):
                yield mark(*plate.span(), "VEHICLE", "plate", SURE + 0.01 if section == "VEHICLE" else LIKELY + 0.02)


def _is_long_code(note: Note, first: int, stop: int, code: str) -> bool:
    digits = _digits(code)
    longest_run = max(len(word) for word in note.words[first:stop] if word.isdigit())
    if (code.isdigit() and digits < 6 and "#" not in note.gaps[first]) or (longest_run < 4 and digits < 7):
        return False
    # OCR reads a barcode's bars as ones.
    is_barcode = code.count("1") > 3 and code.count("1") * 3 > digits * 2
    has_decimal = "-" not in code and re.search(r"\d\.\d{1,2}(?!\d)|\d/\d\d?/\d\d", code) is not None
    if is_barcode or has_decimal or _DATE_OR_NUMBER.fullmatch(code) or _CLINICAL_CODE.fullmatch(code):
        return False
    return not UNIT.match(note.text, note.ends[stop - 1]) and not _CODED_AS.search(note.before(first, 24))


def _uncaptioned(note: Note) -> Iterator[Span]:
    stop = 0
    for i in note.numbers:
        is_short = len(note.words[i]) < 5 and note.gaps[i + 1] not in _INNER_GAPS and note.gaps[i] not in _INNER_GAPS
        if i < stop or is_short or len(note.words[i]) < 2:
            continue
        first = i
        while (
            first > stop and i - first < _MOST_TOKENS and note.gaps[first] in _INNER_GAPS and _in_code(note, first - 1)
        ):
            first -= 1
        if note.gaps[first] == "," and note.gaps[first + 1] == "." and len(note.words[first - 1]) == 1:
            first -= note.words[first - 1].isupper()
        stop = max(_read_code(note, first), i + 1)
        code = note.text[note.starts[first] : note.ends[stop - 1]]
        if len(code) < 5 or _digits(code) < 5:
            continue
        # OCR reads a barcode's bars as ones and letters, and a stain is billed as CD31-88342.
        if not code.strip("1Il") or _BILLED_STAIN.search(code):
            continue
        for label, rule, confidence, shape in _SHAPES:
            if shape.fullmatch(code):
                yield note.span(first, stop, label, rule, confidence)
                break
        else:
            if _is_long_code(note, first, stop, code):
                dialled = code.isdigit() and len(code) in (10, 11) and _DIALLED.search(note.before(first))
                # British record numbers start with the code of a trust: RJ1 4402918.
                if code.isdigit() and _TRUST_CODE.search(note.text, max(0, note.starts[first] - 5), note.starts[first]):
                    first -= 2
                yield note.span(first, stop, "PHONE" if dialled else "IDNUM", "long-code", GUESS)


def find_identifiers(note: Note, cues: Cues) -> Iterator[Span]:
    captioned = [
        span
        for weak in (False, True)
        for label in CATEGORIES["ID"]
        for caption, after in cues[f"weak {label}" if weak else label]
        if label != "VEHICLE"
        for span in _captioned(note, caption, after, label, weak)
    ]
    yield from captioned
    yield from _plates(note, cues)
    yield from _uncaptioned(note)
    for match in _UDI.finditer(note.text) if "01" in note.places else ():
        yield mark(*match.span(), "DEVICE", "udi", SURE + 0.01)
    starts = {(span.start, span.label) for span in captioned}
    for match in note.matches_at_numbers(_GROUPED):
        label = str(match.lastgroup)
        confidence = SURE if (match.start(), label) in starts else LIKELY + 0.01 * (label in ("ACCOUNT", "BIOID"))
        yield mark(*match.span(), label, "grouped-number", confidence)


def repeat_identifiers(note: Note, spans: Iterable[Span]) -> Iterator[Span]:
    """Further mentions of captioned codes, even where they are glued to their neighbours."""
    codes = {
        note.text[span.start : span.end]: span.label
        for span in spans
        if span.label in CATEGORIES["ID"] and span.confidence == SURE and span.end - span.start > 5
    }
    for start, end, label in Terms(codes).find(note, glued=True):
        yield mark(start, end, label, "repeated-code", SURE - 0.01)
