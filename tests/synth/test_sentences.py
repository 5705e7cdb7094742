import re

import pytest

import llmdeid
from llmdeid import temporal
from llmdeid.synth import lessons
from llmdeid.synth.sentences import MAX_CHARS, _valued
from tests.invented import marked


@pytest.fixture(scope="module")
def sentences():
    return list(lessons(400, 3, exemplar_share=0.6))


def test_the_command_writes_the_same_sentences_for_a_seed(cli, sentences, tmp_path):
    result = cli("synth", "--sentences", "--count", 50, "--seed", 3, "--exemplars", 0.6, "-o", tmp_path / "s.jsonl")
    assert "Wrote 50 sentences" in result.err
    written = [(each.text, each.date, each.spans) for each in llmdeid.read(tmp_path / "s.jsonl")]
    assert written == [(each.text, each.date, each.spans) for each in sentences[:50]]


def test_sentences_are_short_and_some_lack_a_locale_a_day_or_spans(sentences):
    assert max(len(each.text) for each in sentences) < MAX_CHARS * 1.2
    for field in "locale", "date", "spans":
        assert 0.02 < sum(not getattr(each, field) for each in sentences) / len(sentences) < 0.7


def test_a_value_follows_from_its_own_sentence(sentences):
    valued = [(each, span) for each in sentences for span in each.spans if span.value]
    assert {span.label for _, span in valued} == {"DATE", "TIME", "DURATION", "SET"}
    for each, span in valued:
        (read,) = (other for other in temporal.Timeline(each, each.spans).spans if other.start == span.start)
        assert read.value.endswith(span.value)
        if span.value[0].isdigit() and not each.date:
            assert re.search(r"\d\d", each.text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Seen [4/9|DATE] and [yesterday|DATE].", ["2021-09-04", "2021-09-05"]),
        ("Fell at [3pm|TIME].", ["2021-09-06T15:00"]),
        ("Fell on [Friday|DATE], found by her son at [3pm|TIME].", [None, "T15:00"]),
        ("Well since [Easter|DATE].", [None]),
    ],
)
def test_a_day_that_takes_a_calendar_is_not_taught(text, values):
    note = marked(text)
    note = llmdeid.Document(note.text, locale="en_AU", date="2021-09-06", spans=note.spans)
    assert [span.value for span in _valued(note).spans] == values


def test_some_dates_are_told_apart_by_the_locale_alone(sentences):
    drills = [each for each in sentences if each.id.endswith("-date") and each.locale and each.spans[0].value]
    assert {each.locale == "en_US" for each in drills} == {True, False}
    for each in drills:
        (span,) = each.spans
        first, second = map(int, re.findall(r"\d+", each.text[span.start :])[:2])
        month, day = int(span.value[5:7]), int(span.value[8:10])
        assert first != second and max(first, second) <= 12
        assert (first, second) == ((month, day) if each.locale == "en_US" else (day, month))
