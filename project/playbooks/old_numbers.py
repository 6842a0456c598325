"""What was stored with a question's number, read after the questions have been reordered."""

from collections.abc import Sequence

from corrigenda.core.answers import Move
from corrigenda.core.question import Playbook
from corrigenda.project.workspace import Workspace


def renumbered(
    ws: Workspace, moves: Sequence[Move], workflow: int, playbook: Playbook
) -> tuple[Move, ...]:
    """Moves that were stored under `workflow`, numbered as `playbook` now has their questions."""
    if not moves or not (then := ws.store.workflows.get(workflow)):
        return ()
    now = {question.id: question.number for question in playbook.questions}
    numbers = {question.number: now.get(question.id) for question in then.playbook.questions}
    return tuple(
        move.model_copy(update={"question": number})
        for move in moves
        if (number := numbers.get(move.question))
    )
