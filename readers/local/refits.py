"""Refits, and the margins by which they may move an answer."""

from collections.abc import Mapping

from corrigenda.core.answers import LABELS, Label
from corrigenda.readers.local.decision import cued, decide
from corrigenda.readers.local.fit_shift import Example, fit_shift
from corrigenda.readers.local.shift import Shift
from corrigenda.readers.local.steps import rereadings
from corrigenda.readers.local.study import Study
from corrigenda.verifier.ranking.lexicon import TELLING, WORD, lexicon, stem
from corrigenda.verifier.ranking.likeness import CAUTION
from corrigenda.workflows.lessons import Lessons, Refit

TRAINED_FREEDOM = 0.25
"""Weights that rest on hundreds of contracts give way to one case less than wording does."""
CAUTIOUS: dict[Label, float] = {"yes": 0.35, "no": 0.4, "not mentioned": 0.55}
"""An answer without a quote does not even show what evidence looks like, so it needs more."""
LEAST, EACH, MOST = 0.15, 0.04, 0.45


def margins(study: Study) -> dict[Label, float]:
    if not study.brief.guarded:
        return dict.fromkeys(LABELS, 0.0)
    if study.trained or study.one_sided:
        return CAUTIOUS
    # The more cases stand behind the present answers, the more it takes to move one.
    return dict.fromkeys(LABELS, round(min(max(EACH * len(study.cases), LEAST), MOST), 2))


def refit(study: Study, lessons: Lessons, stress: Mapping[int, float]) -> Refit | None:
    """A refit to follow `lessons`. A case counts as many times as `stress` says, or once."""
    reread, examples = rereadings(lessons), []
    for case, contract in study.cases:
        features, prior = study.reader.features(contract), study.prior(contract)
        answers = tuple(answer for answer in LABELS if reread.get(answer, answer) == case.answer)
        if features.passages and answers:
            odds = cued(features, prior, lessons).odds
            latest = decide(features, prior, lessons).latest.odds
            examples.append(Example(case, features, odds, latest, answers, stress.get(case.id, 1)))
    if not examples:
        return None
    shift = fit_shift(
        examples,
        freedom=TRAINED_FREEDOM if study.trained else 1.0,
        lean=0.0 if study.trained or study.one_sided else CAUTION,
        margins=margins(study),
    )
    return Refit(
        cases=tuple(example.case.id for example in examples),
        model=shift.model_dump(mode="json"),
        summary=_summary(study, shift),
    )


def _summary(study: Study, shift: Shift) -> str:
    """The words of the corrected passage that now weigh most, as the contract spells them."""
    case, wrong = study.brief.case, study.brief.wrong
    silent = case.answer == "not mentioned"
    text = " ".join(wrong.quotes if silent else [quote.text for quote in case.quotes])
    side, sign = LABELS.index(wrong.answer if silent else case.answer) % 2, -1 if silent else 1
    spelled = {stem(word): word.lower() for word in reversed(WORD.findall(text)) if len(word) > 3}
    pull = {
        word: sign * shift.terms[term][side]
        for term, word in spelled.items()
        if term in shift.terms and lexicon().rarity(term) > TELLING
    }
    words = [f"“{word}”" for word in sorted(pull, key=lambda w: -pull[w])[:4] if pull[word] > 0]
    effect = "counts for less as evidence" if silent else f'points to "{case.answer}"'
    return f"Wording such as {', '.join(words)} now {effect}." if words else ""
