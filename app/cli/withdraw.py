"""Taking things back: `retract`, `undo` and `resolve`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from corrigenda.cli.base import AsJson, By, File, Model, ProjectDir, Reader, app, open_project
from corrigenda.cli.output import count, emit, say

if TYPE_CHECKING:
    from corrigenda.project.results import Withdrawal


class Side(StrEnum):
    new = "new"
    earlier = "earlier"


def _report(heading: str, withdrawal: "Withdrawal", as_json: bool) -> None:
    from corrigenda.cli.display import show_withdrawal

    if as_json:
        emit(withdrawal)
    else:
        show_withdrawal(heading, withdrawal)
        if withdrawal.retraction:
            say(f"To let it stand again: corrigenda undo --retraction {withdrawal.retraction}")


@app.command(rich_help_panel="Correct")
def retract(
    file: File,
    question: Annotated[str, typer.Option(metavar="N", help="The question.")],
    by: By = None,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Withdraw a correction or approval, and all that it taught. A colleague's stands again."""
    opened = open_project(project, reader, model)
    done = opened.retract(file, question, by=by)
    _report(done.message, done, as_json)


@app.command(rich_help_panel="Correct")
def undo(
    change: Annotated[
        int | None, typer.Argument(help="Its number in `log`. Default: the last thing done.")
    ] = None,
    settlement: Annotated[
        int | None, typer.Option(metavar="N", help="Instead, a settlement's number in `log`.")
    ] = None,
    retraction: Annotated[
        int | None, typer.Option(metavar="N", help="Instead, a retraction's number in `log`.")
    ] = None,
    by: By = None,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Take back a correction and its change, or a settlement. What it replaced stands again."""
    if change is not None and settlement is not None:
        raise typer.BadParameter("give a change or --settlement, not both.")
    if retraction is not None and (change, settlement) != (None, None):
        raise typer.BadParameter("give --retraction alone.")
    opened = open_project(project, reader, model)
    if retraction is not None:
        done = opened.reinstate(retraction, by=by)
    elif settlement is not None:
        done = opened.unsettle(settlement, by=by)
    else:
        done = opened.undo(change, by=by)
    _report(done.message, done, as_json)


@app.command(rich_help_panel="Correct")
def resolve(
    case: Annotated[int | None, typer.Argument(help="The case that raised the conflict.")] = None,
    keep: Annotated[Side | None, typer.Option(help="Which side guides other contracts.")] = None,
    by: By = None,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """List conflicts, or settle one. The side that loses still stands on its own contract.

    Example: `corrigenda resolve 12 --keep new`
    """
    from corrigenda.cli.display import show_conflict

    opened = open_project(project, reader, model)
    conflicts = opened.conflicts()
    if keep:
        if case is None and len(conflicts) != 1:
            raise typer.BadParameter(f"name the case: there are {len(conflicts)} conflicts.")
        settled = opened.resolve(case or conflicts[0].new.case, keep=keep.value, by=by)
        _report(settled.message, settled, as_json)
        return
    conflicts = [conflict for conflict in conflicts if case in (None, conflict.new.case)]
    if not as_json:
        say(f"{count(len(conflicts), 'conflict')}.", "bold")
    for conflict in conflicts:
        (emit if as_json else show_conflict)(conflict)
