"""A filter for a model that learnt from invented notes, and so takes some real clinical terms for identifiers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from llmdeid import rules, temporal
from llmdeid.document import Document, Finding, Recognizer, Span

_SHORT_NUMBER = re.compile(r"\d{1,3}(?:[ +/.-]{1,2}\d{1,3})?")
_SURE = 0.98


@dataclass(frozen=True)
class Screened:
    model: Recognizer

    def recognize(self, documents: Sequence[Document]) -> list[Finding]:
        return list(map(_screen, documents, self.model.recognize(documents)))


def _screen(document: Document, finding: Finding) -> Finding:
    if not finding.spans:
        return finding
    text = document.text
    terms = {at: term for term in rules.clinical_ranges(text) for at in range(*term)}
    short = {
        span
        for span in finding.spans
        if span.label in ("DATE", "TIME") and _SHORT_NUMBER.fullmatch(text, span.start, span.end)
    }
    times = [span for span in temporal.find(document) if span.label in ("DATE", "TIME")] if short else []
    timed = {at for span in times for at in range(span.start, span.end)}

    def is_clinical(span: Span) -> bool:
        if span in short:
            # Whether 2/6 is a day or a murmur is for the time rules, which weigh it against the note's other dates.
            return span.start not in timed
        term = terms.get(span.start)
        if term is None or span.end > term[1]:
            return False
        # "Foley" alone may be a person after all; "Foley catheter" is not.
        return term != (span.start, span.end) or (span.confidence or 0) < _SURE

    kept = tuple(span for span in finding.spans if not is_clinical(span))
    return replace(finding, spans=kept, counts=finding.counts + Counter(clinical_term=len(finding.spans) - len(kept)))
