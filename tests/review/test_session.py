import errno
from dataclasses import replace
from unittest.mock import Mock

import pytest

from llmdeid import Document, LlmdeidError, Span, read, score, write
from llmdeid.review.session import Session

NAME, PLACE = Span(0, 4, "PATIENT"), Span(8, 16, "CITY")
NOTES = [Document("Jane of Gunnedah\r\n\udc80", f"n{number}", spans=[NAME]) for number in range(12)]


@pytest.fixture
def output(tmp_path):
    return tmp_path / "checked.jsonl"


def test_checked_notes_are_saved_in_input_order_and_survive_a_restart(output):
    session = Session(NOTES, output, 5)
    session.save(7, [PLACE, NAME])
    session.save(2, [])
    assert [(note.id, note.spans) for note in read(output)] == [("n2", ()), ("n7", (NAME, PLACE))]
    assert score(read(output), NOTES)["removal"]["leaks"] == 1
    again = Session(NOTES, output, 5)
    assert (again.saved, again.sample) == (session.saved, session.sample)


def test_the_least_confident_note_comes_first(output):
    confidences = [None, 0.9, 0.4]
    notes = [replace(note, spans=[replace(NAME, confidence=c)]) for note, c in zip(NOTES, confidences, strict=False)]
    assert Session([*notes, Document("Nothing found")], output).doubtful_first == [2, 1, 3, 0]


def test_only_the_unbroken_start_of_the_random_sample_is_evidence(output):
    session = Session(NOTES, output, 4)
    first, second, third, _ = session.sample
    outside = min(set(range(12)) - set(session.sample))
    for position in (outside, first, third):
        session.save(position, [NAME, PLACE])
    assert len(session.audits()) == 1
    session.save(second, [NAME])
    assert [audit.leaks for audit in session.audits()] == [1, 0, 1]
    assert Session(NOTES, output, 9).sample[:4] == session.sample


def test_no_other_file_is_overwritten(output):
    write(NOTES, output)
    with pytest.raises(LlmdeidError, match="not a review of these notes"):
        Session(NOTES, output)


def test_a_review_does_not_resume_on_other_predictions(output):
    Session(NOTES, output).save(0, [NAME, PLACE])
    with pytest.raises(LlmdeidError, match="not a review of these notes"):
        Session([replace(note, spans=[NAME, PLACE]) for note in NOTES], output)


def test_a_second_review_does_not_overwrite_the_first(output):
    first, second = Session(NOTES, output), Session(NOTES, output)
    first.save(0, [])
    with pytest.raises(LlmdeidError, match="Another program"):
        second.save(1, [])
    assert [note.id for note in read(output)] == ["n0"]


def test_a_save_that_fails_halfway_loses_nothing(output, monkeypatch):
    session = Session(NOTES, output)
    session.save(2, [NAME])
    before = output.read_bytes()
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises((OSError, LlmdeidError), match="No space"):
        session.save(1, [NAME])
    assert (output.read_bytes(), list(session.saved)) == (before, [2])


@pytest.mark.parametrize(
    ("notes", "message"),
    [([], "no documents"), (NOTES[:1] * 2, "share an id"), ([Document("Jane", spans=[NAME, NAME])], "overlaps")],
)
def test_unusable_input_is_refused(output, notes, message):
    with pytest.raises(LlmdeidError, match=message):
        Session(notes, output)
