"""Views of what the project holds: its cases and conflicts. None of them writes."""

from collections import defaultdict
from collections.abc import Iterable

from corrigenda.core.cases import Case
from corrigenda.method.bench import as_confirmed
from corrigenda.project.results import CaseResult, Confirmation, Conflict
from corrigenda.project.workspace import Workspace


def confirmations(ws: Workspace, cases: Iterable[Case]) -> list[Confirmation]:
    asked = {question.id: question for question in ws.playbook.questions}
    cases = list(cases)
    ids, contracts = [case.id for case in cases], {case.contract for case in cases}
    names, standings = ws.store.contracts.names(contracts), ws.store.cases.standings_of(ids)
    seconding: dict[int, list[Case]] = defaultdict(list)
    for case in ws.store.cases.seconding_on(contracts):
        seconding[case.first].append(case)
    withdrawals = _withdrawals(ws, ids, seconding)

    def shown(case: Case) -> Confirmation:
        question = asked.get(case.question)
        return Confirmation(
            **{**dict(case), "id": case.question, "question": question and question.number},
            case=case.id,
            file=names.get(case.contract, case.contract),
            words=ws.store.cases.words(case.id),
            only_here=not case.teaches,
            outcome=standings[case.id].outcome if case.id in standings else None,
            withdrawn=withdrawals.get(case.id),
            seconded_by=tuple(
                c.by for c in seconding[case.first] if case not in seconding[c.first]
            ),
            outdated=bool(question and not case.fits(question)),
        )

    return list(map(shown, cases))


def _withdrawals(ws: Workspace, ids: list[int], seconding: dict[int, list[Case]]) -> dict[int, str]:
    """Why each case no longer stands. One that seconds another stands as long as that does."""
    why = {id: row["why"] for id, row in ws.store.cases.withdrawals(ids).items()}
    for first, cases in seconding.items():
        standing = ws.store.cases.in_force(contract=cases[0].contract, question=cases[0].question)
        for case in cases:
            why[case.id] = "Superseded by a later answer."
            if any(each.first == first for each in standing):
                del why[case.id]
    return why


def conflicts(ws: Workspace) -> list[Conflict]:
    """Each disagreement once, with every case on its other side, whichever came first."""
    cases, raised, opposed = _disputes(ws)
    found, shown = [], set[frozenset[int]]()
    for id in raised:
        pairs = {frozenset((id, other)) for other in opposed[id]}
        if not pairs <= shown:
            shown |= pairs
            found.append(_conflict(ws, cases, id, opposed[id]))
    return found


def conflict_of(ws: Workspace, case: int) -> Conflict | None:
    """The conflict that `case` raised, even if `conflicts` shows it as part of another."""
    cases, raised, opposed = _disputes(ws)
    return _conflict(ws, cases, case, opposed[case]) if case in raised else None


def _disputes(ws: Workspace) -> tuple[dict[int, Case], list[int], dict[int, set[int]]]:
    """The disputed cases, those that raised a conflict, and who stands against each."""
    asked = {question.id: question for question in ws.playbook.questions}
    standings = ws.store.cases.disputed()
    ids = {each for id, standing in standings.items() for each in (id, *standing.against)}
    cases = {
        case.id: case
        for case in ws.store.cases.some(ids, in_force=True)
        if case.question in asked and case.fits(asked[case.question])
    }
    raised, opposed = set(), defaultdict(set)
    for id, standing in standings.items():
        for other in standing.against:
            if id in cases and other in cases:
                raised.add(id)
                opposed[id].add(other)
                opposed[other].add(id)
    # The case with most against it goes first, since its conflict takes in theirs.
    return cases, sorted(raised, key=lambda id: (-len(opposed[id]), id)), opposed


def _conflict(ws: Workspace, cases: dict[int, Case], id: int, against: set[int]) -> Conflict:
    new, *earlier = confirmations(ws, [cases[each] for each in (id, *sorted(against))])
    return Conflict(new=new, earlier=tuple(earlier))


def run_cases(ws: Workspace) -> list[CaseResult]:
    """Run every case against the current workflow, with the confirmed answers set aside."""
    workflow, bench = ws.workflow(), ws.engine.bench
    asked = {question.id: question for question in workflow.playbook.questions}
    standings, results = ws.store.cases.standings(), []
    for case in sorted(ws.store.cases.in_force(), key=lambda case: case.contract):
        if (question := asked.get(case.question)) and case.teaches and case.fits(question):
            contract = as_confirmed(ws.ledger.contract(case.contract), case)
            lessons = workflow.learned(case.question)
            read = bench.read(contract, question, lessons)
            passed = bench.passes(case, contract, question, lessons)
            results.append(
                CaseResult(
                    case=case.id,
                    file=contract.name,
                    question=question.number,
                    expected=case.answer,
                    answer=read.answer,
                    expected_value=case.value,
                    value=read.value,
                    passed=passed,
                    regressed=not passed and case.id in standings and standings[case.id].passed,
                )
            )
    return sorted(results, key=lambda result: result.case)
