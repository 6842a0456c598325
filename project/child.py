"""A child process that answers one request at a time, within limits of time and memory.

A request is a line of JSON and then a file's bytes. The reply is one line of JSON. The child ends
when its parent does.
"""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from corrigenda.core.errors import DocumentError
from corrigenda.project.process_groups import OWN_GROUP, kill_group

Handler = Callable[..., object]
"""Takes a file's bytes and a request's arguments, and gives what JSON can hold."""

_EXHAUSTED = json.dumps({"exhausted": True})
_STATUS = Path("/proc/self/status")


class Child:
    """The parent's end. The process starts when first needed, and again after it has failed."""

    def __init__(self, command: Callable[[], Sequence[str]], memory: int) -> None:
        self._command, self._memory = command, memory
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = threading.Lock()
        self._closing = False

    def ask(self, kind: str, data: bytes, arguments: Mapping[str, object], timeout: float) -> Any:
        """The handler's result. Raises `TimeoutError`, or a `DocumentError` that names the file."""
        request = {"kind": kind, "size": len(data), "memory": self._memory, "arguments": arguments}
        with self._busy:
            process, late = self._started(), threading.Event()

            def give_up() -> None:
                late.set()
                _kill(process)

            timer = threading.Timer(timeout, give_up)
            timer.start()
            reply: dict[str, Any] = {}
            try:
                reply = _exchange(process, json.dumps(request).encode(), data)
            finally:
                timer.cancel()
                timer.join()
                # Also after an interrupt, or the next request would be given this one's reply.
                if late.is_set() or not reply or "exhausted" in reply:
                    self._end()
            if "result" in reply:
                return reply["result"]
            if "error" in reply:
                raise DocumentError(reply["error"])
            if late.is_set():
                raise TimeoutError
            raise DocumentError(f"{arguments['name']} {self._failure(reply, process.returncode)}")

    def close(self) -> None:
        """From any thread."""
        self._closing = True
        while not self._busy.acquire(timeout=0.05):
            if process := self._process:
                _kill(process)
        self._end()
        self._closing = False
        self._busy.release()

    def _started(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._end()
            self._process = subprocess.Popen(
                self._command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                **OWN_GROUP,
                # NumPy would otherwise set memory aside for every core.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        return self._process

    def _end(self) -> None:
        if self._process:
            with contextlib.suppress(OSError), self._process as process:
                _kill(process)
            self._process = None

    def _failure(self, reply: Mapping[str, Any], status: int) -> str:
        limit = f"{self._memory / 1e9:.2g} GB of memory, the most allowed"
        advice = "Split it, or save it again as PDF or Word."
        if "exhausted" in reply:
            return f"needs more than {limit}. {advice}"
        if status in (-signal.SIGABRT, 127):  # How PDFium, and glibc, end when refused memory.
            return f"crashed the parser, most likely by needing more than {limit}. {advice}"
        if self._closing:
            return "was not read, because Corrigenda was stopping. Try again."
        return "crashed the parser. Save it again as PDF or Word."


def _exchange(process: "subprocess.Popen[bytes]", request: bytes, data: bytes) -> dict[str, Any]:
    """Empty if the process ends without a reply."""
    assert process.stdin and process.stdout
    with contextlib.suppress(OSError):  # A broken pipe is an "invalid argument" on Windows.
        process.stdin.writelines([request, b"\n", data])
        process.stdin.flush()
    line = process.stdout.readline()
    return dict(json.loads(line)) if line.endswith(b"\n") else {}


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With its own children, such as OCR."""
    if process.poll() is None:
        kill_group(process)


def answer(handlers: Mapping[str, Handler]) -> None:
    """The child's end."""
    # Replies get a channel of their own, in case a parser prints.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        _cap_memory(request["memory"])
        try:
            data = sys.stdin.buffer.read(request["size"])
            reply = json.dumps({"result": handlers[request["kind"]](data, **request["arguments"])})
        except DocumentError as error:
            reply = json.dumps({"error": str(error)})
        except MemoryError:
            reply = _EXHAUSTED
        # A parser that is refused memory may call the file damaged, or give only part of it.
        if _peak_memory() > 0.95 * request["memory"]:
            reply = _EXHAUSTED
        print(reply, file=replies, flush=True)


def _cap_memory(limit: int) -> None:
    """Only Linux is sure to enforce it.

    Tesseract and LibreOffice each inherit the cap. It is on data and not on address space, of which
    a program may reserve far more than it uses.
    """
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # A lower limit is in force, or macOS.
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))


def _peak_memory() -> int:
    """The most data that this process has held, in bytes; 0 where the system does not say."""
    if not _STATUS.exists():
        return 0
    status = _STATUS.read_text("ascii", "replace")
    sizes = {key: int(kb) for key, kb in re.findall(r"Vm(\w+):\s+(\d+)", status)}
    return 1024 * (sizes.get("Peak", 0) - sizes.get("Size", 0) + sizes.get("Data", 0))
