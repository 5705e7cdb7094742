"""Picks the surrogate that suits a label."""

from collections.abc import Sequence

from llmdeid.document import Document, Span
from llmdeid.labels import PERSONS, TEMPORAL
from llmdeid.surrogates import codes, places
from llmdeid.surrogates.draws import WORD, Draws, fold
from llmdeid.surrogates.key import Key
from llmdeid.surrogates.names import Names


class Substitutes:
    """The surrogates for one note, other than dates and ages."""

    def __init__(self, document: Document, spans: Sequence[Span], key: Key, patient: str) -> None:
        mentions = [(span.label, document.text[span.start : span.end]) for span in spans if span.label not in TEMPORAL]
        mentions += [(known.label, known.text) for known in document.known]
        real = {fold(part) for _, text in mentions for part in (text, *WORD.findall(text))}
        self._draws = Draws(key, patient, frozenset(real))
        self._names = Names(self._draws, (text for label, text in mentions if label in PERSONS))
        self._locale = document.locale

    def replace(self, label: str, text: str) -> str | None:
        """A surrogate that differs from `text` by more than case and punctuation, or None."""
        fake = self._draw(label, text) if fold(text) else None
        return fake if fake and fold(fake) != fold(text) else None

    def _draw(self, label: str, text: str) -> str | None:
        match label:
            case "PATIENT" | "DOCTOR":
                return self._names.replace(text, staff=label == "DOCTOR")
            case "HOSPITAL" | "ORGANIZATION" | "DEPARTMENT" | "LOCATION-OTHER":
                return places.site(text, self._draws, label)
            case "STREET":
                return places.street(text, self._draws, self._locale)
            case "CITY":
                return places.city(text, self._draws, self._locale)
            case "STATE":
                return places.state(text, self._draws, self._locale)
            case "COUNTRY":
                return places.country(text, self._draws)
            case "PROFESSION":
                return places.profession(text, self._draws)
            case "EMAIL":
                return codes.email(text, self._draws)
            case "URL":
                return codes.url(text, self._draws)
            case "IPADDR":
                return codes.ip_address(text, self._draws)
            case _:
                return codes.code(text, self._draws)
