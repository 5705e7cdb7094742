"""CSV and TSV, as spreadsheets and databases write them."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from llmdeid.corpus import columns, table
from llmdeid.corpus.encoding import BOM
from llmdeid.corpus.limits import MAX_RECORD
from llmdeid.corpus.sink import Sink
from llmdeid.corpus.source import Source
from llmdeid.document import Document
from llmdeid.errors import BadRecord

_DELIMITERS = ",\t;|"
_HEADER_WITHIN = 30
# Text that starts with apostrophes gets one more as well, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")
_QUOTE_IT = 'Put quotes around a cell that holds a separator or a line break, and double each " inside it.'


@dataclass(frozen=True, slots=True)
class Header:
    delimiter: str
    line: int
    names: list[str]
    fields: set[str]
    padded: bool
    """Whether spaces follow the separators. If they don't here, a space that starts a cell is part of it."""


def find_header(source: Source) -> Header | None:
    """The line near the top that names a text column. Of several, the one that names most fields."""
    lines = itertools.islice(io.StringIO(source.head(), newline=""), _HEADER_WITHIN)
    tabs_first = source.path.suffix.lower() in (".tsv", ".tab")
    best, best_rank = None, (0, False)
    for number, line in enumerate(lines, 1):
        for delimiter in "\t" * tabs_first + _DELIMITERS:
            names = [name.strip() for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            # "Report:" is the caption of a line above the header.
            fields = columns.recognised([name for name in names if not name.endswith(":")], source.options)
            # A title such as "Notes" names a text column too, but it stands alone in its row.
            rank = (len(fields), sum(map(bool, names)) > 1)
            if "text" in fields and rank > best_rank:
                best, best_rank = Header(delimiter, number, names, fields, f"{delimiter} " in line), rank
        # From here on a line may lie inside a note.
        if best and (len(best.fields) > 1 or line.count('"') % 2):
            break
    return best


def read(source: Source) -> Iterator[Document | BadRecord]:
    source.check_kind()
    if not source.head().strip():
        return
    header = find_header(source)
    if header is None:
        wanted = source.options.text_column
        cause = f"a column '{wanted}'. Check" if wanted else "a column 'text', or the like. Name the note's with"
        raise BadRecord(source.name, f"no header row names {cause} --text-column.")
    names = [source.mend(_unguard(name), source.at(header.line)) for name in header.names]
    width = max(at for at, name in enumerate(names, 1) if name)
    keys = columns.rename([name or f"column_{at}" for at, name in enumerate(names, 1)], source.options, source.name)

    lines = source.lines()
    for number, line in itertools.islice(lines, header.line - 1):
        if line.strip(f'{_DELIMITERS}" \r\n') and not line.lower().startswith(("sep=", '"sep=')):
            source.notices.warn("lines_above_header", source.at(number), "not read, as it lies above the header row.")
    next(lines)
    rows = (row for row in _rows(lines, header, source) if not _is_filler(row[1], header))
    for number, (where, cells) in enumerate(rows, 1):
        try:
            if isinstance(cells, BadRecord):
                raise cells
            # A short row is not padded: it may be the tail of a note, whose words would pass for an id.
            if len(cells) < width or any(cell.strip() for cell in cells[len(keys) :]):
                raise BadRecord(where, f"{len(cells)} cell(s) where the header has {width}. {_QUOTE_IT}")
            named = zip(keys, names, cells, strict=False)
            row = {key: _unguard(source.mend(cell, where)) for key, name, cell in named if name or cell}
            yield table.document_in(row, number, where, source)
        except BadRecord as bad:
            yield bad


def write(documents: Iterable[Document], sink: Sink) -> None:
    rows = csv.writer(sink, delimiter="\t" if sink.format == "tsv" else ",")
    with table.tabulate(documents, sink) as (names, records):
        rows.writerow(map(guard_formula, names))
        for record in records:
            rows.writerow(
                "" if record.get(name) is None else guard_formula(table.as_text(record[name])) for name in names
            )


def count_rows(text: str, source: Source) -> int:
    """Roughly how many records the start of a file holds."""
    header = find_header(source)
    count = 0
    with suppress(csv.Error):
        for cells in csv.reader(io.StringIO(text, newline=""), delimiter=header.delimiter if header else ","):
            count += any(cells)
    return max(count - 1, 0)


def _rows(
    lines: Iterator[tuple[int, str]], header: Header, source: Source
) -> Iterator[tuple[str, list[str] | BadRecord]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            taken.append((number, line))
            yield line.lstrip(BOM) if len(taken) == 1 else line

    reader = csv.reader(feed(), delimiter=header.delimiter, strict=True, skipinitialspace=header.padded)
    closing = re.compile(rf'"(?:{re.escape(header.delimiter)}[^"]*)?\s*$')
    while True:
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
            yield source.at(taken[0][0]), cells
        except csv.Error:
            (first, _), (last, line) = taken[0], taken[-1]
            cells = line.rstrip("\r\n").split("\t")
            if header.delimiter == "\t" and first == last and len(cells) == len(header.names):
                yield source.at(first), cells  # Databases write TSV without quoting.
                continue
            # The next lines are still inside this note, up to the quote that closes it.
            while not closing.search(line) and (following := next(lines, None)):
                last, line = following
            where = source.at(first) if first == last else f"{source.name}, lines {first} to {last}"
            yield where, BadRecord(where, f"a quote is misplaced or never closed. {_QUOTE_IT}")


def _is_filler(cells: list[str] | BadRecord, header: Header) -> bool:
    """An empty row, or the header again, as in exports that were joined end to end."""
    if isinstance(cells, BadRecord):
        return False
    stripped = [cell.strip().strip("\x1a") for cell in cells]
    return not any(stripped) or stripped == header.names


def guard_formula(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
