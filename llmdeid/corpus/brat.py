"""brat standoff: a `.txt` and an `.ann` for each note. A span's value is its `Value` attribute."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.corpus import offsets
from llmdeid.corpus.sink import Sink
from llmdeid.corpus.source import Source
from llmdeid.document import Document, Span

_SPAN = re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,12}\s+\d{1,12}(?:\s*;\s*\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")
_VALUE = re.compile(r"A\S*\s+Value\s(T\S*)\s(.+)")


def read(source: Source) -> Iterator[Document]:
    annotations = source.beside(".ann")
    report = source.beside(".txt") if source.path.suffix.lower() == ".ann" else source
    text = report.text()
    if annotations.path.exists():
        claims = _claims(annotations)
    else:
        claims = []
        source.notices.warn("missing_annotations", source.name, "no .ann file beside it, so it has no spans.")
    text, spans = offsets.settle(text, claims, source.notices)
    yield Document(text, source.id, spans=spans)


def write(documents: Iterable[Document], sink: Sink) -> None:
    for document in documents:
        sink.write_note(document, {".txt": document.text, ".ann": "".join(_lines(document, sink))})


def _claims(source: Source) -> list[offsets.Claim]:
    lines = [(source.at(number), source.mend(line, source.at(number)).strip()) for number, line in source.lines()]
    values = {match[1]: match[2] for _, line in lines if (match := _VALUE.fullmatch(line))}
    claims = []
    for where, line in lines:
        if match := _SPAN.fullmatch(line):
            name, label, ranges, quote = match.groups()
            pieces = tuple((int(start), int(end)) for start, end in map(str.split, ranges.split(";")))
            span = Span(pieces[0][0], pieces[-1][1], label, values.get(name))
            claims.append(offsets.Claim(where, span, quote, pieces))
        elif line and line[0] not in "AEMNR#*":  # Attributes, events, relations and comments are no spans.
            offsets.unreadable(source.notices, where, "an id, a tab, the label and two offsets, a tab, and the text")
    return claims


def _lines(document: Document, sink: Sink) -> Iterator[str]:
    for number, span in enumerate(document.spans, 1):
        label = re.sub(r"\s", "_", span.label)
        if label != span.label:
            sink.notices.warn_once("labels_changed", "A brat label can't hold a space; each became an underscore.")
        pieces = _pieces(document.text, span)
        ranges = ";".join(f"{start} {end}" for start, end in pieces)
        quote = " ".join(document.text[start:end] for start, end in pieces)
        yield f"T{number}\t{label} {ranges}\t{offsets.flatten(quote)}\n"
        if span.value:
            yield f"A{number}\tValue T{number} {offsets.flatten(span.value)}\n"


def _pieces(text: str, span: Span) -> list[tuple[int, int]]:
    """brat wants a span that crosses lines in a piece for each line."""
    pieces = [line.span() for line in re.compile(r"[^\r\n]+").finditer(text, span.start, span.end)]
    whole = (span.start, span.end)
    return pieces if pieces and (pieces[0][0], pieces[-1][1]) == whole else [whole]
