from itertools import count

import pytest

from llmdeid import Document, LlmdeidError, Span, score

# TP, FP and FN solved from Team 1's table in Dai et al. 2025.
RECOGNITION = {
    "IDNUM": (2026, 23, 94), "DOCTOR": (2866, 30, 461), "MEDICALRECORD": (747, 201, 0), "PATIENT": (709, 4, 7),
    "DATE": (2310, 16, 149), "HOSPITAL": (1051, 142, 147), "TIME": (439, 2, 31), "CITY": (346, 2, 27),
    "STREET": (340, 5, 4), "ZIP": (344, 0, 9), "STATE": (319, 0, 13), "DEPARTMENT": (361, 28, 58),
    "DURATION": (10, 2, 2), "AGE": (47, 2, 4), "ORGANIZATION": (52, 2, 22), "URL": (0, 3, 0), "SET": (4, 1, 1),
    "LOCATION-OTHER": (2, 0, 4), "PHONE": (1, 0, 0),
}  # fmt: skip
NORMALIZATION = {"DATE": (2019, 291, 440), "TIME": (375, 64, 95), "DURATION": (10, 0, 2), "SET": (4, 0, 1)}


def scored(gold, predicted, **options):
    return score([Document("", spans=gold)], [Document("", spans=predicted)], **options)


def prf(figures):
    return [round(figures[name], 5) for name in ("precision", "recall", "f1")]


def counts(figures):
    return figures["tp"], figures["fp"], figures["fn"]


def test_team_1s_published_row_is_reproduced():
    gold, predicted, starts = [], [], count()
    for label, (tp, fp, fn) in RECOGNITION.items():
        right, wrong = ("right", "wrong") if label in NORMALIZATION else (None, None)
        for number, start in zip(range(tp + fn + fp), starts, strict=False):
            if number < tp + fn:
                gold.append(Span(start, start + 1, label, right))
            if not tp <= number < tp + fn:
                value = right if number < NORMALIZATION.get(label, (0,))[0] else wrong
                predicted.append(Span(start, start + 1, label, value))
    result = scored(gold, predicted)
    assert prf(result["recognition"]["micro"]) == [0.96277, 0.92058, 0.94120]
    assert prf(result["recognition"]["macro"]) == [0.89966, 0.83484, 0.86604]
    assert prf(result["normalization"]["micro"]) == [0.87152, 0.81738, 0.84358]
    assert prf(result["normalization"]["macro"]) == [0.93206, 0.81307, 0.86851]
    assert {label: counts(row) for label, row in result["normalization"]["labels"].items()} == NORMALIZATION


def test_a_repeated_prediction_is_a_false_positive():
    span = Span(0, 4, "DATE", "2021")
    result = scored([span], [span, span])
    assert counts(result["recognition"]["micro"]) == (1, 1, 0)
    assert counts(result["normalization"]["micro"]) == (1, 0, 0)


def test_normalization_precision_counts_only_placed_spans_with_a_value():
    gold = [Span(start, start + 4, "DATE", "2021") for start in (0, 5, 10)] + [Span(15, 19, "DATE")]
    predicted = [gold[0], Span(5, 9, "DATE"), Span(10, 13, "DATE", "2021"), gold[3], Span(20, 24, "SET", "R2")]
    result = scored(gold, predicted)["normalization"]
    assert prf(result["micro"]) == prf(result["macro"]) == [1, 0.25, 0.4]


def test_f_beta_leans_to_recall():
    gold = [Span(0, 1, "ZIP"), Span(2, 3, "ZIP")]
    assert scored(gold, gold[:1])["recognition"]["micro"]["f_beta"] == pytest.approx(5 / 9)
    assert scored(gold, gold[:1], beta=0.5)["recognition"]["micro"]["f_beta"] == pytest.approx(5 / 6)


@pytest.mark.parametrize("beta", [0, -1, float("nan"), float("inf")])
def test_a_senseless_beta_is_refused(beta):
    with pytest.raises(LlmdeidError, match="beta"):
        scored([], [], beta=beta)
