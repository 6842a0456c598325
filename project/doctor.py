"""Checks a project from end to end, and mends nothing."""

import os
from collections.abc import Callable
from dataclasses import replace

from corrigenda.core.cache import MemoryCache
from corrigenda.core.changes import Check
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, ProjectError, StoreError
from corrigenda.core.passages import quote_at
from corrigenda.core.playbook import load_playbook
from corrigenda.core.question import NO_QUESTIONS
from corrigenda.memory.contracts import check_evidence
from corrigenda.memory.reviews import check_answers
from corrigenda.project.config import CONFIG, DATABASE
from corrigenda.project.workspace import Workspace
from corrigenda.verifier.claim import Claim
from corrigenda.verifier.support import RETRY, STAND_IN
from corrigenda.workflows.reader import Task

PROBE = Contract(text="The Recipient shall keep the Confidential Information secret.")


def examine(ws: Workspace) -> list[Check]:
    parts: dict[str, Callable[[Workspace], str]] = {
        "Database": _database,
        "Saved quotes": _quotes,
        "Workflow": _workflow,
        "Privacy": _privacy,
        "Models": _models,
    }
    checks = []
    for name, part in parts.items():
        try:
            checks.append(Check(name=name, passed=True, detail=part(ws)))
        except CorrigendaError as error:
            checks.append(Check(name=name, passed=False, detail=str(error)))
        except ValueError:
            checks.append(Check(name=name, passed=False, detail="A stored record is unreadable."))
    return checks


def _database(ws: Workspace) -> str:
    if problems := ws.store.db.problems():
        raise StoreError(f"{problems[0]} ({len(problems)} faults in all). Restore a backup.")
    return "sound"


def _quotes(ws: Workspace) -> str:
    store, quotes, faults = ws.store, 0, []
    names, cases = store.contracts.names(), store.cases.all()
    for id, name in names.items():
        contract = ws.ledger.contract(id)
        reviews, own = store.reviews.history(id), [c for c in cases if c.contract == id]
        quotes += sum(len(a.quotes) for r in reviews for a in r.answers)
        quotes += sum(len(case.quotes) for case in own)
        try:
            for review in reviews:
                check_answers(contract, review.answers)
                saved = store.workflows.get(review.workflow)
                if not saved or len(saved.playbook.questions) != len(review.answers):
                    raise StoreError("a review is incomplete")
            for case in own:
                check_evidence(contract.text, case.answer, case.quotes, what=f"Case {case.id}")
            if contract.id != id:
                raise StoreError("its text has been altered")
        except StoreError as error:
            faults.append(f"{name}: {str(error).partition(', so nothing')[0]}")
    if faults:
        raise StoreError(f"{'; '.join(faults[:10])} ({len(faults)} of {len(names)} contracts).")
    return f"{quotes} of {quotes} are the contract's own text (contracts checked: {len(names)})"


def _workflow(ws: Workspace) -> str:
    workflow, standings = ws.current(), ws.store.cases.standings()
    saved = ws.store.workflows.get(workflow.number)
    if saved and not all(ws.ledger.lesson(key) for keys in saved.lessons.values() for key in keys):
        raise StoreError(f"Workflow {workflow.number} has lost a lesson. Restore a backup.")
    asked = {question.id: question for question in workflow.playbook.questions}
    untested = (c for c in ws.store.cases.in_force() if c.teaches and c.id not in standings)
    waiting = sum(c.question in asked and c.fits(asked[c.question]) for c in untested)
    advice = f"; `corrigenda refresh` will test {waiting} untested cases" if waiting else ""
    return f"number {workflow.number} is whole{advice if asked else f'. {NO_QUESTIONS}'}"


def _privacy(ws: Workspace) -> str:
    if os.name != "posix":
        return "not checked on this system"
    closed = not ws.folder.stat().st_mode & 0o077
    for path in (ws.folder / DATABASE, ws.folder / CONFIG):
        if not closed and path.stat().st_mode & 0o077:
            raise ProjectError(f"Others can open {path}; run chmod 600 on it.")
    return "only the owner can open the database"


def _models(ws: Workspace) -> str:
    ws.pin_detector()
    question = (ws.playbook.questions or load_playbook().questions)[0]
    # A paid reader is not called, and the probe's scores stay out of the project's cache.
    engine = replace(ws.engine, cache=MemoryCache())
    engine.reader.try_out(PROBE, Task(question=question))
    quote = quote_at(PROBE, 0, len(PROBE.text))
    engine.gate.judge(PROBE, [Claim(question, "yes", (quote,), confidence=1)])
    model, lines = engine.gate.support_model, engine.gate.calibration
    found = f"{model} and the encoder run; the reader is {engine.reader.name}"
    if model == STAND_IN:
        return f"{found}. The first stands in for HHEM; {RETRY}"
    own = f"; for own questions, {lines.own_questions.source}" if lines.own_questions else ""
    return f"{found}. The gate's lines are from {lines.source or lines.name}{own}"
