"""What the project has learned."""

from fastapi import APIRouter, Response

from corrigenda.web.pages.corrections import withdrawn
from corrigenda.web.pages.visit import Posting, Viewing
from corrigenda.web.paging import PageNumber, nearest_page
from corrigenda.web.trajectory import trajectory
from corrigenda.workflows.ask import RETRIES
from corrigenda.workflows.lessons import Step, of_kind

router = APIRouter()


@router.get("/learned")
def learned_page(visit: Viewing, page: PageNumber = 1) -> Response:
    workflow = visit.project.workflow()
    lessons = [(q, workflow.learned(q.id)) for q in workflow.playbook.questions]
    return visit.page(
        "learned.html",
        found=nearest_page(visit.project.latest(), page, 20),
        stages=trajectory(visit.project.checked()),
        steps=[(q, step) for q, learned in lessons for step in of_kind(learned, Step)],
        reading=[(q, x) for q, learned in lessons for x in learned if x.kind != "step"],
        retries=RETRIES,
    )


@router.post("/changes/{number}/undo")
def undo(visit: Posting, number: int) -> Response:
    withdrawal = visit.project.undo(number, by=visit.by)
    return visit.go("/learned", withdrawn(withdrawal, f"Change {number} was undone."))


@router.post("/settlements/{number}/undo")
def unsettle(visit: Posting, number: int) -> Response:
    return visit.go("/decisions", withdrawn(visit.project.unsettle(number, by=visit.by)))
