"""Reads and writes documents."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from llmdeid.corpus.record import from_record, to_record
from llmdeid.document import Document
from llmdeid.errors import BadRecord


def read(
    path: str | Path, *, format: str | None = None, on_bad: Callable[[BadRecord], None] | None = None
) -> Iterator[Document]:
    """The documents of a JSONL file, one at a time."""
    with Path(path).open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                yield from_record(json.loads(line), default_id=str(number))
            except (ValueError, KeyError, TypeError):
                bad = BadRecord(f"{path}, line {number}", "not a JSON object with a text field.")
                if on_bad is None:
                    raise bad from None
                on_bad(bad)


def write(documents: Iterable[Document], path: str | Path, *, format: str | None = None, annotated: bool = False) -> None:
    """Write documents as JSONL."""
    with Path(path).open("w", encoding="utf-8", errors="backslashreplace") as lines:
        for document in documents:
            lines.write(json.dumps(to_record(document, annotated=annotated), ensure_ascii=False) + "\n")
