"""How lessons decide an answer. Here stands the margin that guards every contract, stored or not.

Refits form a list, newest first, and the first that leads by its margin gives the answer. So a
correction moves an answer only where the evidence for moving it is clear.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import ValidationError

from corrigenda.core.answers import Label
from corrigenda.core.errors import ModelError
from corrigenda.workflows.lessons import Cue, Lessons, Refit
from corrigenda.workflows.local.belief import Belief
from corrigenda.workflows.local.features import Features
from corrigenda.workflows.local.shift import Shift
from corrigenda.workflows.local.terms import terms_of
from corrigenda.workflows.local.wording import search_for

CUE = 2.0
"""What a full match of a cue adds to the log-odds that a passage is evidence."""
CUE_MARGIN = 0.3


@dataclass(frozen=True)
class Decision:
    answer: Label
    grounds: Belief
    """The belief that gave the answer."""
    latest: Belief
    """The belief after every lesson. It may lean another way, short of the margin."""
    cases: tuple[int, ...] = ()


def decide(features: Features, prior: Belief, lessons: Lessons) -> Decision:
    latest = None
    for belief, margin, lesson in _beliefs(features, prior, lessons):
        latest = latest or belief
        if belief.lead >= margin:
            shown = shift_of(lesson).shown[belief.answer] if isinstance(lesson, Refit) else ()
            return Decision(belief.answer, belief, latest, shown or lesson.cases)
    return Decision(prior.answer, prior, latest or prior)


def cued(features: Features, prior: Belief, lessons: Lessons) -> Belief:
    for cue in lessons:
        if isinstance(cue, Cue):
            prior = prior.plus(CUE * search_for(cue.words).match(terms_of(features))[:, None])
    return prior


def _beliefs(
    features: Features, prior: Belief, lessons: Lessons
) -> Iterator[tuple[Belief, float, Cue | Refit]]:
    """The belief after each change, newest first. A refit includes the cues before it."""
    for end in range(len(lessons), 0, -1):
        lesson, so_far = lessons[end - 1], lessons[:end]
        refitted = end < len(lessons) and isinstance(lessons[end], Refit)
        if isinstance(lesson, Refit) or (isinstance(lesson, Cue) and not refitted):
            belief, margin = cued(features, prior, so_far), CUE_MARGIN
            if refits := [each for each in so_far if isinstance(each, Refit)]:
                shift = shift_of(refits[-1])
                belief, margin = belief.plus(shift.odds(features)), shift.margin
            yield belief, margin, lesson


_REMEMBERED = 512
_shifts: dict[str, Shift] = {}


def shift_of(refit: Refit) -> Shift:
    if (shift := _shifts.get(refit.key)) is None:
        try:
            shift = Shift.model_validate(refit.model)
        except ValidationError as error:
            raise ModelError(
                "A correction was learned in a form that this release cannot read. "
                "Upgrade Corrigenda, or undo that change."
            ) from error
        if len(_shifts) >= _REMEMBERED:
            _shifts.clear()
        _shifts[refit.key] = shift
    return shift
