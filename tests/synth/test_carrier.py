from random import Random

import pytest

import llmdeid
from llmdeid.synth import Carrier, generate
from llmdeid.synth.grammar import Piece

CLEAN = "The patient has a soft quaggy abdomen.\nPositive Murphy sign on the right.\nGLEASON PATTERN 3+4, UNINVOLVED."


def kept(text):
    return [pieces for pieces, _ in next(Carrier([[text]]).passages(Random(0)))]


@pytest.mark.parametrize(
    "risky",
    [
        "Discussed the findings with Dr Zzyzx.",
        "Her neighbour Margaret found her.",
        "Zzyzx reports less pain.",
        "Surgery was on 3/4/19.",
        "Worse since Tuesday.",
        "Vomited two days ago.",
        "She has come from Chicago.",
        "He is a carpenter.",
        "He is a farmer.",
        "Compare with S19-44821.",
        "Call 555-0100 if worse.",
        "Grossed by:\nZzyzx",
    ],
)
def test_a_sentence_that_may_identify_is_skipped(risky):
    assert [pieces[0].text for pieces in kept(f"{CLEAN}\n{risky}")] == CLEAN.split("\n")


def test_plain_ages_and_durations_are_labelled():
    (pieces,) = kept("This 57-year-old man has had a cough for three weeks.")
    assert [piece for piece in pieces if piece.label] == [Piece("57", "AGE"), Piece("three weeks", "DURATION", "P3W")]


def test_carrier_sentences_appear_both_with_and_without_identifiers():
    notes = [note for note in generate(300, carrier=Carrier([[CLEAN]])) if note.extra["layout"] == "carrier"]
    assert any(note.text.startswith("The patient has a soft quaggy abdomen.\n") for note in notes)
    assert any(
        span.label == "PATIENT" and note.text[span.end :].startswith(" has a soft quaggy")
        for note in notes
        for span in note.spans
    )


def test_the_command_reads_real_carrier_text(cli, shared, tmp_path):
    result = cli("synth", "-o", tmp_path / "o.jsonl", "--count", 60, "--carrier", shared / "text" / "primock57.jsonl")
    assert result.code == 0
    assert "skipped" in result.err
    assert any(note.extra["layout"] == "carrier" for note in llmdeid.read(tmp_path / "o.jsonl"))


def test_unusable_carrier_text_is_refused_and_left_alone(cli, tmp_path):
    source = tmp_path / "carrier.jsonl"
    source.write_text('{"text": "Seen by Dr Zzyzx on Monday."}\n')
    for output, cause in ((tmp_path / "out.jsonl", "No carrier sentence"), (source, "overwritten")):
        result = cli("synth", "-o", output, "--carrier", source)
        assert result.code == 2
        assert cause in result.err
        assert "Zzyzx" not in result.err
    assert "Zzyzx" in source.read_text()
