"""Finds the struck-out letters of a PDF page. The format has no such style: a line is drawn over them."""

import ctypes
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import Any

from pypdfium2 import raw

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_LOWEST, _HIGHEST, _THICKEST = 0.12, 0.5, 0.25
"""A stroke's height above the baseline, and its thickness, as shares of a letter's box. An underline lies lower."""


def struck(layer: Any, shapes: Iterable[Box]) -> set[int]:
    """The numbers of the letters that a thin shape runs through, if it begins and ends where they do.

    A table's or a form's rule may cross misplaced text too, but it runs on past it.
    """
    rules = [box for box in shapes if box[2] - box[0] > box[3] - box[1]]
    letters = sorted(_letters(layer)) if rules else []
    baselines = [letter[0] for letter in letters]
    found: set[int] = set()
    tallest = max((box[3] - box[1] for *_, box in letters), default=0)
    for left, bottom, right, top in rules:
        level = (bottom + top) / 2
        crossed = {
            at: box
            for baseline, at, box in letters[bisect(baselines, level - tallest) : bisect(baselines, level)]
            if left < (box[0] + box[2]) / 2 < right
            and _LOWEST < (level - baseline) / (box[3] - box[1]) < _HIGHEST
            and top - bottom < _THICKEST * (box[3] - box[1])
        }
        if crossed:
            starts, bottoms, ends, tops = zip(*crossed.values(), strict=True)
            if max(min(starts) - left, right - max(ends)) < (tops[0] - bottoms[0]) / 2:
                found.update(crossed)
    return found


def marked(annotation: Any) -> Iterator[Box]:
    """The strokes of a reviewer's strike-out mark, which gives the boxes of its lines."""
    if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
            across, level = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
            yield min(across), level, max(across), level


def _letters(layer: Any) -> Iterator[tuple[float, int, Box]]:
    across, baseline = ctypes.c_double(), ctypes.c_double()
    for at in range(layer.count_chars()):
        box = layer.get_charbox(at, loose=True)
        if box[3] > box[1] and not chr(raw.FPDFText_GetUnicode(layer, at)).isspace():
            raw.FPDFText_GetCharOrigin(layer, at, across, baseline)
            yield baseline.value, at, box
