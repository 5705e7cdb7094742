"""Whole notes. In notes/, each mention is marked {as written=value}, and all else must go unmarked."""

import json
import re
from pathlib import Path

import pytest

from llmdeid import Document
from llmdeid.labels import TEMPORAL
from llmdeid.temporal import Timeline, find

HERE = Path(__file__).parent
DATA = HERE.parent.parent / "eval" / "data"
MARK = re.compile(r"\{([^=}]+)=([^}]*)\}")
NOTES = [
    pytest.param(path.stem, note, id=f"{path.stem}-{number}")
    for path in sorted((HERE / "notes").glob("*.txt"))
    for number, note in enumerate(path.read_text(encoding="utf-8").split("====\n"))
]


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def settled(record):
    document = Document(record["text"], locale=record.get("locale"), date=record.get("date"))
    return Timeline(document, find(document)).spans


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("locale", "note"), NOTES)
def test_marked_notes(locale, note, newline):
    note = note.replace("\n", newline)
    text = MARK.sub(r"\1", note)
    spans = settled({"text": text, "locale": locale})
    assert [(text[span.start : span.end], span.value or "") for span in spans] == MARK.findall(note)


def test_dev_notes_have_their_values_and_keep_their_look_alikes():
    wanted = right = 0
    for record in records(DATA / "notes_dev.jsonl"):
        spans = settled(record)
        found = {(span.start, span.end, span.label, span.value) for span in spans}
        gold = [span for span in record["spans"] if span["label"] in TEMPORAL and span.get("value")]
        wanted += len(gold)
        right += sum((span["start"], span["end"], span["label"], span["value"]) in found for span in gold)
        for keep in record["keep"]:
            assert not any(span.start < keep["end"] and keep["start"] < span.end for span in spans), record["id"]
    assert right / wanted >= 0.98


def test_field_cases():
    for record in records(DATA / "field_cases.jsonl"):
        values = {record["text"][span.start : span.end]: span.value for span in settled(record)}
        assert values.items() >= record.get("values", {}).items(), record["id"]
        assert not any(written in keep for written in values for keep in record["must_keep"]), record["id"]


def test_general_english(shared):
    cases = records(shared / "recognizers_text" / "dev.jsonl")
    right = sum(any(case["want"] in (span.value, span.resolved) for span in settled(case)) for case in cases)
    assert right / len(cases) >= 0.85


def test_dates_in_search_queries_are_found(shared):
    for record in records(shared / "asq_phi" / "dev.jsonl"):
        found = {(span.start, span.end) for span in settled(record)}
        for span in record["spans"]:
            if span["label"] == "DATE" and any(map(str.isdigit, record["text"][span["start"] : span["end"]])):
                assert (span["start"], span["end"]) in found, record["id"]
