"""The whole grid as small numbers in arrays, so that filtering or counting it takes no time.

It serves one playbook. Lessons may change under it, since each cell keeps the fingerprint that it
was answered under, and is outdated by comparison.
"""

from collections.abc import Collection, Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from corrigenda.core.answers import LABELS, Position, Status, Verdict
from corrigenda.core.base import Record
from corrigenda.core.names import folder_name, short_name
from corrigenda.core.question import Playbook
from corrigenda.core.verdict import verdict
from corrigenda.project.grid.filters import Filters, Mark, sort_key, value_words
from corrigenda.project.grid.queue import Queue
from corrigenda.project.grid.rows import Entry
from corrigenda.project.results import Cell
from corrigenda.workflows.workflow import Workflow

T = TypeVar("T", bound=Hashable)
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int32]
STATUS, ANSWER, POSITION, SAID, FINGERPRINT = range(5)
"""The layers of `Sheet._cells`."""
STORED, SIDE, VERDICT = range(3)
"""The layers of `Sheet._rows`."""


class Totals(Record):
    contracts: int
    unreviewed: int
    outdated: int
    """Reviews that lack an answer or have an outdated one."""
    marks: dict[Mark, int]
    """How many answers bear each."""


class Checked(NamedTuple):
    """The confirmations that stand on one contract."""

    since: str
    answers: int
    corrected: int


class _Codes(Generic[T], dict[T | None, int]):
    """Gives each value a number when it is first asked for. None is 0."""

    def __init__(self, *values: T) -> None:
        super().__init__({value: code for code, value in enumerate((None, *values))})

    def __missing__(self, value: T | None) -> int:
        return self.setdefault(value, len(self))


STATUSES, ANSWERS = _Codes[str](*get_args(Status)), _Codes[str](*LABELS)
POSITIONS, VERDICTS = _Codes[str](*get_args(Position)), _Codes[str](*get_args(Verdict))


class _Current(NamedTuple):
    position: Position | None
    status: Status
    outdated: bool = False


class Sheet:
    def __init__(self, playbook: Playbook) -> None:
        self.queue, self.checked = Queue(), dict[str, Checked]()
        self._playbook = playbook
        self._columns = {question.number: n for n, question in enumerate(playbook.questions)}
        self._ruled = [n for n, question in enumerate(playbook.questions) if question.rule]
        self._row_of: dict[str, int] = {}
        self._ids, self._names = np.empty(0, object), list[tuple[str, str]]()
        self._rows = np.zeros((3, 0), np.int32)
        self._cells = np.zeros((5, len(self._columns), 0), np.int32)
        self._fingerprints, self._sides = _Codes[str](), _Codes[tuple[str, ...]]()
        self._said = _Codes[tuple[object, ...]]()
        self._examples: list[Cell] = [Cell(None, "blocked", 0, False, False)]
        self._words = [""]
        """These two have an entry for each code of `_said`."""
        self._ranks: dict[str, Numbers] = {}

    def update(self, entries: Mapping[str, Entry]) -> None:
        """Contracts that are new to it must come oldest first."""
        new = [id for id in entries if id not in self._row_of]
        if new:
            self._row_of |= {id: row for row, id in enumerate(new, len(self._ids))}
            self._ids = np.append(self._ids, np.array(new, object))
            self._names += [("", "")] * len(new)
            self._rows = np.pad(self._rows, ((0, 0), (0, len(new))))
            self._cells = np.pad(self._cells, ((0, 0), (0, 0), (0, len(new))))
        for id, entry in entries.items():
            self._put(self._row_of[id], entry)
            self.checked.pop(id, None)
            if cases := entry.cases:
                corrected = sum(case.kind == "correction" for case in cases)
                self.checked[id] = Checked(min(case.at for case in cases), len(cases), corrected)
        self.queue.update(entries)

    def _put(self, row: int, entry: Entry) -> None:
        file, cells = entry.row.file.casefold(), entry.row.cells
        if self._names[row] != (name := (short_name(file), folder_name(file))):
            self._names[row] = name
            self._ranks.pop("name", None)
        # Kept as if nothing were outdated; `_verdicts` allows for that.
        current = {number: _Current(cell.position, cell.status) for number, cell in cells.items()}
        judged = verdict(self._playbook, current) if cells and self._ruled else None
        self._rows[:, row] = entry.position, self._sides[entry.we_are], VERDICTS[judged]
        codes = [
            self._codes(cells.get(question.number), entry.fingerprints.get(question.id))
            for question in self._playbook.questions
        ]
        self._cells[:, :, row] = np.transpose(codes)

    def _codes(self, cell: Cell | None, fingerprint: str | None) -> tuple[int, ...]:
        if cell is None:
            return 0, 0, 0, 0, 0
        said = self._said[cell.answer, cell.kind, repr(cell.value)]
        if said == len(self._examples):
            self._examples.append(cell)
            self._words.append(value_words(cell))
            self._ranks.pop("said", None)
        made = self._fingerprints[None if cell.status == "confirmed" else fingerprint]
        return STATUSES[cell.status], ANSWERS[cell.answer], POSITIONS[cell.position], said, made

    def _outdated(self, workflow: Workflow) -> Mask:
        made, sides = self._cells[FINGERPRINT], self._rows[SIDE]
        outdated = np.zeros(made.shape, bool)
        for column, question in enumerate(self._playbook.questions):
            asked_of = self._sides if question.takes_sides else [None]
            now = [
                self._fingerprints.get(workflow.fingerprint_of(question, side or ()), -1)
                for side in asked_of
            ]
            outdated[column] = made[column] != (np.take(now, sides) if len(now) > 1 else now[0])
        outdated &= made != 0
        return outdated

    def _verdicts(self, outdated: Mask) -> Numbers:
        verdicts = self._rows[VERDICT]
        doubtful = (verdicts == VERDICTS["fits"]) & outdated[self._ruled].any(0)
        return np.where(doubtful, VERDICTS["check"], verdicts)

    def _marked(self, mark: Mark, outdated: Mask) -> Mask:
        if mark == "outdated":
            return outdated
        layer, codes = (POSITION, POSITIONS) if mark == "departs" else (STATUS, STATUSES)
        marked: Mask = self._cells[layer] == codes[mark]
        return marked

    def _reviewed_and_behind(self, outdated: Mask) -> tuple[Mask, Mask]:
        answered = self._cells[STATUS] != 0
        return np.asarray(answered.any(0)), np.asarray((outdated | ~answered).any(0))

    def totals(self, workflow: Workflow) -> Totals:
        outdated = self._outdated(workflow)
        reviewed, behind = self._reviewed_and_behind(outdated)
        return Totals(
            contracts=len(self._ids),
            unreviewed=int(np.count_nonzero(~reviewed)),
            outdated=int(np.count_nonzero(reviewed & behind)),
            marks={m: int(np.count_nonzero(self._marked(m, outdated))) for m in get_args(Mark)},
        )

    def behind(self, workflow: Workflow) -> list[str]:
        """Those that lack an answer or have an outdated one, oldest first."""
        return list(self._ids[self._reviewed_and_behind(self._outdated(workflow))[1]].tolist())

    def find(self, workflow: Workflow, filters: Filters, hits: Collection[int] | None) -> list[str]:
        """`hits` has the positions of the contracts whose text matches, if it was searched."""
        outdated, shown = self._outdated(workflow), np.ones(len(self._ids), bool)
        if hits is not None:
            shown &= np.isin(self._rows[STORED], np.fromiter(hits, np.int32, len(hits)))
        for word in filters.name.casefold().replace("/", " ").split():
            shown &= np.array(
                [word in name or word in folder for name, folder in self._names], bool
            )
        if filters.on_cells:
            shown &= self._meeting(filters, outdated).any(0)
        if filters.verdict:
            shown &= self._verdicts(outdated) == VERDICTS[filters.verdict]
        if filters.unreviewed:
            shown &= ~self._reviewed_and_behind(outdated)[0]
        rows = np.flatnonzero(shown)[::-1]  # Newest first, so that an upload appears at the top.
        if column := filters.sort.removeprefix("-"):
            ranks = self._ranked(column, outdated)[rows]
            # Rows with nothing to sort by come last, in either direction.
            keys = np.where(ranks == 0, 2**31 - 1, ranks if column == filters.sort else -ranks)
            rows = rows[np.argsort(keys, kind="stable")]
        return list(self._ids[rows].tolist())

    def _meeting(self, filters: Filters, outdated: Mask) -> Mask:
        meets: Mask = self._cells[STATUS] != 0
        if filters.question is not None:
            meets &= np.array([n == filters.question for n in self._columns], bool)[:, None]
        if filters.answer:
            meets &= self._cells[ANSWER] == ANSWERS[filters.answer]
        if filters.position:
            meets &= self._cells[POSITION] == POSITIONS[filters.position]
        if filters.mark:
            meets &= self._marked(filters.mark, outdated)
        if wanted := filters.value.casefold():
            meets &= np.array([wanted in words for words in self._words]).take(self._cells[SAID])
        return meets

    def _ranked(self, column: str, outdated: Mask) -> Numbers:
        """Each row's place in the order, from 1."""
        if column == "verdict":
            return self._verdicts(outdated)
        if column == "name":
            if "name" not in self._ranks:
                self._ranks["name"] = _ranks(list(self._names))
            return self._ranks["name"]
        if int(column) not in self._columns:
            return np.zeros(len(self._ids), np.int32)
        if "said" not in self._ranks:
            self._ranks["said"] = _ranks([sort_key(cell) for cell in self._examples])
        ranks: Numbers = self._ranks["said"].take(self._cells[SAID, self._columns[int(column)]])
        return ranks


def _ranks(keys: list[tuple[object, ...] | None]) -> Numbers:
    places = _Codes(*sorted(set(filter(None, keys))))
    return np.array([places[key] for key in keys], np.int32)
