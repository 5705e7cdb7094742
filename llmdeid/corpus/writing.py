"""Writes documents so that the output appears whole or not at all."""

import os
import secrets
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from llmdeid.corpus import formats, offsets, sredh
from llmdeid.corpus.formats import FORMATS
from llmdeid.corpus.notices import Notices
from llmdeid.corpus.options import ReadOptions
from llmdeid.corpus.sink import Sink
from llmdeid.corpus.source import STANDARD_STREAM, Source, walk
from llmdeid.document import Document
from llmdeid.errors import LlmdeidError

_NOT_WRITTEN = (".xlsx", ".xls", ".docx", ".pdf", ".gz", ".zip")


@dataclass(frozen=True, slots=True)
class Output:
    """Where documents go, and in what form."""

    path: Path
    format: str
    is_folder: bool

    def write(
        self, documents: Iterable[Document], *, annotated: bool = False, counts: Counter[str] | None = None
    ) -> None:
        """As `llmdeid.write`."""
        sink = Sink(self.format, annotated, Notices(counts))
        with ExitStack() as stack:
            if self.is_folder:
                sink.folder = stack.enter_context(_staged_folder(self.path, sink.notices))
            elif self.path == STANDARD_STREAM:
                sys.stdout.flush()
                sink.stream = sys.stdout.buffer
                stack.callback(sink.stream.flush)
            elif self.path.exists() and not self.path.is_file():  # A pipe or a device must not be replaced.
                sink.stream = stack.enter_context(self.path.open("wb"))
            else:
                sink.stream = stack.enter_context(_staged_file(self.path))
                sink.spool_folder = self.path.resolve().parent
            FORMATS[self.format].module.write(_held(documents, sink), sink)
        sink.notices.finish()


def write(
    documents: Iterable[Document],
    path: str | Path,
    *,
    format: str | None = None,
    annotated: bool = False,
    counts: Counter[str] | None = None,
) -> None:
    """Write documents to a file, a folder or `-` (standard output), in `format`, or as the extension says, or JSONL.

    With `annotated`, a document without spans gets an empty `spans` field; otherwise it gets none. What the format
    can't hold is logged as a warning to the logger "llmdeid", and counted by kind in `counts`.
    """
    _output(path, format, "jsonl", one_note=False).write(documents, annotated=annotated, counts=counts)


def plan_output(
    source: str | Path,
    path: str | Path,
    *,
    input_format: str,
    to: str | None = None,
    options: ReadOptions | None = None,
    needs_spans: bool = False,
) -> Output:
    """The output for a run over `source`, checked before any work is done. It is never one that harms the input.

    Its format is `to`, or as its extension says, or the input's. HL7 and FHIR give JSONL, as does a folder of notes
    sent to standard output. With `needs_spans`, plain text gives JSONL, or brat if the output is a folder.
    """
    source = Path(source)
    one_note = input_format in ("text", "i2b2") and (source == STANDARD_STREAM or not source.is_dir())
    if needs_spans and input_format == "text":
        output = _output(path, to, "brat" if _names_folder(path) else "jsonl", one_note=one_note)
    else:
        output = _output(path, to, input_format, one_note=one_note)
    if needs_spans and output.format == "text":
        raise LlmdeidError(f"{path}: plain text has no place for spans. End the name in .jsonl, or give --to.")
    inputs = [source]
    if options and options.answers:
        inputs.append(Path(options.answers))
    if input_format == "brat" and source.is_file():
        inputs += [Source(source).beside(suffix).path for suffix in (".txt", ".ann")]
    if output.path != STANDARD_STREAM and any(_touches(output.path, given) for given in inputs):
        raise LlmdeidError(f"The output {output.path} is the input, holds it or lies inside it. Name another place.")
    return output


def _names_folder(given: str | Path) -> bool:
    return str(given).endswith(("/", os.sep)) or (Path(given) != STANDARD_STREAM and Path(given).is_dir())


def _output(given: str | Path, to: str | None, input_format: str, *, one_note: bool) -> Output:
    path = Path(given)
    is_folder = _names_folder(given)
    suffix = "" if is_folder else path.suffix.lower()
    if suffix in _NOT_WRITTEN:
        raise LlmdeidError(f"{path}: {suffix} files are not written. End the name in .jsonl, .csv or .parquet.")
    by_name = formats.of_suffix(suffix)
    if path.name.lower() == sredh.ANSWERS:
        by_name = "sredh"
    elif input_format == "sredh-tsv" and by_name == "tsv":
        by_name = input_format
    inherited = input_format if FORMATS[input_format].writable else "jsonl"
    is_stream = path == STANDARD_STREAM or (path.exists() and not path.is_file() and not path.is_dir())
    if is_stream and FORMATS[inherited].file_per_note and not one_note:
        inherited = "jsonl"
    format = formats.named(to) if to else by_name or inherited
    if not FORMATS[format].writable:
        raise LlmdeidError(
            f"The {format} format is not written, as its fields would stay identifiable. Use JSONL or CSV."
        )

    if not FORMATS[format].file_per_note:
        if is_folder:
            raise LlmdeidError(f"{path} is a folder, and {format} is written to one file. Name a file, or give --to.")
        return Output(path, format, is_folder=False)
    is_file = not is_folder and (is_stream or by_name is not None or (one_note and format in ("text", "i2b2")))
    if (is_file and format == "brat") or (not is_file and path.is_file()):
        raise LlmdeidError(f"{path}: this {format} output needs a folder. Name one, without an extension.")
    return Output(path, format, is_folder=not is_file)


def _touches(output: Path, source: Path) -> bool:
    if source == STANDARD_STREAM:
        with suppress(OSError, ValueError):
            return output.is_file() and os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
        return False
    output, source = output.resolve(), source.resolve()

    def within(inner: Path, outer: Path) -> bool:
        # By identity, not by name: file systems may ignore case, and files may have two names.
        return outer.exists() and any(path.exists() and path.samefile(outer) for path in (inner, *inner.parents))

    return within(output, source) or within(source, output)


def _held(documents: Iterable[Document], sink: Sink) -> Iterator[Document]:
    """Pass documents on, with a warning for what will not survive."""
    holds = FORMATS[sink.format].holds
    for number, document in enumerate(documents, 1):
        for part in ("patient_id", "locale", "date", "known", "extra", "spans"):
            if part not in holds and (value := getattr(document, part)):
                message = f"The {sink.format} format has no place for {'other fields' if part == 'extra' else part}"
                kind, times = ("spans_left_out", len(value)) if part == "spans" else ("fields_left_out", 1)
                for _ in range(times):
                    sink.notices.warn_once(kind, f"{message}. Write JSONL to keep everything.")
        claims = [offsets.Claim(f"Document {number}", span) for span in document.spans]
        if not all(claim.holds(document.text) for claim in claims):
            document = replace(document, spans=offsets.checked(document.text, claims, sink.notices))
        yield document


def _hidden_name(path: Path) -> str:
    return f".{path.name[:40]}.{secrets.token_hex(4)}.partial"


@contextmanager
def _writable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LlmdeidError(f"Can't write {path}: {error.strerror}. Check the path and its permissions.") from None


@contextmanager
def _staged_file(given: Path) -> Iterator[IO[bytes]]:
    path = given.resolve()
    staged = path.with_name(_hidden_name(path))
    with _writable(given):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = staged.open("xb")
    try:
        with file:
            if path.exists():
                shutil.copymode(path, staged)
            yield file
            file.flush()
            os.fsync(file.fileno())
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


@contextmanager
def _staged_folder(given: Path, notices: Notices) -> Iterator[Path]:
    """A new folder appears in one step. In one that exists, the files are put in place once all are written."""
    path = given.resolve()
    exists = path.is_dir()
    staged = (path if exists else path.parent) / _hidden_name(path)
    with _writable(given):
        staged.mkdir(parents=True)
    try:
        yield staged
        if exists:
            _move_files(staged, path, notices)
        else:
            staged.rename(path)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _move_files(staged: Path, folder: Path, notices: Notices) -> None:
    for file in walk(staged):
        if not (folder / file.relative_to(staged)).parent.resolve().is_relative_to(folder):
            raise LlmdeidError(f"{folder} holds a link that leads out of it. Name a new folder as the output.")
    for file in walk(folder):
        if not (staged / file.relative_to(folder)).exists():
            notices.warn_once(
                "older_files", f"{folder} also holds files from before this run. Check before sharing it."
            )
    for file in walk(staged):
        target = folder / file.relative_to(staged)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
