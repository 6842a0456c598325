"""What a PDF page shows besides its text layer. Callers hold the PDFium lock."""

import ctypes
import math
from bisect import bisect_left
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corrigenda.core.documents.pdf_lines import Piece

_MOST_PIXELS = 25e6


class Graphics:
    """A page's images and shapes."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.pictured = 0.0
        """The share of the page that images cover."""
        self.strokes = 0
        self._rules: list[tuple[float, float, float]] = []
        area = max(math.prod(page.get_size()), 1)
        for item in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
            bounds, holder = item.get_bounds(), item.container
            while holder is not None:
                bounds, holder = holder.get_matrix().on_rect(*bounds), holder.container
            left, bottom, right, top = bounds
            if item.type == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictured += (right - left) * (top - bottom) / area
                continue
            self.strokes += raw.FPDFPath_CountSegments(item)
            if top - bottom < 2.5 < right - left:
                self._rules.append((-(top + bottom) / 2, left, right))
        self._rules.sort()

    def strikes(self, word: Piece) -> bool:
        """Whether a rule runs through the small letters of `word`, as in a redline."""
        upper, lower = (word.top + share * word.height for share in (0.42, 0.66))
        first, last = (bisect_left(self._rules, (y,)) for y in (upper, lower))
        return any(
            min(right, word.right) - max(left, word.left) > 0.6 * word.height
            for _, left, right in self._rules[first : min(last, first + 100)]
        )


class Picture:
    """A page in shades of grey, at about `scale` pixels to the point."""

    def __init__(self, page: pdfium.PdfPage, scale: float) -> None:
        self._page = page
        self.scale: float = min(scale, math.sqrt(_MOST_PIXELS) / max(*page.get_size(), 1))
        with closing(page.render(scale=self.scale, grayscale=True)) as bitmap:
            self._pixels = bytes(bitmap.buffer)
            self._width: int = bitmap.width
            self._height: int = bitmap.height

    def as_pgm(self) -> bytes:
        return b"P5 %d %d 255\n" % (self._width, self._height) + self._pixels

    def is_dark(self, box: tuple[float, ...]) -> bool:
        """Whether anything in the middle of `box` is dark enough for white type to show on."""
        xs, ys = [], []
        across, up = (box[2] - box[0]) / 5, (box[3] - box[1]) / 4
        for point in ((box[0] + across, box[1] + up), (box[2] - across, box[3] - up)):
            x, y = ctypes.c_int(), ctypes.c_int()
            raw.FPDF_PageToDevice(self._page, 0, 0, self._width, self._height, 0, *point, x, y)
            xs.append(min(max(x.value, 0), self._width - 1))
            ys.append(min(max(y.value, 0), self._height - 1))
        starts = range(min(ys) * self._width, (max(ys) + 1) * self._width, self._width)
        return min(min(self._pixels[at + min(xs) : at + max(xs) + 1]) for at in starts) < 220
