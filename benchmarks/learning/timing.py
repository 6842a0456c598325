"""The CPU time of a correction beside that of a review, with the shipped weights."""

import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.learning.office import Office
from benchmarks.learning.settings import Figures
from corrigenda import Project
from corrigenda.core.contract import Contract
from corrigenda.core.dataset import Example
from corrigenda.verifier.ranking.features import forget_features
from corrigenda.verifier.support import STAND_IN

TIMED = 9


def timing(stored: Sequence[Example], fresh: Sequence[Example], size: int) -> Figures:
    """Nothing is shared with another project, so each fresh contract is read for the first time."""
    forget_features()
    with TemporaryDirectory() as folder, Project.init(folder, support_model=STAND_IN) as project:
        office = Office(project)
        for number in range(size):
            text = stored[number % len(stored)].contract.text
            project.add(Contract(text=f"Matter {number}\n\n{text}"))
        reviews: list[float] = []
        corrections: list[float] = []
        for example in fresh:
            if len(corrections) > TIMED:
                break
            reviews.append(_seconds(partial(project.review, example.contract)))
            for question in office.errors(example)[:1]:
                truth = example.truths[question.id]
                corrections.append(_seconds(partial(office.correct, example, question, truth)))
    # The first review loads the models. The first correction embeds the sample that it replays,
    # which a review of those contracts would already have done.
    review, correction = statistics.median(reviews[1:]), statistics.median(corrections[1:])
    return {
        "review, seconds": review,
        "correction, seconds": correction,
        "correction / review": correction / review,
        "first correction, seconds": corrections[0],
    }


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
