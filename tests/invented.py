"""A small corpus that pythia-14m can learn in seconds."""

import random
import re

from llmdeid import Document, Span

_FIRST = ["Anna", "Peter", "Maria", "David", "Laura", "James", "Helen", "Omar", "Grace", "Simon", "Julia", "Victor"]
_LAST = ["Miller", "Khan", "Lopez", "Chen", "Walker", "Singh", "Rossi", "Novak", "Turner", "Kim", "Evans", "Fischer"]
_PLAIN = ["The wound is clean.", "No fever overnight.", "Continue the same dose.", "Margins are clear."]
_MARK = re.compile(r"\[([^|\]]*)\|([\w-]+)(?:=([^\]]+))?\]")


def marked(source, **fields):
    """The document that `Dr [Pell|DOCTOR] on [4/9/21|DATE=2021-09-04]` stands for."""
    spans, shrink = [], 0
    for mark in _MARK.finditer(source):
        start = mark.start() - shrink
        spans.append(Span(start, start + len(mark[1]), mark[2], mark[3]))
        shrink += len(mark[0]) - len(mark[1])
    return Document(_MARK.sub(r"\1", source), spans=spans, **fields)


def notes(count, seed=0):
    draw = random.Random(seed)
    documents = []
    for number in range(count):
        year = draw.randrange(1990, 2025)
        lines = [
            f"Patient: [{draw.choice(_FIRST)} {draw.choice(_LAST)}|PATIENT]",
            draw.choice(_PLAIN),
            f"Seen in [{year}|DATE={year}] by Dr [{draw.choice(_LAST)}|DOCTOR].",
        ]
        documents.append(marked("\n".join(lines), id=f"n{number}"))
    return documents


def quoted(document):
    return [(document.text[span.start : span.end], span.label) for span in document.spans]
