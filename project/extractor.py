"""Reads files in a child process, so that one which hangs or crashes a parser costs only itself.

The child takes a line that names a path, or announces an upload's bytes, and answers with one line
of JSON. It ends when its parent does.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from corrigenda.core.contract import Contract
from corrigenda.core.documents import read_bytes, read_contract
from corrigenda.core.errors import DocumentError

# -P keeps the current folder, which may be a data room, off the import path.
CHILD = (sys.executable, "-P", "-m", "corrigenda.project.extractor")


class Extractor:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._child: subprocess.Popen[bytes] | None = None

    def read(self, path: str | Path) -> Contract:
        request = {"folder": str(Path.cwd()), "name": str(path)}
        return self._ask(request, b"", "Raise --timeout, or save it again as PDF or Word.")

    def read_bytes(self, data: bytes, *, name: str) -> Contract:
        """The bytes go down the pipe, and never to disk."""
        return self._ask({"name": name, "size": len(data)}, data, "Save it again as PDF or Word.")

    def _ask(self, request: Mapping[str, object], data: bytes, advice: str) -> Contract:
        if self._child is None or self._child.poll() is not None:
            self.close()
            self._child = subprocess.Popen(
                CHILD, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        child, late = self._child, threading.Event()
        assert child.stdin and child.stdout

        def give_up() -> None:
            late.set()
            _kill(child)

        timer = threading.Timer(self._timeout, give_up)
        timer.start()
        try:
            child.stdin.writelines([json.dumps(request).encode(), b"\n", data])
            child.stdin.flush()
            line = child.stdout.readline()
        except BrokenPipeError:
            line = b""
        finally:
            timer.cancel()
        if not line.endswith(b"\n"):
            self.close()
            name, limit = request["name"], self._timeout
            if late.is_set():
                raise DocumentError(f"{name} was still being read after {limit:g} s. {advice}")
            raise DocumentError(f"{name} crashed the parser. Save it again as PDF or Word.")
        reply = json.loads(line)
        if "error" in reply:
            raise DocumentError(reply["error"])
        return Contract.model_validate(reply)

    def close(self) -> None:
        if self._child:
            with contextlib.suppress(BrokenPipeError), self._child as child:
                _kill(child)
            self._child = None


def _kill(child: "subprocess.Popen[bytes]") -> None:
    """With its own children, such as OCR."""
    if child.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            if hasattr(os, "killpg"):
                os.killpg(child.pid, signal.SIGKILL)
            child.kill()


def _read(request: Mapping[str, Any]) -> Contract:
    if "size" in request:
        return read_bytes(sys.stdin.buffer.read(request["size"]), name=request["name"])
    os.chdir(request["folder"])
    return read_contract(request["name"])


def serve() -> None:
    # Replies get a channel of their own, in case a parser prints.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin.buffer:
        try:
            reply = _read(json.loads(line)).model_dump(mode="json")
        except DocumentError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        serve()
