"""What every way of varying a labelled sentence needs."""

from dataclasses import replace

from llmdeid.document import Span
from llmdeid.text.instances import Instance


def kind_of(instance: Instance, span: Span) -> tuple[object, ...] | None:
    """Spans of one kind can stand for each other. None for one whose value rests on its note, as "Friday"'s does."""
    text = instance.text[span.start : span.end]
    if span.value and span.value[0].isdigit() and span.value[2:4] not in text:
        return None
    shape = text[0].isdigit(), text[0].islower(), text.isupper(), len(text) > 2, " " in text
    return span.label, instance.locale, span.value is None, *shape


def splice(instance: Instance, start: int, end: int, text: str, value: str | None = None) -> Instance:
    """Put `text` at [start, end), which is either a whole span or outside all of them."""
    growth = len(text) - (end - start)
    spans = []
    for span in instance.spans:
        if (span.start, span.end) == (start, end):
            span = replace(span, end=end + growth, value=value)
        elif span.start >= end:
            span = span.moved(growth)
        spans.append(span)
    return replace(instance, text=instance.text[:start] + text + instance.text[end:], spans=tuple(spans))
