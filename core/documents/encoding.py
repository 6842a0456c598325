"""Decoding a text file whose encoding nobody stated."""

import codecs
import re

from corrigenda.core.documents.limits import Unreadable

_NOT_TEXT = "is not a PDF, Word, RTF, HTML or text file. Save it as one of those."
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"<(?:meta|\?xml)\s[^<>]*(?:charset|encoding)=[\"']?([\w-]+)", re.I)
_CONTROL = re.compile("[\0-\x08\x0e-\x1b]")
_ESCAPED = re.compile("[\udc80-\udcff]")
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def decode(data: bytes) -> tuple[str, tuple[str, ...]]:
    """The text with `\\n` for line ends, and warnings about it."""
    text, guess = _decode(data)
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    sample = text[:65536]
    if len(_CONTROL.findall(sample)) + sample.count("\ufffd") / 4 > len(sample) / 30:
        raise Unreadable(_NOT_TEXT)
    text = _CONTROL.sub("", re.sub(r"\r\r?\n|\r", "\n", text))
    warnings = []
    if guess:
        warnings.append(f"Does not state its encoding, and was read as {guess}. Save it as UTF-8.")
    if lost := text.count("\ufffd"):
        warnings.append(f"Has characters that could not be decoded ({lost:,}), shown as \ufffd.")
    return text, tuple(warnings)


def _decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the encoding's name if it was a guess."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace"), None
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if abs(even - odd) > min(len(data), 4096) / 20:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace"), None
    text = data.decode("utf-8", "surrogateescape")
    if not _ESCAPED.search(text):
        return text, None
    if declared := _declared(data):
        return data.decode(declared, "replace"), None
    # Western text has an accent here and there; in other scripts most bytes are not ASCII.
    sample = text[:65536]
    if len(_ESCAPED.findall(sample)) > max(20, len(sample) / 4):
        from charset_normalizer import from_bytes

        whole_lines = data[: data.find(b"\n", 65536) + 1] or data
        if (best := from_bytes(whole_lines).best()) is None:
            raise Unreadable(_NOT_TEXT)
        return data.decode(best.encoding, "replace"), best.encoding
    # Byte by byte, since pasting leaves Windows quotation marks in UTF-8 files.
    return text.translate(_WINDOWS), None


def _declared(data: bytes) -> str | None:
    """The legacy encoding that an HTML page names, unless Windows-1252 covers it."""
    if not (match := _DECLARED.search(data[:4096])):
        return None
    try:
        name = codecs.lookup(match[1].decode()).name
    except LookupError:
        return None
    legacy = ("cp", "iso8859", "koi8", "mac", "shift", "euc", "gb", "big5", "tis")
    return name if name.startswith(legacy) and name != "iso8859-1" else None
