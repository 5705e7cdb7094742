"""What a note would become under a person's corrections."""

from dataclasses import replace

from llmdeid.document import Document, Span
from llmdeid.errors import LlmdeidError
from llmdeid.labels import TEMPORAL
from llmdeid.surrogates import Rewriter
from llmdeid.temporal import Timeline
from llmdeid.temporal.iso import is_valid

REVIEWER = "review"
"""The `source` of a span that a person added or changed."""


def with_values(document: Document) -> Document:
    """Work out the ISO value of each temporal span that a person has marked and given none. Check those they gave."""
    for span in document.spans:
        if span.source == REVIEWER and span.label in TEMPORAL and span.value and not is_valid(span.label, span.value):
            raise LlmdeidError(
                f"The value of the {span.label} at offset {span.start} is not in ISO 8601 form, as are 2021-09-04, "
                "2021-09-04T15:25, P3W and RP1D. Correct it, or empty it."
            )

    def lacks_value(span: Span) -> bool:
        return span.source == REVIEWER and span.label in TEMPORAL and not span.value

    if not any(map(lacks_value, document.spans)):
        return document
    pairs = zip(document.spans, Timeline(document, document.spans).spans, strict=True)
    return replace(document, spans=tuple(settled if lacks_value(span) else span for span, settled in pairs))


def replacements(document: Document, rewriter: Rewriter) -> list[str]:
    """What stands in the rewritten note for each span."""
    return [replacement for _, replacement in rewriter.replacements(document)]
