import re

import pytest

from llmdeid import Document, Span
from llmdeid.surrogates import Key, Rewriter


@pytest.fixture(scope="session")
def marked():
    """Builds a document from text whose spans are marked inline: "Dr {DOCTOR Pell}"."""

    def build(marked_text, patient_id="p7", locale="en_AU", **fields):
        text, spans = "", []
        for plain, label, mention in re.findall(r"([^{]*)(?:\{(\S+) ([^}]*)\})?", marked_text):
            text += plain
            if label:
                spans.append(Span(len(text), len(text) + len(mention), label))
                text += mention
        return Document(text, patient_id=patient_id, locale=locale, spans=spans, **fields)

    return build


@pytest.fixture(scope="session")
def rewrite(marked):
    """The new text of a marked note. Under the default key, patient p7 moves back 212 days."""

    def run(marked_text, key=b"llmdeid test vector key", patient_id="p7", locale="en_AU", **options):
        return Rewriter(key=Key(key), **options).rewrite(marked(marked_text, patient_id, locale)).text

    return run
