"""What CSV, TSV and Parquet share: a row is a record, and every row has the same columns."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from llmdeid.corpus import jsonl
from llmdeid.corpus.record import FIELDS, from_record, to_record
from llmdeid.corpus.sink import Sink
from llmdeid.corpus.source import Source
from llmdeid.document import Document

# What databases, R and spreadsheets write for no value. As a patient's id, it would make many patients one.
_MISSING = frozenset({"", "null", "none", "na", "n/a", "#n/a", "nan", "\\n", "-"})


def document_in(row: dict[str, Any], number: int, where: str, source: Source) -> Document:
    """The document in a row whose keys come from `columns.rename`."""
    for field in FIELDS:
        cell = row.get(field)
        if field == "text":
            row[field] = "" if cell is None else cell
        elif isinstance(cell, str):
            cell = cell.strip()
            if cell.lower() in _MISSING and (field != "id" or not cell):
                row[field] = None
            else:
                row[field] = jsonl.loads(cell, f"{where}, column {field}") if field in ("known", "spans") else cell
    if isinstance(patient_id := row.get("patient_id"), str):
        # A patient's dates are moved by their id, so 12 and 12.0 have to be one patient.
        row["patient_id"] = re.sub(r"^(\d+)\.0$", r"\1", patient_id)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", patient_id):
            message = "a spreadsheet rounded the patient's id, so patients may be merged. Export that column as text."
            source.notices.warn("rounded_patient_ids", where, message)
    return from_record(row, where, source.id_of(number), source.notices)


@contextmanager
def tabulate(
    documents: Iterable[Document], sink: Sink
) -> Iterator[tuple[dict[str, set[type]], Iterator[dict[str, Any]]]]:
    """The columns that any document needs, with the types of their values, and then the records.

    The last document may bring a new column, so the records wait on disk.
    """
    types: dict[str, set[type]] = defaultdict(set, id={str}, text={str})
    with sink.spool() as spool:
        for document in documents:
            record = to_record(document, annotated=sink.annotated)
            for name, value in record.items():
                too_large = isinstance(value, int) and value.bit_length() > 63
                types[name].update(() if value is None else [str if too_large else type(value)])
            spool.write(json.dumps(record, default=str) + "\n")
        spool.seek(0)
        names = [name for name in FIELDS if name in types] + [name for name in types if name not in FIELDS]
        yield {name: types[name] for name in names}, map(json.loads, spool)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else jsonl.dumps(value)
