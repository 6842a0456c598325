"""PDF files."""

import threading

import pypdfium2 as pdfium

from corrigenda.core.contract import Contract
from corrigenda.core.documents.draft import Draft
from corrigenda.core.documents.limits import Unreadable

_LOCK = threading.Lock()


def read_pdf(data: bytes) -> Contract:
    draft = Draft()
    try:
        with _LOCK, pdfium.PdfDocument(data) as pdf:
            for page in pdf:
                draft.start_page()
                for line in page.get_textpage().get_text_range().splitlines():
                    draft.add(line)
    except pdfium.PdfiumError as error:
        raise Unreadable("is a damaged PDF. Save or download it again.") from error
    return draft.finish()
