"""Tells whether a note's id gives away an identifier, as "smith_4410273.txt" does."""

import re

from llmdeid.document import Document
from llmdeid.labels import CATEGORY_OF, PERSONS, LabelMap
from llmdeid.surrogates.draws import WORD, fold

_HARMLESS = ("AGE", "DURATION", "SET")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FULL_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def holds_identifier(document: Document, label_map: LabelMap) -> bool:
    """Whether the id contains one of the note's spans or `known` values, or its `patient_id`."""
    mentions = [
        (label_map.get(span.label, span.label), document.text[span.start : span.end]) for span in document.spans
    ]
    mentions += [(known.label, known.text) for known in document.known]
    mentions.append(("IDNUM", document.patient_id or ""))
    pieces = {fold(piece) for label, text in mentions if label not in _HARMLESS for piece in _pieces(label, text)}
    for span in document.spans:
        if date := _FULL_DATE.match(span.value or ""):
            year, month, day = date.groups()
            pieces.update((year + month + day, day + month + year, month + day + year))

    whole = fold(document.id)
    words = {fold(word) for word in WORD.findall(_CAMEL_CASE.sub(" ", document.id))}
    # A short piece turns up inside any id by chance, so it counts only as a word, and a bed number not at all.
    return any(
        piece in whole if len(piece) >= 4 else piece in words and len(piece) >= (3 if piece.isdigit() else 2)
        for piece in pieces
    )


def _pieces(label: str, text: str) -> list[str]:
    """The mention, and those of its parts that identify on their own."""
    if label in PERSONS or label not in CATEGORY_OF:
        return [text, *WORD.findall(text)]
    if CATEGORY_OF[label] == "ID":
        digits = [*re.findall(r"\d+", text), re.sub(r"\D", "", text)]
        return [text, *(number.lstrip("0") for number in digits if len(number.lstrip("0")) >= 5)]
    return [text]
