"""The log: who did what, in the order in which it was saved."""

from collections.abc import Iterable
from pathlib import Path

from corrigenda.core.changes import Change, Deed
from corrigenda.core.typed import with_stop
from corrigenda.memory.events import Event
from corrigenda.method.reinstatement import retractions
from corrigenda.method.settlement import settlements
from corrigenda.project.history import confirmations
from corrigenda.project.playbooks.old_numbers import renumbered
from corrigenda.project.results import Confirmation, LogEntry
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.differences import describe_new, playbook_edits


def log(ws: Workspace, *, approvals: bool = False) -> list[LogEntry]:
    """Oldest first. An approval that nothing has touched is listed only with `approvals`."""
    with ws.store.db.transaction(write=False):
        return Log(ws, approvals)[:][::-1]


class Log:
    """The entries, newest first. Only those of a slice are read."""

    def __init__(self, ws: Workspace, approvals: bool = False) -> None:
        store, self._ws = ws.store, ws
        with store.db.transaction(write=False):
            self._changes = {change.number: change for change in store.workflows.changes()}
            self._undoable = {each.id for each in settlements(store)}
            self._undoable |= {each.id for each in retractions(store)}
            deeds = store.events.deeds()
            stored = store.cases.stored(
                id for _, d in deeds for id in (*d.withdrawn, *d.restored, *d.added)
            )
            told_elsewhere = store.cases.copies() | {c.case or 0 for c in self._changes.values()}
            ids = store.events.told(
                self._changes.keys() - {deed.change or 0 for _, deed in deeds},
                (store.cases.told(approvals=approvals) | stored) - told_elsewhere,
            )
        ids += [
            event.id
            for event, d in deeds
            if stored & {*d.withdrawn, *d.restored} or d.change or d.kind == "settled"
        ]
        self._ids = sorted(ids, reverse=True)

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, part: slice) -> list[LogEntry]:
        with self._ws.store.db.transaction(write=False):
            events = self._ws.store.events.some(self._ids[part])[::-1]
            book = _Book(self._ws, events, self._changes, self._undoable)
            return list(filter(None, map(book.entry, events)))


class _Book:
    """All that some entries refer to, read once."""

    def __init__(
        self, ws: Workspace, events: list[Event], changes: dict[int, Change], undoable: set[int]
    ) -> None:
        store = ws.store
        self._ws, self._changes, self._undoable = ws, changes, undoable
        self._numbers = {question.id: question.number for question in ws.playbook.questions}
        self._sides = store.events.sides(e.subject for e in events if e.kind == "side")
        self._names = store.contracts.names(contract for contract, _ in self._sides.values())
        ids = {e.subject for e in events if e.kind == "case"}
        ids |= {changes[e.subject].case or 0 for e in events if e.kind == "change"}
        ids |= {id for e in events if e.deed for id in (*e.deed.withdrawn, *e.deed.restored)}
        self._cases = {each.case: each for each in confirmations(ws, store.cases.some(ids))}
        self._in_force = {change.number for change in store.workflows.in_force()}

    def entry(self, event: Event) -> LogEntry | None:
        if event.deed:
            return self._deed(event, event.deed)
        if event.kind == "change":
            return self._change(self._changes[event.subject])
        if event.kind == "case":
            return self._case(self._cases.get(event.subject))
        return self._side(event)

    def _change(self, change: Change) -> LogEntry:
        case = self._cases.get(change.case or 0)
        moves = self._ws.store.workflows.moves(change.number)
        return LogEntry(
            change=change.number,
            kind=change.kind,
            at=change.at,
            by=change.by,
            why=change.why or _why(case),
            question=self._numbers.get(change.question or ""),
            confirmation=case,
            learned=self._learned(change),
            narrow=change.narrow,
            tests=change.tests,
            moves=renumbered(self._ws, moves, change.number, self._ws.playbook),
            revokes=change.revokes,
            in_force=change.number in self._in_force,
            edits=self._edits(change),
        )

    def _case(self, case: Confirmation | None) -> LogEntry | None:
        if case is None:
            return None
        return LogEntry(
            change=None,
            kind=case.kind,
            at=case.at,
            by=case.by,
            why=_why(case) if case.kind == "correction" else f'Approved "{case.said}".',
            question=case.question,
            confirmation=case,
        )

    def _deed(self, event: Event, deed: Deed) -> LogEntry:
        withdrawn, restored = self._known(deed.withdrawn), self._known(deed.restored)
        change = self._changes.get(deed.change or 0)
        undoable = event.id if event.id in self._undoable else None
        return LogEntry(
            change=deed.change,
            kind="withdrawn" if deed.kind == "replaced" else deed.kind,
            at=change.at if change else event.at,
            by=event.by,
            why=deed.why,
            question=self._numbers.get(deed.question),
            revokes=change.revokes if change else (),
            withdrawn=withdrawn,
            restored=restored,
            settlement=undoable if deed.kind == "settled" else None,
            retraction=undoable if deed.kind == "withdrawn" else None,
        )

    def _side(self, event: Event) -> LogEntry:
        contract, names = self._sides.get(event.subject, ("", ()))
        file = Path(self._names.get(contract, "")).name
        if not contract:
            why = "Said which party we are, in a contract that has been forgotten."
        elif names:
            why = f"In {file}, we are {' or '.join(names)}."
        else:
            why = f"In {file}, we are whoever the project's setting names."
        return LogEntry(change=None, kind="side", at=event.at, by=event.by, why=why)

    def _known(self, ids: Iterable[int]) -> tuple[Confirmation, ...]:
        return tuple(self._cases[id] for id in ids if id in self._cases)

    def _learned(self, change: Change) -> tuple[str, ...]:
        if change.kind != "learned" or change.question is None:
            return ()
        more = len(change.also)
        along = f"Taught again after a contract was forgotten, with {more} more at once."
        return describe_new(
            self._ws.ledger.lessons_at(change.number - 1, change.question),
            self._ws.ledger.lessons_at(change.number, change.question),
        ) + (along,) * bool(more)

    def _edits(self, change: Change) -> tuple[str, ...]:
        if change.kind != "setup":
            return ()
        before, after = map(self._ws.store.workflows.get, (change.number - 1, change.number))
        return playbook_edits(before.playbook, after.playbook) if before and after else ()


def _why(case: Confirmation | None) -> str:
    if case is None:
        return "A correction on a contract that has been forgotten."
    because = f", because {case.because}" if case.because else ""
    return case.words or with_stop(f'Question {case.question} needs to be "{case.said}"{because}')
