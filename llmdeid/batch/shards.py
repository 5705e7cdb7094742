"""Cuts the input into the units of work.

A model's answers can depend on what shares its batch, so the cuts depend on the input alone: never on the number of
workers, nor on where a run was resumed.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from llmdeid.document import Document

MAX_DOCUMENTS = 64
MAX_CHARACTERS = 200_000


@dataclass(frozen=True, slots=True)
class Shard:
    first: int
    """The place of its first document in the input, counting from 1."""
    documents: tuple[Document, ...]

    @property
    def characters(self) -> int:
        return sum(len(document.text) for document in self.documents)

    def digest(self) -> str:
        """Changes if anything that the pipeline reads does."""
        fields = [
            (d.id, d.text, d.patient_id, d.locale, d.date, [(known.label, known.text) for known in d.known])
            for d in self.documents
        ]
        return hashlib.sha256(json.dumps([self.first, fields]).encode()).hexdigest()


def cut(documents: Iterable[Document]) -> Iterator[Shard]:
    first, characters = 1, 0
    gathered: list[Document] = []
    for document in documents:
        gathered.append(document)
        characters += len(document.text)
        if len(gathered) >= MAX_DOCUMENTS or characters >= MAX_CHARACTERS:
            yield Shard(first, tuple(gathered))
            first, characters, gathered = first + len(gathered), 0, []
    if gathered:
        yield Shard(first, tuple(gathered))
