"""Changes that can be said in a sentence: added steps, and cues from the lawyer's reason."""

import math
import re

from corrigenda.core.answers import LABELS, Label
from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.spans import overlaps
from corrigenda.readers.local.decision import decide
from corrigenda.readers.local.steps import CONDITIONS, REREAD, Condition, borne_out, rereadings
from corrigenda.readers.local.study import Study
from corrigenda.verifier.ranking.lexicon import TELLING, WORD, lexicon, stem, stems
from corrigenda.verifier.ranking.terms import terms_of
from corrigenda.workflows.lessons import Cue, Step, of_kind

SLIP = 0.05
"""The least chance given to any answer: the weights err, and so do lawyers."""
CONVINCING, LIKELY = math.log(1000), math.log(20)
"""How much better than the weights' own reading a rereading must explain the cases."""
INSISTENT = 4
"""After so many corrections to one answer, a likely rereading is enough."""
MOST_CUE_WORDS = 6
FEWEST_WORDS = 3
PREAMBLE = re.compile(
    r"^(?:because |since )?(?:(?:it|this|the \w+|(?:clause|section) [\d.]+\S*) "
    r"(?:says|states|provides|shows|means)\b(?: that\b)?[:,]? ?)?",
    re.IGNORECASE,
)
"""How a reason begins, before it says anything of the contract."""


def rereading(study: Study) -> Step | None:
    """A step for a firm that answers Y wherever the trained weights would answer X.

    Ordinary errors are scattered and fall where the weights were unsure. A firm's own reading
    shows as corrections that all go one way, against confident answers, with none the other way.
    """
    then, known = study.brief.case.answer, rereadings(study.brief.lessons)
    if not study.trained or then in known:
        return None
    said = sum(case.kind == "correction" and case.answer == then for case, _ in study.cases)
    needed = LIKELY if said >= INSISTENT else CONVINCING
    open_ = [when for when in LABELS[:2] if when not in (then, *known, *known.values())]
    for when in sorted(open_, key=lambda when: -_support(study, when, then)):
        cases = [c.id for c, k in study.cases if (study.prior(k).answer, c.answer) == (when, then)]
        if len(cases) > 1 and _support(study, when, then) >= needed:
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
    """A step between yes and no, where her reason names a condition that her quote holds."""
    case, when = study.brief.case, study.brief.wrong.answer
    if {when, case.answer} != {"yes", "no"}:
        return None
    known = [step.model.get("test") for step in of_kind(study.brief.lessons, Step)]
    for name, condition in CONDITIONS.items():
        if name in known or not re.search(condition.named_by, case.because, re.IGNORECASE):
            continue
        holding = [c for c, contract in study.cases if _holds(study, condition, c, contract)]
        if case in holding and all(each.answer != when for each in holding):
            return Step(
                cases=(case.id,),
                when=when,
                look_for=condition.look_for,
                then=case.answer,
                model={"test": name},
            )
    return None


def reasoned(study: Study) -> Step | None:
    """Her reason as a claim, where the judge finds it true of the passage that she relied on."""
    brief, hearing = study.brief, study.reader.hearing(study.brief.contract)
    case, when = brief.case, brief.wrong.answer
    words = PREAMBLE.sub("", " ".join(case.because.split())).rstrip(".:,; ")
    claim = f"{words[:1].upper()}{words[1:]}."
    known = [step.model.get("claim") for step in of_kind(brief.lessons, Step)]
    if when == case.answer or len(words.split()) < FEWEST_WORDS or claim in known:
        return None
    belief = decide(hearing.features, study.prior(brief.contract), brief.lessons).grounds
    shown = borne_out(hearing, brief.question, belief, when, claim)
    if not shown or (
        case.quoted and shown.keys().isdisjoint(hearing.features.touched_by(case.quotes))
    ):
        return None
    return Step(
        cases=(case.id,),
        when=when,
        look_for=f"a clause on this point of which your reason is true (“{words}”)",
        then=case.answer,
        model={"test": "claim", "claim": claim},
    )


def _holds(study: Study, condition: Condition, case: Case, contract: Contract) -> bool:
    features = study.features(contract)
    pairs = zip(features.passages, condition.stands_in(features), strict=True)
    marked = [(passage.start, passage.end) for passage, stands in pairs if stands]
    return overlaps(marked, [(quote.start, quote.end) for quote in case.quotes])


def cue(study: Study) -> Cue | None:
    """The telling words that her reason shares with her quote: those that she relied on."""
    case, features = study.brief.case, study.features(study.brief.contract)
    quoted = {term for quote in case.quotes for term in stems(quote.text)}
    searched = [x.words for x in of_kind(study.brief.lessons, Cue)]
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
