"""How `Project` holds people to their roles. Each public method declares one:

    @needs("teacher")
    def undo(self, change, *, by=None): ...

Its `by` then arrives as the name on the account. A project without accounts checks nothing.
"""

import copy
import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from corrigenda.core.accounts import Account, Role, a, includes
from corrigenda.core.errors import RoleError
from corrigenda.project.accounts.seats import Seat

if TYPE_CHECKING:
    from corrigenda.project.api.base import Base

Method = TypeVar("Method", bound=Callable[..., Any])
Part = TypeVar("Part", bound="Base")
Need = Role | Literal["anyone"]


def needs(role: Need) -> Callable[[Method], Method]:
    """The least role that may call a method. It goes below `@property` or `@classmethod`."""

    def declare(method: Method) -> Method:
        declared = method if role == "anyone" else _held_to(role, method)
        vars(declared)["needs"] = role
        return declared

    return declare


def _held_to(role: Role, method: Method) -> Method:
    signed = inspect.signature(method).parameters.get("by")
    if signed and signed.kind != signed.KEYWORD_ONLY:
        raise TypeError(f"{method.__qualname__} must take `by` as a keyword, to have it checked.")

    @wraps(method)
    def held(project: "Base", /, *args: Any, **options: Any) -> Any:
        seat, by = project._seat, options.get("by") if signed else None
        if person := seat(project.workspace.store.accounts, by):
            require(person, role)
            if signed:
                options["by"] = person.name
            if by:  # The methods that this one calls are hers too.
                project = seated(project, lambda accounts, other: seat(accounts, other or by))
        return method(project, *args, **options)

    return cast(Method, held)


def require(person: Account, role: Role, doing: str = "That") -> None:
    if not includes(person.role, role):
        raise RoleError(
            f"{doing} needs {a(role)}, and {person.name} is {a(person.role)}, so nothing was"
            " changed."
        )


def seated(project: Part, seat: Seat) -> Part:
    """The same open project, for someone else. Any thread that is handed it acts as her."""
    theirs = copy.copy(project)
    theirs._seat = seat
    return theirs
