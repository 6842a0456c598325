"""How refits and cues decide an answer. Here stands the margin that guards every contract.

Refits form a list, newest first, and the first that leads by its margin gives the answer. So a
correction moves an answer only where the evidence is clear, on contracts stored or yet to come.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from corrigenda.core.answers import Label
from corrigenda.workflows.lessons import Cue, Lessons, Refit
from corrigenda.workflows.local.belief import Belief
from corrigenda.workflows.local.features import Features
from corrigenda.workflows.local.shift import shift_of
from corrigenda.workflows.local.terms import terms_of
from corrigenda.workflows.local.wording import search_for

CUE = 2.0
"""What a full match of a cue adds to the log-odds that a passage is evidence."""
MARGIN = 0.25
"""The lead that a cue or a step must give an answer. A refit stores its own margins."""


@dataclass(frozen=True)
class Decision:
    grounds: Belief
    """The belief that gave the answer."""
    latest: Belief
    """The belief after every lesson. It may lean another way, short of the margin."""
    cases: tuple[int, ...] = ()

    @property
    def answer(self) -> Label:
        return self.grounds.answer


def decide(features: Features, prior: Belief, lessons: Lessons) -> Decision:
    latest = None
    for belief, margin, cases in _beliefs(features, prior, lessons):
        latest = latest or belief
        if belief.lead >= margin:
            return Decision(belief, latest, cases)
    return Decision(prior, latest or prior)


def cued(features: Features, prior: Belief, lessons: Lessons) -> Belief:
    for cue in lessons:
        if isinstance(cue, Cue):
            prior = prior.plus(CUE * search_for(cue.words).match(terms_of(features))[:, None])
    return prior


def _beliefs(
    features: Features, prior: Belief, lessons: Lessons
) -> Iterator[tuple[Belief, float, tuple[int, ...]]]:
    """After each change, newest first: the belief, its margin and the cases behind its answer."""
    changes = [lesson for lesson in lessons if isinstance(lesson, Cue | Refit)]
    for at, lesson in reversed(list(enumerate(changes))):
        # A refit is fitted on top of the cues before it, so such a cue is no change of its own.
        if isinstance(lesson, Cue) and any(isinstance(x, Refit) for x in changes[at + 1 : at + 2]):
            continue
        so_far = tuple(changes[: at + 1])
        belief = cued(features, prior, so_far)
        if refit := next((each for each in reversed(so_far) if isinstance(each, Refit)), None):
            belief = belief.plus(shift_of(refit).odds(features))
        if isinstance(lesson, Cue):
            yield belief, MARGIN, lesson.cases
        else:
            shift = shift_of(lesson)
            yield belief, shift.margins[belief.answer], shift.shown[belief.answer] or lesson.cases
