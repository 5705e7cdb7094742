import pytest

from llmdeid import Document, LlmdeidError, Span, score

NAME = (Span(0, 4, "PATIENT"),)


def test_an_unknown_id_is_skipped_and_a_missing_one_is_missed():
    gold = [Document("Jane", name, spans=NAME) for name in "ab"]
    result = score(gold, (Document("Jane", name, spans=NAME) for name in "cb"))
    assert result["documents"] == {"scored": 2, "without_prediction": 1, "without_gold": 1}
    assert (result["recognition"]["micro"]["precision"], result["recognition"]["micro"]["recall"]) == (1, 0.5)


def test_other_text_is_refused_without_quoting_it():
    with pytest.raises(LlmdeidError, match=r"'r1'.*offset 4.*annotate") as error:
        score([Document("Jane\r\nPell", "r1")], [Document("Jane\nPell", "r1")])
    assert "Jane" not in str(error.value)


def test_the_text_may_come_from_either_side():
    bare, full = [Document("", spans=NAME)], [Document("Jane", spans=NAME)]
    assert score(bare, full) == score(full, bare) == score(full, full)
    assert "removal" not in score(bare, bare)
    assert "token" not in score(bare, bare)["i2b2"]


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([], "no documents"),
        ([Document("a"), Document("b")], "Two documents in the gold"),
        ([Document("a", extra={"keep": "yes"})], "`keep` must be a list"),
    ],
)
def test_unusable_gold_is_refused(gold, message):
    with pytest.raises(LlmdeidError, match=message):
        score(gold, [])
