"""One PDF page's visible words and its picture, from PDFium. Callers hold the PDFium lock."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corrigenda.core.documents.limits import check_length
from corrigenda.core.documents.pdf_lines import Piece
from corrigenda.core.documents.symbols import symbol

# PDFium gives \x02 for a hyphen that ends a line, and leaves out the line break after it.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02\ufffe]+[\x02\ufffe]?")
_UNMAPPED = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffe\uffff]")
_LIGATURES = {0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"}
_SMALLEST = 1.5
"""In points. Smaller type cannot be read, and signing services hide their anchors in it."""
_MOST_PIXELS = 25e6


@dataclass
class Page:
    words: list[Piece] = field(default_factory=list)
    aslant: str = ""
    """Text at an angle to the rest, such as a watermark or a stamp down the side."""
    hidden: bool = False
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
        result = Page()
        _measure_pictures(page, result)
        _read_words(page, text.raw, result)
        return result


def picture(pdf: pdfium.PdfDocument, index: int, dpi: int) -> tuple[bytes, float]:
    """The page as a greyscale PGM image, and its pixels to the point."""
    with closing(pdf[index]) as page:
        pixels, width, height, scale = _render(page, dpi / 72)
    return b"P5 %d %d 255\n" % (width, height) + pixels, scale


def _render(page: pdfium.PdfPage, scale: float) -> tuple[bytes, int, int, float]:
    scale = min(scale, math.sqrt(_MOST_PIXELS / max(*page.get_size(), 1) ** 2))
    with closing(page.render(scale=scale, grayscale=True)) as bitmap:
        return bytes(bitmap.buffer), bitmap.width, bitmap.height, scale


def _measure_pictures(page: pdfium.PdfPage, result: Page) -> None:
    area, shapes = max(math.prod(page.get_size()), 1), 0
    for item in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if item.type == raw.FPDF_PAGEOBJ_PATH:
            shapes += raw.FPDFPath_CountSegments(item)
            continue
        left, bottom, right, top = item.get_bounds()
        size, holder = (right - left) * (top - bottom), item.container
        while holder is not None:
            a, b, c, d, *_ = holder.get_matrix().get()
            size, holder = size * abs(a * d - b * c), holder.container
        result.pictured += size / area
    result.drawn = shapes > 2000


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
    ink = _Ink(page) if any(faint) and not result.recognised else None
    x0, y0, x1, y1 = page.get_bbox()
    aslant = []
    for (start, end), angle, doubtful in zip(spans, angles, faint, strict=True):
        first, last = _box(text, start), _box(text, end - 1)
        box = (*map(min, first[:2], last[:2]), *map(max, first[2:], last[2:]))
        word = _spelling(text, characters, start, end)
        piece = _upright(word, box, upright)
        on_page = box[2] > x0 and box[0] < x1 and box[3] > y0 and box[1] < y1
        if not (on_page and piece.height >= _SMALLEST) or (ink and doubtful and not ink.under(box)):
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


def _is_faint(text: object, index: int) -> bool:
    """Whether a character is white, clear or not painted. It may still show on a dark ground."""
    if raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index)) == 3:
        return True
    red, green, blue, alpha = colour = [ctypes.c_uint() for _ in range(4)]
    known = raw.FPDFText_GetFillColor(text, index, *colour)
    return bool(known) and (min(red.value, green.value, blue.value) > 240 or alpha.value < 10)


class _Ink:
    """The page as it looks."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._pixels, self._width, self._height, _ = _render(page, 1.5)

    def under(self, box: tuple[float, ...]) -> bool:
        """Whether anything shows along the middle of `box`."""
        xs, ys = [], []
        across, up = (box[2] - box[0]) / 5, (box[3] - box[1]) / 4
        for point in ((box[0] + across, box[1] + up), (box[2] - across, box[3] - up)):
            x, y = ctypes.c_int(), ctypes.c_int()
            raw.FPDF_PageToDevice(self._page, 0, 0, self._width, self._height, 0, *point, x, y)
            xs.append(min(max(x.value, 0), self._width - 1))
            ys.append(min(max(y.value, 0), self._height - 1))
        starts = range(min(ys) * self._width, (max(ys) + 1) * self._width, self._width)
        shades = b"".join(self._pixels[at + min(xs) : at + max(xs) + 1] for at in starts)
        # White on a dark ground shows even where the sample misses a small mark such as a comma.
        return min(shades) < 200
