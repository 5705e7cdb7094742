"""Telephone and fax numbers, e-mail and web addresses, and user names."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT, value_after
from llmdeid.rules.lexicon import Likeness, is_given, likeness
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark

# Shapes, not numbering plans: a mistyped or retired number identifies as well as a valid one.
_PHONE = re.compile(
    r"""(?=[\d(+])(?<![\d/+])(?<!\d[.-])(?:
      \+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){6,10}
    | (?:1[ .-])?(?:\(\d{3}\)[ -]?\n?|\d{3}[ ./-]\n?)\d{3}[ .-]\n?\d{4}      # North America
    | (?:\(0\d\)[ ]?|0\d[ -])\d{4}[ -]?\d{4} | 1[38]00[ -]\d{3}[ -]?\d{3}   # Australia
    | 0\d{3}[ -]\d{3}[ -]?\d{3,4}
    | (?:\(0\d{2,4}\)[ ]?|0\d{2,4}[ -])\d{3,4}[ -]?\d{3,4}                  # Britain
    | 0[127]\d{9} | 04\d{8}
    )(?!\d|[.-]\d)""",
    re.VERBOSE,
)
_CAPTIONED_PHONE = re.compile(r"\d(?:[ .-]?\d){6,10}(?![\d/:])|\d(?:-?\d){2,5}(?![\d/:]|[.-]\d)")
_LOCAL_PHONE = re.compile(r"[2-9]\d\d-\d{4}(?![\d-])")
_LAST_CUE = re.compile(
    r"\b(?:(?P<fax>e?fax\w*|facsimile|f(?=\W{1,3}$))|tel\w*|ph|phone\w*|call\w*|mob\w*|cell|ring)\b|\d{4}"
)
_EXTENSION = re.compile(r",? ?(?:x|ext\.?) ?(\d{2,5})\b")
_MAILBOX = re.compile(r"\w[\w.%+'-]{0,63}$")
_DOMAIN = re.compile(r"@(?:[A-Za-z\d-]{1,63}\.){1,5}(?:[a-z]{2,12}|[A-Z]{2,12})")
_HANDLE = re.compile(r"(?<![\w.])@[A-Za-z][\w.]{2,29}\w")
_URL = re.compile(r"(?:https?://|ftp://|www\.)[^\s<>\"]{2,2000}", re.IGNORECASE)
_SUFFIX = re.compile(
    r"\.(?:com|org|net|edu|gov|nhs|info|health|io|co(?=\.))(?:\.[a-z]{2})?(?![a-z\d])(?:/[^\s<>\"]{0,500})?"
)
_HOST = re.compile(r"(?<![\w@.-])(?:[A-Za-z\d-]{1,63}\.){0,4}[A-Za-z\d-]{3,63}$")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_IPV4 = re.compile(rf"(?=\d\d)(?<![\w.]){_OCTET}(?:\.{_OCTET}){{3}}(?!\w|\.\d)")
_IPV6 = re.compile(
    r"(?<![\w:])[\da-f]{4}(?:(?::[\da-f]{1,4}){7}|(?::[\da-f]{1,4}){0,5}:(?::[\da-f]{1,4}){1,5})\b", re.I
)
_USERNAME = re.compile(r"[A-Za-z][A-Za-z\d]{1,24}(?:[._\\-][A-Za-z\d]{1,24}){0,2}(?![\w@])")
_LOGIN = re.compile(r"(?:[a-z]{3,16}|[A-Z]{5,16})\d{1,4}|[a-z]{1,12}[._][a-z]{3,16}\d{0,3}|[A-Z]{2,8}[._][A-Z]{2,12}")


def _is_nhs_number(number: str) -> bool:
    digits = [int(digit) for digit in number if digit.isdigit()]
    return len(digits) == 10 and sum(digit * (10 - place) for place, digit in enumerate(digits)) % 11 == 0


def _phone_or_fax(text: str, start: int, end: int) -> str:
    cues = list(_LAST_CUE.finditer(text[max(0, start - 80) : start].lower()))
    is_fax = (cues and cues[-1]["fax"]) or text[end : end + 6].lower().startswith((" (fax", " (f)"))
    return "FAX" if is_fax else "PHONE"


def _phones(note: Note, cues: Cues, locale: str | None) -> Iterator[Span]:
    text = note.text
    for match in _PHONE.finditer(text):
        if len(set(match[0]) - set(" .-")) < 3 or (match[0][0] != "(" and UNIT.match(text, match.end())):
            continue
        spaced = re.fullmatch(r"[1-9]\d\d \d{3} \d{4}", match[0])
        if spaced and (locale == "en_GB" or (locale is None and _is_nhs_number(match[0]))):
            yield mark(*match.span(), "HEALTHPLAN", "nhs-number", LIKELY)
            continue
        yield mark(*match.span(), _phone_or_fax(text, *match.span()), "phone", SURE - 0.02)
        if extension := _EXTENSION.match(text, match.end()):
            yield mark(*extension.span(1), "PHONE", "extension", LIKELY)
    for section in ("PHONE", "FAX", "weak PHONE"):
        for caption, after in cues[section]:
            first = value_after(note, after)
            number = first and _CAPTIONED_PHONE.match(text, note.starts[first])
            if not number or UNIT.match(text, number.end()):
                continue
            key, size = note.keys[caption], len(number[0])
            if key in ("x", "p") and (
                note.gaps[caption] == "" or note.words[caption] == "P" or (size < 7 and note.gaps[after])
            ):
                continue
            if size >= (
                7 if key in ("cell", "ph", "contact", "mobile") else 4 if "weak" in section or key == "extension" else 3
            ):
                label = section.removeprefix("weak ")
                yield mark(*number.span(), label, "captioned-phone", GUESS + 0.1 if "weak" in section else LIKELY)
    # "FY1 #4471"
    for _, after in [*cues["degree"], *cues["role"]]:
        if note.gaps[after] in (" #", ", #") and note.words[after].isdigit() and 3 < len(note.words[after]) < 7:
            yield note.span(after, after + 1, "PHONE", "pager", GUESS + 0.1)
    for i in [i for i, gap in enumerate(note.gaps) if gap == "-" and len(note.words[i]) == 4]:
        local = _LOCAL_PHONE.match(text, note.starts[i - 1])
        if local and note.gaps[i - 1] != "-" and not local[0].endswith("00") and not UNIT.match(text, local.end()):
            yield mark(*local.span(), _phone_or_fax(text, *local.span()), "local-phone", GUESS)


def _addresses(text: str) -> Iterator[Span]:
    for domain in _DOMAIN.finditer(text):
        if mailbox := _MAILBOX.search(text, max(0, domain.start() - 64), domain.start()):
            yield mark(mailbox.start(), domain.end(), "EMAIL", "email", SURE + 0.02)
    for match in _URL.finditer(text):
        yield mark(match.start(), match.start() + len(match[0].rstrip(".,;:!?)]'")), "URL", "url", SURE + 0.02)
    for suffix in _SUFFIX.finditer(text):
        if host := _HOST.search(text, max(0, suffix.start() - 100), suffix.start()):
            yield mark(host.start(), suffix.start() + len(suffix[0].rstrip(".,;:!?)]'")), "URL", "host", SURE + 0.01)
    for pattern in (_IPV4, _IPV6):
        for match in pattern.finditer(text):
            yield mark(*match.span(), "IPADDR", "ip-address", SURE)
    if "@" in text:
        for match in _HANDLE.finditer(text):
            if likeness(match[0][1:].lower()) > Likeness.WORD:
                yield mark(*match.span(), "USERNAME", "handle", GUESS)


def _usernames(note: Note, cues: Cues) -> Iterator[Span]:
    for _, after in cues["USERNAME"]:
        first = value_after(note, after)
        name = first and _USERNAME.match(note.text, note.starts[first])
        if first and name and (not name[0].isalpha() or likeness(name[0].lower()) == Likeness.UNKNOWN):
            if note.gaps[first].strip() or not note.is_title(first):
                yield mark(*name.span(), "USERNAME", "captioned-username", SURE)
    signed = {after for section in ("staff verb", "staff field") for _, after in cues[section]}
    candidates = [i for i in range(1, note.count) if note.keys[i - 1] in ("by", "under") or i in signed]
    # The author of a log entry follows its clock time.
    candidates += [
        i + 1 for i, gap in enumerate(note.gaps) if gap == ":" and note.keys[i].isdigit() and "\n" in note.gaps[i + 2]
    ]
    candidates.append(bisect_left(note.starts, note.text.rstrip().rfind(" ")))
    for first in candidates:
        name = _USERNAME.match(note.text, note.starts[first])
        if not name or not note.gaps[first] or "\n" in note.gaps[first]:
            continue
        key = note.keys[first]
        if _LOGIN.fullmatch(name[0]):
            if (likeness(key) > Likeness.WORD and (name[0][-1].isdigit() or first in signed)) or (
                first in signed
                and note.keys[first - 1] != "physician"
                and ":" in note.gaps[first]
                and not name[0][-1].isdigit()
            ):
                yield mark(*name.span(), "USERNAME", "login", LIKELY + 0.05)
        elif name[0] == key and likeness(key) == Likeness.UNKNOWN and not is_given(key):
            by_system = note.keys[first - 1].isdigit() or (
                note.keys[first - 1] == "by" and (first in signed or note.keys[first - 2].isdigit())
            )
            if by_system and len(key) > 4 and note.opens_sentence(first + 1):
                yield mark(*name.span(), "USERNAME", "login", LIKELY + 0.05)


def find_contacts(note: Note, cues: Cues, locale: str | None) -> Iterator[Span]:
    yield from _phones(note, cues, locale)
    yield from _addresses(note.text)
    yield from _usernames(note, cues)
