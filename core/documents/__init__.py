"""Reading a file as a contract: PDF, Word, RTF, HTML or text. Its content decides which."""

import hashlib
import stat
from pathlib import Path

from corrigenda.core.contract import Contract
from corrigenda.core.documents.formats import extract
from corrigenda.core.documents.limits import MAX_BYTES, Unreadable
from corrigenda.core.errors import DocumentError
from corrigenda.core.typed import storable

__all__ = ["MAX_BYTES", "SUFFIXES", "read_bytes", "read_contract"]

SUFFIXES = frozenset(
    {".pdf", ".docx", ".docm", ".dotx", ".doc", ".odt", ".rtf"}
    | {".html", ".htm", ".xhtml", ".txt", ".text", ".md", ".markdown"}
)
"""What a walk through a folder picks up. .doc and .odt are refused aloud, not passed over."""


def read_contract(path: str | Path) -> Contract:
    """Read the file at `path`, or raise a `DocumentError` that says what to do about it."""
    path = Path(path)
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise _error(path, "is a folder. Name a file in it.")
        if not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
            raise _error(path, "is not a regular file. Save the contract to a file first.")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, ValueError) as error:
        raise _error(path, "does not exist. Check the path.") from error
    except OSError as error:
        raise _error(path, f"cannot be opened: {error.strerror}. Check the path.") from error
    return _read(data, name=path.name, shown=path)


def read_bytes(data: bytes, *, name: str) -> Contract:
    """Read a file's bytes, such as an upload, as `read_contract` reads the file."""
    return _read(data, name=name, shown=name)


def _read(data: bytes, *, name: str, shown: str | Path) -> Contract:
    if not data:
        raise _error(shown, "is empty. Save or download it again.")
    if len(data) > MAX_BYTES:
        raise _error(shown, f"is larger than {MAX_BYTES // 2**20} MB. Split or compress it.")
    try:
        contract = extract(data, Path(name).suffix.lower())
    except Unreadable as error:
        raise _error(shown, str(error)) from error
    if not any(character.isalnum() for character in contract.text):
        raise _error(shown, "has no text. If it holds pictures of pages, save it as a PDF.")
    return contract.model_copy(
        update={"name": _printable(name), "file_hash": hashlib.sha256(data).hexdigest()}
    )


def _error(name: str | Path, cause: str) -> DocumentError:
    return DocumentError(f"{_printable(str(name))} {cause}")


def _printable(name: str) -> str:
    """File names may hold line ends, terminal escapes and bytes that are not UTF-8."""
    return "".join("\ufffd" if c < " " or "\x7f" <= c <= "\x9f" else c for c in storable(name))
