"""Telling a file's format from its content, and calling the module that reads it."""

import re

from corrigenda.core.contract import Contract
from corrigenda.core.documents.encoding import decode
from corrigenda.core.documents.limits import Unreadable
from corrigenda.core.documents.plain import read_plain

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyphei", re.S)
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PDF = re.compile(rb"(?:^|[\r\n\0])(?:\xef\xbb\xbf)?[ \t]*%PDF-\d")
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_PAGE_TAG = re.compile(r"<(?:!doctype html|html|body)[\s>]", re.I)
_BLOCK_TAG = re.compile(r"<(?:p|div|br|h[1-6]|li|td|pre)[\s/>]", re.I)


def extract(data: bytes, suffix: str) -> Contract:
    if data.startswith(b"PK\x03\x04"):
        from corrigenda.core.documents.word import read_word

        return read_word(data)
    if _PDF.search(data[:1024]):
        from corrigenda.core.documents.pdf import read_pdf

        return read_pdf(data)
    if _RTF.match(data):
        from corrigenda.core.documents.rtf import read_rtf

        return read_rtf(data)
    _refuse_unsupported(data)
    text, warnings = decode(data)
    if _is_html(text, suffix):
        from corrigenda.core.documents.html import read_html

        contract = read_html(text)
    elif text.lstrip().startswith("<?xml"):
        raise Unreadable("is XML, which is not read. Save it as .docx or PDF.")
    else:
        contract = read_plain(text)
    return contract.model_copy(update={"warnings": warnings + contract.warnings})


def _refuse_unsupported(data: bytes) -> None:
    if data.startswith(_OFFICE_CONTAINER):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("is password-protected. Save a copy without the password.")
        if "__substg1".encode("utf-16-le") in data:
            raise Unreadable("is an Outlook message. Save the contract attached to it.")
        raise Unreadable("is an old Word (.doc) or Office file. Save it as .docx or PDF.")
    if _IMAGE.match(data):
        raise Unreadable("is an image. Save it as a PDF, which is read by OCR.")
    if re.search(rb"(?im)^content-type: multipart/.*\s*.*boundary=", data[:2048]):
        raise Unreadable("is an email or a web archive. Save the contract in it as .docx or PDF.")


def _is_html(text: str, suffix: str) -> bool:
    start = text[:8192].lstrip()
    if start.startswith("<") and _PAGE_TAG.search(start):
        return True
    # Text and Markdown may hold tags too, so only here does the extension break the tie.
    if suffix in (".html", ".htm", ".xhtml"):
        return bool(_PAGE_TAG.search(text) or _BLOCK_TAG.search(text))
    return suffix not in (".md", ".markdown") and bool(_BLOCK_TAG.match(start))
