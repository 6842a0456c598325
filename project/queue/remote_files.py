"""Files read and unpacked by workers, with the results and the errors that reading here gives."""

import hashlib
import os
import re
from pathlib import Path, PurePath
from typing import Literal

from corrigenda.core.contract import Contract
from corrigenda.core.documents import MAX_BYTES, SUFFIXES, Bundle, Member, read_file
from corrigenda.core.errors import DocumentError
from corrigenda.core.typed import printable
from corrigenda.project.extractor import LANGUAGE
from corrigenda.project.queue.jobs import Jobs
from corrigenda.project.queue.tables import FileRequest, Result

Action = Literal["read", "unpack"]


class RemoteFiles:
    """Does what an `Extractor` does. A file that was sent ahead is not sent again."""

    def __init__(self, jobs: Jobs, timeout: float) -> None:
        self._jobs, self._timeout = jobs, timeout
        self._language = os.environ.get(LANGUAGE, "eng")

    def send(self, action: Action, data: bytes, name: str) -> str:
        """Returns the job's key, which is the caller's to release."""
        # Only the suffix bears on how a file is read, and an unknown one may be part of a name.
        suffix = PurePath(name).suffix.strip().lower()
        suffix = suffix if suffix in SUFFIXES else ""
        file_hash = hashlib.sha256(data).hexdigest()
        key = self._jobs.key(action, file_hash, suffix, float(self._timeout), self._language)
        request = FileRequest(
            action=action, name=key + suffix, timeout=self._timeout, language=self._language
        )
        self._jobs.send_file(key, request, data[: MAX_BYTES + 1])
        return key

    def read(self, path: str | Path) -> Contract:
        return self.read_bytes(read_file(Path(path)), name=str(Path(path)))

    def read_bytes(self, data: bytes, *, name: str) -> Contract:
        contract = self._ask("read", data, name)[0].contract
        if contract is None or contract.file_hash != hashlib.sha256(data).hexdigest():
            raise DocumentError(f"{printable(name)} was not read: a worker read another file.")
        return contract

    def unpack(self, data: bytes, *, name: str) -> Bundle:
        result, joined = self._ask("unpack", data, name)
        bundle, start, outer = Bundle(), 0, printable(name)
        for member, size in result.members:
            bundle.members.append(Member(outer + member, joined[start : start + size]))
            start += size
        bundle.passed_over += (each._replace(name=outer + each.name) for each in result.passed_over)
        return bundle

    def _ask(self, action: Action, data: bytes, name: str) -> tuple[Result, bytes]:
        result = None
        while result is None:  # Another run of this project may have collected it.
            key = self.send(action, data, name)
            result, joined = self._jobs.collect(key)
            self._jobs.release(key)
        if result.error:
            made_up, shown = rf"{key}(?:\.[a-z]+)?", printable(name)
            error, named = re.subn(made_up, lambda _: shown, result.error)
            raise DocumentError(error if named else f"{shown} was not read: {error}")
        return result, joined
