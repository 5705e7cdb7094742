"""One input file, or standard input, and the walk over a folder of them."""

import functools
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from llmdeid.corpus import encoding
from llmdeid.corpus.formats import FORMATS
from llmdeid.corpus.limits import MAX_RECORD
from llmdeid.corpus.notices import Notices
from llmdeid.corpus.options import ReadOptions
from llmdeid.errors import BadRecord, LlmdeidError

STANDARD_STREAM = Path("-")
HEAD = 1 << 16

# Fixed-width exports pad text with zeros. Zeros between letters, or beside other control codes, are something else.
_BINARY = re.compile("\0[^\0]\0[^\0]\0|[\1-\x08]")
_OTHER_KINDS = {
    b"%PDF-": "a PDF file. Export its text first.",
    b"PK\3\4": "a zip, Word or Excel file. Unpack it, or save it as text or CSV.",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file. Save it as text or CSV.",
    b"\x1f\x8b": "a gzip file. Unpack it first.",
    b"{\\rtf": "an RTF file. Save it as plain text.",
}


@dataclass(frozen=True, repr=False)
class Source:
    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    notices: Notices = field(default_factory=Notices)
    folder: Path | None = None
    """The folder that the user named, if this file was found in one."""

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_STREAM else str(self.path)

    @property
    def relative(self) -> Path:
        return self.path.relative_to(self.folder) if self.folder else self.path

    @property
    def id(self) -> str:
        """The id of the note that this file holds: its path in the folder, less the extension."""
        if self.path == STANDARD_STREAM:
            return "1"
        return self.relative.with_suffix("").as_posix() if self.folder else self.path.stem

    def id_of(self, number: int) -> str:
        """The id of a record that has none of its own."""
        return f"{self.id}-{number}" if self.folder else str(number)

    def at(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def beside(self, suffix: str) -> "Source":
        """The file of the same name with another extension, in either case."""
        upper = self.path.with_suffix(suffix.upper())
        return replace(self, path=upper if upper.is_file() else self.path.with_suffix(suffix))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.path == STANDARD_STREAM:
            yield io.BufferedReader(_Rewound(_peek(sys.stdin.buffer), sys.stdin.buffer))
            return
        try:
            with self.path.open("rb") as file:
                yield file
        except OSError as error:
            raise BadRecord(
                self.name, f"can't be read: {error.strerror}. Check the path and its permissions."
            ) from None

    def head_bytes(self, size: int = HEAD) -> bytes:
        """The start of the file. It uses up nothing of standard input."""
        if self.path == STANDARD_STREAM:
            return _peek(sys.stdin.buffer)
        with self.open() as file:
            return file.read(size)

    def head(self, size: int = HEAD) -> str:
        """The start of the file as text that is good enough to recognise it by."""
        raw = self.head_bytes(size)
        codec = encoding.choose(raw[:HEAD], self.options.encoding)
        return raw.decode(codec, "surrogateescape" if codec == "utf-8" else "replace").lstrip(encoding.BOM)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with their endings. Pass each record through `mend` before using it."""
        with self._open_text() as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD + 1), ""), 1):
                self._check_size(line, self.at(number))
                yield number, line.lstrip(encoding.BOM) if number == 1 else line

    def text(self) -> str:
        """The whole file, with its line endings and any byte-order mark."""
        with self._open_text() as file:
            text = file.read(MAX_RECORD + 1)
        self._check_size(text, self.name)
        if "\0" in text and _BINARY.search(text):
            raise BadRecord(self.name, "holds binary data, or text in several encodings. Save it as UTF-8 text.")
        return self.mend(text, self.name)

    def mend(self, text: str, where: str) -> str:
        """Settle the bytes that were not UTF-8. This is done a record at a time, so that one can't spoil the rest."""
        if not encoding.has_strays(text):
            return text
        if self.options.encoding:
            raise BadRecord(where, f"not valid {self.options.encoding}. Check --encoding.")
        text = encoding.as_windows_1252(text, where)
        self.notices.warn_once(
            "read_as_windows_1252",
            f"{self.folder or self.name}: text that is not UTF-8 was read as Windows-1252. If not so, give --encoding.",
        )
        return text

    def check_kind(self) -> None:
        """Refuse, by name, the kinds of file that people mistake for text."""
        head = self.head_bytes()
        for magic, kind in _OTHER_KINDS.items():
            if head.startswith(magic):
                raise BadRecord(self.name, f"this is {kind}")

    @contextmanager
    def _open_text(self) -> Iterator[IO[str]]:
        self.check_kind()
        codec = encoding.choose(self.head_bytes(), self.options.encoding)
        errors = "strict" if codec.startswith(("utf-16", "utf-32")) else "surrogateescape"
        try:
            with self.open() as file, io.TextIOWrapper(file, codec, errors, newline="") as text:
                yield text
        except UnicodeError:
            raise BadRecord(self.name, f"not valid {codec}. Save it as UTF-8, or give --encoding.") from None

    @staticmethod
    def _check_size(text: str, where: str) -> None:
        if len(text) > MAX_RECORD:
            raise BadRecord(where, f"over the limit of {MAX_RECORD:,} characters. Split it.")


@functools.lru_cache(maxsize=1)
def _peek(stream: IO[bytes]) -> bytes:
    return stream.read(HEAD)


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were peeked at put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def locate(path: str | Path) -> Path:
    """An input's path, checked."""
    path = Path(path)
    if path == STANDARD_STREAM or path.is_file() or path.is_dir():
        return path
    if path.exists():
        raise LlmdeidError(f"{path} is a pipe or a device. Send it to standard input, and give - as the input.")
    raise LlmdeidError(f"{path}: no such file or folder. Check the path.")


def walk(folder: Path, _above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files under a folder, in the order of their names. Hidden ones are not among them."""
    if (real := folder.resolve()) in _above:  # A link back up the tree.
        return
    try:
        with os.scandir(folder) as listing:
            entries = [(entry.name, entry.is_dir()) for entry in listing if not entry.name.startswith(".")]
    except OSError as error:
        raise LlmdeidError(f"Can't list {folder}: {error.strerror}. Check its permissions.") from None
    for name, is_folder in sorted(entries):
        yield from walk(folder / name, _above | {real}) if is_folder else [folder / name]


def sources(path: Path, format: str, options: ReadOptions, notices: Notices) -> Iterator[Source]:
    """The files of an input that are read as `format`: those with its extensions, or all if none has one."""
    if path == STANDARD_STREAM or not path.is_dir():
        yield Source(path, options, notices)
        return
    suffixes = FORMATS[format].suffixes
    choosy = any(file.suffix.lower() in suffixes for file in walk(path))
    for file in walk(path):
        source = Source(file, options, notices, path)
        if not choosy or file.suffix.lower() in suffixes:
            yield source
        elif not (format == "brat" and _serves_brat(source)):
            notices.warn("files_not_read", source.name, f"not read, as its name does not end in {suffixes[0]}.")


def _serves_brat(source: Source) -> bool:
    suffix = source.path.suffix.lower()
    return suffix == ".conf" or (suffix == ".ann" and source.beside(".txt").path.is_file())
