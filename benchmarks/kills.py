"""Kills review, correct, backup, restore, undo and forget at random moments, and checks after each.

    python -m benchmarks.kills [--kills 300]

Each kill is a SIGKILL, on two-sentence contracts and one question. Nothing may be left half saved
or as a stray copy, and every action that was acknowledged must be kept.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import faults

IN_A_ROW = 5
"""So many kills hit one project, so that damage could build up."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=300)
    kills = parser.parse_args().kills
    landed: Counter[str] = Counter()
    acknowledged = 0
    with faults.killer() as kill:
        for first in range(0, kills, IN_A_ROW):
            with tempfile.TemporaryDirectory() as scratch:
                home = Path(scratch)
                for seed in range(first, min(first + IN_A_ROW, kills)):
                    notes = kill(home, faults.ACTIONS[seed % len(faults.ACTIONS)], seed)
                    faults.check_copies(home, notes)
                    faults.check(home / "project", notes)
                    landed[notes[-1].get("begin", "between actions")] += 1
                    acknowledged += sum("done" in note for note in notes)
                faults.check_forgetting(home)
    print(f"{kills} kills ({dict(landed)}): nothing half saved, no copy left behind,")
    print(f"and all {acknowledged} acknowledged actions kept.")


if __name__ == "__main__":
    main()
