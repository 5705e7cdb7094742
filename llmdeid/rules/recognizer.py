"""Runs every rule over a note and settles what they found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmdeid import temporal
from llmdeid.document import Document, Finding, Span
from llmdeid.labels import PERSONS
from llmdeid.rules.addresses import find_addresses
from llmdeid.rules.ages import find_ages
from llmdeid.rules.bare_names import find_bare_names, find_bed_names, find_glued_names
from llmdeid.rules.carry import Name, find_mentions, names_in
from llmdeid.rules.clinical import find_clinical
from llmdeid.rules.contacts import find_contacts
from llmdeid.rules.cues import find_cues
from llmdeid.rules.headless import find_headless
from llmdeid.rules.identifiers import find_identifiers, repeat_identifiers
from llmdeid.rules.initials import find_initials
from llmdeid.rules.institutions import find_institutions
from llmdeid.rules.note import CERTAIN, GUESS, LIKELY, SURE, Note, keys_of, mark
from llmdeid.rules.overlaps import Cover, rank_times, resolve
from llmdeid.rules.people import find_people
from llmdeid.rules.places import find_places, find_towns_beside
from llmdeid.rules.professions import find_professions
from llmdeid.rules.roles import settle
from llmdeid.rules.scanning import mended_lines
from llmdeid.rules.site import SiteRules
from llmdeid.rules.terms import Terms
from llmdeid.rules.wards import find_wards


class RuleRecognizer:
    """Finds identifiers with no model and no network. Temporal spans are included, but not yet normalised."""

    def __init__(self, site: SiteRules | None = None) -> None:
        self.site = site or SiteRules()

    def recognize(self, documents: Sequence[Document]) -> list[Finding]:
        return [Finding(tuple(self._find(document))) for document in documents]

    def _find(self, document: Document) -> list[Span]:
        note = Note(document.text)
        spans = _with_bundled(note, document, list(self.site.find(note)))
        spans += _misread(document)
        return resolve(document.text, spans, self.site.allowed(document.text))


def _with_bundled(note: Note, document: Document, spans: list[Span]) -> list[Span]:
    for span in _bundled(note, document):
        start, end = note.restore(span.start, span.end)
        spans.append(replace(span, start=start, end=end))
    return [*spans, *rank_times(temporal.find(document), spans, len(document.text))]


def _misread(document: Document) -> Iterator[Span]:
    """What shows only once a scanner's slips are mended. It outranks the pieces found between the slips."""
    for offset, line in mended_lines(document.text):
        for span in resolve(line, _with_bundled(Note(line), replace(document, text=line, spans=()), [])):
            start, end = offset + span.start, offset + span.end
            if line[span.start : span.end] != document.text[start:end] and (span.confidence or 0) > GUESS:
                yield mark(start, end, span.label, "misread", SURE + 0.02)


def _bundled(note: Note, document: Document) -> list[Span]:
    """What the bundled rules find, in `note.text`. The last rules build on the settled spans of the first."""
    cues = find_cues(note)
    clinical = Cover(len(note.text), find_clinical(note, cues))
    spans = list(find_identifiers(note, cues))
    spans += list(repeat_identifiers(note, spans))
    spans += list(find_glued_names(note, resolve(note.text, spans)))
    spans += find_contacts(note, cues, document.locale)
    for find in (
        find_addresses,
        find_wards,
        find_institutions,
        find_headless,
        find_places,
        find_people,
        find_professions,
    ):
        spans += find(note, cues)
    spans += [*find_bare_names(note), *find_bed_names(note, spans)]
    spans = [span for span in spans if not _is_clinical(span, clinical)]
    spans = settle(note, resolve(note.text, [*spans, *_known(note, document)]), document)

    found = Cover(len(note.text), ((span.start, span.end) for span in spans))
    names = [Name(item.label, item.text, CERTAIN) for item in document.known if item.label in PERSONS]
    names += names_in(note.text, spans)
    if names:
        terms = Cover(len(note.text), find_clinical(note, cues, bare=False))
        spans += [span for span in find_mentions(note, names, terms) if not found.holds(span.start, span.end)]
    towns = [span for span in find_towns_beside(note, spans) if not clinical.touches(span.start, span.end)]
    people = [span for span in spans if span.label in PERSONS]
    return [*spans, *towns, *find_ages(note, cues, people), *find_initials(note, cues, people)]


def _is_clinical(span: Span, clinical: Cover) -> bool:
    """A clinical term outranks weak evidence that touches it, and a head word inside it."""
    if span.source == "rule:head-word" and clinical.holds(span.start, span.end):
        return True
    return (span.confidence or 0) <= LIKELY and clinical.touches(span.start, span.end)


def _known(note: Note, document: Document) -> Iterator[Span]:
    # A name of one word is left to `find_mentions`, which spares "Wilson disease".
    values = {
        item.text: item.label for item in document.known if item.label not in PERSONS or len(keys_of(item.text)) > 1
    }
    for start, end, label in Terms(values).find(note):
        yield mark(start, end, label, "known", CERTAIN)
