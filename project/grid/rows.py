"""Contracts' current answers as the store has them, without their quotes."""

import json
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from corrigenda.core.answers import KindName, Label, Position, Status, Value
from corrigenda.core.cases import Case
from corrigenda.core.verdict import verdict
from corrigenda.memory.store import Store
from corrigenda.project.results import Cell, GridRow
from corrigenda.workflows.workflow import Workflow

_Said = tuple[KindName, Value | None, Position | None]


class Entry(NamedTuple):
    """A row, with what it was worked out from."""

    row: GridRow
    position: int
    we_are: tuple[str, ...]
    fingerprints: Mapping[str, str]
    cases: list[Case]


def entries(
    store: Store, workflow: Workflow, we_are: tuple[str, ...], ids: Collection[str] | None
) -> dict[str, Entry]:
    """By id, oldest first. Those that are not stored are left out."""
    questions = {question.id: question for question in workflow.playbook.questions}
    with store.db.transaction(write=False):
        listed, sides = store.contracts.listed(ids), store.contracts.sides_of(ids)
        saved, made = store.reviews.cells(ids), store.reviews.fingerprints(ids)
        cases = store.cases.in_force_on(ids)
    found = {}
    for id, each in listed.items():
        row = GridRow(id, each.name, {})
        row.added, row.nth = each.at, each.nth
        found[id] = Entry(row, each.position, sides.get(id) or we_are, made.get(id, {}), [])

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

    for contract, id, answer, status, confidence, value, _ in saved:
        entry = found[contract]
        if id in questions and id in entry.fingerprints:
            outdated = entry.fingerprints[id] != current(id, entry.we_are)
            cell = _cell((answer, status, confidence), outdated, read(id, answer, value))
            entry.row.cells[questions[id].number] = cell
    for case in cases:
        entry = found[case.contract]
        entry.cases.append(case)
        if question := questions.get(case.question):
            cells = entry.row.cells
            if case.answers(question, entry.we_are):
                said = case.value_kind, case.value, question.position(case.answer, case.value)
                cells[question.number] = _cell((case.answer, "confirmed", 1.0), False, said)
            elif (old := cells.get(question.number)) and old.status == "passed":
                said = old.kind, old.value, old.position
                cells[question.number] = _cell(
                    (old.answer, "needs_review", old.confidence), old.outdated, said
                )
    ruled = any(question.rule for question in questions.values())
    for row, *_ in found.values():
        in_order = sorted(row.cells.items())
        row.cells.clear()
        row.cells.update(in_order)
        row.verdict = verdict(workflow.playbook, row.cells) if ruled and row.cells else None
    return found


def _cell(rated: tuple[Label | None, Status, float], outdated: bool, said: _Said) -> Cell:
    cell = Cell(*rated, outdated, departs=said[2] == "departs")
    if said[1] is not None or said[2]:
        cell.kind, cell.value, cell.position = said
    return cell
