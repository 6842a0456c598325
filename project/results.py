"""What the `Project` API returns, besides reviews."""

from typing import Literal, NamedTuple

from pydantic import Field

from corrigenda.core.answers import (
    KindName,
    Label,
    Move,
    Position,
    Quote,
    Review,
    Status,
    Usage,
    Value,
    Verdict,
)
from corrigenda.core.base import Record
from corrigenda.core.cases import Outcome, Pending
from corrigenda.core.changes import Check
from corrigenda.core.values import in_words
from corrigenda.method.drops import Drop


class Confirmation(Record):
    """A case, as a lawyer sees it."""

    case: int
    contract: str
    file: str
    question: int | None
    """None once the question has left the playbook."""
    id: str
    answer: Label
    quotes: tuple[Quote, ...]
    kind: Literal["correction", "approval"]
    because: str
    words: str
    only_here: bool
    by: str
    at: str
    outcome: Outcome | None = None
    withdrawn: str | None = None
    """Why it no longer stands."""
    value: Value | None = None
    value_kind: KindName = "yes_no"
    we_are: tuple[str, ...] = ()
    seconded_by: tuple[str, ...] = ()
    """Colleagues who have since given the same answer."""
    seconds: int | None = None
    """The colleague's case that gave this answer first."""
    outdated: bool = False
    """The question has been reworded since, and nobody has said that it means the same."""
    proposed_by: str = ""
    """The account whose pending correction `by` accepted."""

    @property
    def signed(self) -> str:
        return " and ".join((self.by, *self.seconded_by))

    @property
    def said(self) -> str:
        return in_words(self.answer, self.value_kind, self.value)


class Conflict(Record):
    """A correction that cannot be learned without breaking earlier ones."""

    new: Confirmation
    earlier: tuple[Confirmation, ...]
    """Every case on the other side."""


class Waiting(Pending):
    """A pending correction, beside what has been confirmed in its place."""

    replaces: Confirmation | None = None
    stale: str = ""
    """What has happened since it was proposed, which a person must see before accepting it."""


class Rewording(Record):
    """The confirmations that were made under one earlier wording of a question."""

    question: int
    id: str
    was: str
    now: str
    """Hashes of the two wordings."""
    edits: tuple[str, ...]
    confirmations: tuple[Confirmation, ...]


class CorrectionResult(Record):
    question: int | None
    outcome: Outcome
    workflow: int
    moves: tuple[Move, ...] = ()
    answer: Label | None = None
    message: str
    """What happened, in a lawyer's words."""
    change: int | None = None
    case: int | None = None
    pending: int | None = None
    learned: tuple[str, ...] = ()
    narrow: bool = False
    tests: tuple[Check, ...] = ()
    look_next: tuple[Move, ...] = ()
    conflict: Conflict | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None
    """Set when it was rejected, or when a model failed and it could not be tested."""
    usage: Usage = Usage()
    dry_run: bool = False
    value: Value | None = None
    said: str = ""
    """The answer or value as it was understood, in words."""
    understood: str = ""
    """The question by number and title, the answer and its passages, as one sentence."""
    quotes: tuple[Quote, ...] = ()
    """The contract's own words that the answer rests on."""
    replaces: tuple[Confirmation, ...] = ()
    drops: tuple[Drop, ...] = ()
    """In a preview: the replayed answers whose status would fall."""
    at_desk: str = Field(default="", exclude=True)
    """What is said in place of a `message` that needs a terminal."""

    @property
    def plain(self) -> str:
        return self.at_desk or self.message


class Retested(Record):
    confirmation: Confirmation
    outcome: Outcome


class Withdrawal(Record):
    """The effect of an undo, a retraction, a settlement, a reaffirmation or a `forget`."""

    workflow: int
    withdrawn: tuple[Confirmation, ...] = ()
    retested: tuple[Retested, ...] = ()
    moves: tuple[Move, ...] = ()
    message: str = ""
    """What happened, in a lawyer's words."""
    restored: tuple[Confirmation, ...] = ()
    """The confirmations that stand again."""
    conflicts: tuple[Conflict, ...] = ()
    """Those that the question has now."""
    settlement: int | None = None
    """For `resolve`: the number by which it can be undone."""
    retraction: int | None = None
    """For `retract` and `undo`: the number by which `reinstate` undoes it."""


class ReaderChange(Record):
    """What a change of reader affects. Confirmed answers stand whichever reader is in use."""

    before: str
    after: str
    reviews: int = 0
    """How many become outdated."""
    lessons: int = 0
    """How many the new reader cannot use."""
    cases: int = 0
    """How many it must be taught."""
    message: str
    retested: tuple[Retested, ...] = ()


class CaseResult(Record):
    case: int
    file: str
    question: int
    expected: Label
    answer: Label | None
    passed: bool
    regressed: bool
    """It passed before and fails now."""
    expected_value: Value | None = None
    value: Value | None = None


class LogEntry(Record):
    """A change of workflow, or something that a person did which made none."""

    change: int | None
    kind: Literal[
        "setup",
        "learned",
        "withdrawn",
        "correction",
        "approval",
        "settled",
        "reaffirmed",
        "side",
        "reinstated",
    ]
    at: str
    by: str
    why: str
    question: int | None = None
    confirmation: Confirmation | None = None
    learned: tuple[str, ...] = ()
    narrow: bool = False
    tests: tuple[Check, ...] = ()
    moves: tuple[Move, ...] = ()
    revokes: tuple[int, ...] = ()
    in_force: bool = False
    """True for a learned change that `undo` can take back."""
    withdrawn: tuple[Confirmation, ...] = ()
    """The confirmations that it retracted, replaced or set aside."""
    restored: tuple[Confirmation, ...] = ()
    """Those that it made stand again."""
    edits: tuple[str, ...] = ()
    """What changed in the playbook."""
    settlement: int | None = None
    """Set while `unsettle` can take it back."""
    retraction: int | None = None
    """Set until `reinstate` has taken it back."""

    @property
    def signed(self) -> str:
        proposer = self.confirmation and self.confirmation.proposed_by
        return f"{self.by} (proposed by {proposer})" if proposer else self.by

    @property
    def heading(self) -> str:
        nouns = {"withdrawn": "Withdrawal", "settled": "Settlement", "reaffirmed": "Same meaning"}
        noun = nouns.get(self.kind, self.kind.capitalize())
        return f"Change {self.change}" if self.change else noun


class Revision(Record):
    """A redraft beside the contract that it revises."""

    review: Review
    revises: str
    changed: tuple[Move, ...]
    offers: tuple[Confirmation, ...]
    """Confirmations on the old draft whose quotes all survive in the new one."""


class _Cell(NamedTuple):
    answer: Label | None
    status: Status
    confidence: float
    outdated: bool
    departs: bool


class Cell(_Cell):
    """It unpacks into the five fields that it was released with, so later ones are attributes."""

    kind: KindName = "yes_no"
    value: Value | None = None
    position: Position | None = None


class _GridRow(NamedTuple):
    contract: str
    file: str
    cells: dict[int, Cell]
    """By question number; a question that has not been answered yet has none."""


class GridRow(_GridRow):
    verdict: Verdict | None = None
    added: str = ""
    """When the contract was stored."""
    nth: int = 1
    """Its place among the contracts that came under the very same name."""
