"""Putting another playbook in the place of the present one."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from corrigenda.core.base import Record, digest
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook import (
    SHIPPED,
    load_playbook,
    read_bytes,
    require_storable,
)
from corrigenda.core.playbook_files import read_playbook
from corrigenda.core.playbook_sheets.reading import Reading
from corrigenda.core.question import Playbook, Question
from corrigenda.project.authors import author
from corrigenda.project.playbooks.lineage import with_lineage
from corrigenda.project.rewordings import set_playbook
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.differences import question_edits

Start = str | Path | int | Playbook | Reading
"""A shipped playbook's name, a file, the number of an earlier workflow, or one already read."""
Fate = Literal["added", "returns", "reworded", "edited", "kept", "removed"]
"""One that returns was asked before. One that is edited changes in nothing that sways an answer."""


class QuestionChange(Record):
    fate: Fate
    question: Question
    edits: tuple[str, ...] = ()
    outdates: int = 0
    """Confirmed answers that hold now, and would wait for someone to say that it means the same."""
    shelves: int = 0
    """Those that would leave the grid with the question. They are kept, and return with it."""
    restores: int = 0
    untrained: bool = False
    """Whether the new wording gives up weights that the reader was trained with."""


class Replacement(Record):
    """What replacing the playbook did, or would do."""

    playbook: Playbook
    changes: tuple[QuestionChange, ...]
    """One for each question of the new playbook, in order, and then each that is removed."""
    differs: bool
    reordered: bool
    lost: tuple[str, ...] = ()
    """What a spreadsheet says that is not in the playbook."""
    preview: str
    """Send this back, to replace the playbook only if the result is still this one."""
    saved: bool = False

    def having(self, *fates: Fate) -> list[QuestionChange]:
        return [change for change in self.changes if change.fate in fates]

    @property
    def touches(self) -> bool:
        """Whether a confirmed answer stops holding, or training is given up."""
        return any(each.outdates or each.shelves or each.untrained for each in self.changes)

    @property
    def summary(self) -> str:
        fates = Counter(change.fate for change in self.changes)
        names: dict[Fate, str] = {"returns": "brought back", "kept": "unchanged"}
        said = [f"{count} {names.get(fate, fate)}" for fate, count in fates.items()]
        return f"Questions: {', '.join(said) or 'none'}.{' The order changes.' * self.reordered}"

    @property
    def consequences(self) -> tuple[str, ...]:
        """What it means for all that was confirmed or trained."""
        told = {
            "shelves": "Confirmed answers that leave the grid with their question: {}. They are"
            " kept, with what they taught, and return if you go back.",
            "outdates": "Confirmed answers that a rewording outdates: {}. They hold again once"
            " you say that it means the same, or go back.",
            "restores": "Confirmed answers that hold again: {}.",
        }
        totals = {name: sum(getattr(change, name) for change in self.changes) for name in told}
        lines = [told[name].format(total) for name, total in totals.items() if total]
        lines = lines or ["No confirmed answer is touched."]
        return (*lines, *(gives_up(each.question) for each in self.changes if each.untrained))


def gives_up(question: Question) -> str:
    return (
        f"The reader was trained on question {question.number} ({question.title}) as it was worded."
        " The new wording gives up that training, so expect more errors until corrections teach it."
    )


def gives_up_training(ws: Workspace, question: Question) -> bool:
    """Whether the reader has weights for this question now, and none for it as reworded."""
    reader = ws.engine.reader
    was = (q for q in ws.playbook.questions if q.id == question.id)
    reworded = (q for q in was if q.wording != question.wording)
    return any(reader.is_trained(q) and not reader.is_trained(question) for q in reworded)


def replace(
    ws: Workspace, start: Start, *, by: str | None, dry_run: bool, preview: str | None
) -> Replacement:
    reading = _read(ws, start)
    require_storable(reading.playbook)
    if dry_run:
        return _compare(ws, reading, known=isinstance(start, int))
    reading.require_questions()
    with ws.lock:
        replacement = _compare(ws, reading, known=isinstance(start, int))
        if preview not in (None, replacement.preview):
            return replacement
        # Signed, so that the playbook which it replaces is put on record first.
        set_playbook(ws, replacement.playbook, by=author(by))
    return replacement.model_copy(update={"saved": True})


def _read(ws: Workspace, start: Start) -> Reading:
    if isinstance(start, Reading):
        return start
    if isinstance(start, Playbook):
        return Reading(file=start.name, playbook=start)
    if isinstance(start, int):
        if not 0 < start <= ws.store.workflows.last_number():
            raise PlaybookError(f"This project has no earlier playbook {start}.")
        return _read(ws, ws.ledger.workflow(start).playbook)
    if start in SHIPPED or Path(start).suffix.casefold() in ("", ".json", ".zip"):
        return _read(ws, load_playbook(start))
    return read_playbook(read_bytes(Path(start)), str(start))


def _compare(ws: Workspace, reading: Reading, *, known: bool) -> Replacement:
    """The ids of a playbook that is `known` from this project's past are right as they are."""
    present, new = ws.playbook, reading.playbook
    earlier = list(ws.store.workflows.wordings().values())
    new = new if known else with_lineage(new, reading.unnamed, present, earlier)
    was, now = ({q.id: q for q in playbook.questions} for playbook in (present, new))
    if reading.sheets and list(was) == list(now):  # A sheet has an order, but no numbers.
        now = {id: q.model_copy(update={"number": was[id].number}) for id, q in now.items()}
        new = Playbook(name=new.name, questions=tuple(now.values()))

    def fitting(asked: Mapping[str, Question]) -> set[tuple[str, int]]:
        return {
            (c.question, c.id) for c in cases if c.question in asked and c.fits(asked[c.question])
        }

    cases, last = ws.store.cases.in_force(), {q.id: q for q in earlier} | was
    lose = Counter(id for id, _ in fitting(was) - fitting(now))
    gain = Counter(id for id, _ in fitting(now) - fitting(was))
    changes = [
        QuestionChange(
            fate=_fate(was.get(id), question, asked_before=id in last),
            question=question,
            edits=question_edits(last.get(id, question), question),
            outdates=lose[id],
            restores=gain[id],
            untrained=id in was and gives_up_training(ws, question),
        )
        for id, question in now.items()
    ]
    gone = (question for id, question in was.items() if id not in now)
    changes += (QuestionChange(fate="removed", question=q, shelves=lose[q.id]) for q in gone)
    return Replacement(
        playbook=new,
        changes=tuple(changes),
        differs=new != present,
        reordered=[id for id in was if id in now] != [id for id in now if id in was],
        lost=reading.lost,
        preview=digest(present, new),
    )


def _fate(was: Question | None, now: Question, *, asked_before: bool) -> Fate:
    if was is None:
        return "returns" if asked_before else "added"
    if was.wording != now.wording:
        return "reworded"
    return "edited" if question_edits(was, now) else "kept"
