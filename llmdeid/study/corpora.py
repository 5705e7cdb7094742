"""Draws a grid's corpora into the work folder, the same documents every time."""

import hashlib
import json
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import llmdeid
from llmdeid import Document, LlmdeidError, synth, temporal
from llmdeid.study.folders import Folders
from llmdeid.study.grid import Sampling
from llmdeid.text import instances

SIDES = ("train", "test")


def prepare(name: str, corpus: Sampling, given: Mapping[str, Sequence[Path]], folders: Folders) -> None:
    """What is already in the work folder stays. Other notes under the same name are refused."""
    paths = {side: folders.notes(name, side) for side in SIDES}
    present = all(path.is_file() for path in paths.values())
    if not corpus.synth and not all(given.values()):
        raise LlmdeidError("Name the labelled notes: --train IN --test IN")
    notes = {side: _source(name, corpus, side, given[side], folders) for side in SIDES}
    tested = {note.text for note in notes["test"]}
    if shared := sum(note.text in tested for note in notes["train"]):
        print(f"{name}: {shared} training notes are also test notes, and are left out of training.", file=sys.stderr)
        notes["train"] = [note for note in notes["train"] if note.text not in tested]
    for side, path in paths.items():
        drawn = _draw(notes[side], getattr(corpus, side), corpus.fewest_values, f"The {side} side of '{name}'")
        if not present:
            llmdeid.write(drawn, path)
        elif census(drawn) != census(list(llmdeid.read(path))):
            raise LlmdeidError(f"{folders.work} holds a study of other notes. Choose another --work and --results.")


def describe(name: str, folders: Folders) -> dict[str, Any]:
    return {side: census(list(llmdeid.read(folders.notes(name, side)))) for side in SIDES}


def census(notes: Sequence[Document]) -> dict[str, Any]:
    content = [[note.text, [(s.start, s.end, s.label, s.value) for s in note.spans]] for note in notes]
    return {
        "documents": len(notes),
        "characters": sum(len(note.text) for note in notes),
        "spans": sum(len(note.spans) for note in notes),
        "values": sum(map(_values, notes)),
        "sha256": hashlib.sha256(json.dumps(content).encode()).hexdigest(),
    }


def _source(name: str, corpus: Sampling, side: str, given: Sequence[Path], folders: Folders) -> list[Document]:
    if corpus.synth:
        # The file is kept, so that a study can be resumed by a release that would invent other notes.
        given = [invented := folders.notes(name, f"{side}-{corpus.synth}-{corpus.locale or 'any'}")]
        if not invented.is_file():
            locales = [corpus.locale] if corpus.locale else synth.LOCALES
            llmdeid.write(synth.generate(corpus.synth, SIDES.index(side), locales=locales, split=side), invented)
    notes = (note for path in given for note in llmdeid.read(path))
    if corpus.sentences:
        notes = (sentence for note in notes for sentence in _sentences(note))
    return [replace(note, id=str(n), locale=note.locale or corpus.locale, extra={}) for n, note in enumerate(notes)]


def _sentences(note: Document) -> Iterator[Document]:
    for part in instances.cut(note, days=temporal.note_days):
        yield replace(part.as_document(), patient_id=note.patient_id or note.id, date=part.day)


def _draw(notes: list[Document], count: int | None, fewest_values: int, what: str) -> list[Document]:
    notes = [note for note in notes if _values(note) >= fewest_values]
    if len(notes) < (count or 1):
        raise LlmdeidError(f"{what} has {len(notes)} usable notes, and the grid needs {count or 1}.")
    drawn = [notes[at] for at in sorted(random.Random(0).sample(range(len(notes)), count or len(notes)))]
    if not any(note.spans for note in drawn):
        raise LlmdeidError(f"{what} has no labelled spans. docs/formats.md shows how to give them.")
    return drawn


def _values(note: Document) -> int:
    return sum(bool(span.value) for span in note.spans)
