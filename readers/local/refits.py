"""Refits, and the margins by which they may move an answer.

Corrections alone show only where the workflow fails, so without approvals a refit needs more. The
constants are shared by all questions. They were chosen on the judge's held-out questions and on
ContractNLI's training split.
"""

from collections.abc import Mapping

from corrigenda.core.answers import LABELS, Label
from corrigenda.readers.local.decision import cued, decide
from corrigenda.readers.local.fit_shift import Example, fit_shift
from corrigenda.readers.local.steps import rereadings
from corrigenda.readers.local.study import Study
from corrigenda.workflows.lessons import Lessons, Refit

FREEDOM, ONE_SIDED_FREEDOM, TRAINED_FREEDOM = 1.5, 0.6, 0.35
"""How far cases may move the judge; the same with no approval among them; and trained weights."""
CAUTIOUS: dict[Label, float] = {"yes": 0.35, "no": 0.4, "not mentioned": 0.55}
"""An answer without a quote does not even show what evidence looks like, so it needs more."""
LEAST, EACH, MOST = 0.3, 0.04, 0.55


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
        features, prior = study.features(contract), study.prior(contract)
        answers = tuple(answer for answer in LABELS if reread.get(answer, answer) == case.answer)
        if features.passages and answers:
            start = cued(features, prior, lessons)
            latest = decide(features, prior, lessons).latest.odds
            examples.append(Example(case, features, start, latest, answers, stress.get(case.id, 1)))
    if not examples:
        return None
    shift = fit_shift(
        examples,
        freedom=_freedom(study),
        margins=margins(study),
    )
    return Refit(
        cases=tuple(example.case.id for example in examples),
        model=shift.model_dump(mode="json"),
        summary=_summary(study),
    )


def _freedom(study: Study) -> float:
    return TRAINED_FREEDOM if study.trained else ONE_SIDED_FREEDOM if study.one_sided else FREEDOM


def _summary(study: Study) -> str:
    """It holds none of the contract's words, since a refit is shown wherever the workflow is."""
    answer, wrong = study.brief.case.answer, study.brief.wrong.answer
    if answer == "not mentioned":
        return f'Clauses like the one that was read as "{wrong}" no longer answer this question.'
    if answer == wrong:
        return "Clauses like the one that you quoted are now preferred as the evidence."
    was = "passed over" if wrong == "not mentioned" else f'read as "{wrong}"'
    return f'Clauses like the one behind your answer now count as "{answer}"; it had been {was}.'
