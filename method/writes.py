"""What a plan will write. Each is plain data until `apply`, so a plan can be inspected."""

from dataclasses import dataclass

from corrigenda.core.answers import Move
from corrigenda.core.cases import Case, Correction, Pending, Standing, State
from corrigenda.core.changes import Change, Deed
from corrigenda.method.ledger import Ledger
from corrigenda.workflows.workflow import Workflow


@dataclass(frozen=True)
class AddCase:
    case: Case
    correction: Correction | None = None

    def apply(self, ledger: Ledger) -> None:
        cases, case = ledger.store.cases, self.case
        row = None
        if self.correction:
            row = cases.add_correction(case.contract, self.correction, by=case.by)
        cases.add(case, correction=row)


@dataclass(frozen=True)
class MarkCase:
    case: Case
    standing: Standing

    def apply(self, ledger: Ledger) -> None:
        ledger.store.cases.mark(self.case, self.standing)


@dataclass(frozen=True)
class WithdrawCase:
    case: Case
    why: str
    by: str
    state: State = "gone"

    def apply(self, ledger: Ledger) -> None:
        ledger.store.cases.withdraw(self.case, why=self.why, by=self.by, state=self.state)


@dataclass(frozen=True)
class RestoreCase:
    case: Case
    why: str
    by: str
    state: State = "stands"

    def apply(self, ledger: Ledger) -> None:
        ledger.store.cases.restore(self.case, why=self.why, by=self.by, state=self.state)


@dataclass(frozen=True)
class ReaffirmCase:
    case: Case
    wording: str
    by: str

    def apply(self, ledger: Ledger) -> None:
        ledger.store.cases.reaffirm(self.case, self.wording, by=self.by)


@dataclass(frozen=True)
class RecordDeed:
    deed: Deed
    by: str

    def apply(self, ledger: Ledger) -> None:
        ledger.store.events.add(self.deed, by=self.by)


@dataclass(frozen=True)
class AcceptPending:
    pending: Pending
    by: str

    def apply(self, ledger: Ledger) -> None:
        ledger.store.cases.decide(self.pending, accepted=True, by=self.by)


@dataclass(frozen=True)
class AppendWorkflow:
    workflow: Workflow
    change: Change
    moves: tuple[Move, ...] = ()

    def apply(self, ledger: Ledger) -> None:
        ledger.append(self.workflow, self.change, self.moves)


@dataclass(frozen=True)
class EraseContract:
    contract: str
    lessons: frozenset[str]
    """The keys of all that was learned from it."""
    by: str

    def apply(self, ledger: Ledger) -> None:
        ledger.store.workflows.erase_lessons(self.lessons)
        ledger.store.contracts.erase(self.contract, by=self.by)
        ledger.store.cache.purge()


Write = (
    AddCase
    | MarkCase
    | WithdrawCase
    | RestoreCase
    | ReaffirmCase
    | RecordDeed
    | AcceptPending
    | AppendWorkflow
    | EraseContract
)
