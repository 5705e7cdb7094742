"""A document as plain data: the shape of a JSONL line, a table row and a request body."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from llmdeid.document import Document, Known, Span

FIELDS = ("id", "text", "patient_id", "locale", "date", "known", "spans")


def from_record(record: Mapping[str, Any], where: str = "record", default_id: str = "1") -> Document:
    return Document(
        record["text"],
        str(record.get("id", default_id)),
        record.get("patient_id"),
        record.get("locale"),
        record.get("date"),
        tuple(Known(**item) for item in record.get("known", ())),
        tuple(Span(**{k: v for k, v in s.items() if k in Span.__slots__}) for s in record.get("spans", ())),
        {key: value for key, value in record.items() if key not in FIELDS},
    )


def to_record(document: Document, *, annotated: bool = False) -> dict[str, Any]:
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    record |= {name: value for name in ("patient_id", "locale", "date") if (value := getattr(document, name))}
    if document.known:
        record["known"] = [asdict(known) for known in document.known]
    if document.spans or annotated:
        record["spans"] = [{k: v for k, v in asdict(span).items() if v is not None} for span in document.spans]
    return record | dict(document.extra)
