"""Corrections and approvals, and taking them back."""

from collections.abc import Sequence
from typing import Literal

from corrigenda.core.answers import Answer
from corrigenda.core.errors import ProjectError
from corrigenda.project import (
    approvals,
    corrections,
    history,
    retractions,
    rewordings,
    submissions,
    withdrawals,
)
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.base import Base
from corrigenda.project.authors import author
from corrigenda.project.log import log
from corrigenda.project.own_reader import require_own_reader
from corrigenda.project.pending import refuse_if_stale, waiting
from corrigenda.project.previews import Proposed
from corrigenda.project.results import (
    CaseResult,
    Confirmation,
    Conflict,
    CorrectionResult,
    LogEntry,
    Rewording,
    Waiting,
    Withdrawal,
)
from corrigenda.project.sources import Source


class Correcting(Base):
    @needs("reviewer")
    def correct(
        self,
        source: Source,
        message: corrections.Message,
        *,
        by: str | None = None,
        dry_run: bool = False,
        only_here: bool = False,
        pending: bool = False,
    ) -> list[CorrectionResult]:
        """One result for each correction. A reviewer's, or with `pending` any, awaits `accept`."""
        if pending and only_here:
            raise ProjectError("A pending correction cannot be limited to one contract.")
        waits = pending or not self.may("teacher")
        options = {"dry_run": dry_run, "only_here": only_here, "pending": waits}
        with self._taking(source) as contract:
            return corrections.correct_all(
                self.workspace, contract, message, by=author(by), **options
            )

    @needs("reviewer")
    def propose(
        self,
        source: Source,
        message: corrections.Message,
        *,
        by: str | None = None,
        only_here: bool = False,
    ) -> Proposed:
        """A correction to `preview`, and then to `adopt` only if its effect is still the same."""
        contract = self.read(source)

        def run(dry_run: bool) -> list[CorrectionResult]:
            return self.correct(contract, message, by=by, dry_run=dry_run, only_here=only_here)

        waits = not self.may("teacher")
        identity = contract.id, message, only_here
        return Proposed(self.workspace, contract, identity, run, waits=waits)

    @needs("teacher")
    def propose_pending(self, pending: int, *, by: str | None = None) -> Proposed:
        """The same for a pending correction."""
        held = self._pending(pending)

        def run(dry_run: bool) -> list[CorrectionResult]:
            return [self.accept(pending, by=by, dry_run=dry_run, replace=True)]

        def stale() -> bool:
            return bool(self._pending(pending).stale)

        return Proposed(self.workspace, self.contract(held.contract), held.id, run, stale)

    @needs("reviewer")
    def approve(
        self,
        source: Source,
        questions: Sequence[int | str] = (),
        *,
        flagged: bool = False,
        by: str | None = None,
    ) -> list[Confirmation]:
        """Confirm the named answers, or else the passed ones and, if asked, the `flagged`."""
        with self._taking(source) as contract:
            return approvals.approve(
                self.workspace,
                contract,
                questions,
                flagged=flagged,
                by=author(by),
                teacher=self.may("teacher"),
            )

    @needs("reviewer")
    def carry_over(
        self,
        new: Source,
        old: Source,
        questions: Sequence[int | str] = (),
        *,
        by: str | None = None,
    ) -> list[Confirmation]:
        """Accept what `revise` offered."""
        with self.workspace.under_way():
            drafts = self.read(new), self.read(old)
            return approvals.carry_over(
                self.workspace, *drafts, questions, by=author(by), teacher=self.may("teacher")
            )

    @needs("viewer")
    def pending(self) -> list[Waiting]:
        return waiting(self.workspace)

    @needs("teacher")
    def accept(
        self, pending: int, *, by: str | None = None, dry_run: bool = False, replace: bool = False
    ) -> CorrectionResult:
        """Make a pending correction your own. One that is `stale` needs `replace`."""
        with self.workspace.lock:
            held = self._pending(pending)
            if not (replace or dry_run):
                refuse_if_stale(held)
            return corrections.correct(
                self.workspace,
                self.contract(held.contract),
                held.correction,
                held,
                by=author(by),
                dry_run=dry_run,
                only_here=held.only_here,
            )

    @needs("teacher")
    def dismiss(self, pending: int, *, by: str | None = None) -> None:
        with self.workspace.lock:
            self.workspace.store.cases.decide(self._pending(pending), accepted=False, by=author(by))

    def _pending(self, id: int) -> Waiting:
        for held in self.pending():
            if held.id == id:
                return held
        raise ProjectError(
            f"No correction {id} is pending",
            hint="`corrigenda pending` lists them.",
            desk="Someone may have decided it.",
        )

    @needs("reviewer")
    def retract(self, source: Source, question: int | str, *, by: str | None = None) -> Withdrawal:
        """Withdraw a correction or approval, and all that was learned from it.

        A reviewer may withdraw only her own, and only while no change rests on it.
        """
        contract, teacher = self.read(source), self.may("teacher")
        return withdrawals.retract(
            self.workspace, contract, question, by=author(by), teacher=teacher
        )

    @needs("reviewer")
    def preview_retraction(
        self, source: Source, question: int | str, *, by: str | None = None
    ) -> retractions.Retraction:
        """Whose answers `retract` would withdraw, and what would be unlearned."""
        contract, teacher = self.read(source), self.may("teacher")
        return retractions.preview(
            self.workspace, contract, question, by=author(by), teacher=teacher
        )

    @needs("reviewer")
    def reinstate(self, retraction: int, *, by: str | None = None) -> Withdrawal:
        """Undo a `retract` or an `undo`, unless another answer has been confirmed since."""
        return retractions.reinstate(
            self.workspace, retraction, by=author(by), teacher=self.may("teacher")
        )

    @needs("teacher")
    def undo(self, change: int | None = None, *, by: str | None = None) -> Withdrawal:
        """Take back a correction or a settlement. What it replaced stands again."""
        return withdrawals.undo(self.workspace, change, by=author(by))

    @needs("viewer")
    def conflicts(self) -> list[Conflict]:
        return history.conflicts(self.workspace)

    @needs("teacher")
    def resolve(
        self, case: int, *, keep: Literal["new", "earlier"], by: str | None = None
    ) -> Withdrawal:
        """Settle the conflict that `case` raised."""
        return withdrawals.resolve(self.workspace, case, keep, by=author(by))

    @needs("teacher")
    def unsettle(self, settlement: int, *, by: str | None = None) -> Withdrawal:
        """Undo a settlement, which opens its conflict again."""
        return withdrawals.unsettle(self.workspace, settlement, by=author(by))

    @needs("viewer")
    def rewordings(self) -> list[Rewording]:
        """The confirmations that are outdated because their question was reworded."""
        return rewordings.rewordings(self.workspace)

    @needs("teacher")
    def reaffirm(
        self,
        question: int | str,
        source: Source | None = None,
        *,
        was: str | None = None,
        by: str | None = None,
    ) -> Withdrawal:
        """Say that a reworded question means the same, for one contract's answer or for all.

        `was` picks one of several earlier wordings; by default it is the latest.
        """
        contract = None if source is None else self.read(source)
        return rewordings.reaffirm(self.workspace, question, contract, was, by=author(by))

    @needs("viewer")
    def cases(self, *, withdrawn: bool = False) -> list[Confirmation]:
        cases = self.workspace.store.cases
        return history.confirmations(self.workspace, cases.all() if withdrawn else cases.in_force())

    @needs("viewer")
    def shaped_by(self, answer: Answer) -> list[Confirmation]:
        """The corrections and approvals that an answer rests on."""
        cases = filter(None, map(self.workspace.store.cases.get, answer.shaped_by))
        return history.confirmations(self.workspace, cases)

    @needs("viewer")
    def log(self, *, approvals: bool = False) -> list[LogEntry]:
        """Oldest first. An approval that nothing has touched is listed only with `approvals`."""
        return log(self.workspace, approvals=approvals)

    @needs("reviewer")
    def test(self) -> list[CaseResult]:
        """Run every case against the current workflow."""
        require_own_reader(self.workspace)
        submissions.warn_of_untested_agents(self.workspace)
        return history.run_cases(self.workspace)
