"""The jobs of patients and their relatives."""

from collections.abc import Iterator

from llmdeid.document import Span
from llmdeid.rules.cues import Cues
from llmdeid.rules.lexicon import is_medical, words
from llmdeid.rules.note import GUESS, LIKELY, Note

_NOT_THE_JOB = frozenset(
    {
        "retired",
        "former",
        "ex",
        "old",
        "time",
        "employed",
        "unemployed",
        "male",
        "female",
        "man",
        "woman",
        "lady",
        "gentleman",
    }
    | {
        "pleasant",
        "keen",
        "handed",
        "married",
        "widowed",
        "single",
        "divorced",
        "healthy",
        "yo",
        "avid",
        "good",
        "poor",
    }
)
_NOT_JOBS = frozenset(
    {"smoker", "drinker", "user", "partner", "volunteer", "result", "student", "restrained", "unrestrained"}
)


def _describes(note: Note, i: int) -> bool:
    key = note.keys[i]
    return key.isalpha() and len(key) > 1 and key not in words("function") and key not in _NOT_THE_JOB


def _job_from(note: Note, first: int, jobs: dict[int, int]) -> int | None:
    """The token after the last listed job in the noun phrase that starts at `first`."""
    stop = None
    for i in range(first, first + 4):
        if not _describes(note, i) or note.keys[i] in _NOT_JOBS or (i > first and note.gaps[i] not in (" ", "-")):
            break
        stop = jobs.get(i, stop)
    return stop


def find_professions(note: Note, cues: Cues) -> Iterator[Span]:
    jobs = dict(cues["weak job"]) | dict(cues["job"])
    starts = {first: True for _, first in cues["job cue"] if note.keys[first - 1] == "as" or ":" in note.gaps[first]}
    starts |= {first: False for _, first in cues["weak job cue"] if note.gaps[first] in (" ", "-", ". ", "\n")}
    # "her mother (dental hygienist)", "his uncle, an imam"
    for _, after in cues["relative"]:
        first = after + note.is_title(after)
        if note.gaps[first] == " (" or (note.gaps[first] == ", " and note.keys[first] in ("a", "an")):
            starts.setdefault(first, False)
    for first, firm in starts.items():
        for _ in range(4):
            first += note.keys[first] in ("a", "an", "the", "part", "full") or note.keys[first] in _NOT_THE_JOB
        stop = _job_from(note, first, jobs) if first < note.count else None
        if stop is None and firm:
            stop = first
            while stop - first < 3 and _describes(note, stop) and (stop == first or note.gaps[stop] in (" ", "-")):
                stop += 1
            if (
                note.keys[first] in _NOT_JOBS
                or any(map(is_medical, note.keys[first:stop]))
                or note.gaps[stop].startswith(":")
            ):
                continue
        if stop and stop > first:
            yield note.span(first, stop, "PROFESSION", "job-cue", LIKELY)
    for first, stop in cues["job"]:
        if note.is_title(first) and not note.opens_sentence(first) or note.is_possessive(stop):
            continue
        yield note.span(first, stop, "PROFESSION", "job-list", GUESS)
