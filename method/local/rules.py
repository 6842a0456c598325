"""Changes that can be said in a sentence: added steps, and cues from the lawyer's reason."""

import math
import re

from corrigenda.core.answers import LABELS, Label
from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.method.local.study import Study
from corrigenda.workflows.lessons import Cue, Step
from corrigenda.workflows.local.lexicon import TELLING, WORD, lexicon, stem, stems
from corrigenda.workflows.local.reader import overlaps
from corrigenda.workflows.local.steps import CONDITIONS, REREAD, Condition, rereadings
from corrigenda.workflows.local.terms import terms_of

SLIP = 0.05
"""The least chance given to any answer: the weights err, and so do lawyers."""
CONVINCING = math.log(50)
"""How much better than the weights' own reading a rereading must explain the cases."""
FEWEST = 2
MOST_CUE_WORDS = 6
PATTERN = 3
"""So many cases make a condition a step, if the lawyer has not named it herself."""


def rereading(study: Study) -> Step | None:
    """A step for a firm that answers Y wherever the trained weights would answer X.

    Ordinary errors are scattered and fall where the weights were unsure. A firm's own reading
    shows as corrections that all go one way, against confident answers, with none the other way.
    """
    then, known = study.brief.case.answer, rereadings(study.brief.lessons)
    if not study.trained or then in known:
        return None
    open_ = [when for when in LABELS[:2] if when not in (then, *known, *known.values())]
    for when in sorted(open_, key=lambda when: -_support(study, when, then)):
        cases = [c.id for c, k in study.cases if (study.prior(k).answer, c.answer) == (when, then)]
        if len(cases) >= FEWEST and _support(study, when, then) >= CONVINCING:
            return Step(
                cases=tuple(dict.fromkeys([*cases, study.brief.case.id])),
                when=when,
                look_for="a clause of the kind that your firm reads differently",
                then=then,
                model=dict(REREAD),
            )
    return None


def _support(study: Study, when: Label, then: Label) -> float:
    """The log of the Bayes factor between the rereading and the weights' own reading."""
    total = 0.0
    for case, contract in study.cases:
        chances = study.prior(contract).chances
        reread = {**chances, when: 0.0, then: chances[when] + chances[then]}
        total += math.log((reread[case.answer] + SLIP) / (chances[case.answer] + SLIP))
    return total


def conditional(study: Study) -> Step | None:
    """A step that turns yes to no, or no to yes, where the clause holds a condition."""
    case, when = study.brief.case, study.brief.wrong.answer
    if {when, case.answer} != {"yes", "no"}:
        return None
    for name, condition in CONDITIONS.items():
        holding = [c for c, contract in study.cases if _holds(study, condition, c, contract)]
        alike = [c for c in holding if c.kind == "correction" and c.answer == case.answer]
        named = re.search(condition.named_by, case.because, re.IGNORECASE)
        step = Step(
            cases=tuple(c.id for c in alike),
            when=when,
            look_for=condition.look_for,
            then=case.answer,
            model={"test": name},
        )
        known = any(isinstance(x, Step) and x.model == step.model for x in study.brief.lessons)
        contradicted = any(c.answer == when for c in holding)
        if case in alike and (named or len(alike) >= PATTERN) and not (known or contradicted):
            return step
    return None


def _holds(study: Study, condition: Condition, case: Case, contract: Contract) -> bool:
    features = study.reader.features(contract)
    pairs = zip(features.passages, condition.stands_in(features), strict=True)
    marked = [(passage.start, passage.end) for passage, stands in pairs if stands]
    return overlaps(marked, [(quote.start, quote.end) for quote in case.quotes])


def cue(study: Study) -> Cue | None:
    """The telling words that her reason shares with her quote: those that she relied on."""
    case, features = study.brief.case, study.reader.features(study.brief.contract)
    quoted = {term for quote in case.quotes for term in stems(quote.text)}
    searched = [x.words for x in study.brief.lessons if isinstance(x, Cue)]
    fresh = quoted - terms_of(features).names - set(stems(" ".join(searched)))
    words = {
        stem(word): word.lower()
        for word in WORD.findall(case.because)
        if stem(word) in fresh and len(word) > 3 and lexicon().rarity(stem(word)) > TELLING
    }
    # A reason that only repeats the quote singles nothing out.
    if not words or len(words) > MOST_CUE_WORDS:
        return None
    return Cue(cases=(case.id,), words=", ".join(words.values()))
