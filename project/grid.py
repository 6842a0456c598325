"""Every contract's current answers at a glance, without their quotes."""

import json
from functools import cache

from corrigenda.core.answers import KindName, Label, Position, Status, Value
from corrigenda.core.verdict import verdict
from corrigenda.project.results import Cell, GridRow
from corrigenda.project.workspace import Workspace

_Said = tuple[KindName, Value | None, Position | None]


def grid(ws: Workspace) -> list[GridRow]:
    workflow, we_are = ws.current(), ws.config.we_are
    questions = {question.id: question for question in workflow.playbook.questions}
    with ws.store.db.transaction(write=False):
        rows = {id: GridRow(id, name, {}) for id, name in ws.store.contracts.names().items()}
        saved, cases = ws.store.reviews.cells(), ws.store.cases.in_force()
        sides = ws.store.contracts.sides()
        for row in rows.values():
            row.added = ws.store.contracts.stored_at(row.contract)

    # Most cells repeat one of a few answers, so each of those is worked out once.
    @cache
    def current(id: str, names: tuple[str, ...]) -> str:
        return workflow.fingerprint_of(questions[id], names)

    @cache
    def read(id: str, answer: Label | None, stored: str | None) -> _Said:
        question = questions[id]
        kind, value = json.loads(stored or '["yes_no", null]')
        comparable = kind == question.kind or answer == "not mentioned"
        return kind, value, question.position(answer if comparable else None, value)

    for each in saved:
        if question := questions.get(each["question"]):
            names = sides.get(each["contract"]) or we_are
            rows[each["contract"]].cells[question.number] = _cell(
                (each["answer"], each["status"], each["confidence"]),
                each["fingerprint"] != current(question.id, names),
                read(question.id, each["answer"], each["value"]),
            )
    for case in cases:
        if question := questions.get(case.question):
            cells = rows[case.contract].cells
            if case.answers(question, sides.get(case.contract) or we_are):
                said = case.value_kind, case.value, question.position(case.answer, case.value)
                cells[question.number] = _cell((case.answer, "confirmed", 1.0), False, said)
            elif (cell := cells.get(question.number)) and cell.status == "passed":
                said = cell.kind, cell.value, cell.position
                cells[question.number] = _cell(
                    (cell.answer, "needs_review", cell.confidence), cell.outdated, said
                )
    if any(question.rule for question in questions.values()):
        for row in rows.values():
            row.verdict = verdict(workflow.playbook, row.cells) if row.cells else None
    return list(rows.values())


def _cell(rated: tuple[Label | None, Status, float], outdated: bool, said: _Said) -> Cell:
    cell = Cell(*rated, outdated, departs=said[2] == "departs")
    if said[1] is not None or said[2]:
        cell.kind, cell.value, cell.position = said
    return cell
