import json
import random
import runpy
from dataclasses import replace

import pytest

from llmdeid import Document, Span, read, score, write
from llmdeid.labels import LABELS


def note(text, *mentions, **extra):
    spans = [Span(text.index(words), text.index(words) + len(words), label) for words, label in mentions]
    return Document(text, spans=spans, extra=extra)


@pytest.mark.parametrize(
    ("words", "label", "found", "found_as", "identifiers", "leaks"),
    [
        ("Jane Pell", "PATIENT", "Jane", "PATIENT", 1, 1),
        ("Jane Pell", "PATIENT", "Jane Pell", "CITY", 1, 0),
        ("Jane Pell", "PATIENT", "Jane Pell", "DURATION", 1, 1),
        ("Namoi Hospital", "HOSPITAL", "Namoi", "CITY", 1, 0),
        ("4/9/21 at 08:25", "TIME", "4/9/21", "DATE", 1, 0),
        ("2021", "DATE", "2", "DATE", 0, 0),
        ("89", "AGE", "8", "AGE", 0, 0),
        ("90", "AGE", "9", "AGE", 1, 1),
    ],
)
def test_what_counts_as_a_leak(words, label, found, found_as, identifiers, leaks):
    removal = score([note(words, (words, label))], [note(words, (found, found_as))])["removal"]
    assert (removal["identifiers"], removal["leaks"], removal["leak_free"]) == (identifiers, leaks, 1 - leaks)


def test_removing_clinical_text_is_counted():
    text = "Gleason 3+4, pT2"
    gold = note(text, keep=[{"start": 0, "end": 11}, {"start": 13, "end": 16}])
    removal = score([gold], [note(text, ("3+4", "DATE"))])["removal"]
    assert (removal["kept"], removal["surplus"]) == (0.5, 2 / 12)


def test_safe_harbor_sorts_foreign_labels_by_the_map():
    text = "Ana, 93 años; hijo de 60 años"
    gold = note(text, ("Ana", "NOMBRE"), ("93 años", "EDAD"), ("hijo", "FAMILIAR"), ("60 años", "EDAD"))
    result = score([gold], [note(text, ("Ana", "NOMBRE"))], label_map={"NOMBRE": "PATIENT", "EDAD": "AGE"})
    assert {name: (row["identifiers"], row["leaks"]) for name, row in result["safe_harbor"].items()} == {
        "names": (1, 0),
        "ages_over_89": (1, 1),
        "unmapped": (1, 1),
    }


def spoiled(document, chance):
    spans = []
    for span in document.spans:
        slips = [
            [],
            [span, span],
            [replace(span, label=chance.choice(LABELS))],
            [replace(span, end=min(span.end + chance.randint(1, 40), len(document.text)))],
            [replace(span, start=chance.randrange(span.start, span.end))],
            [replace(span, value=chance.choice([None, "1999"]))],
        ]
        spans += chance.choice(slips) if chance.random() < 0.3 else [span]
    return replace(document, spans=spans)


@pytest.mark.parametrize("corpus", ["notes", "meddocan", "asq_phi"])
def test_the_measures_equal_those_of_an_independent_scorer(shared, tmp_path, corpus):
    judge = runpy.run_path(str(shared.parent / "tools" / "referee.py"))["judge"]
    chance = random.Random(0)
    gold = list(read(shared / corpus / "dev.jsonl"))[:60]
    predicted = [spoiled(document, chance) for document in gold[1:]]
    write(gold, tmp_path / "gold.jsonl"), write(predicted, tmp_path / "predicted.jsonl")
    records = [map(json.loads, (tmp_path / f"{n}.jsonl").read_bytes().splitlines()) for n in ("gold", "predicted")]
    expected = judge(*map(list, records))
    result = score(gold, predicted)
    assert 0 < expected["removed"] < 1
    assert {name: result["removal"][name] for name in expected} == pytest.approx(expected)
    assert sum(row["identifiers"] for row in result["safe_harbor"].values()) == expected["identifiers"]
