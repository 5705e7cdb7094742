"""Where the name of an institution or a place starts and ends."""

from llmdeid.rules.lexicon import Likeness, derived, is_medical, likeness, words
from llmdeid.rules.note import Note

_MOST_TOKENS = 8
_LINKS = frozenset({"of", "and", "the", "for", "upon", "on"})
_SHORT_FORMS = frozenset({"st", "mt", "ft", "pt", "dr", "univ", "med", "gen"})
_NEVER_BUT_HERE = frozenset(
    {
        "hospital",
        "clinic",
        "centre",
        "center",
        "medical",
        "health",
        "family",
        "university",
        "surgery",
        "practice",
        "care",
        "dr",
    }
    | {
        "nursing",
        "service",
        "services",
        "sir",
        "nhs",
        "pharmacy",
        "laboratory",
        "emergency",
        "mother",
        "specialist",
        "md",
    }
)


def _joined(note: Note, i: int) -> bool:
    """Whether token `i` can go on from the one before it in a name."""
    gap = note.gaps[i]
    if gap == "":
        return note.is_title(i) and note.is_title(i - 1) and likeness(note.keys[i]) == Likeness.WORD
    if gap in (". ", "."):
        return note.keys[i - 1] in _SHORT_FORMS or (
            len(note.words[i - 1]) == 1 and note.is_capital(i - 2) and note.gaps[i - 1] == " "
        )
    if gap == "-":
        return note.words[i].isupper() == note.words[i - 1].isupper()
    return gap in (" ", "'", "' ", " & ", "&")


def _fits(note: Note, i: int, lower: bool) -> bool:
    key = note.keys[i]
    if note.is_possessive(i):
        return True
    if (
        not key.isalpha()
        or note.is_capital(i) == lower
        or key in words("function")
        or key in words("never")
        and key not in _NEVER_BUT_HERE
    ):
        return False
    return not (note.gaps[i] == "" and note.keys[i - 1].isdigit() and len(key) < 3)


def read_to_left(note: Note, head: int) -> int:
    """The first token of the name whose head word starts at `head`; `head` itself if there is none."""
    lower, first = note.words[head].islower(), head
    caseless = not note.is_title(head)
    while head - first < (_MOST_TOKENS if not lower else 4) and _joined(note, first):
        i = first - 1
        if _fits(note, i, lower):
            is_verb = (
                note.keys[i].endswith(("ed", "ing", "ends"))
                and likeness(note.keys[i]) == Likeness.WORD
                and note.keys[i] != "united"
            )
            if is_verb and (caseless or note.opens_sentence(i)) and note.keys[i] not in words("generic"):
                break
            if note.words[i].isupper() and note.is_title(head) and len(note.keys[i]) > 5:
                break
            first = i
        elif (
            note.keys[i] in ("of", "and")
            and not lower
            and _joined(note, i)
            and _fits(note, i - 1, lower)
            and _links(note, i)
        ):
            first = i - 1
        else:
            break
    return first + note.is_possessive(first)


def _links(note: Note, i: int) -> bool:
    """Sisters of Charity, Brigham and Women's; but not Jones of Oak Clinic, nor Oak Clinic and Elm Hospital."""
    before = note.keys[i - 1]
    if note.keys[i] == "of":
        return before in (
            "university",
            "lady",
            "sisters",
            "prince",
            "princess",
            "city",
            "isle",
            "john",
            "college",
            "institute",
            "heart",
        )
    return (
        before not in ("hospital", "clinic", "centre", "center")
        and (note.is_title(i - 1) or before in words("generic"))
        and (note.keys[i + 1] in words("generic") or note.keys[i + 1] == "st")
    )


def read_to_right(note: Note, first: int) -> int:
    """The token after the capitalised name that starts at `first`; `first` itself if there is none."""
    stop = first
    while stop - first < _MOST_TOKENS and (stop == first or _joined(note, stop)):
        if _fits(note, stop, False) and not note.gaps[stop + 1].startswith(":"):
            stop += 1
        elif (
            stop > first
            and note.keys[stop] in ("of", "upon")
            and note.is_title(stop + 1)
            and _fits(note, stop + 1, False)
        ):
            stop += 2
        else:
            break
    return stop


def is_distinctive(key: str) -> bool:
    """Whether the word tells one institution from another."""
    return len(key) > 1 and key not in words("generic") and key not in _LINKS and not is_medical(key)


def is_namelike(note: Note, first: int, stop: int) -> bool:
    """Whether the words include a name or a town, for text whose case says nothing."""
    keys = note.keys[first:stop]
    return any(
        is_distinctive(key) and len(key) > 3 and (likeness(key) > Likeness.AMBIGUOUS or key in derived("cities"))
        for key in keys
    ) or (len(keys) > 1 and keys[0] in ("st", "saint", "royal", "queen", "princess", "prince", "mount"))
