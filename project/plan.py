"""Changes to cases and workflows, worked out in memory and then saved all at once.

So a kill leaves either all of a change or none, and a dry run is a plan that is never saved.
"""

import logging
from collections.abc import Callable, Collection, Sequence
from functools import partial

from corrigenda.core.answers import Move
from corrigenda.core.cases import Case, Correction, Standing
from corrigenda.core.changes import Change
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.memory.database import now
from corrigenda.method.moves import compare
from corrigenda.method.proposal import Brief
from corrigenda.method.teach import Verdict, teach
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.lessons import Lesson, Lessons
from corrigenda.workflows.workflow import Workflow

log = logging.getLogger("corrigenda")
REPLAY_LIMIT = 64


class Plan:
    """Make one only while holding the workspace's lock."""

    def __init__(self, ws: Workspace, by: str, *, forgetting: str | None = None) -> None:
        self.ws, self.by, self.workflow = ws, by, ws.workflow()
        self.engine = ws.engine
        self.marks: dict[int, Standing] = {}
        self._forgetting = forgetting
        self._next_case = ws.store.cases.next_id()
        self._added: list[Case] = []
        self._withdrawn: set[int] = set()
        self._writes: list[Callable[[], object]] = []
        self._contracts: dict[str, Contract] = {}

    def commit(self) -> None:
        with self.ws.store.db.transaction():
            for write in self._writes:
                write()
        self._writes, self._added = [], []

    def also(self, write: Callable[[], object]) -> None:
        self._writes.append(write)

    def contract(self, id: str) -> Contract:
        if id not in self._contracts:
            self._contracts[id] = self.ws.contract(id)
        return self._contracts[id]

    def cases(self, question: str) -> list[Case]:
        cases = self.ws.store.cases.in_force(question=question)
        cases += [case for case in self._added if case.question == question]
        return [case for case in cases if case.id not in self._withdrawn]

    def add(self, case: Case, correction: Correction | None = None) -> Case:
        case = case.model_copy(update={"id": self._next_case})
        self._next_case += 1
        self._added.append(case)

        def write() -> None:
            cases = self.ws.store.cases
            row = (
                cases.add_correction(case.contract, correction, by=case.by) if correction else None
            )
            cases.add(case, correction=row)

        self.also(write)
        return case

    def mark(self, case: Case, standing: Standing) -> None:
        self.marks[case.id] = standing
        self.also(partial(self.ws.store.cases.mark, case, standing))

    def passes(self, case: Case) -> bool:
        question = self.workflow.playbook.question(case.question)
        lessons = self.workflow.learned(case.question)
        return self.engine.bench.passes(case, self.contract(case.contract), question, lessons)

    def learn(self, case: Case, earlier: Sequence[Case] | None = None) -> Verdict:
        """Change the workflow so that `case` passes, if a change passes the tests."""
        question = self.workflow.playbook.question(case.question)
        lessons, contract = self.workflow.learned(question.id), self.contract(case.contract)
        if earlier is None:
            earlier = [c for c in self.cases(question.id) if c.teaches and c.id != case.id]
        brief = Brief(
            question=question,
            lessons=lessons,
            case=case,
            contract=contract,
            wrong=self.engine.bench.read(contract, question, lessons).draft,
            earlier=[(c, self.contract(c.contract)) for c in earlier],
            others=self.sample(question.id),
            guarded=self.ws.guarded,
        )
        verdict = teach(self.engine.bench, self.engine.proposer, brief)
        self.mark(case, verdict.standing)
        if verdict.adopted:
            change = Change(
                kind="learned",
                question=question.id,
                case=case.id,
                narrow=verdict.adopted.narrow,
                tests=tuple(verdict.trial.checks),
                by=case.by,
                at=now(),
            )
            self._change(question.id, verdict.adopted.lessons, change, verdict.moves)
        return verdict

    def withdraw(self, question: str, cases: Collection[Case], *, why: str) -> None:
        """Leave the question as if these cases had never been, and teach the later ones again."""
        for case in cases:
            self._withdrawn.add(case.id)
            self.also(partial(self.ws.store.cases.withdraw, case, why=why, by=self.by))
        since = self._roll_back(question, why)
        if question not in self.workflow.fingerprints:
            return
        standings = self.ws.store.cases.standings(question)
        left = [case for case in self.cases(question) if case.teaches]
        try:
            for case in left:
                standing = standings.get(case.id)
                freed = standing and self._withdrawn.intersection(standing.against)
                if case.id >= since or freed:
                    self.learn(case, [c for c in left if c.id < max(case.id, since) and c != case])
        except ModelError as error:
            log.warning("%s Run `corrigenda refresh` to retest the later corrections.", error)

    def moves_since(self, start: Workflow, question: str) -> tuple[Move, ...]:
        """The sampled answers that differ between `start` and the planned workflow."""
        if start.fingerprints.get(question) == self.workflow.fingerprints.get(question):
            return ()
        asked, bench = start.playbook.question(question), self.engine.bench
        before, after = start.learned(question), self.workflow.learned(question)
        try:
            replayed = [
                compare(contract, *(bench.read(contract, asked, x) for x in (before, after)))
                for contract in self.sample(question)
            ]
        except ModelError as error:
            log.warning("The answers that move could not be listed: %s", error)
            return ()
        return tuple(move for move in replayed if move.before != move.after)

    def _is_withdrawn(self, lesson: Lesson) -> bool:
        return self._forgetting in lesson.contracts or not self._withdrawn.isdisjoint(lesson.cases)

    def sample(self, question: str) -> list[Contract]:
        """The newest stored contracts on which nobody has confirmed this question."""
        limit = getattr(self.engine.reader, "replay_limit", REPLAY_LIMIT)
        room = getattr(self.engine.reader, "replay_chars", float("inf"))
        skipped = {case.contract for case in self.cases(question)} | {self._forgetting}
        ids = self.ws.store.contracts.newest(max(limit, REPLAY_LIMIT) + len(skipped))
        sample: list[Contract] = []
        for contract in (self.contract(id) for id in ids if id not in skipped):
            if len(sample) < limit and len(contract.text) <= room:
                room -= len(contract.text)
                sample.append(contract)
        return sample

    def _roll_back(self, question: str, why: str) -> int:
        """Revoke the first change that used what is withdrawn, and all after it.

        Returns the id of the oldest case that must be taught again.
        """
        changes = self.ws.store.workflows.in_force(question)
        kept: Lessons = ()
        for position, change in enumerate(changes):
            lessons = self.ws.lessons_at(change.number, question)
            if change.case in self._withdrawn or any(map(self._is_withdrawn, lessons)):
                revoked = changes[position:]
                revokes = tuple(change.number for change in revoked)
                withdrawal = Change(
                    kind="withdrawn",
                    question=question,
                    why=why,
                    revokes=revokes,
                    by=self.by,
                    at=now(),
                )
                self._change(question, kept, withdrawal)
                return min(change.case or 0 for change in revoked)
            kept = lessons
        return self._next_case

    def _change(
        self, question: str, lessons: Lessons, change: Change, moves: Sequence[Move] = ()
    ) -> None:
        changed = self.workflow.with_lessons(question, lessons)
        self.workflow = changed.model_copy(update={"number": changed.number + 1})
        self.also(partial(self.ws.append, self.workflow, change, moves))
