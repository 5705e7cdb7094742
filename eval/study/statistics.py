"""Scores, intervals and tests from counts per document, by the rules of `llmdeid score`. None needs the notes."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

RESAMPLES = 2000

Counts = Sequence[Mapping[str, Sequence[int]]]
"""For each document, the true positives, false positives and false negatives of each label."""


def scores(counts: Counts) -> dict[str, float]:
    """Micro precision, recall and F1, and macro F1, each with the bounds of a 95% bootstrap interval."""
    (table,) = _arrays(counts)
    seen, drawn = _measures(table.sum(axis=0)), _measures(np.tensordot(_draws(len(table)), table, 1))
    return {key: value for name in seen for key, value in _with_interval(name, seen[name], drawn[name]).items()}


def difference(ours: Counts, theirs: Counts) -> dict[str, float]:
    """Ours minus theirs in micro and macro F1, with paired intervals and two-sided permutation p-values."""
    first, second = _arrays(ours, theirs)
    draws = _draws(len(first))
    moved = np.tensordot(np.random.default_rng(0).integers(2, size=draws.shape), second - first, 1)
    seen = _gaps(first.sum(axis=0), second.sum(axis=0))
    drawn = _gaps(np.tensordot(draws, first, 1), np.tensordot(draws, second, 1))
    swapped = _gaps(first.sum(axis=0) + moved, second.sum(axis=0) - moved)
    result = {}
    for mean in seen:
        result |= _with_interval(f"{mean}_difference", seen[mean], drawn[mean])
        # The margin keeps rounding from breaking a tie.
        result[f"{mean}_p"] = (1 + int((abs(swapped[mean]) >= abs(seen[mean]) - 1e-12).sum())) / (1 + RESAMPLES)
    return result


def anova(groups: Mapping[str, Sequence[float]]) -> tuple[dict[str, Any], list[dict[str, Any]]] | None:
    """One-way ANOVA of each system's scores across seeds, and Tukey's HSD for each pair of systems.

    None unless there are two systems with two seeds each, and the seeds make some difference.
    """
    groups = {system: values for system, values in groups.items() if len(values) > 1}
    if len(groups) < 2 or all(len(set(values)) == 1 for values in groups.values()):
        return None
    overall, tukey = stats.f_oneway(*groups.values()), stats.tukey_hsd(*groups.values())
    bounds = tukey.confidence_interval()
    pairs = [
        {
            "system": system,
            "against": other,
            "difference": tukey.statistic[i, j],
            "difference_low": bounds.low[i, j],
            "difference_high": bounds.high[i, j],
            "p": tukey.pvalue[i, j],
        }
        for (j, other), (i, system) in itertools.combinations(enumerate(groups), 2)
    ]
    degrees = {"df_between": len(groups) - 1, "df_within": sum(map(len, groups.values())) - len(groups)}
    return {"f": overall.statistic, **degrees, "p": overall.pvalue}, pairs


def _arrays(*systems: Counts) -> list[np.ndarray]:
    labels = sorted({label for counts in systems for document in counts for label in document})
    return [
        np.array([[document.get(label, (0, 0, 0)) for label in labels] for document in counts], dtype=float)
        for counts in systems
    ]


def _draws(documents: int) -> np.ndarray:
    return np.random.default_rng(0).multinomial(documents, np.full(documents, 1 / documents), size=RESAMPLES)


def _measures(totals: np.ndarray) -> dict[str, np.ndarray]:
    """`totals` is labels by three counts, after any axis of resamples."""
    right, wrong, missed = np.moveaxis(totals, -1, 0)
    precision, recall = (_ratio(right.sum(-1), (right + errors).sum(-1)) for errors in (wrong, missed))
    present = (totals.sum(-1) > 0).sum(-1)
    macro = (_ratio(_ratio(right, right + errors).sum(-1), present) for errors in (wrong, missed))
    return {"precision": precision, "recall": recall, "micro_f1": _f1(precision, recall), "macro_f1": _f1(*macro)}


def _gaps(first: np.ndarray, second: np.ndarray) -> dict[str, np.ndarray]:
    ours, theirs = _measures(first), _measures(second)
    return {mean: ours[f"{mean}_f1"] - theirs[f"{mean}_f1"] for mean in ("micro", "macro")}


def _with_interval(name: str, seen: np.ndarray, drawn: np.ndarray) -> dict[str, float]:
    low, high = np.quantile(drawn, [0.025, 0.975]).tolist()
    return {name: float(seen), f"{name}_low": low, f"{name}_high": high}


def _f1(precision: np.ndarray, recall: np.ndarray) -> np.ndarray:
    return _ratio(2 * precision * recall, precision + recall)


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / (whole + (whole == 0))
