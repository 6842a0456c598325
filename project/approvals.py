"""Approvals, and carrying confirmations over to a redraft."""

from collections.abc import Sequence

from corrigenda.core.answers import Answer, Label
from corrigenda.core.cases import Case, Standing
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrectionError
from corrigenda.core.parties import our_names
from corrigenda.core.passages import quote_at
from corrigenda.core.question import Question
from corrigenda.core.values.evidence import bear_out
from corrigenda.memory.database import now
from corrigenda.method.correction import supersede
from corrigenda.method.twins import with_twins
from corrigenda.project import reviews
from corrigenda.project.history import confirmations
from corrigenda.project.results import Confirmation
from corrigenda.project.withdrawals import refuse_to_unlearn
from corrigenda.project.workspace import Workspace
from corrigenda.verifier.quotes import index_of


def approve(
    ws: Workspace,
    contract: Contract,
    questions: Sequence[int | str],
    *,
    flagged: bool,
    by: str,
    teacher: bool,
) -> list[Confirmation]:
    """Confirm answers as they were saved, for those are the ones that she has seen.

    An approval is a test of later changes, and evidence for them and for the gate. But a refresh
    would learn one that the workflow does not give, so unless a `teacher` approves, such an answer
    stands on its contract alone.
    """
    named = {ws.playbook.question(question).number for question in questions}
    if ws.store.reviews.latest(contract.id) is None:
        reviews.review(ws, ws.workflow(), contract)
    with ws.lock:
        plan, approved = ws.plan(by), []
        answers = reviews.show(ws, plan.workflow, contract).answers
        if empty := named - {answer.question for answer in answers if answer.answer}:
            raise CorrectionError(
                f"Question {min(empty)} has no answer to approve; correct it instead."
            )
        for answer in answers:
            wanted = answer.question in named if named else flagged or answer.status == "passed"
            question = plan.workflow.playbook.question(answer.id)
            if not (wanted and answer.answer):
                continue
            if answer.outdated and (question.takes_sides or _reworded(ws, contract, question)):
                if named:
                    raise CorrectionError(
                        f"Question {answer.question} has changed since it was answered; refresh"
                        " the review, and approve the new answer."
                    )
                continue
            case = _approval(contract, question, answer.answer, answer, by)
            # An outdated answer, or another agent's, says nothing of the current workflow.
            current = not answer.outdated and answer.reader == plan.workflow.reader
            old = ws.store.cases.in_force(contract=contract.id, question=answer.id)
            if answer.status != "confirmed":
                case = case.model_copy(update={"teaches": teacher or current})
                approved.append(case := supersede(plan, old, case))
                if not teacher:
                    refuse_to_unlearn(plan, f"Approving question {answer.question}")
                if current:
                    passed = Standing(outcome="not_needed")
                    plan.mark(case, with_twins(plan, case, passed, plan.tests(answer.id)))
            elif named and all(each.by != by for each in plan.signed(old[0])):
                case = case.model_copy(update={"teaches": old[0].teaches})
                approved.append(plan.second(old[0], case))
        plan.commit()
    return confirmations(ws, approved)


def _reworded(ws: Workspace, contract: Contract, question: Question) -> bool:
    """Whether the saved answer was given to another wording. Later reviews may have kept it."""
    saved = ws.store.reviews.history(contract.id)
    made = saved[-1].fingerprints[question.id]
    first = next(review for review in saved if review.fingerprints.get(question.id) == made)
    then = ws.store.workflows.get(first.workflow)
    return not then or all(each.wording != question.wording for each in then.playbook.questions)


def _approval(
    contract: Contract, question: Question, label: Label, answer: Answer, by: str
) -> Case:
    return Case(
        id=0,
        contract=contract.id,
        question=answer.id,
        answer=label,
        quotes=answer.quotes,
        kind="approval",
        value=answer.value,
        value_kind=answer.kind,
        we_are=our_names(contract) if question.takes_sides else (),
        wording=question.wording,
        by=by,
        at=now(),
    )


def carry_over(
    ws: Workspace,
    new: Contract,
    old: Contract,
    questions: Sequence[int | str],
    *,
    by: str,
    teacher: bool,
) -> list[Confirmation]:
    named = {ws.playbook.question(question).id: question for question in questions}
    reviews.review(ws, ws.workflow(), new)
    with ws.lock:
        offers = [c for c in surviving(ws, new, old) if not named or c.question in named]
        if missing := named.keys() - {case.question for case in offers}:
            raise CorrectionError(
                f"No confirmation of question {named[min(missing)]} on {old.name} is left to carry"
                f" over to {new.name}."
            )
        plan, carried = ws.plan(by), []
        for case in offers:
            question = plan.workflow.playbook.question(case.question)
            # Her words stay with the old draft, so that forgetting it erases them.
            update = {"kind": "approval", "because": "", "by": by, "proposed_by": "", "at": now()}
            own = {"wording": question.wording, "reaffirmed": (), "seconds": None, "copy_of": None}
            teaches = {"teaches": case.teaches and (teacher or plan.passes(case))}
            carried.append(plan.add(case.model_copy(update=update | own | teaches)))
        plan.commit()
    return confirmations(ws, carried)


def surviving(ws: Workspace, new: Contract, old: Contract) -> list[Case]:
    """The old draft's cases whose quotes are all in the new one, moved to their new places."""
    done = {case.question for case in ws.store.cases.in_force(contract=new.id)}
    asked = {q.id: q for q in ws.playbook.questions if q.id not in done}
    kept_cases = []
    for case in ws.store.cases.in_force(contract=old.id):
        matches = [index_of(new).find(quote.text, near=quote.start) for quote in case.quotes]
        spans = [(m.start, m.end) for m in matches if m.found and m.start is not None and m.end]
        question = asked.get(case.question)
        kept = case.quotes and len(spans) == len(matches)
        if kept and case.value is not None:
            kept = bear_out(new, case.value_kind, case.value, spans) is not None
        if question and kept and case.answers(question, new.we_are):
            quotes = tuple(quote_at(new, start, end) for start, end in spans)
            kept_cases.append(case.model_copy(update={"contract": new.id, "quotes": quotes}))
    return kept_cases
