"""Why each workflow differs from the one before it."""

from typing import Literal

from corrigenda.core.base import Record


class Check(Record):
    """One test's result. It holds no contract's words, because history outlives `forget`."""

    name: str
    passed: bool
    detail: str


class Change(Record):
    """A change has the number of the workflow that it made."""

    number: int = 0
    kind: Literal["setup", "learned", "withdrawn"]
    why: str = ""
    question: str | None = None
    case: int | None = None
    also: tuple[int, ...] = ()
    """Other failing cases that were taught along with `case`, after a contract was forgotten."""
    narrow: bool = False
    tests: tuple[Check, ...] = ()
    revokes: tuple[int, ...] = ()
    """The learned changes that a withdrawal or a rewording took out of force."""
    by: str = ""
    at: str = ""

    @property
    def first_case(self) -> int:
        """The oldest case that must be taught again if this change is revoked."""
        return min((self.case or 0, *self.also))


DeedKind = Literal["withdrawn", "replaced", "settled", "reaffirmed", "reinstated"]


class Deed(Record):
    """What one action did to cases. It names them by id, because history outlives `forget`."""

    kind: DeedKind
    question: str
    why: str
    withdrawn: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()
    added: tuple[int, ...] = ()
    change: int | None = None
    """The change that took back what the withdrawn cases had taught."""
