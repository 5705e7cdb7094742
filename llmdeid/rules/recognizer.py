"""Runs every rule over a note and settles what they found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmdeid import temporal
from llmdeid.document import Document, Finding, Span
from llmdeid.labels import PERSONS
from llmdeid.rules.addresses import find_addresses
from llmdeid.rules.ages import find_ages
from llmdeid.rules.carry import find_mentions
from llmdeid.rules.clinical import find_clinical
from llmdeid.rules.contacts import find_contacts
from llmdeid.rules.cues import find_cues
from llmdeid.rules.identifiers import find_identifiers, repeat_identifiers
from llmdeid.rules.initials import find_initials
from llmdeid.rules.institutions import find_institutions
from llmdeid.rules.note import CERTAIN, LIKELY, Note, keys_of, mark
from llmdeid.rules.overlaps import Cover, resolve
from llmdeid.rules.people import find_glued_names, find_people
from llmdeid.rules.places import find_places
from llmdeid.rules.professions import find_professions
from llmdeid.rules.roles import settle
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
        spans = []
        for span in _bundled(note, document):
            start, end = note.restore(span.start, span.end)
            spans.append(replace(span, start=start, end=end))
        spans += [*self.site.find(note), *temporal.find(document)]
        return resolve(document.text, spans, self.site.allowed(document.text))


def _bundled(note: Note, document: Document) -> list[Span]:
    cues = find_cues(note)
    clinical = Cover(len(note.text), find_clinical(note, cues))
    spans = list(find_identifiers(note, cues))
    spans += list(repeat_identifiers(note, spans))
    spans += list(find_glued_names(note, resolve(note.text, spans)))
    spans += find_contacts(note, cues, document.locale)
    for find in (find_addresses, find_wards, find_institutions, find_places, find_people, find_professions):
        spans += find(note, cues)
    spans = [span for span in spans if (span.confidence or 0) > LIKELY or not clinical.touches(span.start, span.end)]
    spans += _known(note, document)
    spans = resolve(note.text, settle(note, spans, document.known, document.locale))
    names = [(item.label, item.text) for item in document.known if item.label in PERSONS]
    names += [(span.label, note.text[span.start : span.end]) for span in spans if span.label in PERSONS]
    spans += find_mentions(note, names, clinical)
    people = [span for span in spans if span.label in PERSONS]
    return [*spans, *find_ages(note, cues, people), *find_initials(note, cues, people)]


def _known(note: Note, document: Document) -> Iterator[Span]:
    # A name of one word is left to `find_mentions`, which spares "Wilson disease".
    values = {
        item.text: item.label for item in document.known if item.label not in PERSONS or len(keys_of(item.text)) > 1
    }
    for start, end, label in Terms(values).find(note):
        yield mark(start, end, label, "known", CERTAIN)
