"""One PDF page's visible words, from PDFium. Callers hold the PDFium lock."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corrigenda.core.documents.limits import check_length
from corrigenda.core.documents.pdf_graphics import Graphics, Picture
from corrigenda.core.documents.pdf_lines import Piece
from corrigenda.core.documents.symbols import symbol

# PDFium gives \x02 for a hyphen that ends a line, and leaves out the line break after it.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02\ufffe]+[\x02\ufffe]?")
_UNMAPPED = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff]")
_LIGATURES = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"}
_SMALLEST = 1.5
"""In points. Smaller type cannot be read, and signing services hide their anchors in it."""


@dataclass
class Page:
    words: list[Piece] = field(default_factory=list)
    aslant: str = ""
    """Text at an angle to the rest, such as a watermark or a stamp down the side."""
    hidden: bool = False
    struck: bool = False
    pictured: float = 0.0
    """The share of the page that images cover."""
    drawn: bool = False
    """Whether it has enough shapes to be text drawn as outlines."""
    recognised: bool = False
    """Whether its text comes from OCR, such as the invisible layer that scanners add."""


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    with closing(pdf[index]) as page:
        if raw.FPDFPage_GetAnnotCount(page):  # What was typed into a form is not yet page text.
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        graphics = Graphics(page)
        result = Page(pictured=graphics.pictured, drawn=graphics.strokes > 2000)
        _read_words(page, text.raw, result)
        result.struck = any(graphics.strikes(word) for word in result.words if word.text.isalnum())
        return result


def _read_words(page: pdfium.PdfPage, text: object, result: Page) -> None:
    count = raw.FPDFText_CountChars(text)
    check_length(count)
    codes = (raw.FPDFText_GetUnicode(text, index) for index in range(count))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    spans = [match.span() for match in _WORD.finditer(characters)]
    angles = [_angle(text, start) for start, _ in spans]
    upright = Counter(angles).most_common(1)[0][0] if angles else 0.0
    faint = [_is_faint(text, start) for start, _ in spans]
    result.recognised = result.pictured > 0.5 and sum(faint) > len(faint) / 2
    ink = Picture(page, 1.5) if any(faint) and not result.recognised else None
    x0, y0, x1, y1 = page.get_bbox()
    aslant = []
    for (start, end), angle, doubtful in zip(spans, angles, faint, strict=True):
        first, last = _box(text, start), _box(text, end - 1)
        box = (*map(min, first[:2], last[:2]), *map(max, first[2:], last[2:]))
        word = _spelling(text, characters, start, end)
        piece = _on_baseline(_upright(word, box, upright), text, start, upright)
        on_page = box[2] > x0 and box[0] < x1 and box[3] > y0 and box[1] < y1
        blends_in = doubtful and ink is not None and not ink.is_dark(box)
        if blends_in or not (on_page and piece.height >= _SMALLEST):
            result.hidden |= any(map(str.isalnum, word))
        elif abs((angle - upright + 180) % 360 - 180) > 10:
            aslant.append(word)
        elif word.strip():
            result.words.append(piece)
    result.aslant = " ".join(aslant)


def _spelling(text: object, characters: str, start: int, end: int) -> str:
    word = characters[start:end]
    if word.isascii() and word.isprintable():
        return word
    if word[-1] in "\x02\ufffe":
        word = word[:-1] + "-"

    if len(_UNMAPPED.findall(word)) > 1:
        word = _UNMAPPED.sub("\ufffd", word)

    def mapped(match: re.Match[str]) -> str:
        if not "\uf020" <= match[0] <= "\uf0ff":
            return "•" if len(word) == 1 and characters[start - 1 : start] in "\n" else "\ufffd"
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(text, start + match.start(), font, len(font), None)
        return symbol(font.value.decode("latin-1"), ord(match[0]))

    return _UNMAPPED.sub(mapped, word).translate(_LIGATURES).strip()


def _angle(text: object, index: int) -> int:
    """The direction of the baseline in degrees, which slanted type does not change."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    return round(angle / 5) * 5 % 360 if math.isfinite(angle) else 0


def _box(text: object, index: int) -> tuple[float, float, float, float]:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(text, index, box)
    return box.left, box.bottom, box.right, box.top


def _upright(word: str, box: tuple[float, ...], angle: float) -> Piece:
    x0, y0, x1, y1 = box
    turns = ((x0, -y1, x1, -y0), (y0, x0, y1, x1), (-x1, y0, -x0, y1), (-y1, -x1, -y0, -x0))
    left, top, right, bottom = turns[round(angle / 90) % 4]
    return Piece(word, left, top, right, bottom)


def _on_baseline(word: Piece, text: object, index: int, angle: float) -> Piece:
    """`word` with the height of its type, since some fonts give only the box of the ink."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    # Fonts drawn by the PDF itself may state any size.
    if not word.height / 2.5 < size < 5 * max(word.height, word.right - word.left):
        return word
    baseline = _upright("", (x.value, y.value) * 2, angle).top
    return word._replace(top=baseline - 0.9 * size, bottom=baseline + 0.25 * size)


def _is_faint(text: object, index: int) -> bool:
    """Whether a character is white, clear or not painted. It may still show on a dark ground."""
    if raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index)) == 3:
        return True
    red, green, blue, alpha = colour = [ctypes.c_uint() for _ in range(4)]
    known = raw.FPDFText_GetFillColor(text, index, *colour)
    return bool(known) and (min(red.value, green.value, blue.value) > 240 or alpha.value < 10)
