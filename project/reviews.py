"""Running reviews, saving them, and showing them with the lawyer's confirmations applied."""

from collections.abc import Sequence

from corrigenda.core.answers import Answer, Draft, Move, Review, Scores, Usage
from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.core.meter import metering
from corrigenda.memory.reviews import SavedReview
from corrigenda.project.engine import Engine
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.check import check_outside_drafts
from corrigenda.workflows.workflow import Workflow


def stale_questions(ws: Workspace, workflow: Workflow, contract: Contract) -> list[int]:
    """The numbers of the questions that `workflow` has yet to answer on this contract."""
    saved = ws.store.reviews.latest(contract.id)
    done = saved.fingerprints if saved else {}
    questions = workflow.playbook.questions
    return [q.number for q in questions if done.get(q.id) != workflow.fingerprints[q.id]]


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


def submit(ws: Workspace, contract: Contract, drafts: Sequence[Draft], *, reader: str) -> Review:
    """Save another agent's answers, through the same quote check and gate."""
    workflow = ws.workflow()
    numbers = [workflow.playbook.question(draft.question).number for draft in drafts]
    if doubled := {number for number in numbers if numbers.count(number) > 1}:
        raise ProjectError(f"Question {min(doubled)} is answered twice, so nothing was saved.")
    answers = check_outside_drafts(ws.engine.gate, contract, workflow.playbook, drafts, reader)
    save(ws, workflow, contract, answers, Usage())
    return show(ws, workflow, contract)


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
        confirmed = {case.question for case in ws.store.cases.in_force(contract=contract.id)}
        ws.store.reviews.save(
            SavedReview(
                contract=contract.id,
                workflow=workflow.number,
                answers=tuple(answers[q.id] for q in questions),
                fingerprints={
                    **(previous.fingerprints if previous else {}),
                    **{answer.id: workflow.fingerprints[answer.id] for answer in fresh},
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
    return tuple(
        Move(
            contract=contract.id,
            file=contract.name,
            question=new.question,
            before=old[new.id].answer,
            after=new.answer,
            confidence=new.confidence,
            passage=new.quotes[0] if new.quotes else new.closest,
        )
        for new in after
        if new.id in old and old[new.id].answer != new.answer
    )


def show(ws: Workspace, workflow: Workflow, contract: Contract) -> Review:
    """The saved review, numbered as the playbook now is, with outdated answers marked."""
    with ws.store.db.transaction(write=False):
        saved = ws.store.reviews.latest(contract.id)
        cases = {case.question: case for case in ws.store.cases.in_force(contract=contract.id)}
    if saved is None:
        raise ProjectError(f"{contract.name} has not been reviewed in this project.")
    found = {answer.id: answer for answer in saved.answers}
    answers, outdated = [], False
    for question in workflow.playbook.questions:
        case = cases.get(question.id)
        stale = (
            not case and saved.fingerprints.get(question.id) != workflow.fingerprints[question.id]
        )
        outdated |= stale
        answer = _confirmed(case, found.get(question.id)) if case else found.get(question.id)
        if answer:
            update = {"question": question.number, "outdated": stale}
            answers.append(answer.model_copy(update=update))
    return Review(
        file=contract.name,
        contract=contract.id,
        workflow=saved.workflow if outdated else workflow.number,
        answers=tuple(answers),
        reader=", ".join(dict.fromkeys(answer.reader for answer in saved.answers)),
        warnings=contract.warnings,
        usage=saved.usage,
        moves=saved.moves,
        outdated=outdated,
    )


def _confirmed(case: Case, saved: Answer | None) -> Answer:
    verb = "Corrected" if case.kind == "correction" else "Approved"
    reasons = [f"{verb} by {case.by} on {case.at[:10]}{': ' * bool(case.because)}{case.because}."]
    if case.kind == "correction" and case.quotes and not case.quoted:
        reasons.append("The correction quoted nothing, so this is the reader's closest passage.")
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
    )
