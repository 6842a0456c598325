"""Runs one question of a workflow on one contract, remembering recent readings."""

from collections import OrderedDict

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.question import Question
from corrigenda.verifier.gate import Gate
from corrigenda.workflows.asking import rehearse
from corrigenda.workflows.checking import Checked, claim_of
from corrigenda.workflows.lessons import Lessons
from corrigenda.workflows.reader import Reader, Task

REMEMBERED = 4096


class Bench:
    def __init__(self, reader: Reader, gate: Gate) -> None:
        self.reader, self.gate = reader, gate
        self.runs: int = getattr(reader, "runs", 1)
        self._readings: OrderedDict[object, Checked] = OrderedDict()

    def read(
        self, contract: Contract, question: Question, lessons: Lessons, run: int = 0
    ) -> Checked:
        key = (contract.id, question, tuple(lesson.key for lesson in lessons), run)
        if key not in self._readings:
            task = Task(question=question, lessons=lessons, run=run)
            self._readings[key] = rehearse(self.reader, contract, task)
            if len(self._readings) > REMEMBERED:
                self._readings.popitem(last=False)
        return self._readings[key]

    def passes(
        self, case: Case, contract: Contract, question: Question, lessons: Lessons, runs: int = 1
    ) -> bool:
        """Whether the workflow itself, with the confirmed answer set aside, answers as she did."""
        for run in range(runs):
            checked = self.read(contract, question, lessons, run)
            if not case.met_by(checked.answer, checked.quotes):
                return False
            if self.gate.blocks(contract, claim_of(question, checked)):
                return False
        return True
