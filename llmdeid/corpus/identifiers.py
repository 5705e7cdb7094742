"""Turns the structured fields of an HL7 message or a FHIR resource into `known` identifiers."""

import re
from collections.abc import Iterable

from llmdeid.document import Known

_ID_LABELS = {
    **dict.fromkeys(("", "MR", "MRN", "MRT", "PI", "PT"), "MEDICALRECORD"),
    **dict.fromkeys(("SS", "SSN"), "SSN"),
    **dict.fromkeys(("MA", "MB", "MC", "NH", "SN", "HC", "JHN"), "HEALTHPLAN"),
    "AN": "ACCOUNT",
    "DL": "LICENSE",
}
_TITLE = re.compile(r"^(?:(?:Dr|Mr|Mrs|Ms|Miss|Prof)\b\.?\s*)+", re.IGNORECASE)
_SHORTEST_NUMBER = 4


def id_label(type_code: str) -> str:
    """The label for a code of HL7 table 0203, which FHIR uses too."""
    return _ID_LABELS.get(type_code.upper(), "IDNUM")


def known(pairs: Iterable[tuple[str, str]]) -> tuple[Known, ...]:
    """Distinct identifiers from (label, text) pairs. A number as short as "14" would match doses and counts."""
    tidy = ((label, " ".join(text.split())) for label, text in pairs)
    untitled = ((label, _TITLE.sub("", text) if label in ("PATIENT", "DOCTOR") else text) for label, text in tidy)
    return tuple(
        Known(label, text)
        for label, text in dict.fromkeys(untitled)
        if len(text) >= (2 if any(map(str.isalpha, text)) else _SHORTEST_NUMBER)
    )
