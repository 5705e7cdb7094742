"""Names of patients, relatives and staff, found by the words around them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from llmdeid.document import Span
from llmdeid.labels import CATEGORIES
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import Likeness, derived, is_everyday, is_given, is_surname, likeness, words
from llmdeid.rules.names import Cue, is_initial, read_backwards, read_inverted, read_name
from llmdeid.rules.note import GUESS, LIKELY, SURE, Note, mark

UNSETTLED = "PERSON"
"""The label of a name whose cue doesn't say whose it is, until `roles.settle` has seen the whole note."""

_FIELD_GAP = re.compile(r" ?[:=-][ \t]{0,30}[\"(]?|\t{1,4}|(?: ?:)? {0,4}\n[ \t]{0,8}")
_APPOSITION = frozenset({" ", ", ", " (", ": ", ":", " - ", ' "', "(", ",", "\n", ' ("', ":\t"})
_NAME_PARTS = frozenset(
    {"first", "firstname", "given", "forename", "middle", "middlename", "last", "lastname", "surname", "family"}
)
_ALSO_ABBREVIATIONS = frozenset(
    {"ms", "mr", "dr", "miss", "master", "doc", "doctor", "doctors", "fr", "lady", "rev", "judge", "officer", "mx"}
)
_AMBIGUOUS_DEGREES = frozenset(
    {"do", "ma", "pa", "pt", "ot", "rt", "rd", "rm", "f", "st", "ct", "ms", "cns", "md", "mrcp", "mph"}
)
_BANNER = re.compile(
    r"(?: \((?:Mrs?|Ms|Miss|Mx)\))?[ \t,(|-]{1,12}(?:(?:mrn|urn?|dob|d\.o\.b|nhs|born|hosp no|date of birth|mr#)\b"
    r"|\d{1,3} ?(?:[mf]\b|y/?o|y\.o|yrs?\b|y\b|-?years?[ -]old)|[a-z]?\d{6,10}\b|\d\d?/\d\d?/(?:19|20)\d\d)"
    r"| is an? (?:\w+ )?\d{1,3}[ -]?(?:y|month)|, an? \d{1,3}[ -]?y",
    re.IGNORECASE,
)


def _name_list(
    note: Note, first: int, stop: int, label: str, rule: str, confidence: float, plural: bool
) -> Iterator[Span]:
    """A name and those that "and" or a slash joins to it. A full stop after a last initial belongs to the name."""
    for _ in range(8):
        dotted = len(note.words[stop - 1]) == 1 and note.gaps[stop].startswith(".") and not note.is_title(stop)
        yield mark(note.starts[first], note.ends[stop - 1] + dotted, label, rule, confidence)
        if note.gaps[stop] in ("/", " / ", " & ", "; ") or (plural and note.gaps[stop] == ", "):
            first = stop + (note.keys[stop] == "and")
        elif note.keys[stop] == "and" and note.gaps[stop] == note.gaps[stop + 1] == " ":
            first = stop + 1
        else:
            return
        stop = read_name(note, first, Cue.FAIR if plural else Cue.WEAK)
        if stop == first or not (plural or is_given(note.keys[first]) or is_surname(note.keys[first])):
            return
        confidence = min(confidence, LIKELY)


def _titled(note: Note, cues: Cues) -> Iterator[Span]:
    for section, label in (("staff title", "DOCTOR"), ("title", UNSETTLED)):
        for title, first in cues[section]:
            key, gap = note.keys[title], note.gaps[first]
            if gap not in (" ", ". ", ".", "", "  ", ".  ", "\n", ".\n", " \n", " .") or note.gaps[title] == "'":
                continue
            cue = Cue.FAIR if "\n" in gap or (len(key) > 4 and "." in gap) else Cue.FIRM
            if key in _ALSO_ABBREVIATIONS and not note.is_title(title):
                # "MS flare", "mild MR. Normal LV", "the doctor said"
                unlike = note.words[title].isupper() != note.words[first].isupper() and len(note.words[first]) > 1
                if (
                    key != "dr"
                    and (note.keys[title - 1].isdigit() or (unlike and "." in gap))
                    and note.gaps[title] in ("", " ")
                ):
                    continue
                cue = cue if key == "dr" else Cue.WEAK if len(key) > 4 or unlike else Cue.FAIR
            stop = read_name(note, first, cue)
            if stop == first + 1 and note.words[first].isupper() and note.is_title(stop) and is_given(note.keys[stop]):
                stop = read_inverted(note, first, cue)
            if stop == first and cue == Cue.FIRM and gap in (" ", ". ") and note.words[first].isupper():
                stop += is_initial(note, first) and note.is_title(title) and note.keys[first] not in "ai"
            if stop > first:
                confidence = SURE if cue == Cue.FIRM else LIKELY
                yield from _name_list(note, first, stop, label, "title", confidence, key in ("drs", "doctors"))


def _fields(note: Note, cues: Cues) -> Iterator[Span]:
    staff = {first for _, first in cues["staff field"]}
    for section, label in (("staff field", "DOCTOR"), ("patient field", "PATIENT")):
        for caption, first in cues[section]:
            gap, key = note.gaps[first], note.keys[caption]
            heads = note.opens_field(caption) or note.gaps[caption] == ""
            if not (_FIELD_GAP.fullmatch(gap) or (gap == "" and note.is_title(first))) or (
                ":" not in gap and not heads
            ):
                continue
            if gap == "-" or (label == "PATIENT" and first in staff):
                continue
            if (
                key == "name"
                and not heads
                and note.gaps[caption] in (" ", "_")
                and likeness(note.keys[caption - 1]) <= Likeness.AMBIGUOUS
            ):
                continue
            if (
                key == "name"
                and note.keys[caption - 1] in ("site", "facility", "test", "drug")
                and "\n" not in note.gaps[caption]
            ):
                continue
            is_part = key in _NAME_PARTS
            if is_part and note.words[first].isalpha() and note.opens_field(first + 1) and gap.count("\n") < 2:
                if likeness(note.keys[first]) > Likeness.NEVER:
                    yield note.span(first, first + 1, label, "name-field", SURE)
                continue
            named = is_part or note.keys[first - 1] == "name" or key in ("patient", "pt", "client")
            cue = Cue.FIRM if is_part or (named and "\n" not in gap) else Cue.WEAK if "\n" in gap else Cue.FAIR
            if note.keys[first] in ("mr", "mrs", "ms", "miss", "mx", "master"):
                first, cue = first + 1, Cue.FIRM
            stop = read_inverted(note, first, cue)
            best = max((likeness(word) for word in note.keys[first:stop]), default=Likeness.NEVER)
            if best > Likeness.WORD and (stop - first > 1 or cue == Cue.FIRM or _is_listed(note.keys[first])):
                confidence = SURE if named or stop - first > 1 and best == Likeness.NAME else LIKELY
                yield from _name_list(
                    note, first, stop, label, "name-field", confidence, key in ("present", "attendees")
                )


def _is_listed(key: str) -> bool:
    return is_given(key) or is_surname(key)


def _after_cues(note: Note, cues: Cues) -> Iterator[Span]:
    for section, label, cue in (
        ("staff verb", "DOCTOR", Cue.FAIR),
        ("relative", "PATIENT", Cue.FAIR),
        ("role", "DOCTOR", Cue.FAIR),
        ("person cue", UNSETTLED, Cue.WEAK),
    ):
        for start, first in cues[section]:
            gap, key = note.gaps[first], note.keys[start]
            if gap not in _APPOSITION and not (gap == "" and note.is_capital(first) and len(key) > 2):
                continue
            if section == "relative" and note.keys[first] in ("is", "named", "called") and note.is_title(first + 1):
                first += 1
            reader = read_inverted if section == "staff verb" or key in ("labelled", "labeled") else read_name
            loose = gap in (", ", ",", "\n", ": ", ":") and section != "staff verb"
            stop = reader(note, first, Cue.WEAK if loose else cue)
            if stop == first:
                continue
            listed = any(map(_is_listed, note.keys[first:stop]))
            if "\n" in gap and not (listed and (stop - first > 1 or note.words[start].islower())):
                continue
            if (
                not listed
                and ((section == "person cue" and key not in ("named", "dear", "hi")) or gap in (": ", ":"))
                and stop - first < 2
            ):
                continue
            if section == "person cue" and not _reads_as_person(note, first, stop, key):
                continue
            if (
                stop - first == 1
                and is_everyday(note.keys[first])
                and not is_given(note.keys[first])
                and key != "nurse"
            ):
                continue
            plural = key.endswith("s") or key in ("children",)
            confidence = LIKELY if listed or note.is_title(first) else GUESS
            yield from _name_list(note, first, stop, label, section.replace(" ", "-"), confidence, plural)


def _reads_as_person(note: Note, first: int, stop: int, cue: str) -> bool:
    if cue in ("named", "dear", "hi") and note.is_title(first):
        return True
    if stop - first == 1:
        return is_given(note.keys[first]) and (note.is_title(first) or not is_everyday(note.keys[first]))
    return any(likeness(key) == Likeness.NAME for key in note.keys[first:stop]) or is_given(note.keys[first])


def _before_cues(note: Note, cues: Cues) -> Iterator[Span]:
    for section, label in (("degree", "DOCTOR"), ("role", "DOCTOR"), ("relative", "PATIENT")):
        for stop, after in cues[section]:
            gap, key = note.gaps[stop], note.keys[stop]
            if gap == " (" and note.keys[after - 1] == key and not note.gaps[after].startswith((")", ",", " ")):
                continue
            if section == "degree":
                doubtful = key in _AMBIGUOUS_DEGREES and gap != ", "
                if gap not in (" ", ", ", ",", " (", "", "  ") or note.gaps[after].startswith(":"):
                    continue
                if key in _AMBIGUOUS_DEGREES and (
                    note.is_title(stop) or (doubtful and not note.words[stop].isupper() and key != "md")
                ):
                    continue
            elif gap in (" (", " - ") or (
                section == "role" and gap in (", ", "", "\n", " ") and note.opens_sentence(after)
            ):
                doubtful = gap in ("\n", " ", "")
            elif gap == ", " and note.gaps[after] != " ":
                doubtful = True
            else:
                continue
            first = read_backwards(note, stop, Cue.FAIR)
            keys = note.keys[first:stop]
            if not keys or max(map(likeness, keys)) < Likeness.AMBIGUOUS:
                continue
            # "Boston, MA 02114" is an address.
            if key in ("md", "ma", "pa") and (
                len(note.words[after]) == 5
                and note.words[after].isdigit()
                or note.phrase(first, stop) in derived("towns")
            ):
                continue
            if len(keys) == 1 and (
                doubtful
                or not (
                    is_given(keys[0]) or (section == "degree" and note.is_capital(first) and not is_everyday(keys[0]))
                )
            ):
                continue
            if doubtful and not any(map(_is_listed, keys)) and not note.is_title(stop - 1):
                continue
            sure = section == "degree" and len(keys) > 1 and not doubtful
            yield from _name_list(
                note, first, stop, label, f"name-and-{section}", SURE - 0.02 if sure else LIKELY, False
            )


def _signatures(note: Note, cues: Cues) -> Iterator[Span]:
    for _, first in cues["sign-off"]:
        if "\n" in note.gaps[first] or note.gaps[first] == ", ":
            stop = read_name(note, first, Cue.FAIR)
            if stop > first and (note.opens_field(stop) or "," in note.gaps[stop]):
                yield note.span(first, stop, UNSETTLED, "sign-off", LIKELY)


def _unprompted(note: Note) -> Iterator[Span]:
    """Names that no cue announces: a banner line, a given name with its surname, or a given name alone."""
    stop = 0
    for first in [
        i
        for i, key in enumerate(note.keys)
        if likeness(key) > Likeness.WORD or "," in note.gaps[i + 1 - len(note.keys)]
    ]:
        key = note.keys[first]
        if first < stop or first >= note.count or likeness(key) == Likeness.NEVER:
            continue
        opens = note.opens_field(first) or note.gaps[first] in (" (", "") and note.keys[first - 1].isdigit()
        if (
            first
            and note.keys[first - 1] in words("particle")
            and note.is_capital(first - 1)
            and note.gaps[first] in (" ", "-")
        ):
            opens = note.opens_field(first - 1)
            first -= opens
        if opens and (note.is_capital(first) or note.gaps[first + 1] == ", "):
            end = read_inverted(note, first, Cue.FAIR)
            if end - first > 1 and (span := _banner(note, first, end)):
                stop = end
                yield span
                continue
        if likeness(key) == Likeness.WORD or not (note.is_capital(first) or is_given(key)):
            continue
        start = first
        while (
            first - start < 3
            and is_initial(note, start - 1)
            and note.gaps[start] in (". ", ".")
            and note.words[start - 1].isupper()
        ):
            start -= 1
        end = read_name(note, first, Cue.WEAK)
        if end > first and (rule := _unprompted_rule(note, start, first, end)):
            stop = end
            start = first if note.opens_sentence(start) and rule != "initial-and-surname" else start
            label = "PATIENT" if _BANNER.match(note.text, note.ends[end - 1]) else UNSETTLED
            yield from _name_list(note, start, end, label, rule, GUESS + 0.1 * (end - start > 1), False)


def _banner(note: Note, first: int, stop: int) -> Span | None:
    keys = note.keys[first:stop]
    comma = next((i for i in range(first + 1, stop) if "," in note.gaps[i]), None)
    if (
        _BANNER.match(note.text, note.ends[stop - 1])
        and max(map(likeness, keys)) > Likeness.WORD
        and min(map(len, keys[:2])) > 1
    ):
        return note.span(first, stop, "PATIENT", "banner", LIKELY)
    if comma and (note.opens_field(stop) or note.gaps[stop] in (" (", "")) and len(note.keys[comma]) > 1:
        after_code = any(len(word) > 4 and word.isdigit() for word in note.words[max(0, first - 3) : first])
        given = note.keys[comma]
        if after_code or (
            is_given(given) and likeness(given) == Likeness.NAME and note.phrase(first, comma) not in derived("towns")
        ):
            return note.span(first, stop, "PATIENT" if after_code else UNSETTLED, "inverted-name", LIKELY)
    return None


def _unprompted_rule(note: Note, start: int, first: int, stop: int) -> str | None:
    key, last = note.keys[first], note.keys[stop - 1]
    like, titled = likeness(key), note.is_title(first)
    if stop - first > 1:
        if len(last) == 1 and stop - first == 2:
            dotted = note.gaps[stop].startswith((".", ","))
            return "given-and-initial" if is_given(key) and titled and (dotted or not is_everyday(key)) else None
        if titled and _BANNER.match(note.text, note.ends[stop - 1]):
            return "full-name"
        if is_given(key) and titled:
            return (
                "full-name"
                if not is_everyday(key)
                or likeness(last) > Likeness.AMBIGUOUS
                or (is_surname(last) and not is_everyday(last))
                else None
            )
        if is_given(key):
            fits = likeness(last) == Likeness.NAME or (
                like == Likeness.NAME and likeness(last) == Likeness.UNKNOWN and len(last) > 4
            )
            return "full-name" if fits and len(key) > 2 and not is_everyday(key) else None
        if titled and like > Likeness.AMBIGUOUS and likeness(last) == Likeness.NAME and note.is_capital(stop - 1):
            return "full-name"
        return None
    if start < first and titled and is_surname(key) and (like == Likeness.NAME or not note.opens_sentence(start)):
        return "initial-and-surname"
    if not is_given(key) or len(key) < 3 or not titled or note.gaps[first] in ("", "-") or note.gaps[stop] in ("", "-"):
        return None
    acts = note.gaps[stop] == " " and note.keys[stop] in words("person verb")
    if is_everyday(key):
        return "given-name" if acts and not note.opens_sentence(first) and note.words[first - 1].islower() else None
    in_prose = (
        not note.opens_sentence(first)
        and note.words[first - 1].islower()
        and note.keys[first - 1] not in ("the", "a", "an")
    )
    return "given-name" if acts or (len(key) > 3 and (in_prose or note.is_possessive(stop))) else None


def find_people(note: Note, cues: Cues) -> Iterator[Span]:
    yield from _titled(note, cues)
    yield from _fields(note, cues)
    yield from _after_cues(note, cues)
    yield from _before_cues(note, cues)
    yield from _signatures(note, cues)
    yield from _unprompted(note)


def find_glued_names(note: Note, spans: Iterable[Span]) -> Iterator[Span]:
    """Names that lost line breaks have glued to the end of a record number."""
    for end in {s.end for s in spans if s.label in CATEGORIES["ID"] and s.end - s.start > 5}:
        if not note.text[end : end + 2].isalpha() or not note.text[end].isupper():
            continue
        first = bisect_right(note.starts, end) - 1
        key = note.text[end : note.ends[first]].lower()
        stop = max(first + 1, read_inverted(note, first, Cue.FIRM))
        before_number = note.gaps[stop] == "" and note.keys[stop].isdigit()
        if likeness(key) == Likeness.NEVER or (
            likeness(key) == Likeness.WORD and stop == first + 1 and not before_number
        ):
            continue
        if len(key) < 3 and stop == first + 1:
            continue
        # Each field of the export is a span of its own.
        cuts = [end, *(note.starts[i] for i in range(first + 1, stop) if not note.gaps[i]), note.ends[stop - 1]]
        for start, finish in zip(cuts, cuts[1:], strict=False):
            yield mark(start, finish, "PATIENT", "glued-name", LIKELY + 0.05)
