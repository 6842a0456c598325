"""How the local reader does on questions that it was never taught.

    python -m benchmarks.reading DATASET... [--cost REVISION]

`--cost` instead compares CPU time and memory with another revision's, on the first data set.

Every answer goes through the quote check and the gate, and a blocked one is wrong. Two rules for
flagging "not mentioned" were tightened after a first run on own-questions/dev.json. Their lines
were set on the judge's held-out checklists, and neither changes an answer.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.learning.office import open_office
from benchmarks.revisions import lay_out
from corrigenda.core.dataset import Dataset, load_dataset
from corrigenda.eval.accuracy import tally
from corrigenda.eval.marks import mark

TIMED = 8
REVIEWS = """
import json, resource, sys, tempfile, time
from corrigenda import Project, load_dataset
data, count = load_dataset(sys.argv[1]), int(sys.argv[2])
with tempfile.TemporaryDirectory() as folder:
    model = "cross-encoder/nli-deberta-v3-xsmall"
    project = Project.init(folder, playbook=data.playbook, support_model=model)
    project.review(data.examples[-1].contract)
    began = time.process_time()
    for example in data.examples[:count]:
        project.review(example.contract)
    seconds = (time.process_time() - began) / count
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6]))
"""
"""It uses only what every release has. The first review loads the models, and is not timed."""


def untaught(dataset: Dataset) -> None:
    with open_office(dataset.playbook) as office:
        marks = [
            each
            for example in dataset.examples
            for each in mark(office.project.review(example.contract), example.contract, example)
        ]
    result = tally(marks, dataset.playbook)
    stated = [each for each in marks if each.truth != "not mentioned"]
    absent = sum((each.answer, each.status) == ("not mentioned", "passed") for each in stated)
    print(f"  accuracy {result.accuracy}")
    for label, f1 in result.f1.items():
        print(f"  F1 for {label} {f1}")
    print(f"  passed {result.passed}\n  of those, right {result.passed_right}")
    print(f"  stated clauses passed as absent {absent}/{len(stated)}")
    print(f"  right answers blocked {result.right_blocked}")
    print("  by question", *(f"{q.accuracy.count}/{q.accuracy.total}" for q in result.questions))


def cost(dataset: Path, revision: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lay_out(revision, Path(folder))
        then, now = (_reviews(dataset, path) for path in (folder, ""))
    print(f"CPU seconds a review: {now[0]:.2f}, or {now[0] / then[0]:.1f} times {revision}'s")
    print(f"peak memory: {now[1]:.2f} GB, against {then[1]:.2f}")


def _reviews(dataset: Path, path: str) -> list[float]:
    command = [sys.executable, "-P", "-c", REVIEWS, str(dataset), str(TIMED)]
    return json.loads(subprocess.check_output(command, env={**os.environ, "PYTHONPATH": path}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--cost", metavar="REVISION")
    options = parser.parse_args()
    if options.cost:
        cost(options.datasets[0], options.cost)
        return
    for path in options.datasets:
        print(path, flush=True)
        untaught(load_dataset(path))


if __name__ == "__main__":
    main()
