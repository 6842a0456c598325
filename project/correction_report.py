"""Tells the lawyer, in her words, what her correction did."""

from pathlib import Path

from corrigenda.core.cases import Case, Correction, Standing
from corrigenda.core.values import in_words
from corrigenda.method.correction import Corrected
from corrigenda.method.drops import drops
from corrigenda.method.message import say_back
from corrigenda.method.plan import Plan
from corrigenda.project.history import confirmations, conflict_of
from corrigenda.project.results import Conflict, CorrectionResult
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.differences import describe_new

MESSAGES = {
    "adopted": "Your answer {stands}, and a change that gives it passed every test.",
    "not_needed": "Your answer {stands}. The workflow already answers so.",
    "no_fix": "Your answer {stands} on this contract. No change passed the tests, so other"
    " contracts {are} read as before.",
    "conflict": "Your answer {stands} on this contract, but every change that gives it would break"
    " an answer confirmed earlier. Choose which should guide other contracts.",
    "twin": "Your answer {stands} on this contract, but another answer was confirmed on the same"
    " words. Choose which should guide other contracts.",
    "only_here": "Your answer {stands} on this contract alone. Nothing {was} learned from it.",
}
DONE = {"stands": "stands", "are": "are", "is": "is", "was": "was"}
PREVIEWED = {"stands": "would stand", "are": "would be", "is": "would be", "was": "would be"}


def rejected(ws: Workspace, correction: Correction | None, problem: str) -> CorrectionResult:
    question = correction.question if correction else None
    return CorrectionResult(
        question=question if isinstance(question, int) else None,
        outcome="rejected",
        workflow=ws.store.workflows.last_number(),
        message=problem,
        error=problem,
    )


def report(ws: Workspace, plan: Plan, corrected: Corrected) -> CorrectionResult:
    start, case, repeated = plan.start, corrected.case, corrected.repeated
    teaching, failure = corrected.teaching, corrected.failure
    tense = PREVIEWED if plan.dry_run else DONE
    replaces = tuple(confirmations(ws, corrected.replaced)) if corrected.replaced else ()
    notes = [*corrected.notes]
    notes += [
        f'{each.by}’s {each.kind} of {each.at[:10]}, "{each.said}", {tense["was"]} replaced.'
        for each in replaces
    ]
    if corrected.seconded:
        notes.append(f"{case.by} had already confirmed this. Your name {tense['was']} added.")
    result = CorrectionResult(
        question=start.playbook.question(case.question).number,
        outcome="no_fix",
        workflow=plan.workflow.number,
        answer=case.answer,
        value=case.value,
        said=in_words(case.answer, case.value_kind, case.value),
        understood=say_back(
            start.playbook.question(case.question), case.answer, case.value, case.quotes
        ),
        case=case.id,
        error=failure and str(failure),
        notes=tuple(notes),
        quotes=case.quotes,
        replaces=replaces,
        message="",
    )
    if teaching is None:
        untested = f"Your answer {tense['stands']}, but no change could be tested:"
        message = f"{untested} {failure} Run `corrigenda refresh` to try again."
        at_desk = f"{untested} {failure and failure.plain} A refresh will try again."
        return result.model_copy(update={"message": message, "at_desk": at_desk})

    before, after = start.learned(case.question), plan.workflow.learned(case.question)
    outcome = teaching.standing.outcome
    twin = outcome == "conflict" and not teaching.trial.broken
    message = MESSAGES["twin" if twin else outcome if case.teaches else "only_here"]
    notes += teaching.adopted.notes if teaching.adopted else ()
    if repeated and not (teaching.adopted or corrected.seconded):
        notes.append(f"You had already confirmed this, so nothing {tense['was']} changed.")
    superseding = plan.workflow.number > start.number + bool(teaching.adopted)
    if superseding:
        notes.append(f"What the earlier answer here had taught {tense['was']} taken back.")
    worded = [x for x in after if x.worded and case.id in x.cases]
    if case.because and case.teaches and outcome != "not_needed" and not worded:
        notes.append(f"Your reason {tense['is']} on record, but this reader could not use it.")
    if case.quotes and not case.quoted and not repeated:
        words = " ".join(case.quotes[0].text.split())
        found = "the reader's closest passage" if case.value is None else "a passage that gives it"
        notes.append(f"You quoted nothing, so {found} {tense['was']} saved: “{words}”")

    if conflict := _conflict(ws, plan, case, teaching.standing):
        clashes = (f'"{c.said}" on {Path(c.file).name} (case {c.case})' for c in conflict.earlier)
        notes.append(f"It clashes with {', '.join(clashes)}.")
    return result.model_copy(
        update={
            "outcome": outcome,
            "message": message.format(**tense),
            "change": plan.workflow.number if teaching.adopted else None,
            "learned": describe_new(before, after) if teaching.adopted else (),
            "narrow": bool(teaching.adopted and teaching.adopted.narrow),
            "tests": tuple(teaching.trial.checks),
            "moves": plan.moves(case.question) if superseding else teaching.moves,
            "drops": drops(plan, case.question) if plan.dry_run else (),
            "look_next": teaching.look_next,
            "conflict": conflict,
            "notes": tuple(notes),
        }
    )


def _conflict(ws: Workspace, plan: Plan, case: Case, standing: Standing) -> Conflict | None:
    against = [c for c in plan.cases(case.question) if c.id in standing.against]
    if not (against and plan.dry_run):
        return conflict_of(ws, case.id) if against else None
    new, *earlier = confirmations(ws, [case, *against])
    return Conflict(new=new, earlier=tuple(earlier))
