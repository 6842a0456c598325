"""A worker's reading of the files that it is sent, each in a child process."""

import re
import socket

from corrigenda.core.contract import Contract
from corrigenda.core.documents import ocr
from corrigenda.core.errors import DocumentError
from corrigenda.project.extractor import Extractor
from corrigenda.project.queue.tables import FileRequest, Result


class FileParser:
    def __init__(self, concurrency: int) -> None:
        # An extractor keeps one child from reading files. Here that one never starts.
        self._extractor = Extractor(timeout=0, children=concurrency + 1)

    def parse(self, request: FileRequest, data: bytes) -> tuple[Result, bytes | None]:
        """The result, and the bytes of any members."""
        extractor, name = self._extractor.within(request.timeout), request.name
        if request.action == "unpack":
            bundle = extractor.unpack(data, name=name)
            result = Result(
                members=tuple((m.name.removeprefix(name), len(m.data)) for m in bundle.members),
                passed_over=tuple(
                    each._replace(name=each.name.removeprefix(name)) for each in bundle.passed_over
                ),
            )
            return result, b"".join(member.data for member in bundle.members)
        try:
            contract = extractor.read_sent(data, name=name, language=request.language)
        except DocumentError as error:
            raise _blaming_this_machine(name, str(error)) from error
        # A project keeps the text that a file first gave, so it must not depend on the worker.
        if not ocr.is_installed() and _wants_ocr(contract):
            raise _blaming_this_machine(name, ocr.INSTALL)
        return Result(contract=contract), None

    def close(self) -> None:
        self._extractor.close()


def _wants_ocr(contract: Contract) -> bool:
    """For a picture of wording, or for a ligature that a PDF's font does not spell."""
    lost = contract.pages and re.search("[A-Za-z]\ufffd|\ufffd[A-Za-z]", contract.text)
    return bool(lost) or any(ocr.INSTALL in warning for warning in contract.warnings)


def _blaming_this_machine(name: str, cause: str) -> DocumentError:
    """Advice about a program would otherwise be followed on the project's machine."""
    worker = f"the worker on {socket.gethostname()}"
    if ocr.INSTALL in cause:
        return DocumentError(
            f"{name} needs OCR, and {worker} has no Tesseract. Install it on every worker."
        )
    if "Tesseract" in cause or "LibreOffice" in cause:
        return DocumentError(f"{cause} It was given to {worker}.")
    return DocumentError(cause)
