"""Reads and writes documents, with a file for each format.

A format's `read(source)` yields a `Document` or a `BadRecord` for each record, and raises `BadRecord` when the rest of
the file can't be read. Its `write(documents, sink)` puts documents in a `Sink`.
"""

from llmdeid.corpus.detection import detect, estimate, is_annotated
from llmdeid.corpus.formats import FORMATS
from llmdeid.corpus.options import ReadOptions
from llmdeid.corpus.reading import read
from llmdeid.corpus.record import from_record, to_record
from llmdeid.corpus.writing import Output, plan_output, write

__all__ = [
    "FORMATS",
    "Output",
    "ReadOptions",
    "detect",
    "estimate",
    "from_record",
    "is_annotated",
    "plan_output",
    "read",
    "to_record",
    "write",
]
