"""Reading a file as a contract. Its content decides its format."""

import hashlib
import stat
from pathlib import Path

from corrigenda.core.contract import UNREAD, Contract
from corrigenda.core.documents.bundles import Bundle, Member, PassedOver, Unpacker
from corrigenda.core.documents.formats import BUNDLE_SUFFIXES, BUNDLES, SUFFIXES, extract, format_of
from corrigenda.core.documents.limits import MAX_BYTES, Unreadable, check_passages, check_size
from corrigenda.core.errors import DocumentError
from corrigenda.core.typed import printable

__all__ = [
    "BUNDLE_SUFFIXES",
    "MAX_BYTES",
    "SUFFIXES",
    "Bundle",
    "Member",
    "PassedOver",
    "is_bundle",
    "read_bytes",
    "read_contract",
    "read_file",
    "unpack",
]


def read_contract(path: str | Path) -> Contract:
    """Read the file at `path`, or raise a `DocumentError` that says what to do about it."""
    path = Path(path)
    return _read(read_file(path), name=path.name, shown=path)


def read_file(path: Path) -> bytes:
    """A file's bytes, unparsed, up to one more than may be read."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise _error(path, "is a folder. Name a file in it.")
        if not stat.S_ISREG(mode):  # Opening a pipe would wait for ever.
            raise _error(path, "is not a regular file. Save the contract to a file first.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except (FileNotFoundError, ValueError) as error:
        raise _error(path, "does not exist. Check the path.") from error
    except OSError as error:
        raise _error(path, f"cannot be opened: {error.strerror}. Check the path.") from error


def read_bytes(data: bytes, *, name: str) -> Contract:
    """Read a file's bytes, such as an upload, as `read_contract` reads the file."""
    return _read(data, name=name, shown=name)


def is_bundle(data: bytes, *, name: str) -> bool:
    """Whether a file is an e-mail or a zip. A damaged file is not, and reading it says why."""
    try:
        return format_of(data, _suffix(name)) in BUNDLES
    except Unreadable:
        return False


def unpack(data: bytes, *, name: str) -> Bundle:
    """The contracts in an e-mail or a zip, however nested, and every file that was passed over.

    Any other file is its own one member.
    """
    try:
        check_size(len(data))
        if (kind := format_of(data, _suffix(name))) not in BUNDLES:
            return Bundle([Member(name, data)])
        unpacker = Unpacker()
        unpacker.unpack(data, printable(name), kind)
    except Unreadable as error:
        raise _error(name, str(error)) from error
    return unpacker.bundle


def _read(data: bytes, *, name: str, shown: str | Path) -> Contract:
    if not data:
        raise _error(shown, "is empty. Save or download it again.")
    try:
        check_size(len(data))
        if (kind := format_of(data, _suffix(name))) in BUNDLES:
            contract = _only_contract(unpack(data, name=str(shown)), printable(str(shown)))
        else:
            contract = extract(data, _suffix(name), kind)
            check_passages(contract.text)
    except Unreadable as error:
        raise _error(shown, str(error)) from error
    if not any(character.isalnum() for character in contract.text):
        cause = next(iter(contract.unread), "If it holds pictures of pages, save it as a PDF.")
        raise _error(shown, f"has no text. {cause}")
    return contract.model_copy(
        update={"name": printable(name), "file_hash": hashlib.sha256(data).hexdigest()}
    )


def _only_contract(bundle: Bundle, name: str) -> Contract:
    def within(member: object) -> str:
        return str(member).removeprefix(f"{name}/")

    if len(bundle.members) != 1:
        names = ", ".join(within(member.name) for member in bundle.members)
        causes = "".join(f" {within(other)}" for other in bundle.passed_over)
        raise Unreadable(
            f"holds several files ({names}). Review it to have each read, or save the one you want."
            if names
            else f"holds no contract that can be read.{causes}"
        )
    (member,) = bundle.members
    contract = read_bytes(member.data, name=member.name)
    notes = [f"Was read from its {within(member.name)}."] + [
        f"{'Passed over: ' if other.harmless else UNREAD}{within(other)}"
        for other in bundle.passed_over
    ]
    return contract.model_copy(update={"warnings": (*contract.warnings, *notes)})


def _suffix(name: str) -> str:
    return Path(name).suffix.strip().lower()


def _error(name: str | Path, cause: str) -> DocumentError:
    return DocumentError(f"{printable(str(name))} {cause}")
