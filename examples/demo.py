"""Reviews the sample NDAs, corrects one answer, and shows the effect on another NDA."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

CORRECTION = (
    'Question 6 (Sharing with third parties) needs to be "yes", not "no", because the NDA says:'
    ' "The Recipient shall not disclose Confidential Information to any third party without the'
    ' prior written consent of the Company."'
)
STEPS = [
    ("Review two NDAs.", ["review", "supplier-nda.txt", "research-nda.md"]),
    (
        "A quote with one word dropped is refused.",
        ["verify", "supplier-nda.txt", "--quote", "The Recipient shall copy or reproduce any"],
    ),
    (
        "This firm counts sharing with consent as sharing, so a lawyer corrects question 6.",
        ["correct", "supplier-nda.txt", CORRECTION],
    ),
    ("Saved reviews never change silently; a refresh applies the change.", ["refresh"]),
    ("The other NDA's answer names its source.", ["why", "research-nda.md", "--question", "6"]),
]

with tempfile.TemporaryDirectory() as project:
    for number, (story, arguments) in enumerate(STEPS, 1):
        print(f"\n{number}. {story}\n$ corrigenda {shlex.join(arguments)}\n", flush=True)
        command = [sys.executable, "-m", "corrigenda", *arguments, "--project", project]
        code = subprocess.run(command, cwd=Path(__file__).parent / "contracts").returncode
        if code != (arguments[0] == "verify"):
            sys.exit(f"That step ended with the unexpected exit code {code}.")
