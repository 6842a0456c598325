"""Kills review, correct and undo at random moments, and checks the project after each.

python -m benchmarks.kills [--kills 50]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import faults
from tests.support.samples import new_project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    kills = parser.parse_args().kills
    landed: Counter[str] = Counter()
    acknowledged = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(kills):
            # Five kills in a row hit one project, so that damage could build up.
            folder = Path(scratch, str(seed // 5))
            new_project(folder, exist_ok=True).close()
            notes = faults.kill_during(folder, faults.ACTIONS[seed % 3], seed)
            faults.check(folder, notes)
            landed[notes[-1].get("begin", "between actions")] += 1
            acknowledged += sum("done" in note for note in notes)
    print(f"{kills} kills ({dict(landed)}): nothing half saved,")
    print(f"and all {acknowledged} acknowledged actions kept.")


if __name__ == "__main__":
    main()
