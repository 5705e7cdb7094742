"""Decides what leaves with a rewritten note, and writes the maps that lead back to the original."""

import csv
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from llmdeid.batch import files
from llmdeid.batch.job import Result
from llmdeid.batch.tally import Tally
from llmdeid.corpus import ReadOptions, columns
from llmdeid.corpus.delimited import guard_formula
from llmdeid.document import Document
from llmdeid.errors import LlmdeidError
from llmdeid.surrogates import Rewriter

_OWN_FIELDS = ("patient_id", "locale", "date", "known")
_WriteRow = Callable[[Sequence[str | None]], object]


@dataclass(frozen=True, slots=True)
class ReleaseOptions:
    keep_fields: tuple[str, ...] = ()
    pseudonymize_ids: bool = False
    id_map: Path | None = None
    shift_map: Path | None = None
    renamed: tuple[tuple[str, str], ...] = ()
    """Those of `keep_fields` that the reader may have taken for one of a document's own fields, with that field."""

    def for_input(self, format: str, reading: ReadOptions) -> "ReleaseOptions":
        if format in ("hl7", "fhir"):
            # The id of a message or a resource leads straight back to the record system.
            return replace(self, pseudonymize_ids=True)
        if format not in ("csv", "tsv", "parquet"):
            return self
        names = [name for name in self.keep_fields if name.casefold() not in _OWN_FIELDS]
        dates = [(name, "date") for name in names if "date" in columns.recognised([name], reading)]
        # A usual name is not enough here: asked for a subject_id that it lacks, a table would give up its MRN.
        patients = [(name, "patient_id") for name in names if name == reading.patient_column]
        return replace(self, renamed=(*dates, *patients))


class Release:
    """The maps appear when `stack` closes without an error."""

    def __init__(self, options: ReleaseOptions, rewriter: Rewriter, tally: Tally, stack: ExitStack) -> None:
        if "spans" in options.keep_fields:
            raise LlmdeidError("--keep-field spans: their offsets don't fit the new text. Use annotate to get spans.")
        if options.shift_map and not rewriter.shifts_dates:
            raise LlmdeidError("--shift-map: this mode and policy shift no dates. Leave it out, or use surrogates.")
        self._options, self._rewriter, self._tally = options, rewriter, tally
        self._wanted = {name.casefold() for name in options.keep_fields}
        self._ids = _table(options.id_map, ("id", "new_id", "patient_id", "new_patient_id"), stack)
        self._shifts = _table(options.shift_map, ("patient_id", "note_id", "pseudonym", "days"), stack)
        self._shifted: set[str] = set()

    @property
    def replaces_all_ids(self) -> bool:
        return self._options.pseudonymize_ids or not self._rewriter.policy.pseudonyms

    def document(self, number: int, original: Document, result: Result) -> Document:
        """The document to write for the `number`th of the input."""
        if not self._rewriter.policy.pseudonyms:
            new_id = f"note-{number}"
        elif self._options.pseudonymize_ids:
            new_id = self._rewriter.note_pseudonym(original)
        else:
            new_id = result.new_id or original.id
        self._tally.ids_replaced += self.replaces_all_ids or new_id != original.id
        released = self._with_kept_fields(Document(result.text, new_id, result.patient_id), original)

        if self._ids:
            self._ids((original.id, new_id, original.patient_id, released.patient_id))
        if self._shifts and original.patient_id not in self._shifted:
            days = str(self._rewriter.shift(original))
            if original.patient_id:
                self._shifted.add(original.patient_id)
                self._shifts((original.patient_id, None, result.patient_id, days))
            else:
                self._shifts((None, original.id, new_id, days))
        return released

    def withhold(self, original: Document) -> None:
        """List a document that was set aside in the id map, without a new id."""
        if self._ids:
            self._ids((original.id, None, original.patient_id, None))

    def _with_kept_fields(self, released: Document, original: Document) -> Document:
        own = {name: value for name in _OWN_FIELDS if (value := getattr(original, name))}
        kept = {name for name in (*own, *original.extra) if name.casefold() in self._wanted}
        extra = {name: value for name, value in original.extra.items() if name in kept}
        present = {name.casefold() for name in extra}
        renamed = {
            name: field for name, field in self._options.renamed if field in own and name.casefold() not in present
        }
        extra |= {name: own[field] for name, field in renamed.items()}

        self._tally.kept_fields.update(kept, renamed)
        self._tally.dropped_fields |= {*own, *original.extra} - {*kept, *renamed.values(), "patient_id"}
        if original.spans:
            self._tally.dropped_fields.add("spans")
        return replace(released, extra=extra, **{name: value for name, value in own.items() if name in kept})


def _table(path: Path | None, header: Sequence[str], stack: ExitStack) -> _WriteRow | None:
    if path is None:
        return None
    rows = csv.writer(stack.enter_context(files.private_file(path)))
    rows.writerow(header)
    return lambda cells: rows.writerow(guard_formula(cell or "") for cell in cells)
