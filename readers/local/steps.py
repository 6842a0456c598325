"""The learned steps that the local reader can run."""

from dataclasses import dataclass

import numpy as np

from corrigenda.core.answers import LABELS, Label
from corrigenda.readers.local.belief import Belief
from corrigenda.readers.local.decision import LEAST_LEAD, Decision
from corrigenda.verifier.ranking.features import Features
from corrigenda.verifier.ranking.lexicon import Array
from corrigenda.verifier.ranking.terms import terms_of
from corrigenda.workflows.lessons import Lessons, Step, of_kind

REREAD = {"test": "reread"}
"""The model of a step for a firm that gives another answer wherever the reader finds `when`."""
TURN = 3.0
"""How far a condition turns its passage's log-odds from one answer to the other."""


@dataclass(frozen=True)
class Condition:
    look_for: str
    named_by: str
    """A pattern for the words with which a lawyer's reason would name it."""
    sign: str
    unless: tuple[str, ...] = ()

    def stands_in(self, features: Features) -> Array:
        terms = terms_of(features)
        return terms.has(self.sign) * (1 - terms.strongest(dict.fromkeys(self.unless, 1.0)))


CONDITIONS = {
    "consent": Condition(
        "a consent condition in the clause",
        r"\b(?:consent|approval|permission|authori[sz]ation)",
        "#consent",
        unless=("#exception",),
    ),
    "exception": Condition(
        "an exception in the clause", r"\b(?:except|carve[- ]?out|proviso)", "#exception"
    ),
}


def rereadings(lessons: Lessons) -> dict[Label, Label]:
    return {x.when: x.then for x in of_kind(lessons, Step) if x.model == REREAD}


def apply_step(features: Features, decision: Decision, step: Step) -> Decision:
    if decision.answer != step.when or step.when == "not mentioned":
        return decision
    grounds, latest = (_after(features, b, step) for b in (decision.grounds, decision.latest))
    # A rereading rests on the cases, not on this contract, so it needs less of a lead here.
    clear = grounds.lead >= (LEAST_LEAD / 2 if step.model == REREAD else LEAST_LEAD)
    if grounds.answer == step.then and clear:
        return Decision(grounds, latest, step.cases)
    return Decision(decision.grounds, latest, decision.cases)


def _after(features: Features, belief: Belief, step: Step) -> Belief:
    if step.model == REREAD:
        return belief.reread(step.when, step.then)
    if condition := CONDITIONS.get(str(step.model.get("test"))):
        turn = [(answer == step.then) - (answer == step.when) for answer in LABELS[:2]]
        return belief.plus(np.outer(condition.stands_in(features), turn) * TURN / 2)
    return belief
