"""Previewing a correction, and adopting it only if it still does what the preview showed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from corrigenda.core.base import Record, digest
from corrigenda.core.cases import Correction, Pending
from corrigenda.core.contract import Contract
from corrigenda.project.api import Project
from corrigenda.project.results import Confirmation, CorrectionResult
from corrigenda.web.failures import NotFoundError


class Tested(Record):
    saved: bool
    results: tuple[CorrectionResult, ...]
    replaces: tuple[Confirmation, ...] = ()
    """Confirmed answers on this contract that the correction would take the place of."""
    preview: str | None = None
    """Send this back with the correction, to adopt it only if the result is still this one."""

    @property
    def readable(self) -> bool:
        return all(result.outcome != "rejected" for result in self.results)


@dataclass(frozen=True)
class Proposed:
    """A person's correction, or an agent's that awaits one."""

    project: Project
    contract: Contract
    identity: object
    run: Callable[[bool], Sequence[CorrectionResult]]
    """Takes `dry_run`."""

    def preview(self) -> Tested:
        with self.project.workspace.lock:
            results = tuple(self.run(True))
            questions = {result.question for result in results if result.outcome != "rejected"}
            replaces = tuple(
                case
                for case in self.project.cases()
                if case.contract == self.contract.id and case.question in questions
            )
            effect = digest(self.identity, list(map(_effect, results)), [c.case for c in replaces])
            stamp = f"{self._state()}.{effect}"
        return Tested(saved=False, results=results, replaces=replaces, preview=stamp)

    def adopt(self, seen: str | None) -> Tested:
        """If the project has moved on and the result with it, this returns the new preview."""
        with self.project.workspace.lock:
            if seen is not None and seen.partition(".")[0] != self._state():
                fresh = self.preview()
                if not (fresh.preview or "").endswith(f".{seen.partition('.')[2]}"):
                    return fresh
            results = tuple(self.run(False))
        return Tested(saved=any(r.outcome != "rejected" for r in results), results=results)

    def _state(self) -> str:
        """All that the tests depend on. While it holds, a second preview would be wasted."""
        store = self.project.workspace.store
        cases = [case.id for case in store.cases.in_force()]
        workflow = self.project.workflow().fingerprint
        return digest(self.identity, workflow, cases, list(store.contracts.names()))


def by_person(
    project: Project, contract: Contract, message: str | Correction, *, by: str, only_here: bool
) -> Proposed:
    def run(dry_run: bool) -> list[CorrectionResult]:
        return project.correct(contract, message, by=by, dry_run=dry_run, only_here=only_here)

    return Proposed(project, contract, (contract.id, message, only_here), run)


def by_agent(project: Project, held: Pending, *, by: str) -> Proposed:
    def run(dry_run: bool) -> list[CorrectionResult]:
        return [project.accept(held.id, by=by, dry_run=dry_run)]

    return Proposed(project, project.contract(held.contract), held, run)


def find_pending(project: Project, id: int) -> Pending:
    for held in project.pending():
        if held.id == id:
            return held
    raise NotFoundError("That correction is no longer pending. Someone may have decided it.")


def _effect(result: CorrectionResult) -> object:
    """What a lawyer agrees to. Counts and confidences may drift without troubling her."""
    moves = sorted((move.contract, str(move.before), str(move.after)) for move in result.moves)
    against = [case.case for case in result.conflict.earlier] if result.conflict else []
    return result.question, result.answer, result.outcome, result.learned, moves, against
