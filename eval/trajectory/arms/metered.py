"""`python -m ….metered LEDGER ARGS` runs `corrigenda ARGS`, and notes each model call in LEDGER.

Codex starts our server and stops it without warning, so each call is written as it is made.
"""

import runpy
import sys
from pathlib import Path

from corrigenda.core.answers import Usage
from corrigenda.core.meter import metering


class Ledger(list[Usage]):
    def __init__(self, path: Path) -> None:
        self._path = path

    def append(self, usage: Usage) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(usage.model_dump_json() + "\n")


if __name__ == "__main__":
    with metering() as meter:
        meter.calls = Ledger(Path(sys.argv.pop(1)))
        runpy.run_module("corrigenda", run_name="__main__")
