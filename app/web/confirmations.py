"""Approving and correcting, but only what the reviewer was looking at."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from corrigenda.core.answers import Answer
from corrigenda.core.base import digest
from corrigenda.core.contract import Contract
from corrigenda.project.api import Project
from corrigenda.web.failures import StaleError


def stamp(answers: Iterable[Answer], questions: Sequence[int] = ()) -> str:
    """A hash of the named answers, or of them all."""
    chosen = (a for a in answers if not questions or a.question in questions)
    return digest(
        [(a.question, a.id, a.answer, a.value, a.status, a.quotes, a.shaped_by) for a in chosen]
    )


@contextmanager
def as_seen(
    project: Project, contract: Contract, questions: Sequence[int], seen: str
) -> Iterator[None]:
    with project.locked():
        if stamp(project.saved(contract).answers, questions) != seen:
            raise StaleError(
                "That answer changed while you were looking, so nothing was saved."
                " Here it is as it now stands."
            )
        yield


@contextmanager
def as_worded(project: Project, question: int | str, seen: str | None) -> Iterator[None]:
    """Goes ahead only if the question's wording is the one `seen`, where that is known."""
    with project.locked():
        # A typed sentence names its questions by number, so `seen` is then the numbering.
        if seen and not question and project.playbook.numbering != seen:
            raise StaleError("The questions were numbered again meanwhile, so nothing was saved.")
        if seen and question and project.playbook.question(question).wording != seen:
            raise StaleError(
                "The question was reworded while you were looking, so nothing was saved."
            )
        yield
