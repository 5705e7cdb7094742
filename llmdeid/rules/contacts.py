"""Telephone and fax numbers, e-mail and web addresses, and user names."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.identifiers import UNIT, value_after
from llmdeid.rules.lexicon import Likeness, is_medical, is_surname, likeness
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark
from llmdeid.temporal.patterns import regex

# Shapes, not numbering plans: a mistyped or retired number identifies as well as a valid one.
_PHONE = regex(
    r"""(?=[\d(+][\d ()./-]{3})(?<![\d/+])(?<!\d[.-])(?:
      \+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){6,10}
    | (?:1[ .-])?(?:\(\d{3}\)[ -]?\n?|\d{3}[ ./-]\n?)\d{3}[ .-]\n?\d{4}      # North America
    | (?:\(0\d\)[ ]?|0\d[ -])\d{4}[ -]?\d{4} | 1[38]00[ -]\d{3}[ -]?\d{3}   # Australia
    | 0\d{3}[ -]\d{3}[ -]?\d{3,4}
    | (?:\(0\d{2,4}\)[ ]?|0\d{2,4}[ -])\d{3,4}[ -]?\d{3,4}                  # Britain
    | 0[127]\d{9} | 04\d{8}
    )(?!\d|[.-]\d)""",
    re.VERBOSE,
)
_CAPTIONED_PHONE = regex(r"\d(?:[ .-]?\d){6,10}(?![\d/:])|\d(?:-?\d){2,5}(?![\d/:]|[.-]\d)")
_LOCAL_PHONE = regex(r"[2-9]\d\d-\d{4}(?![\d=-])")
_EIGHT_DIGITS = regex(r"[3-9]\d{3} \d{4}(?![ .-]?\d)")
_LAST_CUE = regex(
    r"\b(?:(?P<fax>e?fax\w*|facsimile|f(?=\W{1,3}$))|tel\w*|ph|phone\w*|call\w*|mob\w*|cell|ring)\b|\d{4}"
)
_EXTENSION = regex(r",? ?(?:x|ext\.?) ?(\d{2,5})\b")
_MAILBOX = regex(r"\w[\w.%+'-]{0,63}$")
_DOMAIN = regex(r"@(?:[A-Za-z\d-]{1,63}\.){1,5}(?:[a-z]{2,12}|[A-Z]{2,12})")
_SPELLED_EMAIL = regex(
    r"\b[\w.]{2,30}(?: dot \w{1,20}){0,2} at \w{2,20} dot (?:com|org|net|edu|co)(?: dot [a-z]{2})?\b"
)
_DOMAIN_LOGIN = regex(r"\b[A-Z]{3,15}\\[a-z]{4,20}\d{0,4}\b")
_HANDLE = regex(r"(?<![\w.])@[A-Za-z][\w.]{2,29}\w")
_URL = regex(r"(?:https?://|ftp://|www\.)[^\s<>\"]{2,2000}", re.IGNORECASE)
_SUFFIX = regex(
    r"\.(?:com|org|net|edu|gov|nhs|info|health|io|biz|app|example|(?:ly|me|gl|us|tv)(?=/\w)|(?:co|ac|asn|id)(?=\.[a-z]{2}\b))(?:\.[a-z]{2})?(?![a-z\d])(?:/[^\s<>\"]{0,500})?"
)
_HOST = regex(r"(?<![\w@.-])(?:[A-Za-z\d-]{1,63}\.){0,4}[A-Za-z\d-]{3,63}$")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_IPV4 = regex(rf"(?=\d\d)(?<![\w.]){_OCTET}(?:\.{_OCTET}){{3}}(?!\w|\.\d)")
_IPV6 = regex(r"(?<![\w:])[\da-f]{4}(?:(?::[\da-f]{1,4}){7}|(?::[\da-f]{1,4}){0,5}:(?::[\da-f]{1,4}){1,5})\b", re.I)
_THREE_DOTS_OR_COLONS = regex(r"[.:](?:\d{1,3}\.\d{1,3}\.|[\da-fA-F]{0,4}:[\da-fA-F]{0,4}:|:[\da-fA-F])")
_USERNAME = regex(r"[A-Za-z][A-Za-z\d]{1,24}(?:[._\\-][A-Za-z\d]{1,24}){0,2}(?![\w@])")
_LOGIN = regex(r"(?:[a-z]{3,16}|[A-Z]{5,16})\d{1,4}|[a-z]{1,12}[._][a-z]{3,16}\d{0,3}|[A-Z]{2,8}[._][A-Z]{2,12}")


def _is_nhs_number(number: str) -> bool:
    digits = [int(digit) for digit in number if digit.isdigit()]
    return len(digits) == 10 and sum(digit * (10 - place) for place, digit in enumerate(digits)) % 11 == 0


def _phone_or_fax(text: str, start: int, end: int) -> str:
    cues = list(_LAST_CUE.finditer(text[max(0, start - 80) : start].lower()))
    is_fax = (cues and cues[-1]["fax"]) or text[end : end + 6].lower().startswith((" (fax", " (f)"))
    return "FAX" if is_fax else "PHONE"


def _shaped_phones(note: Note, locale: str | None) -> Iterator[Span]:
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
    # Australians often leave out the area code.
    for i in [i for i in note.numbers if len(note.keys[i]) == 4 and note.keys[i - 1] in ("on", "at", "is")]:
        local = _EIGHT_DIGITS.match(text, note.starts[i])
        if local and not UNIT.match(text, local.end()):
            yield mark(*local.span(), _phone_or_fax(text, *local.span()), "local-phone", LIKELY)
    for i in [i for i in note.numbers if note.gaps[i] == "-" and note.gaps[i - 1] != "-"]:
        local = _LOCAL_PHONE.match(text, note.starts[i - 1])
        if local and not local[0].endswith("00") and not UNIT.match(text, local.end()):
            yield mark(*local.span(), _phone_or_fax(text, *local.span()), "local-phone", GUESS)


def _fewest_digits(note: Note, caption: int, after: int, weak: bool) -> int | None:
    """How long a number must be to follow this caption. None if the word is no caption here."""
    key = note.keys[caption]
    if key in ("x", "p"):
        # x5520, p31877
        if not note.gaps[caption] or not note.words[caption].islower():
            return None
        return 4 if note.gaps[after] in ("", ".") else 7
    if key in ("cell", "ph", "contact", "mobile", "home", "hm", "work"):
        return 7
    return 4 if weak or key == "extension" else 3


def _captioned_phones(note: Note, cues: Cues) -> Iterator[Span]:
    for section, label, weak in (("PHONE", "PHONE", False), ("FAX", "FAX", False), ("weak PHONE", "PHONE", True)):
        for caption, after in cues[section]:
            fewest = _fewest_digits(note, caption, after, weak)
            first = fewest and value_after(note, after)
            number = first and _CAPTIONED_PHONE.match(note.text, note.starts[first])
            if fewest and number and len(number[0]) >= fewest and not UNIT.match(note.text, number.end()):
                yield mark(*number.span(), label, "captioned-phone", GUESS + 0.1 if weak else LIKELY)
    # "FY1 #4471"
    for _, after in [*cues["degree"], *cues["role"]]:
        if note.gaps[after] in (" #", ", #") and note.words[after].isdigit() and 3 < len(note.words[after]) < 7:
            is_licence = note.keys[after - 1] in ("lmft", "lcsw", "licsw", "lmsw", "lpc", "lmhc", "lcpc")
            yield note.span(after, after + 1, "LICENSE" if is_licence else "PHONE", "staff-number", GUESS + 0.1)


def _addresses(note: Note) -> Iterator[Span]:
    text = note.text
    for domain in _DOMAIN.finditer(text):
        if mailbox := _MAILBOX.search(text, max(0, domain.start() - 64), domain.start()):
            yield mark(mailbox.start(), domain.end(), "EMAIL", "email", SURE + 0.02)
    for match in _URL.finditer(text) if "://" in text or "www" in note.places else ():
        yield mark(match.start(), match.start() + len(match[0].rstrip(".,;:!?)]'")), "URL", "url", SURE + 0.02)
    for suffix in _SUFFIX.finditer(text):
        if host := _HOST.search(text, max(0, suffix.start() - 100), suffix.start()):
            yield mark(host.start(), suffix.start() + len(suffix[0].rstrip(".,;:!?)]'")), "URL", "host", SURE + 0.01)
    for i in note.where({"dot"}):
        if spelled := _SPELLED_EMAIL.search(text, max(0, note.starts[i] - 60), note.ends[i] + 20):
            yield mark(*spelled.span(), "EMAIL", "spelled-email", SURE)
    for match in _DOMAIN_LOGIN.finditer(text) if "\\" in text else ():
        yield mark(*match.span(), "USERNAME", "domain-login", LIKELY)
    if _THREE_DOTS_OR_COLONS.search(text):
        for match in [*_IPV4.finditer(text), *_IPV6.finditer(text)]:
            yield mark(*match.span(), "IPADDR", "ip-address", SURE)
    if "@" in text:
        for match in _HANDLE.finditer(text):
            if likeness(match[0][1:].lower()) > Likeness.WORD:
                yield mark(*match.span(), "USERNAME", "handle", GUESS)


def _captioned_usernames(note: Note, cues: Cues) -> Iterator[Span]:
    for _, after in cues["USERNAME"]:
        first = value_after(note, after)
        if first is None or not (name := _USERNAME.match(note.text, note.starts[first])):
            continue
        is_login = not name[0].isalpha() or likeness(name[0].lower()) == Likeness.UNKNOWN
        if is_login and (note.gaps[first].strip() or not note.is_title(first)):
            yield mark(*name.span(), "USERNAME", "captioned-username", SURE)


def _is_initial_and_surname(word: str) -> bool:
    return len(word) > 4 and word.islower() and is_surname(word[1:]) and likeness(word) == Likeness.UNKNOWN


def _is_login(note: Note, first: int, name: str, signed: bool) -> bool:
    key, previous = note.keys[first], note.keys[first - 1]
    if len(key) > 6 and is_medical(key):
        return False
    if _LOGIN.fullmatch(name):
        if name[-1].isdigit():
            return likeness(key) > Likeness.WORD and (len(key) > 4 or previous == "by" or signed)
        return signed and (likeness(key) > Likeness.WORD or ":" in note.gaps[first])
    is_stamped = previous.isdigit() or (previous == "by" and (signed or note.keys[first - 2].isdigit()))
    is_unknown = name == key and len(key) > 4 and likeness(key) == Likeness.UNKNOWN
    if name == key and _is_initial_and_surname(key):
        return is_stamped or signed or previous in ("by", "am", "pm")
    is_stamped |= previous in ("am", "pm") and note.opens_field(first)
    return is_stamped and is_unknown and note.opens_sentence(first + 1)


def _logins(note: Note, cues: Cues) -> Iterator[Span]:
    """User names where a system stamps them: after "by", after a clock time, or at the very end."""
    signed = {after for section in ("staff verb", "staff field") for _, after in cues[section]}
    starts = signed | {i + 1 for i in note.where({"by", "under", "as"})}
    starts |= {i + 1 for i in note.where({"am", "pm"}) if note.keys[i - 1].isdigit()}
    starts |= {
        i + 1 for i in note.numbers if note.gaps[i] == ":" and note.keys[i - 1].isdigit() and "\n" in note.gaps[i + 2]
    }
    starts |= {i - 1 for i in note.numbers if not note.gaps[i] and _is_initial_and_surname(note.words[i - 1])}
    starts.add(bisect_left(note.starts, note.text.rstrip().rfind(" ")))
    for first in sorted(starts):
        name = _USERNAME.match(note.text, note.starts[first])
        if (
            name
            and note.gaps[first]
            and "\n" not in note.gaps[first]
            and _is_login(note, first, name[0], first in signed)
        ):
            yield mark(*name.span(), "USERNAME", "login", LIKELY + 0.05)


def find_contacts(note: Note, cues: Cues, locale: str | None) -> Iterator[Span]:
    yield from _shaped_phones(note, locale)
    yield from _addresses(note)
    for find in (_captioned_phones, _captioned_usernames, _logins):
        yield from find(note, cues)
