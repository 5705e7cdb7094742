"""A plain text file for each note."""

import re
from collections.abc import Iterable, Iterator

from llmdeid.corpus.encoding import BOM
from llmdeid.corpus.sink import Sink
from llmdeid.corpus.source import Source
from llmdeid.document import Document
from llmdeid.errors import BadRecord

_HL7_HEADER = re.compile(r"(?:^|[\r\n\v])\s*MSH\|\^~")


def read(source: Source) -> Iterator[Document]:
    text = source.text().removeprefix(BOM)
    # Taken as a note, a message would be written back with any structured identifier that was missed.
    if "MSH|" in text and _HL7_HEADER.search(text):
        raise BadRecord(source.name, "holds an HL7 message, not a plain note. Read it with --from hl7.")
    yield Document(text, source.id)


def write(documents: Iterable[Document], sink: Sink) -> None:
    for document in documents:
        sink.write_note(document, {".txt": document.text})
