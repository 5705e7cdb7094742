"""HL7 v2 messages (ORU and MDM): the narrative becomes a document, and the structured identifiers its `known`.

The `hl7` package is not used: its unescaping logs the field's text, and drops what follows a stray backslash.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from llmdeid.corpus import attachment, identifiers
from llmdeid.corpus.encoding import BOM
from llmdeid.corpus.record import day_of
from llmdeid.corpus.source import Source
from llmdeid.document import Document
from llmdeid.errors import BadRecord

_HEADER = re.compile(r"MSH([^\w\s])([^\w\s])([^\w\s])([^\w\s])([^\w\s])")
_ENVELOPE = ("FHS", "BHS", "BTS", "FTS")
_FRAMING = f"{BOM}\v\x1c\x1a\r\n"
_TEXT_TYPES = ("TX", "FT", "ST", "")
_CODED_TYPES = ("CE", "CWE", "CNE", "CF")

# Where identifiers lie, by segment and field.
_RELATIVES_AND_PATIENT = {"PID": (5, 6, 9), "NK1": (2, 30), "GT1": (3,), "IN1": (16,)}
_STAFF = {
    "PV1": (7, 8, 9, 17),
    "PD1": (4,),
    "ORC": (10, 11, 12),
    "OBR": (10, 16, 28),
    "OBX": (16,),
    "TXA": (5, 9, 10, 11, 22),
}
_INTERPRETERS = {"OBR": (32, 33, 34, 35)}
_ADDRESSES = {"PID": (11,), "NK1": (4,), "GT1": (5,), "IN1": (19,)}
_PHONES = {"PID": (13, 14), "NK1": (5, 6), "GT1": (6, 7)}
_PATIENT_IDS = {"PID": (3, 2, 4)}
_OTHERS: dict[str, dict[str, tuple[int, ...]]] = {
    "ACCOUNT": {"PID": (18,)},
    "SSN": {"PID": (19,)},
    "LICENSE": {"PID": (20,)},
    "HEALTHPLAN": {"IN1": (36, 49)},
    "IDNUM": {"PV1": (19,), "ORC": (2, 3), "OBR": (2, 3), "TXA": (12,)},
    "HOSPITAL": {"ORC": (21,)},
}
_DATES = {"TXA": (4, 6), "OBR": (22, 7), "MSH": (7,)}


@dataclass(frozen=True, slots=True, repr=False)
class _Message:
    """`segments[n][i]` is field i as the standard numbers them, still escaped."""

    segments: list[list[str]]
    separators: str
    """Field, component, repetition, escape and subcomponent, in that order."""

    def repeats(self, places: Mapping[str, tuple[int, ...]]) -> Iterator[list[str]]:
        """The components of each repetition of these fields."""
        for name, numbers in places.items():
            for segment in self.segments:
                if segment[0] == name:
                    for number in numbers:
                        yield from self.components(_at(segment, number))

    def components(self, field: str) -> list[list[str]]:
        return [repeat.split(self.separators[1]) for repeat in field.split(self.separators[2]) if repeat]

    def part(self, components: list[str], number: int) -> str:
        """A component's first subcomponent, counting from 1."""
        return self.unescape(_at(components, number - 1).split(self.separators[4])[0]).strip()

    def prose(self, field: str) -> str:
        """Senders often leave ^ and & unescaped in text, so only repetitions are split."""
        return "\n".join(map(self.unescape, field.split(self.separators[2])))

    def unescape(self, text: str) -> str:
        plain = dict(zip("FSRET", self.separators, strict=True))
        mark = re.escape(self.separators[3])

        def meaning(match: re.Match[str]) -> str:
            code = match[1]
            if code.startswith("X"):
                raw = bytes.fromhex(code[1:])
                try:
                    return raw.decode()
                except UnicodeDecodeError:
                    return raw.decode("cp1252", "replace")
            return "\n" if code[:3] in (".br", ".sp", ".ce") else " " if code[:3] == ".sk" else plain.get(code, "")

        if text == '""':
            return ""
        codes = r"[FSRETHN]|X(?:[0-9A-Fa-f]{2})+|\.(?:br|sp|ce|sk|fi|nf|in|ti) ?[-+]?\d*"
        return re.sub(rf"{mark}({codes}){mark}", meaning, text).replace("\r\n", "\n").replace("\r", "\n")


def read(source: Source) -> Iterator[Document | BadRecord]:
    for number, lines in enumerate(_messages(source), 1):
        try:
            messages = _by_patient(_parse(lines, source))
        except BadRecord as bad:
            yield bad
            continue
        for copy, message in enumerate(messages, 1):
            id = _at(message.segments[0], 10).strip() or source.id_of(number)
            try:
                yield _document(message, id if copy == 1 else f"{id}-{copy}", source, source.at(lines[0][0]))
            except BadRecord as bad:
                yield bad


def _at(parts: list[str], index: int) -> str:
    return parts[index] if index < len(parts) else ""


def _messages(source: Source) -> Iterator[list[tuple[int, str]]]:
    message: list[tuple[int, str]] = []
    for number, line in source.lines():
        # Some tools spell the end of a segment out.
        for segment in line.split("<CR>"):
            segment = segment.strip(_FRAMING).lstrip()
            if not segment or (segment.startswith(_ENVELOPE) and not segment[3:4].isalnum()):
                continue
            if _HEADER.match(segment) and message:
                yield message
                message = []
            message.append((number, segment))
    if message:
        yield message


def _parse(lines: list[tuple[int, str]], source: Source) -> _Message:
    if not (header := _HEADER.match(lines[0][1])):
        raise BadRecord(source.at(lines[0][0]), "an HL7 message must start with MSH|^~\\&. Remove what comes before.")
    segments = [source.mend(line, source.at(number)).split(header[1]) for number, line in lines]
    for (number, _), segment in zip(lines, segments, strict=True):
        if not re.fullmatch(r"[A-Z][A-Z0-9]{2}", segment[0]):
            raise BadRecord(source.at(number), "not an HL7 segment. Write a line break inside a field as \\.br\\.")
    segments[0].insert(1, header[1])
    return _Message(segments, "".join(header.groups()))


def _by_patient(message: _Message) -> list[_Message]:
    """An ORU message may report on several patients, and each needs a timeline of their own."""
    starts = [at for at, segment in enumerate(message.segments) if segment[0] == "PID"][1:]
    ranges = zip([1, *starts], [*starts, None], strict=True)
    return [_Message(message.segments[:1] + message.segments[start:end], message.separators) for start, end in ranges]


def _document(message: _Message, id: str, source: Source, where: str) -> Document:
    text = "\n".join(_narrative(message, source, where))
    if not text.strip():
        raise BadRecord(where, "no text in its OBX or NTE segments. PDF and linked reports are not read; export text.")
    ids = [(message.part(parts, 1), message.part(parts, 5)) for parts in message.repeats(_PATIENT_IDS)]
    record_numbers = sorted((pair for pair in ids if pair[0]), key=lambda pair: not pair[1].startswith("MR"))
    days = (day_of(message.part(parts, 1)[:8]) for parts in message.repeats(_DATES))
    return Document(
        text,
        id,
        patient_id=record_numbers[0][0] if record_numbers else None,
        date=next(filter(None, days), None),
        known=identifiers.known(_identifiers(message)),
    )


def _narrative(message: _Message, source: Source, where: str) -> Iterator[str]:
    observations = [segment for segment in message.segments if segment[0] == "OBX"]
    sectioned = len({_at(segment, 3) for segment in observations}) > 1
    section = None
    for segment in message.segments:
        if segment[0] == "NTE":
            yield message.prose(_at(segment, 3))
        if segment[0] != "OBX":
            continue
        kind, value = _at(segment, 2).strip().upper(), _at(segment, 5)
        name = _meaning(message, _at(segment, 3))
        if kind in _TEXT_TYPES:
            if sectioned and name and name != section:
                yield f"{name}:"
            section = name
            yield message.prose(value)
        elif kind in ("ED", "RP"):
            if kind == "ED" and (text := _embedded(message, value, source, where)):
                yield text
            else:
                source.notices.warn("attachments_not_read", where, "an attachment that is not text is left out.")
        elif value.strip() and kind in ("NM", "SN", *_CODED_TYPES):
            number = ", ".join(message.unescape("".join(parts)) for parts in message.components(value))
            result = _meaning(message, value) if kind in _CODED_TYPES else number
            unit = message.part(_at(segment, 6).split(message.separators[1]), 1)
            section = None
            yield f"{name}: {result} {unit}".rstrip()
        elif value.strip():
            source.notices.warn_once("observations_not_read", "OBX values that are dates, names or ids are left out.")


def _meaning(message: _Message, coded: str) -> str:
    return ", ".join(message.part(parts, 2) or message.part(parts, 1) for parts in message.components(coded))


def _embedded(message: _Message, value: str, source: Source, where: str) -> str | None:
    parts = value.split(message.separators[1], 4)
    subtype, coding = message.part(parts, 3).lower(), message.part(parts, 4).lower()
    kind = {"": "text/plain", "plain": "text/plain", "txt": "text/plain", "html": "text/html"}.get(subtype)
    if kind and coding == "base64":
        return attachment.decode(message.unescape(_at(parts, 4)), kind, source, where)
    if kind and coding == "a":
        text = message.prose(_at(parts, 4))
        return attachment.html_text(text) if kind == "text/html" else text
    return None


def _identifiers(message: _Message) -> Iterator[tuple[str, str]]:
    def joined(parts: list[str], *numbers: int) -> str:
        return " ".join(message.part(parts, number) for number in numbers)

    for parts in message.repeats(_RELATIVES_AND_PATIENT):
        yield "PATIENT", joined(parts, 2, 3, 1)
    for parts in message.repeats(_PATIENT_IDS):
        yield identifiers.id_label(message.part(parts, 5)), message.part(parts, 1)
    for parts in message.repeats({"PID": (7,)}):
        yield "DATE", day_of(message.part(parts, 1)[:8]) or ""
    for parts in message.repeats(_ADDRESSES):
        for label, number in (("STREET", 1), ("STREET", 2), ("CITY", 3), ("ZIP", 5)):
            yield label, message.part(parts, number)
    for parts in message.repeats(_PHONES):
        yield "PHONE", message.part(parts, 1)
        yield "PHONE", joined(parts, 6, 7)
        yield "EMAIL", message.part(parts, 4)
    for parts in message.repeats(_STAFF):
        yield "DOCTOR", joined(parts, 3, 4, 2)
    for parts in message.repeats(_INTERPRETERS):
        yield "DOCTOR", joined(parts[0].split(message.separators[4]), 3, 4, 2)
    for label, places in _OTHERS.items():
        for parts in message.repeats(places):
            yield label, message.part(parts, 1)
