"""Editing the playbook, without one editor overwriting another."""

from collections.abc import Mapping

from corrigenda.core.base import digest
from corrigenda.core.playbook import require_storable
from corrigenda.core.question import Playbook, Question
from corrigenda.project.api import Project
from corrigenda.web.failures import StaleError


def version_of(edited: Playbook | Question) -> str:
    """Moving a question is no edit to it."""
    return digest(edited.model_copy(update={"number": 1} if isinstance(edited, Question) else {}))


def require_version(project: Project, version: str) -> None:
    if version_of(project.playbook) != version:
        raise StaleError("The playbook has changed since you read it. Read it again.")


def replace_playbook(project: Project, playbook: Playbook, version: str, by: str) -> None:
    require_storable(playbook)
    with project.locked():
        require_version(project, version)
        project.set_playbook(playbook, by=by)


def draft_question(
    project: Project, id: str, fields: Mapping[str, object], version: str
) -> Question:
    """The question as it would be saved: an edited one, or without an `id` a new one."""
    edited = _unchanged(project.playbook, id, version) if id else None
    return project.draft_question(fields, edited.id if edited else None)


def save_question(
    project: Project, id: str, fields: Mapping[str, object], version: str, by: str
) -> Question:
    """Edits to different questions never clash."""
    with project.locked():
        playbook, question = project.playbook, draft_question(project, id, fields, version)
        questions = {each.id: each for each in (*playbook.questions, question)}
        edited = Playbook(name=playbook.name, questions=tuple(questions.values()))
        project.set_playbook(edited, by=by)
        return question


def remove_question(project: Project, id: str, version: str, by: str) -> Question:
    with project.locked():
        playbook = project.playbook
        removed = _unchanged(playbook, id, version)
        project.set_playbook(playbook.asking(q for q in playbook.questions if q.id != id), by=by)
        return removed


def move_question(project: Project, id: str, to: int, order: str, by: str) -> Question:
    """A place means something only in the `order` that she saw."""
    with project.locked():
        if project.playbook.numbering != order:
            raise StaleError("Someone changed the order meanwhile, so nothing was moved.")
        return project.move_question(id, to, by=by)


def _unchanged(playbook: Playbook, id: str, version: str) -> Question:
    for question in playbook.questions:
        if question.id == id:
            if version_of(question) != version:
                raise StaleError("Someone changed this question while you were editing it.")
            return question
    raise StaleError("Someone removed this question while you were editing it.")
