"""A name found once is found everywhere in the note."""

from collections.abc import Iterable, Iterator, Sequence

from llmdeid.document import Document, Span
from llmdeid.labels import PERSONS
from llmdeid.rules.clinical import find_clinical
from llmdeid.rules.cues import find_cues
from llmdeid.rules.lexicon import Likeness, is_everyday, likeness, words
from llmdeid.rules.names import is_initial
from llmdeid.rules.note import LIKELY, Note, keys_of, mark
from llmdeid.rules.overlaps import Cover

_BEFORE_A_PERSON = frozenset(
    {"mr", "mrs", "ms", "miss", "dr", "dear", "told", "asked", "called", "saw", "thanks", "phoned"}
)


def carry_names(document: Document, spans: Sequence[Span]) -> list[Span]:
    """Further mentions of the PATIENT and DOCTOR names in `spans`: in text order, and overlapping none of `spans`."""
    names = [(span.label, document.text[span.start : span.end]) for span in spans if span.label in PERSONS]
    if not names:
        return []
    note = Note(document.text)
    taken = Cover(len(document.text), ((span.start, span.end) for span in spans))
    clinical = Cover(len(note.text), find_clinical(note, find_cues(note)))
    carried = []
    for span in find_mentions(note, names, clinical):
        for start, end in taken.free_parts(document.text, *note.restore(span.start, span.end)):
            if end - start > 1:
                carried.append(mark(start, end, span.label, "carried-name", LIKELY))
    return carried


def find_mentions(note: Note, names: Iterable[tuple[str, str]], clinical: Cover) -> Iterator[Span]:
    """Each run of words from the (label, name) pairs, outside the clinical ranges unless it is a whole name."""
    labels: dict[str, str] = {}
    for label, name in names:
        for key in keys_of(name):
            if len(key) > 1 and key.isalpha():
                labels.setdefault(key, label)
    # Jane's is often typed Janes.
    plurals = {f"{key}s": key for key in labels if likeness(f"{key}s") > Likeness.AMBIGUOUS and len(key) > 3}
    stop = 0
    for first in [i for i, key in enumerate(note.keys) if key in labels or key in plurals]:
        if first < stop:
            continue
        key, stop = note.keys[first], first + 1
        if key not in labels:
            if not clinical.touches(note.starts[first], note.ends[first]):
                yield mark(
                    note.starts[first], note.ends[first] - 1, labels[plurals[key]], "carried-name", LIKELY - 0.05
                )
            continue
        while stop - first < 6 and (following := _next_part(note, stop, labels, labels[key])):
            stop = following
        is_whole = len({key for key in note.keys[first:stop] if likeness(key) > Likeness.NEVER}) > 1
        if is_whole or (not clinical.touches(note.starts[first], note.ends[stop - 1]) and _is_mention(note, first)):
            yield note.span(first, stop, labels[key], "carried-name", LIKELY - 0.05)


def _next_part(note: Note, i: int, labels: dict[str, str], label: str) -> int | None:
    gap = note.gaps[i]
    if is_initial(note, i) and note.words[i].isupper() and gap == " " and note.gaps[i + 1] in (" ", ". "):
        return i + 2 if labels.get(note.keys[i + 1]) == label else None
    joins = gap in (" ", "-", "'") or (gap in (",", ", ") and note.opens_sentence(i - 1))
    same_case = note.words[i].islower() == note.words[i - 1].islower() or note.keys[i] in words("particle")
    return i + 1 if joins and same_case and labels.get(note.keys[i]) == label else None


def _is_mention(note: Note, i: int) -> bool:
    """A name that is also an everyday word (Dr White, white tumour) needs its case or its neighbours to vouch for it."""
    key = note.keys[i]
    if key in words("particle") and not note.is_title(i) or (len(key) < 4 and note.touches_digit(i)):
        return False
    if likeness(key) == Likeness.NEVER:
        return note.keys[i - 1] in ("mr", "mrs", "ms", "dr") and note.is_title(i)
    if len(key) == 2 and not note.is_title(i):
        return note.keys[i - 1] in _BEFORE_A_PERSON
    if not is_everyday(key):
        return True
    if note.is_possessive(i + 1) or (note.keys[i - 1] in _BEFORE_A_PERSON and note.is_capital(i)):
        return True
    acts = note.gaps[i + 1] == " " and note.keys[i + 1] in words("person verb")
    if note.is_title(i):
        return acts or not note.opens_sentence(i) or note.gaps[i + 1] != " " or note.keys[i + 1] == "and"
    if note.words[i].isupper() and not note.is_cased_like_neighbours(i):
        return True
    return acts and note.opens_sentence(i)
