import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from llmdeid import Document, Span, score


def notes(found):
    """A note for each number, with that many of its ten names marked."""
    return [
        Document("X " * 10, str(number), spans=[Span(2 * i, 2 * i + 1, "PATIENT") for i in range(names)])
        for number, names in enumerate(found)
    ]


def test_the_interval_resamples_documents_not_spans():
    found = [0, 10, 10, 10] * 15
    micro = score(notes([10] * 60), notes(found), resamples=4000)["recognition"]["micro"]
    expected = stats.bootstrap([np.array(found) / 10], np.mean, method="percentile", random_state=0)
    assert micro["recall_interval"] == pytest.approx(expected.confidence_interval, abs=0.02)
    assert micro["precision_interval"] == [1, 1]


def test_a_seed_fixes_the_intervals():
    first, again, other = (score(notes([10] * 9), notes(range(9)), resamples=50, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first["recognition"] != other["recognition"]


def test_a_rare_label_is_not_failed_by_resamples_that_lack_it():
    gold = [*notes([10] * 9), Document("2380", "rare", spans=[Span(0, 4, "ZIP")])]
    recognition = score(gold, gold, resamples=200)["recognition"]
    assert recognition["labels"]["ZIP"]["f1_interval"] == recognition["macro"]["f1_interval"] == [1, 1]


def test_the_p_value_is_that_of_the_exact_paired_test():
    ours, theirs = [9, 8, 10, 7, 9, 6, 10, 8], [7, 8, 9, 8, 6, 5, 10, 7]
    exact = stats.permutation_test([np.subtract(ours, theirs)], np.mean, permutation_type="samples")
    result = score(notes([10] * 8), notes(ours), against=notes(theirs), resamples=10_000)
    recall = result["comparison"]["measures"]["recognition.micro.recall"]
    assert recall["p_value"] == pytest.approx(exact.pvalue, abs=0.015)
    assert recall["difference"] == pytest.approx(7 / 80)
    assert recall["difference_interval"][0] < 7 / 80 < recall["difference_interval"][1]


@pytest.mark.parametrize("names", [0, 10])
def test_a_system_does_not_differ_from_itself(names):
    measures = score(notes([names] * 3), notes([0, 0, 4]), against=notes([0, 0, 4]))["comparison"]["measures"]
    assert {(row["p_value"], *row["difference_interval"]) for row in measures.values()} == {(1, 0, 0)}


def test_a_plain_score_loads_no_numerical_library():
    code = "import sys, llmdeid as l; l.score([l.Document('a')], []); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
