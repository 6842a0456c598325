"""Tells the lawyer, in her words, what her correction did."""

from pathlib import Path

from corrigenda.core.cases import Case, Correction
from corrigenda.method.teach import Verdict
from corrigenda.project.history import confirmations
from corrigenda.project.plan import Plan
from corrigenda.project.results import Conflict, CorrectionResult
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.describing import describe_new
from corrigenda.workflows.lessons import Cue, Guidance, Step
from corrigenda.workflows.workflow import Workflow

MESSAGES = {
    "adopted": "Your answer stands, and a change that gives it passed every test.",
    "not_needed": "Your answer stands. The workflow already answers so.",
    "no_fix": "Your answer stands on this contract. No change passed the tests, so other contracts"
    " are read as before.",
    "conflict": "Your answer stands on this contract, but every change that gives it would break"
    " an answer confirmed earlier. Choose which should guide other contracts.",
}


def rejected(ws: Workspace, correction: Correction | None, problem: str) -> CorrectionResult:
    question = correction.question if correction else None
    return CorrectionResult(
        question=question if isinstance(question, int) else None,
        outcome="rejected",
        workflow=ws.store.workflows.last_number(),
        message=problem,
        error=problem,
    )


def report(
    plan: Plan,
    start: Workflow,
    case: Case,
    verdict: Verdict | None,
    *,
    repeated: bool,
    failure: str | None,
) -> CorrectionResult:
    """`verdict` is None when a model's `failure` stopped the tests."""
    result = CorrectionResult(
        question=start.playbook.question(case.question).number,
        outcome="no_fix",
        workflow=plan.workflow.number,
        answer=case.answer,
        case=case.id,
        error=failure,
        message=f"Your answer stands, but no change could be tested: {failure}"
        " Run `corrigenda refresh` to try again.",
    )
    if verdict is None:
        return result

    before, after = start.learned(case.question), plan.workflow.learned(case.question)
    outcome, notes = verdict.standing.outcome, []
    message = MESSAGES[outcome]
    if not case.teaches:
        message = "Your answer stands on this contract alone. Nothing was learned from it."
    if repeated and not verdict.adopted:
        notes.append("You had already confirmed this, so nothing changed.")
    superseding = plan.workflow.number > start.number + bool(verdict.adopted)
    if superseding:
        notes.append("What your earlier answer here had taught was taken back.")
    worded = [x for x in after if isinstance(x, Guidance | Cue | Step) and case.id in x.cases]
    if case.because and case.teaches and outcome != "not_needed" and not worded:
        notes.append("Your reason is on record, but this reader could not use it.")
    if case.quotes and not case.quoted and not repeated:
        words = " ".join(case.quotes[0].text.split())
        notes.append(f"You quoted nothing, so the reader's closest passage was saved: “{words}”")

    conflict = None
    if against := [c for c in plan.cases(case.question) if c.id in verdict.standing.against]:
        new, *earlier = confirmations(plan.ws, [case, *against])
        conflict = Conflict(new=new, earlier=tuple(earlier))
        clashes = (f'"{c.answer}" on {Path(c.file).name} (case {c.case})' for c in earlier)
        notes.append(f"It clashes with {', '.join(clashes)}.")
    return result.model_copy(
        update={
            "outcome": outcome,
            "message": message,
            "change": plan.workflow.number if verdict.adopted else None,
            "learned": describe_new(before, after) if verdict.adopted else (),
            "narrow": bool(verdict.adopted and verdict.adopted.narrow),
            "tests": tuple(verdict.trial.checks),
            "moves": plan.moves_since(start, case.question) if superseding else verdict.moves,
            "look_next": verdict.look_next,
            "conflict": conflict,
            "notes": tuple(notes),
        }
    )
