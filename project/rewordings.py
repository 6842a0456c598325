"""Editing the playbook, the confirmations that a rewording outdates, and bringing them back."""

from collections import defaultdict

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.errors import PlaybookError, ProjectError
from corrigenda.core.playbook import Playbook, edit_playbook
from corrigenda.core.typed import read_typed
from corrigenda.method import reaffirmation
from corrigenda.project.authors import author
from corrigenda.project.config import PLAYBOOK, write_private
from corrigenda.project.history import confirmations
from corrigenda.project.results import Rewording, Withdrawal
from corrigenda.project.withdrawals import saved
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.differences import rewording


def set_playbook(ws: Workspace, playbook: Playbook, *, by: str | None) -> None:
    """The edit is logged at once, or it would bear the name of whoever came next."""
    with ws.lock:
        logged = bool(by or ws.store.workflows.last_number())
        path = ws.folder / PLAYBOOK
        text = read_typed(path)
        if logged and _is_sound(ws):
            ws.workflow(pin=False)  # An earlier edit to the files is not hers.
        write_private(path, edit_playbook(text, playbook))
        if logged:
            ws.workflow(author(by), pin=False)


def _is_sound(ws: Workspace) -> bool:
    """A playbook that cannot be read may still be replaced."""
    try:
        return bool(ws.playbook)
    except PlaybookError:
        return False


def rewordings(ws: Workspace) -> list[Rewording]:
    """By question, and within one the latest of its earlier wordings first."""
    asked = {question.id: question for question in ws.playbook.questions}
    outdated = [
        case
        for question in asked.values()
        for case in ws.store.cases.worded_otherwise(question.id, question.wording)
        if case.could_fit(question) and not case.fits(question)
    ]
    if not outdated:
        return []
    earlier = ws.store.workflows.wordings()
    order = {wording: position for position, wording in enumerate(earlier)}
    groups: dict[str, list[Case]] = defaultdict(list)
    for case in outdated:
        groups[max(case.wordings, key=lambda wording: order.get(wording, -1))].append(case)
    found = [
        Rewording(
            question=(now := asked[earlier[was].id]).number,
            id=now.id,
            was=was,
            now=now.wording,
            edits=rewording(earlier[was], now),
            confirmations=tuple(confirmations(ws, groups[was])),
        )
        for was in reversed(earlier)
        if was in groups
    ]
    return sorted(found, key=lambda each: each.question)


def reaffirm(
    ws: Workspace, question: int | str, contract: Contract | None, was: str | None, *, by: str
) -> Withdrawal:
    """Two earlier wordings may mean two things, so she vouches for one at a time."""
    with ws.lock:
        plan = ws.plan(by)
        asked = plan.workflow.playbook.question(question)
        groups = (
            {c.case for c in each.confirmations if not contract or c.contract == contract.id}
            for each in rewordings(ws)
            if each.id == asked.id and was in (None, each.was)
        )
        if not (ids := next(filter(None, groups), None)):
            where = f" on {contract.name}" if contract else ""
            raise ProjectError(
                f"No confirmation of question {asked.number}{where} is outdated by a rewording."
            )
        cases = [case for case in plan.cases(asked.id) if case.id in ids]
        reaffirmation.reaffirm(plan, asked, cases)
        back = [case for case in plan.cases(asked.id) if case.id in ids]
        told = f"Question {asked.number} means the same. Confirmed again: {len(back)}."
        if left := sum(len(each.confirmations) for each in rewordings(ws) if each.id == asked.id):
            told += f" Still outdated: {left}."
        return saved(ws, plan, asked.id, told, restored=back)
