"""Decides whether a name belongs to the patient's side or to staff, when its own cue didn't say."""

import re
from collections.abc import Sequence
from dataclasses import replace

from llmdeid.document import Known, Span
from llmdeid.labels import PERSONS
from llmdeid.rules.note import Note, keys_of
from llmdeid.rules.people import UNSETTLED

_STAFF_BEFORE = re.compile(
    r"(?:(?<!accompanied )(?<!in )(?<!visited )\bby|\bunder|\bd/?w|\bcc|\bper|\bsurgeon|\bconsultant|(?:referred|referral|letter|ltr|ref) to"
    r"|\bthx|\bcare of|\bdr\.? \w+ and|\bs/p \w+ w/?|\bmdt\b.{0,40})\W{1,3}(?:(?:mr|ms|miss|mrs)\W{1,2})?$"
)
_STAFF_AFTER = re.compile(
    r"\W{1,3}(?:s )?(?:[a-z]+ ){0,2}?(?:[fm]r[ac]{1,2}[a-z]{1,4}|surgeon|consultant|registrar|team|list|rooms|secretary|specialist"
    r"|[a-z]+ologist|nurse|physio\w*|therapist|bleep|pager|covering|on call|and dr)\b|'s (?:clinic|office)"
)
_SURGEON_TITLE = re.compile(r"\b(?:mr|miss|ms)\W{1,2}$")


def settle(note: Note, spans: Sequence[Span], known: Sequence[Known], locale: str | None) -> list[Span]:
    """The spans, with PATIENT or DOCTOR for each unsettled name."""
    names = [(item.label, item.text) for item in known] + [
        (span.label, note.text[span.start : span.end])
        for span in sorted(spans, key=lambda span: -(span.confidence or 0))
        if span.label in PERSONS
    ]
    owners: dict[str, str] = {}
    for label, name in names:
        for key in keys_of(name) if label in PERSONS else ():
            if len(key) > 1:
                owners.setdefault(key, label)
    has_patient = any(item.label == "PATIENT" for item in known) or any(
        span.label == "PATIENT"
        and span.source in ("rule:name-field", "rule:banner", "rule:inverted-name")
        or span.label == "PATIENT"
        and span.source == "rule:full-name"
        for span in spans
    )
    settled = []
    for span in spans:
        if span.label == UNSETTLED:
            keys = keys_of(note.text[span.start : span.end])
            label = next((owners[key] for key in reversed(keys) if key in owners), None)
            label = label or ("DOCTOR" if _is_staff(note.text, span, has_patient, locale) else "PATIENT")
            owners.update({key: label for key in keys if len(key) > 1 and key not in owners})
            span = replace(span, label=label)
        settled.append(span)
    return settled


def _is_staff(text: str, span: Span, has_patient: bool, locale: str | None) -> bool:
    before = text[max(0, span.start - 50) : span.start].lower()
    if _STAFF_BEFORE.search(before) or _STAFF_AFTER.match(text[span.end : span.end + 50].lower()):
        return True
    if span.source in ("rule:sign-off", "rule:initial-and-surname"):
        return True
    if span.source == "rule:title":
        # British and Australian surgeons are Mr, Miss or Ms.
        return has_patient and locale != "en_US" and _SURGEON_TITLE.search(before) is not None
    # Once the patient is named, someone else's full name is most often a colleague's.
    return has_patient and span.source in ("rule:full-name", "rule:inverted-name")
