"""What a retraction would take away, and undoing one."""

from corrigenda.core.base import Record, digest
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError, RoleError
from corrigenda.method import reinstatement
from corrigenda.method.withdrawal import to_retract
from corrigenda.project.history import confirmations
from corrigenda.project.results import Confirmation, Withdrawal
from corrigenda.project.withdrawals import refuse_to_unlearn, retractable, saved
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.differences import describe_new


class Retraction(Record):
    """What `retract` would do. No model is run to tell."""

    withdrawn: tuple[Confirmation, ...]
    left: Confirmation | None
    """The confirmation that would stand afterwards."""
    unlearned: tuple[str, ...]
    """What the withdrawn ones taught, in words."""
    later: int
    """How many later changes to the question would be worked out again."""

    @property
    def stamp(self) -> str:
        return digest([each.case for each in self.withdrawn], self.left and self.left.case)


def preview(
    ws: Workspace, contract: Contract, question: int | str, *, by: str, teacher: bool
) -> Retraction:
    store, asked = ws.store, ws.playbook.question(question)
    with store.db.transaction(write=False):
        standing = retractable(ws, contract, asked, by=by, teacher=teacher)
        going = to_retract(store, standing[0], by)
        left = [case for case in (*standing, *store.cases.behind(standing[0])) if case not in going]
        changes, ids = store.workflows.in_force(asked.id), {case.id for case in going}
        taught = [change.number for change in changes if change.case in ids]
        lessons = (
            describe_new(*(ws.ledger.lessons_at(n, asked.id) for n in (number - 1, number)))
            for number in taught
        )
        return Retraction(
            withdrawn=tuple(confirmations(ws, going)),
            left=next(iter(confirmations(ws, left[:1])), None),
            unlearned=tuple(words for lesson in lessons for words in lesson),
            later=sum(change.number > max(taught) for change in changes) if taught else 0,
        )


def reinstate(ws: Workspace, number: int, *, by: str, teacher: bool) -> Withdrawal:
    with ws.lock:
        found = [each for each in reinstatement.retractions(ws.store) if each.id == number]
        if not found:
            raise ProjectError(f"There is no retraction {number}, or it has already been undone.")
        if not (teacher or {found[0].by, *(case.by for case in found[0].cases)} == {by}):
            raise RoleError(
                "A reviewer may undo only her own retraction of her own answer, so that needs a"
                " teacher. Nothing was changed."
            )
        _refuse_if_overtaken(ws, found[0])
        plan = ws.plan(by)
        case = reinstatement.reinstate(plan, found[0])
        if not teacher:
            refuse_to_unlearn(plan, "Undoing that retraction")
        return saved(ws, plan, case.question, "The retraction was undone.", restored=[case])


def _refuse_if_overtaken(ws: Workspace, retracted: reinstatement.Retracted) -> None:
    case, refused = retracted.cases[0], "The retraction was not undone"
    if newer := reinstatement.successor(ws.store, retracted):
        [shown] = confirmations(ws, [newer])
        raise ProjectError(
            f'{refused}: {shown.by} has since confirmed "{shown.said}" there.'
            " Correct that answer if it is wrong."
        )
    asked = [question for question in ws.playbook.questions if question.id == case.question]
    if not asked:
        raise ProjectError(f"{refused}: its question has left the playbook.")
    if not case.answers(asked[0], ws.ledger.contract(case.contract).we_are):
        raise ProjectError(
            f"{refused}: question {asked[0].number} has been reworded since, or we are now another"
            " party. Approve or correct its new answer."
        )
