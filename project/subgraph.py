"""The whole review as a graph for other people's agents."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from langgraph.types import Checkpointer, interrupt

from corrigenda.core.answers import Answer, Usage
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, RoleError
from corrigenda.project import reviews
from corrigenda.project.sources import locate
from corrigenda.workflows.graph import ReviewGraph
from corrigenda.workflows.state import plain

if TYPE_CHECKING:
    from corrigenda.project.api import Project
    from corrigenda.project.api.base import Base


def review_graph(
    project: "Base", *, save: bool, ask: bool, checkpointer: Checkpointer
) -> ReviewGraph:
    ws = project.workspace
    workflow = ws.workflow()
    began: dict[str, int] = {}

    def prepare(contract: Contract) -> Contract:
        began[contract.id] = ws.store.contracts.erasures()
        return ws.ledger.sided(contract)

    def store(contract: Contract, answers: Sequence[Answer], usage: Usage) -> Sequence[Answer]:
        with ws.under_way(began.pop(contract.id, None)):
            reviews.save(ws, workflow, contract, answers, usage)
        return reviews.show(ws, workflow, contract).answers

    def ask_lawyer(contract: Contract, answers: Sequence[Answer], _: Usage) -> Sequence[Answer]:
        flagged = [answer for answer in answers if answer.status == "needs_review"]
        if not flagged:
            return answers
        request: dict[str, object] = {"contract": contract.id, "needs_review": plain(flagged)}
        stored = ws.ledger.sided(locate(ws.store.contracts, contract))
        # A reply that cannot be used is asked for again; repeating a good part changes nothing.
        while problems := _apply(cast("Project", project), stored, interrupt(request)):
            request = {**request, "problems": problems}
        return reviews.show(ws, ws.current(), contract).answers

    return ws.engine.compile(
        workflow,
        prepare=prepare,
        save=store if save or ask else None,
        ask_lawyer=ask_lawyer if ask else None,
        checkpointer=checkpointer,
    )


def _apply(project: "Project", contract: Contract, reply: object) -> list[str]:
    """Act on `{"correct": message, "approve": [numbers], "by": name}`, or on a bare message."""
    fields = {"correct": reply} if isinstance(reply, str) else reply
    if not isinstance(fields, dict) or fields.keys() - {"correct", "approve", "by"}:
        return ['Reply with a correction, or with {"correct": ..., "approve": [...], "by": ...}.']
    by, problems = fields.get("by"), []
    if fields.get("correct"):
        try:
            results = project.correct(contract, fields["correct"], by=by)
        except RoleError as error:
            return [str(error)]
        problems += [result.message for result in results if result.outcome == "rejected"]
    if fields.get("approve"):
        try:
            project.approve(contract, fields["approve"], by=by)
        except CorrigendaError as error:
            problems.append(str(error))
    return problems
