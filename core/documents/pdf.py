"""PDF files: each page's words from its text layer or by OCR, then put in reading order."""

import logging
import re
import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corrigenda.core.contract import Contract
from corrigenda.core.documents import ocr
from corrigenda.core.documents.extraction import HIDDEN, Extraction
from corrigenda.core.documents.limits import MAX_OCR_PAGES, MAX_PAGES, Unreadable, check_length
from corrigenda.core.documents.pdf_graphics import Picture
from corrigenda.core.documents.pdf_lines import pieces_of
from corrigenda.core.documents.pdf_page import Page, read_page
from corrigenda.core.documents.pdf_text import write_pages

_PDFIUM = threading.Lock()
"""PDFium is not thread-safe, even across documents."""


def read_pdf(data: bytes) -> Contract:
    extraction, pdf = Extraction(), None
    try:
        with _PDFIUM:
            pdf = pdfium.PdfDocument(data)
            if raw.FPDF_GetFormType(pdf) == raw.FORMTYPE_XFA_FULL:
                raise Unreadable("is a dynamic Adobe form. Print it to PDF from Acrobat Reader.")
            if raw.FPDFDoc_GetAttachmentCount(pdf) > 0:
                extraction.warn("Has attached files, which were not read.")
        pages = _read_pages(pdf)
        recognised = _recover(pdf, pages, extraction)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("is password-protected. Save a copy without the password.") from error
        raise Unreadable("is a damaged PDF. Save or download it again.") from error
    finally:
        if pdf is not None:
            with _PDFIUM:
                pdf.close()
    if any(page.hidden for page in pages):
        extraction.warn(HIDDEN)
    if struck := {index for index, page in enumerate(pages) if page.struck}:
        extraction.warn(
            f"Text on {_named(struck)} looks struck through, but was read as wording. "
            "If this is a redline, use a clean copy."
        )
    write_pages(pages, extraction)
    return extraction.finish(ocr=recognised)


def _read_pages(pdf: pdfium.PdfDocument) -> list[Page]:
    with _PDFIUM:
        count = len(pdf)
    if count > MAX_PAGES:
        raise Unreadable(f"has more than {MAX_PAGES:,} pages. Split it into its agreements.")
    pages, length = [], 0
    for index in range(count):
        with _PDFIUM:
            page = read_page(pdf, index)
        page.words = pieces_of(page.words)
        pages.append(page)
        check_length(length := length + sum(len(piece.text) for piece in page.words))
    return pages


def _recover(pdf: pdfium.PdfDocument, pages: list[Page], extraction: Extraction) -> bool:
    """Read scanned and garbled pages by OCR, warn of what stays unread, and say if OCR was used."""
    garbled = {index for index, page in enumerate(pages) if _is_garbled(_text(page))}
    unread = garbled | {index for index, page in enumerate(pages) if _is_scan(page)}
    advice = "Install Tesseract, which reads it by OCR, or use a copy with text."
    if unread and ocr.is_installed():
        if len(unread) > MAX_OCR_PAGES:
            raise Unreadable(f"has more than {MAX_OCR_PAGES} pages that need OCR. Split it.")
        logging.getLogger("corrigenda").info("Reading %s by OCR.", _named(unread))
        advice = "OCR could not make it out, so use a copy with text or a clearer scan."
        for index in sorted(unread):
            with _PDFIUM, closing(pdf[index]) as original:
                picture = Picture(original, ocr.DPI / 72)
            if words := ocr.recognise(picture.as_pgm(), picture.scale):
                unread.remove(index)
                page = Page(pieces_of(words), recognised=True)
                # A cover page with a large logo looks like a scan, but OCR adds little to it.
                if index in garbled or len(_text(page)) > 1.5 * len(_text(pages[index])):
                    pages[index] = page
    sound = [page for index, page in enumerate(pages) if page.words and index not in unread]
    # Answers drawn from a fax's cover sheet alone would all be "not mentioned".
    if len(unread) > len(sound) and sum(len(_text(page)) for page in sound) < 2000:
        cause = "has a damaged text layer" if garbled else "is a scan without text"
        raise Unreadable(f"{cause}. {advice}")
    recognised = {index for index, page in enumerate(pages) if page.recognised and page.words}
    damaged = {index for index, page in enumerate(pages) if "\ufffd" in _text(page)}
    empty = {index for index, page in enumerate(pages) if not page.words}
    for indices, warning in (
        (recognised, "The text of {} comes from OCR. Check quotes and figures against the file."),
        (unread, "The wording on {} could not be read. " + advice),
        (damaged | (garbled & unread), "The text layer is damaged on {}."),
        (empty - unread, "No text was found on {}."),
    ):
        if indices:
            extraction.warn(warning.format(_named(indices)))
    return bool(recognised)


def _text(page: Page) -> str:
    return " ".join(piece.text for piece in page.words)


def _is_scan(page: Page) -> bool:
    """A scan may still carry a little text, such as a signing service's stamp."""
    length = len(_text(page))
    covered = length < 400 and page.pictured > 0.5
    bare = length < 100 and (page.drawn or page.pictured > 0.1)
    return (covered or bare) and not page.recognised


def _is_garbled(text: str) -> bool:
    """Whether a font without a character map has turned the wording into other symbols."""
    if text.count("\ufffd") > len(text) / 20:
        return True
    words = re.findall(r"[A-Za-z]{4,}", text)
    unsayable = sum(bool(re.search(r"[^aeiouy]{5}|^[^aeiouy]+$", w, re.I)) for w in words)
    legible = sum(c.isalnum() or c in " _.…-" or c >= "\u0300" for c in text)
    return (len(words) > 20 and unsayable > len(words) / 3) or legible < len(text) / 2 - 50


def _named(indices: set[int]) -> str:
    runs: list[list[int]] = []
    for number in sorted(index + 1 for index in indices):
        if runs and number == runs[-1][-1] + 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return f"page{'s' * (len(indices) > 1)} " + ", ".join("–".join(map(str, run)) for run in runs)
