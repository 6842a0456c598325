"""Kills a process at a random moment of its work, and checks what it leaves behind.

Run as a module, it is that process: it prints a line before each action and after it returns.
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

from corrigenda import Contract, Correction, Project
from tests.support.samples import CONSENT, ROOT, SUPPLIER

ACTIONS = ("review", "correct", "undo")


def contract(name):
    return Contract(name=name, text=f"Matter {name}.\n\n{SUPPLIER.read_text()}")


def work(folder, label):
    def note(**fields):
        print(json.dumps(fields), flush=True)

    with Project(folder) as project:
        for turn in range(100):
            each = contract(f"{label}-{turn}")
            note(begin="review")
            project.review(each)
            note(done="review", contract=each.id)
            note(begin="correct")
            [result] = project.correct(
                each, Correction(question=6, answer="yes", quotes=(CONSENT,))
            )
            note(done="correct", case=result.case)
            note(begin="undo", case=result.case)
            project.undo() if result.change else project.retract(each, 6)
            note(done="undo", case=result.case)


def kill_during(folder, action, seed):
    """Time the action once, kill its next run at a random point of that time, return the notes."""
    command = [sys.executable, "-m", "tests.support.faults", str(folder), str(seed)]
    notes, began, took = [], 0.0, []
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as child:
        for line in child.stdout:
            notes.append(json.loads(line))
            if notes[-1].get("done") == action:
                took.append(time.monotonic() - began)
            if notes[-1].get("begin") == action:
                began = time.monotonic()
                # The first run loads the models, so it is no guide.
                if len(took) == 2:
                    time.sleep(random.Random(seed).uniform(0, took[-1]))
                    child.kill()
    assert child.returncode == -9
    return notes


def check(folder, notes):
    """Nothing is half saved, and nothing acknowledged is lost. Leaves no case in force."""
    with Project(folder) as project:
        assert [fault for fault in project.doctor() if not fault.passed] == []
        assert all(len(row.cells) == 17 for row in project.grid())
        stored, standing = (
            {row.contract for row in project.grid()},
            {c.case for c in project.cases()},
        )
        undoing = {note["case"] for note in notes if note.get("begin") == "undo"}
        for note in notes:
            match note.get("done"):
                case "review":
                    assert note["contract"] in stored
                case "correct":
                    assert note["case"] in standing | undoing
                case "undo":
                    assert note["case"] not in standing
        changes = {entry.confirmation.case for entry in project.log() if entry.in_force}
        assert changes == {case.case for case in project.cases() if case.outcome == "adopted"}
        assert bool(project.workflow().learned("nda-7")) == bool(changes)
        project.relearn()
        assert all(case.passed for case in project.test())
        for case in project.cases():
            project.retract(case.contract, 6)


if __name__ == "__main__":
    work(Path(sys.argv[1]), sys.argv[2])
