"""The learned steps that the local reader can run."""

from dataclasses import dataclass, replace

import numpy as np

from corrigenda.core.answers import LABELS, Label
from corrigenda.core.question import Question
from corrigenda.readers.local.belief import Belief
from corrigenda.readers.local.decision import LEAST_LEAD, Decision
from corrigenda.readers.local.judge.finder import find
from corrigenda.readers.local.judge.hearing import Hearing
from corrigenda.verifier.ranking.features import Features
from corrigenda.verifier.ranking.lexicon import Array
from corrigenda.verifier.ranking.terms import terms_of
from corrigenda.workflows.lessons import Lessons, Step, of_kind

REREAD = {"test": "reread"}
"""The model of a step for a firm that gives another answer wherever the reader finds `when`."""
CHECKED, TRUE = 2, 1.0
"""How many passages a lawyer's reason is checked on, and the log-odds from which it holds."""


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


def apply_step(hearing: Hearing, question: Question, decision: Decision, step: Step) -> Decision:
    if decision.answer != step.when:
        return decision
    if step.model.get("test") == "claim":
        shown = borne_out(hearing, question, decision.grounds, step.when, str(step.model["claim"]))
        grounds, latest = (_moved(b, shown, step.then) for b in (decision.grounds, decision.latest))
    else:
        features = hearing.features
        grounds, latest = (_after(features, b, step) for b in (decision.grounds, decision.latest))
    # A rereading rests on the cases, not on this contract, so it needs less of a lead here.
    clear = grounds.lead >= (LEAST_LEAD / 2 if step.model == REREAD else LEAST_LEAD)
    if grounds.answer == step.then and clear:
        return Decision(grounds, latest, step.cases)
    return Decision(decision.grounds, latest, decision.cases)


def borne_out(
    hearing: Hearing, question: Question, belief: Belief, when: Label, claim: str
) -> dict[int, float]:
    """The passages at issue of which a claim is true, each with the judge's log-odds."""
    rows = list(belief.evidence(when)[:CHECKED])
    if when == "not mentioned" and rows:
        asked = question.model_copy(update={"statement": claim, "opposite": question.statement})
        rows = np.argsort(-find(hearing.features, asked).odds, kind="stable")[:CHECKED].tolist()
    odds = hearing.judge(rows, claim).affirmed.tolist()
    return {row: each for row, each in zip(rows, odds, strict=True) if each >= TRUE}


def _moved(belief: Belief, shown: dict[int, float], then: Label) -> Belief:
    """Where her reason holds, her answer does, as surely as the judge finds that it holds."""
    if not shown:
        return belief
    odds = belief.odds.copy()
    if then == "not mentioned":
        odds[list(shown)] = -np.array([*shown.values()])[:, None]
    else:
        side, row = LABELS.index(then), max(shown, key=shown.__getitem__)
        against = np.logaddexp.reduce(np.append(odds[:, 1 - side], 0))
        odds[row, side] = max(odds[row, side], against + shown[row])
    return replace(belief, odds=odds, favoured=())


def _after(features: Features, belief: Belief, step: Step) -> Belief:
    if step.model == REREAD:
        return belief.reread(step.when, step.then)
    if condition := CONDITIONS.get(str(step.model.get("test"))):
        odds, rows = belief.odds.copy(), condition.stands_in(features) > 0
        # However sure the reader was of such a clause, it is now as sure the other way.
        weaker, stronger = np.sort(odds[rows], axis=1).T
        odds[rows, LABELS.index(step.when)], odds[rows, LABELS.index(step.then)] = weaker, stronger
        return replace(belief, odds=odds)
    return belief
