"""What is written is read back: seeded properties, and the released MEDDOCAN archives."""

import tarfile
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import llmdeid
from llmdeid import Document, Known, Span

NOTES = Path(__file__).parents[2] / "eval" / "data" / "notes_dev.jsonl"
PIECES = ["Jane", "4/9/21", " ", "\n", "\r\n", "\r", "\t", '"', "'", ",", ";", "=1+1", "-", "]]>", "<a>", "&amp;"]
PIECES += ["\\n", "\xa0", "e\u0301", "é", "\ufeff", "\u2028", "\x85", "𝒜", "text"]


@st.composite
def corpora(draw, pieces=PIECES):
    documents = []
    for number in range(draw(st.integers(1, 3))):
        text = "Re" + "".join(draw(st.lists(st.sampled_from(pieces), max_size=12)))
        cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
        kinds = st.sampled_from([("PATIENT", None), ("FECHAS", None), ("DATE", None), ("DATE", "2021-09-04")])
        spans = [Span(start, end, *draw(kinds)) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
        documents.append(Document(text, f"note {number}", spans=spans))
    return documents


def round_trip(documents, format, counts=None):
    with tempfile.TemporaryDirectory() as folder:
        llmdeid.write(documents, f"{folder}/out", format=format, counts=counts)
        return list(llmdeid.read(f"{folder}/out", format=format, counts=counts))


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "parquet"])
@settings(max_examples=40)
@given(corpora(), st.lists(st.sampled_from(PIECES), max_size=4).map("".join))
def test_tables_and_jsonl_hold_every_field(format, documents, odd):
    fields = {"patient_id": "007", "locale": "en_AU", "date": "2021-09-04", "known": [Known("PATIENT", odd)]}
    documents = [replace(document, **fields, extra={"ward": odd}) for document in documents]
    documents.append(Document(odd, "last", extra={"ward": "7B"}))
    assert round_trip(documents, format) == documents


@pytest.mark.parametrize("format", ["brat", "i2b2"])
@settings(max_examples=60)
@given(corpora())
def test_annotation_formats_hold_text_and_spans(format, documents):
    assert round_trip(documents, format) == documents


@settings(max_examples=60)
@given(corpora([piece for piece in PIECES if "\r" not in piece]))
def test_sredh_holds_text_and_spans(documents):
    assert round_trip(documents, "sredh") == documents


@settings(max_examples=30)
@given(corpora())
def test_text_files_hold_text(documents):
    assert round_trip(documents, "text") == [replace(document, spans=()) for document in documents]


@settings(max_examples=60)
@given(corpora())
def test_sentence_tsv_counts_each_span_that_it_alters(documents):
    counts = Counter()
    pairs = zip(documents, round_trip(documents, "sredh-tsv", counts), strict=True)
    assert sum(span not in after.spans for before, after in pairs for span in before.spans) == counts["spans_altered"]


def test_sentence_tsv_keeps_the_words_and_offsets_of_real_notes():
    documents = list(llmdeid.read(NOTES))
    counts = Counter()
    for before, after in zip(documents, round_trip(documents, "sredh-tsv", counts), strict=True):
        assert after.text.split() == before.text.split()
    assert counts["spans_altered"] < 0.01 * sum(len(document.spans) for document in documents)


def test_jsonl_holds_lone_surrogates_and_other_formats_say_that_they_do_not():
    document = Document("a\ud83d b\udc80", spans=[Span(3, 4, "PATIENT", None, "llm", None, 0.5)])
    assert round_trip([document], "jsonl") == [document]
    for format in ("csv", "parquet", "brat", "i2b2"):
        counts = Counter()
        assert round_trip([document], format, counts)[0].text == "a\ufffd b\ufffd"
        assert counts["characters_replaced"]


@pytest.mark.parametrize("archive", ["dev_brat.tar.gz", "dev_xml.tar.gz"])
def test_meddocan_archives_equal_the_jsonl(shared, tmp_path, archive):
    with tarfile.open(shared / "meddocan" / archive) as files:
        files.extractall(tmp_path, filter="data")
    (folder,) = (tmp_path / "corpus" / "dev").iterdir()
    counts = Counter()
    assert list(llmdeid.read(folder, counts=counts)) == list(llmdeid.read(shared / "meddocan" / "dev.jsonl"))
    assert not counts
