"""Batches as a person is told of them."""

from dataclasses import dataclass

from corrigenda.core.answers import Move
from corrigenda.export.words import count
from corrigenda.memory.batches import Batch, BatchFile
from corrigenda.project.api import Project
from corrigenda.web.failures import NotFoundError

FATES = {
    "refused": "Not added",
    "failed": "Review failed",
    "stopped": "Not reviewed",
    "waiting": "Not reviewed yet",
    "known": "Already here",
    "reviewed": "Reviewed",
}
NOTICES, LOOKED_AT, FILES = 3, 10, 5
"""The grid tells of so many batches, out of her latest, and of so many files in each."""


@dataclass(frozen=True)
class Told:
    batch: Batch
    files: list[BatchFile]
    """The first of those that were not simply reviewed."""
    moves: list[Move]


@dataclass(frozen=True)
class Files:
    """A batch's files, for reading a page at a time."""

    project: Project
    batch: Batch

    def __len__(self) -> int:
        return self.batch.files

    def __getitem__(self, part: slice) -> list[BatchFile]:
        start, stop, _ = part.indices(len(self))
        return self.project.batch_files(self.batch.batch, start, stop - start)


def find_batch(project: Project, number: int) -> Batch:
    if batch := 0 < number < 2**63 and project.batches.get(number):
        return batch
    raise NotFoundError("There is no record of that batch.")


def to_tell(project: Project, by: str) -> list[Told]:
    """Her latest batch, and the earlier ones with trouble that she has not dismissed."""
    numbers = project.batches.numbers(shown_to=by)[:LOOKED_AT]
    batches = filter(None, map(project.batches.get, numbers))
    told = []
    for batch in [b for b in batches if b.troubled or b.batch == numbers[0]][:NOTICES]:
        files = project.batch_files(batch.batch, 0, FILES)
        odd = [file for file in files if file.error or file.fate == "known"]
        told.append(Told(batch, odd, [move for file in files for move in file.moves]))
    return told


def summary(batch: Batch) -> str:
    def met(*fates: str) -> int:
        return sum(number for fate, number in batch.fates.items() if fate in fates)

    if not batch.files:
        return "Nothing was outdated." if batch.kind == "refresh" else "No file is on record."
    done, due = met("reviewed"), met("reviewed", "failed", "stopped", "waiting")
    of = f"{done:,} of " * (done != due)
    stopper = f"Stopped by {batch.stopped_by}." if batch.stopped_by else "Stopped."
    sentences = {
        stopper: met("stopped"),
        f"Reviewed {of}{count(due, 'contract')}.": due,
        f"{count(met('failed'), 'review')} failed.": met("failed"),
        f"{count(met('refused'), 'file')} not added.": met("refused"),
        f"{count(met('known'), 'file')} already here.": met("known"),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
