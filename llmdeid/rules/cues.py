"""Finds every cue phrase in one pass, so that a rule looks only where it has a reason to."""

from collections import defaultdict
from functools import cache
from typing import Any

from llmdeid.rules.lexicon import sections
from llmdeid.rules.note import Note

Cues = defaultdict[str, list[tuple[int, int]]]
"""For each section of the cue lists, its matches as (first token, stop token): in order, longest, never overlapping."""

_LISTS = ("people", "captions", "places", "professions", "clinical")
_JOINS = frozenset({" ", "", "-", "/", ".", ". ", "_", "'", "' ", " & ", "&", "\n", " \n", " / "})
_ENDS_HERE = " "


@cache
def _trie() -> dict[str, Any]:
    root: dict[str, Any] = {}
    for name in _LISTS:
        for section, phrases in sections(name).items():
            for phrase in phrases:
                node = root
                for key in phrase.split():
                    node = node.setdefault(key, {})
                node.setdefault(_ENDS_HERE, []).append(section)
    return root


def find_cues(note: Note) -> Cues:
    root, keys, gaps = _trie(), note.keys, note.gaps
    cues: Cues = defaultdict(list)
    for first in note.where(root.keys() & note.places.keys()):
        node, stop = root[keys[first]], first + 1
        while node:
            for section in node.get(_ENDS_HERE, ()):
                found = cues[section]
                if found and found[-1][0] == first:
                    found[-1] = (first, stop)
                elif not found or found[-1][1] <= first:
                    found.append((first, stop))
            node = node.get(keys[stop]) if gaps[stop] in _JOINS else None
            # A full stop or a line break joins letters (M.D.) and wrapped phrases, but also ends sentences.
            if node and gaps[stop] == ". " and len(keys[stop - 1]) > 4:
                break
            if node and "\n" in gaps[stop] and not note.words[stop].islower():
                break
            stop += 1
    return cues
