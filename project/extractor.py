"""Reads files in child processes, so that one which hangs or crashes a parser costs only itself.

A new kind of request is a line in `HANDLERS`, and a method that asks for it. Bytes go down a pipe,
and never to disk.
"""

import base64
import contextlib
import copy
import os
import sys
import threading
from pathlib import Path
from queue import LifoQueue
from typing import Any, Self

from corrigenda.core.contract import Contract
from corrigenda.core.documents import Bundle, Member, PassedOver, read_bytes, read_contract, unpack
from corrigenda.core.errors import DocumentError
from corrigenda.core.facsimile import PageWords, page_text
from corrigenda.project.child import Child, Handler, answer

# -P keeps the current folder, which may be a data room, off the import path.
CHILD = (sys.executable, "-P", "-m", "corrigenda.project.extractor")
MAX_MEMORY = 1_500_000_000
"""In bytes, for each child."""

LANGUAGE = "CORRIGENDA_OCR_LANGUAGE"

_ORIGINAL = "Open the original instead."
_LONGER = "Raise --timeout, or save it again as PDF or Word."


class Extractor:
    """Threads may share one. It runs up to `children` requests at once, and the rest wait."""

    def __init__(self, timeout: float, children: int = 1, memory: int = MAX_MEMORY) -> None:
        self._timeout = timeout
        self._children = [Child(lambda: CHILD, memory) for _ in range(children)]
        self._idle: LifoQueue[Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)
        # One child is kept from OCR, so that pages still turn while scans are read.
        self._slow = threading.Semaphore(max(1, children - 1))

    def read(self, path: str | Path) -> Contract:
        with self._slow:
            reply = self._ask("path", b"", _LONGER, name=str(path), folder=str(Path.cwd()))
        return Contract.model_validate(reply)

    def read_bytes(self, data: bytes, *, name: str) -> Contract:
        with self._slow:
            reply = self._ask("bytes", data, "Save it again as PDF or Word.", name=name)
        return Contract.model_validate(reply)

    def within(self, timeout: float) -> Self:
        """The same children, under another limit."""
        other = copy.copy(self)
        other._timeout = timeout
        return other

    def read_sent(self, data: bytes, *, name: str, language: str) -> Contract:
        """Another machine's file, with OCR in that machine's language."""
        with self._slow:
            reply = self._ask("sent", data, _LONGER, name=name, language=language)
        return Contract.model_validate(reply)

    def unpack(self, data: bytes, *, name: str) -> Bundle:
        """The files in an e-mail or a zip."""
        with self._slow:
            members, others = self._ask("unpack", data, "Unpack it first.", name=name)
        files = [Member(member, base64.b64decode(packed)) for member, packed in members]
        return Bundle(files, [PassedOver(*other) for other in others])

    def page_image(self, data: bytes, contract: Contract, number: int) -> bytes:
        """A JPEG of a page, counting from 1, of the PDF that `contract` was read from."""
        reply = self._ask("image", data, _ORIGINAL, name=contract.name, number=number)
        return base64.b64decode(reply)

    def page_words(self, data: bytes, contract: Contract, number: int) -> PageWords:
        """That page's words, for `facsimile.locate`. A scan takes seconds, so keep them."""
        recognised = page_text(contract, number) if contract.ocr else ""
        with self._slow if recognised else contextlib.nullcontext():
            reply = self._ask(
                "words", data, _ORIGINAL, name=contract.name, number=number, recognised=recognised
            )
        return PageWords.model_validate(reply)

    def close(self) -> None:
        """Requests in hand are cut short. A later one starts a child again."""
        for child in self._children:
            child.close()

    def _ask(self, kind: str, data: bytes, advice: str, *, name: str, **arguments: object) -> Any:
        child = self._idle.get()
        try:
            return child.ask(kind, data, {"name": name, **arguments}, self._timeout)
        except TimeoutError:
            late = f"{name} was still being read after {self._timeout:g} s."
            raise DocumentError(f"{late} {advice}") from None
        finally:
            self._idle.put(child)


def _path(_: bytes, *, name: str, folder: str) -> object:
    os.chdir(folder)
    return read_contract(name).model_dump(mode="json")


def _sent(data: bytes, *, name: str, language: str) -> object:
    os.environ[LANGUAGE] = language
    return read_bytes(data, name=name).model_dump(mode="json")


def _unpack(data: bytes, *, name: str) -> object:
    bundle = unpack(data, name=name)
    return [(m.name, base64.b64encode(m.data).decode()) for m in bundle.members], bundle.passed_over


def _image(data: bytes, **arguments: Any) -> object:
    from corrigenda.core.facsimile.pages import render_page

    return base64.b64encode(render_page(data, **arguments)).decode()


def _words(data: bytes, **arguments: Any) -> object:
    from corrigenda.core.facsimile.pages import read_words

    return read_words(data, **arguments).model_dump(mode="json")


HANDLERS: dict[str, Handler] = {
    "path": _path,
    "bytes": lambda data, name: read_bytes(data, name=name).model_dump(mode="json"),
    "sent": _sent,
    "unpack": _unpack,
    "image": _image,
    "words": _words,
}


def serve() -> None:
    answer(HANDLERS)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        serve()
