"""Reordering. A question's number is its place in the playbook; all else follows its id."""

from corrigenda.core.errors import PlaybookError
from corrigenda.core.question import Question
from corrigenda.project.rewordings import set_playbook
from corrigenda.project.workspace import Workspace


def move_question(ws: Workspace, which: int | str, to: int, *, by: str | None) -> Question:
    with ws.lock:
        playbook = ws.playbook
        moved = playbook.question(which)
        if not 1 <= to <= len(playbook.questions):
            raise PlaybookError(f"Choose a place from 1 to {len(playbook.questions)}.")
        others = [question for question in playbook.questions if question.id != moved.id]
        reordered = playbook.asking([*others[: to - 1], moved, *others[to - 1 :]])
        set_playbook(ws, reordered, by=by)
        return reordered.questions[to - 1]
