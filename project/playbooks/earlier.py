"""The playbooks that a project has had, which its stored workflows keep."""

from corrigenda.core.base import Record, digest
from corrigenda.core.question import Playbook
from corrigenda.project.workspace import Workspace


class EarlierPlaybook(Record):
    workflow: int
    """The last that asked it."""
    playbook: Playbook
    replaced_by: str
    replaced_at: str


def earlier_playbooks(ws: Workspace, limit: int) -> list[EarlierPlaybook]:
    """Newest first, each once. The last that another replaced whole is there beyond the limit."""
    workflows, later = ws.store.workflows, ws.playbook
    found: list[EarlierPlaybook] = []
    seen, replaced_whole = {digest(later)}, False
    setups = [change for change in workflows.changes() if change.kind == "setup"]
    for change in reversed(setups[1:]):
        if not (saved := workflows.get(change.number - 1)):
            continue
        playbook = saved.playbook
        whole = len(_wordings(playbook) - _wordings(later)) > 1
        wanted = len(found) < limit or (whole and not replaced_whole)
        if wanted and playbook.questions and digest(playbook) not in seen:
            seen.add(digest(playbook))
            replaced_whole |= whole
            found.append(
                EarlierPlaybook(
                    workflow=saved.number,
                    playbook=playbook,
                    replaced_by=change.by,
                    replaced_at=change.at,
                )
            )
        if len(found) >= limit and replaced_whole:
            break
        later = playbook
    return found


def _wordings(playbook: Playbook) -> set[str]:
    return {question.wording for question in playbook.questions}
