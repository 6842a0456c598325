"""Reading a page's picture with Tesseract, a separate program that may not be installed."""

import os
import re
import shutil
import subprocess
from statistics import fmean, median

from corrigenda.core.documents.limits import Unreadable
from corrigenda.core.documents.pdf_lines import Piece

DPI = 300
_TIMEOUT = 300
_LEGIBLE = 60
"""Tesseract's mean confidence, out of 100, below which a page is noise or the wrong way up."""


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def recognise(image: bytes, scale: float) -> list[Piece]:
    """The lines of a PGM image with `scale` pixels to the point; none if it is illegible."""
    lines, confidence = _read(image, scale)
    if lines and confidence < _LEGIBLE:
        turn = re.search(r"Rotate: (\d+)", _run(image, "--psm", "0", check=False))
        if turn and int(turn[1]):
            lines, confidence = _read(_rotated(image, int(turn[1])), scale)
    return lines if confidence >= _LEGIBLE else []


def _read(image: bytes, scale: float) -> tuple[list[Piece], float]:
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
        return [], 0
    # Boxes hug the ink, so "on" is shorter than "Agreement"; layout needs the size of the type.
    size = max(1.5 * median(word.height for line in lines.values() for word in line), 1)
    words: list[Piece] = []
    for line in lines.values():
        middle = median((word.top + word.bottom) / 2 for word in line)
        words += (word._replace(top=middle - size / 2, bottom=middle + size / 2) for word in line)
    return words, fmean(confidences)


def _run(image: bytes, *options: str, check: bool = True) -> str:
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "--dpi", str(DPI), *options],
            input=image,
            capture_output=True,
            timeout=_TIMEOUT,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable(
            "needs OCR, and Tesseract did not finish. Check that `tesseract` runs, and try again."
        ) from error
    if check and done.returncode:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
        raise Unreadable(f"needs OCR, and Tesseract failed ({cause}). Check its language packs.")
    return done.stdout.decode(errors="replace")


def _rotated(image: bytes, degrees: int) -> bytes:
    header, _, pixels = image.partition(b"\n")
    width, height = map(int, header.split()[1:3])
    for _ in range(degrees // 90):
        pixels = b"".join(pixels[column::width][::-1] for column in range(width))
        width, height = height, width
    return b"P5 %d %d 255\n" % (width, height) + pixels
