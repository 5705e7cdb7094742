"""What a run counted. Nothing here comes from the text of a note."""

from collections import Counter
from dataclasses import dataclass, field

from llmdeid.batch.job import Result
from llmdeid.document import Document
from llmdeid.errors import BadRecord


@dataclass
class Tally:
    done: int = 0
    characters: int = 0
    resumed: int = 0
    without_patient: int = 0
    ids_replaced: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    dropped_fields: set[str] = field(default_factory=set)
    kept_fields: set[str] = field(default_factory=set)
    unreadable: list[BadRecord] = field(default_factory=list)
    failed: list[BadRecord] = field(default_factory=list)

    @property
    def set_aside(self) -> list[BadRecord]:
        # Reading runs ahead of the workers by a varying amount, so one list would come in a varying order.
        return self.unreadable + self.failed

    def add(self, document: Document, result: Result) -> None:
        """Count a document that was done."""
        self.done += 1
        self.characters += len(document.text)
        self.without_patient += not document.patient_id
        self.labels.update(result.labels)
        self.sources.update(result.sources)
