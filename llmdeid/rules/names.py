"""Where a person's name starts and ends, given a token that a cue points at."""

from enum import IntEnum

from llmdeid.rules.lexicon import Likeness, is_everyday, is_given, is_surname, likeness, words
from llmdeid.rules.note import Note

_MOST_TOKENS = 7


class Cue(IntEnum):
    """How firmly the context promises a name."""

    WEAK = 0
    FAIR = 1
    FIRM = 2


def is_initial(note: Note, i: int) -> bool:
    word = note.words[i]
    if len(word) != 1 or not word.isalpha() or note.touches_digit(i) or note.gaps[i] == "'":
        return False
    following = note.gaps[i + 1]
    if following in ("/", "&", "+") or following.startswith(":") or (following == "-" and len(note.words[i + 1]) > 1):
        return False
    # M.D. and D.O.B.
    return not (following == "." and note.phrase(i, i + 2) in ("m d", "d o", "r n") and not note.is_title(i + 2))


def _is_caption(note: Note, i: int) -> bool:
    return (
        note.gaps[i + 1].startswith((":", "#")) and likeness(note.keys[i]) <= Likeness.AMBIGUOUS and note.gaps[i] != " "
    )


def _is_inflected(key: str) -> bool:
    return len(key) > 4 and key.endswith(("ed", "ing", "ly", "s", "al", "ive", "ous", "ic", "able"))


def _opens(note: Note, i: int, cue: Cue) -> bool:
    """Whether the word can be the first of a name."""
    key, like = note.keys[i], likeness(note.keys[i])
    if like == Likeness.NEVER:
        # Dr He, Mr Do
        return cue == Cue.FIRM and note.is_title(i) and note.gaps[i] == " " and len(key) == 2 and is_surname(key)
    if note.touches_digit(i) and (len(key) < 4 or not note.is_capital(i)):
        return False
    if note.is_title(i):
        if like == Likeness.WORD:
            return cue == Cue.FIRM or (cue == Cue.FAIR and _continues_as_name(note, i))
        return like > Likeness.AMBIGUOUS or cue > Cue.WEAK or is_given(key)
    if like == Likeness.NAME:
        return len(key) > 2 or cue == Cue.FIRM
    if cue == Cue.FIRM:
        return like > Likeness.WORD or (len(key) > 3 and not is_everyday(key) and not _is_inflected(key))
    if like == Likeness.AMBIGUOUS:
        return _continues_as_name(note, i) or (cue == Cue.FAIR and is_given(key) and not is_everyday(key))
    if like == Likeness.UNKNOWN and len(key) > 3 and not _is_inflected(key):
        return (cue == Cue.FAIR and note.is_cased_like_neighbours(i)) or _continues_as_name(note, i)
    return False


def _continues_as_name(note: Note, i: int) -> bool:
    """Whether a listed name follows in the same case, or an unknown word after a given name."""
    like = likeness(note.keys[i + 1])
    same_case = note.words[i + 1].islower() == note.words[i].islower()
    fits = like == Likeness.NAME or (like == Likeness.UNKNOWN and is_given(note.keys[i]) and len(note.keys[i + 1]) > 3)
    return note.gaps[i + 1] == " " and same_case and fits


def _extends(note: Note, i: int, last: int, cue: Cue) -> bool:
    """Whether the word goes on from the name's word or initial at `last`."""
    key, like = note.keys[i], likeness(note.keys[i])
    if like == Likeness.NEVER or _is_caption(note, i) or (note.touches_digit(i) and len(key) < 4):
        return False
    if note.words[i].islower() != note.words[last].islower():
        return False
    wants_surname = is_given(note.keys[last]) or len(note.keys[last]) == 1
    if note.is_title(i):
        if note.gaps[i] == "" or (note.words[last].isupper() and len(note.keys[last]) > 3):
            return like > Likeness.AMBIGUOUS or (like == Likeness.AMBIGUOUS and is_given(key) and note.gaps[i] == " ")
        if like > Likeness.WORD:
            return True
        return (wants_surname or likeness(note.keys[last]) == Likeness.UNKNOWN) and (
            cue > Cue.WEAK or not is_everyday(key)
        )
    if note.gaps[i] == "":
        return False
    if note.is_title(last):
        return len(key) > 3 and (like > Likeness.WORD or (wants_surname and cue > Cue.WEAK)) or like == Likeness.NAME
    if like == Likeness.NAME:
        return True
    if like == Likeness.UNKNOWN:
        return len(key) > 3 and (wants_surname or note.words[i].isupper() or note.opens_field(i + 1))
    ends_field = note.opens_field(i + 1) or note.gaps[i + 1] != " "
    if like == Likeness.AMBIGUOUS:
        return key not in ("will", "may") and (wants_surname or ends_field) and (ends_field or is_surname(key))
    return wants_surname and cue == Cue.FIRM and ends_field and note.words[i].isupper() and not _is_inflected(key)


def _is_particle(note: Note, i: int) -> bool:
    if note.keys[i] not in words("particle") or note.gaps[i + 1] not in (" ", "-"):
        return False
    following = note.keys[i + 1]
    if following in words("particle"):
        return True
    return likeness(following) > Likeness.WORD or (note.is_title(i + 1) and likeness(following) == Likeness.WORD)


def read_name(note: Note, first: int, cue: Cue) -> int:
    """The token after the name that starts at `first`; `first` itself if no name does."""
    stop, last, i = first, None, first
    while i - first < _MOST_TOKENS:
        gap = note.gaps[i]
        after_initial = i > first and len(note.words[i - 1]) == 1
        if i > first and not _joins(note, i, after_initial):
            break
        if gap == "-" and i > first and i == stop:
            if (
                likeness(note.keys[i]) < (Likeness.WORD if note.is_title(i) else Likeness.AMBIGUOUS)
                and len(note.keys[i]) != 2
            ):
                break
            last, stop = i, i + 1
        elif is_initial(note, i) or (last is None and cue == Cue.FIRM and _are_initials(note, i)):
            if last is not None and note.words[i].islower() != note.words[last].islower():
                break
            if last is not None and (note.keys[i] not in "aiw" or note.gaps[i + 1] != " " or note.opens_field(i + 1)):
                stop = i + 1 if note.words[i].isupper() or note.gaps[i + 1] != " " else stop
        elif _is_particle(note, i) and likeness(note.keys[i + 1]) > Likeness.NEVER:
            pass
        elif last is None:
            led = i > first
            if not _opens(note, i, Cue(min(cue + led, Cue.FIRM))):
                break
            if after_initial and note.words[i - 1].islower() and (note.gaps[i] == " " and note.keys[i - 1] in "aiw"):
                break
            last, stop = i, i + 1
        else:
            # "Richard B. Seen today": the full stop may end the sentence.
            if gap == ". " and is_everyday(note.keys[i]) and not is_surname(note.keys[i]):
                break
            after_particle = note.keys[i - 1] in words("particle") and i - 1 != last
            if not after_particle and not _extends(note, i, i - 1 if after_initial and note.is_title(i) else last, cue):
                break
            last, stop = i, i + 1
        i += 1
    return stop


def _joins(note: Note, i: int, after_initial: bool) -> bool:
    gap = note.gaps[i]
    if gap in (" ", "-", "") or (gap in (".", ". ") and (after_initial or note.keys[i - 1] == "st")):
        return True
    if gap == "'":
        return not note.is_possessive(i) and len(note.keys[i]) > 1 and note.keys[i] not in ("ll", "ve", "re")
    # A name that wraps in the middle of a sentence.
    wraps = gap in ("\n", " \n") and len(note.before(i - 1, 60)) > 50 and is_given(note.keys[i - 1])
    return wraps and likeness(note.keys[i]) > Likeness.AMBIGUOUS and not note.gaps[i + 1].startswith(":")


def _are_initials(note: Note, i: int) -> bool:
    """The JR of Dr JR Abernethy."""
    return note.words[i].isupper() and len(note.words[i]) <= 3 and note.gaps[i + 1] == " " and note.is_title(i + 1)


def read_inverted(note: Note, first: int, cue: Cue) -> int:
    """As `read_name`, but also reads "Surname, Given"."""
    stop = read_name(note, first, cue)
    if stop == first and note.gaps[first + 1] in (",", ", ") and likeness(note.keys[first]) > Likeness.NEVER:
        # A surname that is an ordinary word needs a listed given name to vouch for it.
        vouched = is_given(note.keys[first + 1]) or likeness(note.keys[first + 1]) == Likeness.UNKNOWN
        stop = first + 1 if vouched and cue > Cue.WEAK and len(note.keys[first]) > 1 else first
    if stop == first or note.gaps[stop] not in (",", ", "):
        return stop
    is_whole = (
        stop - first > 1
        and note.gaps[first + 1] == " "
        and is_given(note.keys[first])
        and not _is_particle(note, first)
    )
    if is_whole or (note.words[stop].islower() and not note.words[first].islower()):
        return stop
    if is_initial(note, stop) and note.gaps[stop + 1] != " ":
        return max(stop + 1, read_name(note, stop, Cue.WEAK))
    given = read_name(
        note, stop, Cue.FIRM if is_given(note.keys[stop]) or likeness(note.keys[stop]) > Likeness.WORD else Cue.WEAK
    )
    return (
        stop if len(note.words[stop]) == 2 and note.words[stop].isupper() and not is_given(note.keys[stop]) else given
    )


def read_backwards(note: Note, stop: int, cue: Cue) -> int:
    """The first token of the longest name that ends just before `stop`; `stop` itself if none does."""
    for first in range(max(0, stop - 5), stop):
        if note.gaps[first] in ("-", "'") and note.words[first - 1].isalpha() and len(note.keys[first - 1]) < 3:
            continue
        if (
            likeness(note.keys[first]) == Likeness.WORD
            and len(note.keys[first]) > 1
            and note.gaps[first + 1] not in (",", ", ")
        ):
            if note.keys[first] not in words("particle"):
                continue
        if read_name(note, first, cue) == stop or (
            _may_invert(note, first) and read_inverted(note, first, cue) == stop
        ):
            return first
    return stop


def _may_invert(note: Note, first: int) -> bool:
    return note.opens_sentence(first) or note.words[first].isupper() or note.keys[first - 1] == "by"
