"""Parquet. `spans` and `known` are lists of structs; other columns keep their type if it is a plain one."""

import base64
import datetime
import io
import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from llmdeid.corpus import columns, table
from llmdeid.corpus.sink import Sink
from llmdeid.corpus.source import STANDARD_STREAM, Source
from llmdeid.document import Document
from llmdeid.errors import BadRecord

_ROWS_AT_ONCE = 1000
_SPAN = {
    "start": pa.int64(),
    "end": pa.int64(),
    **dict.fromkeys(("label", "value", "source", "resolved"), pa.string()),
    "confidence": pa.float64(),
}
_NESTED = {
    "spans": pa.list_(pa.struct(_SPAN)),
    "known": pa.list_(pa.struct({"label": pa.string(), "text": pa.string()})),
}
_PLAIN = {
    frozenset({int}): pa.int64(),
    frozenset({bool}): pa.bool_(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
}


def read(source: Source) -> Iterator[Document | BadRecord]:
    for number, (keys, cells) in enumerate(_rows(source), 1):
        where = f"{source.name}, row {number}"
        try:
            row = dict(zip(keys, cells, strict=True))
            if isinstance(row["text"], bytes):
                row["text"] = source.mend(
                    row["text"].decode(source.options.encoding or "utf-8", "surrogateescape"), where
                )
            yield table.document_in(_plain(row), number, where, source)
        except BadRecord as bad:
            yield bad


def write(documents: Iterable[Document], sink: Sink) -> None:
    with table.tabulate(documents, sink) as (types, records):
        kinds = {name: _NESTED.get(name, _PLAIN.get(frozenset(seen), pa.string())) for name, seen in types.items()}
        schema = pa.schema({sink.encodable(name): kind for name, kind in kinds.items()})
        with pq.ParquetWriter(sink.stream, schema) as writer:
            while batch := list(itertools.islice(records, _ROWS_AT_ONCE)):
                cells = [[_cell(record.get(name), kind, sink) for record in batch] for name, kind in kinds.items()]
                writer.write_table(pa.table(cells, schema=schema))


def count_rows(source: Source) -> int:
    try:
        return int(pq.read_metadata(source.path).num_rows)
    except (pa.ArrowException, OSError):
        return 0


def _rows(source: Source) -> Iterator[tuple[list[str], tuple[Any, ...]]]:
    with source.open() as stream:
        try:
            # The index lies at the end of the file, so a pipe has to be read whole.
            seekable = io.BytesIO(stream.read()) if source.path == STANDARD_STREAM else stream
            file = pq.ParquetFile(seekable, buffer_size=1 << 20, pre_buffer=False)
            keys = columns.rename(file.schema_arrow.names, source.options, source.name)
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                for cells in zip(*map(_values, batch.columns), strict=True):
                    yield keys, cells
        except (pa.ArrowException, OSError, ValueError, OverflowError):
            raise BadRecord(source.name, "not a whole, valid Parquet file. Export it again.") from None


def _values(column: pa.Array) -> list[Any]:
    if pa.types.is_timestamp(column.type):  # Python has no nanoseconds.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return list(column.to_pylist())


def _plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    match value:
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float():
            return value if math.isfinite(value) else None
        case None | str() | int():
            return value
        case datetime.date() | datetime.time():
            return value.isoformat()
        case bytes():
            return base64.b64encode(value).decode()
    return str(value)


def _cell(value: Any, kind: pa.DataType, sink: Sink) -> Any:
    if value is None:
        return None
    if kind == pa.string():
        return sink.encodable(table.as_text(value))
    if pa.types.is_list(kind):
        return [
            {key: sink.encodable(part) if isinstance(part, str) else part for key, part in item.items()}
            for item in value
        ]
    return float(value) if kind == pa.float64() else value
