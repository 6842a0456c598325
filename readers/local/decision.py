"""How refits and cues decide an answer. Here stands the margin that guards every contract.

Refits form a list, newest first, and the first that leads by its margin gives the answer. So a
correction moves an answer only where the evidence is clear, on contracts stored or yet to come.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from corrigenda.core.answers import Label
from corrigenda.readers.local.belief import Belief
from corrigenda.readers.local.shift import shift_of
from corrigenda.verifier.ranking.features import Features
from corrigenda.verifier.ranking.likeness import search_for
from corrigenda.verifier.ranking.terms import terms_of
from corrigenda.workflows.lessons import Cue, Lessons, Refit, of_kind

CUE = 2.0
"""What a full match of a cue adds to the log-odds that a passage is evidence."""
LEAST_LEAD = 0.25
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
    for cue in of_kind(lessons, Cue):
        prior = prior.plus(CUE * search_for(cue.words).match(terms_of(features))[:, None])
    return prior


def _beliefs(
    features: Features, prior: Belief, lessons: Lessons
) -> Iterator[tuple[Belief, float, tuple[int, ...]]]:
    """After each change, newest first: the belief, its margin and the cases behind its answer."""
    changes = tuple(lesson for lesson in lessons if lesson.kind in ("cue", "refit"))
    for at, lesson in reversed(list(enumerate(changes))):
        so_far, following = changes[: at + 1], [x.kind for x in changes[at + 1 : at + 2]]
        # A refit is fitted on top of the cues before it, so such a cue is no change of its own.
        if lesson.kind == "cue" and following == ["refit"]:
            continue
        belief = cued(features, prior, so_far)
        for refit in of_kind(so_far, Refit)[-1:]:
            belief = belief.plus(shift_of(refit).odds(features, prior))
        if lesson.kind == "refit":
            shift = shift_of(lesson)
            yield belief, shift.margins[belief.answer], shift.shown[belief.answer] or lesson.cases
        else:
            yield belief, LEAST_LEAD, lesson.cases
