"""What the project has learned, and its playbook."""

from fastapi import APIRouter

from corrigenda.core.base import Record
from corrigenda.core.question import Playbook
from corrigenda.project.results import LogEntry, Withdrawal
from corrigenda.web import playbook_edits
from corrigenda.web.api.base import Body, By
from corrigenda.web.desk import OpenDesk
from corrigenda.web.trajectory import Stage, trajectory

router = APIRouter(tags=["Workflow"])


class Described(Record):
    workflow: int
    learned: dict[int, list[str]]
    """By question number: what corrections have taught, in words."""
    mermaid: str


class Versioned(Body):
    playbook: Playbook
    version: str
    """Send back the version that you read. If another edit came between, yours is refused."""


@router.get("/changes")
def list_changes(desk: OpenDesk, approvals: bool = False) -> list[LogEntry]:
    """The history, oldest first. With `approvals`, it lists every approval too."""
    return desk.project.log(approvals=approvals)


@router.post("/changes/{number}/undo")
def undo(desk: OpenDesk, number: int, by: By = None) -> Withdrawal:
    """Take back a change and its correction. The answer that it replaced stands again."""
    return desk.project.undo(number, by=desk.signature(by))


@router.post("/settlements/{number}/undo")
def unsettle(desk: OpenDesk, number: int, by: By = None) -> Withdrawal:
    """Take back a settlement, which opens its conflict again."""
    return desk.project.unsettle(number, by=desk.signature(by))


@router.post("/retractions/{number}/undo")
def reinstate(desk: OpenDesk, number: int, by: By = None) -> Withdrawal:
    """Let a retracted answer stand again under its author's name, and teach it again."""
    return desk.project.reinstate(number, by=desk.signature(by))


@router.get("/workflow")
def describe_workflow(desk: OpenDesk) -> Described:
    """The present workflow in words, and its graph."""
    workflow = desk.project.workflow()
    learned = {
        question.number: [lesson.describe() for lesson in lessons]
        for question in workflow.playbook.questions
        if (lessons := workflow.learned(question.id))
    }
    return Described(workflow=workflow.number, learned=learned, mermaid=desk.project.mermaid())


@router.get("/trajectory")
def read_trajectory(desk: OpenDesk) -> list[Stage]:
    """How often checked answers have needed correcting, over time."""
    return trajectory(desk.project.checked())


@router.get("/playbook")
def read_playbook(desk: OpenDesk) -> Versioned:
    """The questions, and the version that an edit must name."""
    playbook = desk.project.playbook
    return Versioned(playbook=playbook, version=playbook_edits.version_of(playbook))


@router.put("/playbook")
def replace_playbook(desk: OpenDesk, body: Versioned, by: By = None) -> Versioned:
    """Replace the playbook, unless someone else has edited it meanwhile."""
    # A program written before edits were signed gives no name, and must not borrow the server's.
    name = desk.signature(by) if by else desk.signature_if_any(None)
    playbook_edits.replace_playbook(desk.project, body.playbook, body.version, name)
    return read_playbook(desk)
