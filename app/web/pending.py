"""Finding a pending correction by the id in a request."""

from corrigenda.core.cases import Pending
from corrigenda.project.api import Project
from corrigenda.web.failures import NotFoundError


def find_pending(project: Project, id: int) -> Pending:
    for held in project.pending():
        if held.id == id:
            return held
    raise NotFoundError("That correction is no longer pending. Someone may have decided it.")
