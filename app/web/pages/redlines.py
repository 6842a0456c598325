"""Seeing and changing each edit before a redline goes, and reading the draft that comes back."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from corrigenda.core.contract import Contract
from corrigenda.project.grid.filters import Filters
from corrigenda.project.redlines.points import Choice
from corrigenda.project.redlines.sending import Redline
from corrigenda.web.api.redlines import NOTHING_TO_SEND, as_download
from corrigenda.web.pages.visit import Posting, Viewing, Visit

router = APIRouter()
EARLIER_DRAFTS = 200
CHANGED = "What would be sent has changed since you last saw it. Read it, and download it again."


async def _fields(request: Request) -> dict[str, str]:
    sent = (await request.form()).items()
    return {name: value.replace("\r\n", "\n") for name, value in sent if isinstance(value, str)}


@router.get("/contracts/{id}/redline")
def redline_page(visit: Viewing, id: str) -> Response:
    contract = visit.desk.contract(id)
    return _page(visit, contract, visit.project.plan_redline(contract), ())


@router.post("/contracts/{id}/redline")
def revise_redline(
    visit: Posting, id: str, form: Annotated[dict[str, str], Depends(_fields)]
) -> Response:
    """Nothing is downloaded that she has not seen as it will go."""
    contract = visit.desk.contract(id)
    with visit.project.locked():
        standing = visit.project.plan_redline(contract).points
        # The questions may have been reordered since the form was shown.
        shown = {p.question: form.get(f"number-{p.id}", "") for p in standing}
        choices = [_choice(form, now, was) for now, was in shown.items() if f"use-{was}" in form]
        plan = visit.project.plan_redline(contract, choices)
        if "download" in form and plan.stamp == form.get("seen") and plan.included:
            return as_download(visit.project.redline(contract, choices, by=visit.by))
    problem = CHANGED if plan.included else NOTHING_TO_SEND
    return _page(visit, contract, plan, choices, problem if "download" in form else "")


def _choice(form: Mapping[str, str], question: int, number: str) -> Choice:
    use, words = form[f"use-{number}"], form.get(f"words-{number}", "")
    # Typing in the box is a choice too, whichever button is still ticked.
    retyped = words.split() != form.get(f"shown-{number}", "").split()
    own = use == "own" or retyped
    return Choice(
        question=question,
        include=use != "drop" or retyped,
        fallback=int(use) if use.isdecimal() and len(use) < 9 and not own else None,
        words=words if own else None,
        comment=form.get(f"comment-{number}"),
    )


def _page(
    visit: Visit,
    contract: Contract,
    plan: Redline,
    choices: Sequence[Choice],
    problem: str = "",
) -> Response:
    chosen = {choice.question: choice for choice in choices}
    return visit.page("redline.html", contract=contract, plan=plan, chosen=chosen, problem=problem)


@router.get("/contracts/{id}/changes")
def changes_page(
    visit: Viewing, id: str, revises: str = "", name: Annotated[str, Query(max_length=200)] = ""
) -> Response:
    contract, earlier = visit.desk.contract(id), visit.desk.contract(revises) if revises else None
    found = visit.project.find(Filters(name=name))
    listed = dict.fromkeys([*([revises] if revises else []), *found[: EARLIER_DRAFTS + 1]])
    return visit.page(
        "changes.html",
        contract=contract,
        earlier=earlier,
        drafts=[
            row for row in visit.project.grid(list(listed)) if row.cells and row.contract != id
        ],
        name=name,
        searched=bool(name) or len(found) > EARLIER_DRAFTS + 1,
        redraft=earlier and visit.project.compare(contract, earlier),
    )
