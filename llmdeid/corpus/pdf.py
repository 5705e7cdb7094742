"""PDF files that hold their text as text, with what their form fields and comments say."""

import ctypes
import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import IO, Any

import pypdfium2
from pypdfium2 import raw

from llmdeid.corpus import pdf_strikes
from llmdeid.corpus.limits import MAX_EXPANSION, MAX_RECORD, MAX_TEXT, SCAN_SHARE, TOO_LONG, check_expansion
from llmdeid.corpus.notices import Notices
from llmdeid.errors import BadRecord

_STAMP = 200
"""A scan may have this many characters over it, such as a fax header. With more it is a background, or has had OCR."""
_OUTLINES = 50
"""A page without text but with this many shapes has its letters drawn."""
_PICTURE, _SHAPE = raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH


def text_of(file: IO[bytes], notices: Notices, where: str) -> str:
    content = file.read()
    _check_streams(content, where)
    pages: list[str] = []
    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            if pdf.count_attachments() or pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise BadRecord(where, "it holds attached files or an XFA form, which are not read. Print it to PDF.")
            pdf.init_forms()
            length = 0
            for number, page in enumerate(pdf, 1):
                pages.append(_page_text(page, notices, f"{where}, page {number}"))
                page.close()
                if (length := length + len(pages[-1])) > MAX_TEXT:
                    raise BadRecord(where, TOO_LONG)
    except pypdfium2.PdfiumError:
        raise BadRecord(
            where, "not a whole, valid PDF file, or it needs a password. Save it again without one."
        ) from None
    if not any(pages):
        raise BadRecord(where, "it holds no text. Export the note as text.")
    return "\n\n".join(filter(None, pages))


def _check_streams(content: bytes, where: str) -> None:
    """PDFium unpacks streams without a bound, so they are measured first."""
    size, enough = 0, max(MAX_RECORD, MAX_EXPANSION * len(content))
    for stream in re.finditer(rb"stream\r?\n(.*?)endstream", content, re.DOTALL):
        data = stream[1]
        with suppress(zlib.error):
            while data:
                data = zlib.decompressobj().decompress(data, enough + 1)
                check_expansion(len(content), size := size + len(data), where)


def _page_text(page: Any, notices: Notices, where: str) -> str:
    layer = page.get_textpage()
    objects = list(page.get_objects([_PICTURE, _SHAPE]))
    strokes = [_bounds(shape) for shape in objects if shape.type == _SHAPE]
    strokes += (stroke for note in _annotations(page) for stroke in pdf_strikes.marked(note))
    struck = pdf_strikes.struck(layer, strokes)
    text = _letters(layer, struck)
    # A font without a map gives other letters, which no recognizer would read but anyone could decipher.
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(layer, at) == 1 for at in range(layer.count_chars()))
    if unmapped > len(text) / 100:
        raise BadRecord(where, "a font does not say which letters it draws. Run OCR on it, or export the note as text.")
    pictures = [_bounds(picture) for picture in objects if picture.type == _PICTURE]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    is_covered = area > SCAN_SHARE * page.get_width() * page.get_height()
    over = sum(len(layer.get_text_bounded(*bounds)) for bounds in pictures) if is_covered else _STAMP
    if over < _STAMP or (pictures and not text):
        raise BadRecord(where, "this page is a scan or a picture, which is not read. Run OCR on it first.")
    if not (text or struck) and len(objects) > _OUTLINES:
        raise BadRecord(where, "this page is drawn, and holds no text. Run OCR on it first.")
    if pictures:
        notices.warn_once("pictures_left_out", "Small pictures, such as logos and signatures, are left out.")
    return "\n".join(filter(None, [text, *(_said(note, page.pdf.formenv) for note in _annotations(page))]))


def _letters(layer: Any, struck: set[int]) -> str:
    """A page's text, with ^ before a raised number, which would make 10^9 into 109 and spoil a date before it."""
    pieces: list[str] = []
    gap, before = "", None
    for at in range(layer.count_chars()):
        letter = "" if at in struck else chr(raw.FPDFText_GetUnicode(layer, at) or 0xFFFD)
        if not letter.strip():
            gap += "" if letter == " " and at - 1 in struck and gap else letter
            continue
        if before is not None and "\n" in gap and _rise(layer, at, before):
            gap = gap.replace("\r\n", "")  # PDFium ends the line at a raised or lowered letter.
        if before is not None and not gap and letter in "0123456789-−" and _rise(layer, before, at) > 0:
            gap = "^"
        # PDFium joins a word that was broken at a hyphen, and marks the place.
        pieces += [gap.replace("\r\n", "\n"), "-" if letter in "\x02\ufffe" else letter]
        gap, before = "", at
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _rise(layer: Any, full: int, small: int) -> float:
    """How far a smaller letter stands above its neighbour on a line, or 0 if they are no such pair."""
    (left, bottom, right, top), (start, low, end, high) = (layer.get_charbox(at, loose=True) for at in (full, small))
    height, rise = top - bottom, low - bottom
    is_beside = max(start - right, left - end) < height and -0.3 * height < rise < 0.7 * height
    is_script = high - low < 0.9 * height and not 0 <= rise < 0.2 * height
    return float(rise) if is_beside and is_script and not raw.FPDFText_GetCharAngle(layer, full) else 0


def _bounds(drawn: Any) -> pdf_strikes.Box:
    bounds = drawn.get_bounds()
    while drawn := drawn.container:
        bounds = drawn.get_matrix().on_rect(*bounds)
    return tuple(bounds)


def _annotations(page: Any) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if note := raw.FPDFPage_GetAnnot(page, index):
            yield note
            raw.FPDFPage_CloseAnnot(note)


def _said(note: Any, form: Any) -> str:
    kind = raw.FPDFAnnot_GetSubtype(note)
    if kind == raw.FPDF_ANNOT_WIDGET and form:
        name = _string(raw.FPDFAnnot_GetFormFieldName, form, note)
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
        return f"{name}: {value}" if value not in ("", "Off") else ""
    if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
        return ""
    return _string(raw.FPDFAnnot_GetStringValue, note, b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents")


def _string(getter: Any, *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return "\n".join(buffer.raw[:-2].decode("utf-16-le", "replace").splitlines())
