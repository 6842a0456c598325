"""Reading a page's picture with Tesseract, a separate program that may not be installed."""

import io
import os
import re
import shutil
import subprocess
from statistics import fmean, median
from typing import NamedTuple

from PIL.Image import Image

from corrigenda.core.documents.limits import Unreadable
from corrigenda.core.documents.pdf_lines import Piece

DPI = 300
INSTALL = "Install Tesseract, which reads it by OCR, or use a copy with text."
_TIMEOUT = 300
_LEGIBLE = 60
"""Tesseract's confidence, out of 100, below which a page is noise or the wrong way up."""
_SMUDGED = 12
"""More illegible words than signatures and stamps account for."""


class Recognised(NamedTuple):
    words: list[Piece]
    """Empty if the picture is illegible."""
    partial: bool = False
    """Whether part of it is."""
    turned: bool = False
    """Whether it was turned upright, so that the words' places are not the picture's."""


def advice() -> str:
    """What to do about wording that stayed unread."""
    if is_installed():
        return "OCR could not make it out, so use a copy with text or a clearer scan."
    return INSTALL


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(image: Image, scale: float) -> Recognised:
    """The words of a grey picture with `scale` pixels to the point."""
    words, confidences = _read(image, scale)
    turn = None
    if words and fmean(confidences) < _LEGIBLE:
        turn = re.search(r"Rotate: ([1-9]\d*)", _run(image, "--psm", "0", check=False))
        if turn:
            words, confidences = _read(image.rotate(-int(turn[1]), expand=True), scale)
    if not words or fmean(confidences) < _LEGIBLE:
        return Recognised([])
    smudged = sum(confidence < _LEGIBLE / 2 for confidence in confidences)
    return Recognised(words, partial=smudged > _SMUDGED, turned=bool(turn))


def _read(image: Image, scale: float) -> tuple[list[Piece], list[float]]:
    language = os.environ.get("CORRIGENDA_OCR_LANGUAGE", "eng")
    table = _run(image, "-l", language, "-c", "tessedit_create_tsv=1")
    lines: dict[tuple[str, ...], list[Piece]] = {}
    confidences = []
    for row in table.splitlines()[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and (text := cells[11].strip()):
            left, top, width, height = (int(cell) / scale for cell in cells[6:10])
            word = Piece(text, left, top, left + width, top + height)
            lines.setdefault(tuple(cells[2:5]), []).append(word)
            confidences.append(float(cells[10]))
    if not lines:
        return [], []
    long = [word for line in lines.values() for word in line if len(word.text) > 3]
    if sum(word.height > word.right - word.left for word in long) > len(long) / 2:
        confidences = [0] * len(confidences)  # Tesseract reads down a page, but layout cannot.
    # Boxes hug the ink, so "on" is shorter than "Agreement"; layout needs the size of the type.
    size = max(1.5 * median(word.height for line in lines.values() for word in line), 1)
    words: list[Piece] = []
    for line in lines.values():
        middle = median((word.top + word.bottom) / 2 for word in line)
        words += (word._replace(top=middle - size / 2, bottom=middle + size / 2) for word in line)
    return words, confidences


def _run(image: Image, *options: str, check: bool = True) -> str:
    image.save(file := io.BytesIO(), "PPM")
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "--dpi", str(DPI), *options],
            input=file.getvalue(),
            capture_output=True,
            timeout=_TIMEOUT,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable(
            "needs OCR, and Tesseract did not finish. Try again, or use a copy with text."
        ) from error
    if check and done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
        raise Unreadable(f"needs OCR, and Tesseract failed ({cause}). Check its language packs.")
    return done.stdout.decode(errors="replace")
