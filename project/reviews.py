"""Running reviews, saving them, and showing them with the lawyer's confirmations applied."""

from collections.abc import Sequence

from corrigenda.core.answers import Answer, Move, Review, Scores, Usage
from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.elsewhere import terms_elsewhere
from corrigenda.core.errors import ProjectError
from corrigenda.core.meter import metering
from corrigenda.core.parties import our_side
from corrigenda.core.question import Question
from corrigenda.core.typed import with_stop
from corrigenda.core.values import in_words
from corrigenda.core.values.evidence import bear_out
from corrigenda.core.verdict import verdict
from corrigenda.memory.reviews import SavedReview
from corrigenda.method.moves import values_in_words
from corrigenda.project.engine import Engine
from corrigenda.project.playbooks.old_numbers import renumbered
from corrigenda.project.sides import side_warnings
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.lessons import with_rules
from corrigenda.workflows.workflow import Workflow


class NotReviewedError(ProjectError):
    """The contract has no saved review."""


def stale_questions(ws: Workspace, workflow: Workflow, contract: Contract) -> list[int]:
    """The numbers of the questions that `workflow` has yet to answer on this contract."""
    workflow.playbook.require_questions()
    saved = ws.store.reviews.latest(contract.id)
    done = saved.fingerprints if saved else {}
    questions = workflow.playbook.questions
    return [
        q.number for q in questions if done.get(q.id) != workflow.fingerprint_of(q, contract.we_are)
    ]


def run_questions(
    engine: Engine, workflow: Workflow, contract: Contract, questions: Sequence[int] = ()
) -> tuple[tuple[Answer, ...], Usage]:
    """Run the graph, saving nothing."""
    from corrigenda.workflows.untraced import run_graph

    if (engine.reader.name, engine.gate.identity) != (workflow.reader, workflow.gate):
        raise ProjectError(
            f"Workflow {workflow.number} needs {workflow.reader} and {workflow.gate}, but here are"
            f" {engine.reader.name} and {engine.gate.identity}. Run the review again, with the same"
            " release on every machine."
        )
    with metering() as meter:
        return run_graph(engine.compile(workflow), contract, questions), meter.usage


def review(ws: Workspace, workflow: Workflow, contract: Contract) -> Review:
    """Answer the questions that are new or changed, and keep the saved answers to the rest."""
    stale = stale_questions(ws, workflow, contract)
    answered = run_questions(ws.engine, workflow, contract, stale) if stale else None
    return conclude(ws, workflow, contract, answered)


def conclude(
    ws: Workspace,
    workflow: Workflow,
    contract: Contract,
    answered: tuple[Sequence[Answer], Usage] | None,
) -> Review:
    """Save the answers, unless another process got there first, and show the review."""
    with ws.store.db.transaction():
        if answered and stale_questions(ws, workflow, contract):
            save(ws, workflow, contract, *answered)
        elif ws.store.contracts.known(contract):
            ws.store.contracts.add(contract)  # Remembers another file with the same text.
    return show(ws, workflow, contract).model_copy(update={"reused": not answered})


def save(
    ws: Workspace, workflow: Workflow, contract: Contract, fresh: Sequence[Answer], usage: Usage
) -> None:
    """Append a whole review: the fresh answers, and the saved ones for the other questions."""
    with ws.store.db.transaction():
        ws.store.contracts.add(contract)
        previous = ws.store.reviews.latest(contract.id)
        old = {answer.id: answer for answer in previous.answers} if previous else {}
        answers = old | {answer.id: answer for answer in fresh}
        questions = workflow.playbook.questions
        if missing := [str(q.number) for q in questions if q.id not in answers]:
            raise ProjectError(
                f"A review is saved whole; these questions have no answer: {', '.join(missing)}."
            )
        renewed = [workflow.playbook.question(answer.id) for answer in fresh]
        asked = {question.id: question for question in renewed}
        confirmed = {
            case.question
            for case in ws.store.cases.in_force(contract=contract.id)
            if case.question in asked and case.answers(asked[case.question], contract.we_are)
        }
        ws.store.reviews.save(
            SavedReview(
                contract=contract.id,
                workflow=workflow.number,
                answers=tuple(answers[q.id] for q in questions),
                fingerprints={
                    **(previous.fingerprints if previous else {}),
                    **{q.id: workflow.fingerprint_of(q, contract.we_are) for q in renewed},
                },
                usage=usage,
                moves=moves_between(
                    contract, [a for a in old.values() if a.id not in confirmed], fresh
                ),
            )
        )


def moves_between(
    contract: Contract, before: Sequence[Answer], after: Sequence[Answer]
) -> tuple[Move, ...]:
    old = {answer.id: answer for answer in before}
    moves = (_move(contract, old[new.id], new) for new in after if new.id in old)
    return tuple(move for move in moves if move.moved)


def _move(contract: Contract, old: Answer, new: Answer) -> Move:
    was, now = values_in_words((old.kind, old.value), (new.kind, new.value))
    return Move(
        contract=contract.id,
        file=contract.name,
        question=new.question,
        before=old.answer,
        after=new.answer,
        confidence=new.confidence,
        passage=new.quotes[0] if new.quotes else new.closest,
        before_value=was,
        after_value=now,
    )


def placed(question: Question, answer: Answer, **changes: object) -> Answer:
    """Under the question's present number and rule."""
    comparable = answer.kind == question.kind or answer.answer == "not mentioned"
    position = question.position(answer.answer if comparable else None, answer.value)
    return answer.model_copy(update={"question": question.number, "position": position, **changes})


def show(ws: Workspace, workflow: Workflow, contract: Contract) -> Review:
    """The saved review, numbered as the playbook now is, with outdated answers marked."""
    with ws.store.db.transaction(write=False):
        saved = ws.store.reviews.latest(contract.id)
        cases = {case.question: case for case in ws.store.cases.in_force(contract=contract.id)}
        seconding = ws.store.cases.seconding(contract.id)
    if saved is None:
        ws.store.contracts.refuse_forgotten(contract)
        raise NotReviewedError(f"{contract.name} has not been reviewed in this project.")
    found = {answer.id: answer for answer in saved.answers}
    answers, outdated = [], False
    for question in workflow.playbook.questions:
        case, answer = cases.get(question.id), found.get(question.id)
        if case and case.answers(question, contract.we_are):
            others = [each for each in seconding if each.first == case.first]
            answers.append(placed(question, _confirmed(contract, question, case, others, answer)))
            continue
        current = workflow.fingerprint_of(question, contract.we_are)
        stale = saved.fingerprints.get(question.id) != current
        outdated |= stale
        if answer:
            answer = _beside(question, case, answer) if case else answer
            reasons = with_rules(answer.reasons, workflow.learned(question.id))
            answers.append(placed(question, answer, outdated=stale, reasons=reasons))
    playbook = workflow.playbook
    return Review(
        file=contract.name,
        contract=contract.id,
        workflow=saved.workflow if outdated else workflow.number,
        answers=tuple(answers),
        reader=", ".join(dict.fromkeys(answer.reader for answer in saved.answers)),
        warnings=(
            *contract.warnings,
            *terms_elsewhere(contract),
            *side_warnings(playbook, contract),
            *playbook.warnings,
        ),
        usage=saved.usage,
        moves=renumbered(ws, saved.moves, saved.workflow, playbook),
        outdated=outdated,
        verdict=verdict(playbook, {answer.question: answer for answer in answers}),
        we_are=tuple(party.name for party in our_side(contract)) if playbook.takes_sides else (),
    )


def _beside(question: Question, case: Case, answer: Answer) -> Answer:
    """A confirmation for another wording, side or kind of answer is shown, but does not apply."""
    said = in_words(case.answer, case.value_kind, case.value)
    if not case.could_fit(question):
        when = "the question asked for another kind of answer"
    elif not case.fits(question):
        when = "the question was worded differently. That is outdated until a lawyer says that"
        when += " the meaning is the same"
    else:
        when = f"we were {case.we_are[0]}"
    reason = f"{case.by} confirmed “{said}” on {case.at[:10]}, when {when}."
    status = "needs_review" if answer.status == "passed" else answer.status
    return answer.model_copy(update={"status": status, "reasons": (*answer.reasons, reason)})


def _signature(case: Case) -> str:
    verb = "Corrected" if case.kind == "correction" else "Approved"
    return with_stop(
        f"{verb} by {case.by} on {case.at[:10]}{': ' * bool(case.because)}{case.because}"
    )


def _confirmed(
    contract: Contract,
    question: Question,
    case: Case,
    seconding: Sequence[Case],
    saved: Answer | None,
) -> Answer:
    reasons = [_signature(each) for each in (case, *seconding)]
    if case.wording != question.wording and (by := dict(case.reaffirmed).get(question.wording)):
        reasons.append(f"The question has been reworded since; {by} said that it means the same.")
    if case.kind == "correction" and case.quotes and not case.quoted:
        found = "the reader's closest passage" if case.value is None else "where the value stands"
        reasons.append(f"The correction quoted nothing, so this is {found}.")
    spans = [quote.span for quote in case.quotes]
    borne = case.value and bear_out(contract, case.value_kind, case.value, spans)
    scores = saved.scores if saved else Scores()
    same = saved and (saved.answer, saved.quotes) == (case.answer, case.quotes)
    return Answer(
        question=0,
        id=case.question,
        answer=case.answer,
        status="confirmed",
        confidence=1.0,
        reasons=tuple(reasons),
        quotes=case.quotes,
        scores=scores if same else Scores(support_model=scores.support_model),
        attempts=saved.attempts if saved else (),
        shaped_by=(case.id,),
        kind=question.kind,
        value=case.value,
        working=borne.working if borne else saved.working if saved and same else "",
    )
