"""Reads any input as a stream of documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from llmdeid.corpus.detection import detect
from llmdeid.corpus.formats import FORMATS
from llmdeid.corpus.limits import MAX_TEXT, TOO_LONG
from llmdeid.corpus.notices import Notices
from llmdeid.corpus.options import ReadOptions
from llmdeid.corpus.source import Source, sources
from llmdeid.document import Document
from llmdeid.errors import BadRecord

Reader = Callable[[Source], Iterable[Document | BadRecord]]


def read(
    path: str | Path,
    *,
    format: str | None = None,
    options: ReadOptions | None = None,
    on_bad: Callable[[BadRecord], object] | None = None,
    counts: Counter[str] | None = None,
) -> Iterator[Document]:
    """The documents of a file, a folder or `-` (standard input), one at a time, always in the same order.

    A record that can't be used raises `BadRecord`, or goes to `on_bad` while the rest carry on. So does a bad file
    in a folder; a bad file that is the whole input always raises. Whatever else is left out, such as a span with
    wrong offsets, is logged as a warning to the logger "llmdeid", and counted by kind in `counts`.
    """
    options = options or ReadOptions()
    records = _records(Path(path), detect(path, format, options), options, Notices(counts))
    return _usable(records, on_bad)


def _usable(
    records: Iterable[Document | BadRecord], on_bad: Callable[[BadRecord], object] | None
) -> Iterator[Document]:
    for record in records:
        if isinstance(record, Document):
            yield record
        elif on_bad:
            # Its traceback would keep the record's text in memory for as long as the caller keeps the list.
            on_bad(BadRecord(record.where, record.reason))
        else:
            raise record


def _records(path: Path, format: str, options: ReadOptions, notices: Notices) -> Iterator[Document | BadRecord]:
    module = FORMATS[format].module
    reports = module.Reports(path, options, notices) if format == "sredh" else None
    if format == "fhir":
        reader = module.Resources(sources(path, format, options, Notices(quiet=True))).read
    else:
        reader = (reports or module).read
    empty = True
    for source in sources(path, format, options, notices):
        try:
            for record in _of_file(source, reader):
                empty = False
                yield record
        except BadRecord as bad:
            if source.folder is None:
                raise
            empty = False
            yield bad
    if empty:
        notices.warn("empty_inputs", Source(path).name, "holds no documents. Check the export.")
    if reports:
        reports.finish()
    notices.finish()


def _of_file(source: Source, reader: Reader) -> Iterator[Document | BadRecord]:
    if source.folder and not source.path.is_file():
        raise BadRecord(source.name, "a broken link, or not a regular file. Remove it.")
    patient_id = source.options.patient_in(source.relative.as_posix())
    for number, record in enumerate(reader(source), 1):
        if isinstance(record, BadRecord):
            yield record
        elif len(record.text) > MAX_TEXT:
            yield BadRecord(f"{source.name}, record {number}", TOO_LONG)
        elif patient_id:
            yield replace(record, patient_id=patient_id)
        else:
            if source.options.patient_pattern and number == 1:
                source.notices.warn("paths_without_patient", source.name, "--patient-pattern does not match this path.")
            yield record
