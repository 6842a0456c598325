"""The sample NDAs, and ways to run the product on them."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "examples" / "contracts"
MUTUAL, SUPPLIER = SAMPLES / "mutual-nda.txt", SAMPLES / "supplier-nda.txt"
RESEARCH, ACQUISITION = SAMPLES / "research-nda.md", SAMPLES / "acquisition-nda.txt"
CONSENT = (
    "The Recipient shall not disclose Confidential Information to any third party without the"
    " prior written consent of the Company."
)
CORRECTION = f'Question 6 needs to be "yes", not "no", because the NDA says: "{CONSENT}"'
"""On SUPPLIER, this is adopted, and it moves question 6 of RESEARCH from no to yes."""
COMMAND = [sys.executable, "-m", "corrigenda"]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def new_project(folder, **options):
    """Pinned to the stand-in, so that tests agree whether or not HHEM can be downloaded."""
    from corrigenda import Project
    from corrigenda.verifier.support import STAND_IN

    return Project.init(folder, support_model=STAND_IN, **options)


def run_command(*args, env=None, **options):
    """The real command in a new process."""
    done = subprocess.run(
        [*COMMAND, *map(str, args)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=600,
        **options,
    )
    return Result(done.returncode, done.stdout, done.stderr)
