"""Proposes changes for the `local` reader: the most general first, and a precedent last."""

from collections.abc import Iterator

from corrigenda.method.proposal import Proposal
from corrigenda.readers.local.pins import clash, precedents
from corrigenda.readers.local.refits import refit
from corrigenda.readers.local.rules import conditional, cue, reasoned, rereading
from corrigenda.readers.local.study import Study
from corrigenda.workflows.lessons import Lessons

ROUNDS = 3
"""How often a refit is tried, each time with more stress on the cases that it failed."""
STRESS = 3


def propose(study: Study) -> Iterator[Proposal]:
    brief = study.brief
    pinned = precedents(study, brief.case, brief.contract, brief.lessons)
    if pinned and brief.guarded and (twin := clash(study, pinned[0])):
        # A refit could part the two by some accident of wording, and hide the disagreement.
        yield Proposal((*brief.lessons, twin, *pinned), narrow=True)
        return
    yield from _general(study)
    if pinned:
        yield Proposal((*brief.lessons, *pinned), narrow=True)


def _general(study: Study) -> Iterator[Proposal]:
    lessons = study.brief.lessons
    for rule in filter(None, (rereading(study), conditional(study) or reasoned(study))):
        if not study.failing((*lessons, rule)):
            yield Proposal((*lessons, rule))
        yield from (each for each in _refits(study, (*lessons, rule)) if not each.narrow)
    if words := cue(study):
        yield from (each for each in _refits(study, (*lessons, words)) if not each.narrow)
    yield from _refits(study, lessons)


def _refits(study: Study, lessons: Lessons) -> Iterator[Proposal]:
    # A fit that only just overcomes trained weights would miss the same clause in other words.
    corrected = [case.id for case, _ in study.cases if study.trained and case.kind == "correction"]
    stress: dict[int, float] = dict.fromkeys(corrected, STRESS)
    plain = None
    for _ in range(ROUNDS):
        if not (fitted := refit(study, lessons, stress)):
            return
        tried = (*lessons, fitted)
        failing = study.failing(tried) if study.brief.guarded else []
        plain = plain or (tried, failing)
        if not failing:
            yield Proposal(tried)
        # One that passed here and comes back was refused by a test, so press the new case harder.
        for case in [case for case, _ in failing] or [study.brief.case]:
            stress[case.id] = STRESS * stress.get(case.id, 1)

    # What the cases teach in general is still worth having; precedents hold the exceptions.
    if plain:
        tried, failing = plain
        new = (study.brief.case, study.brief.contract)
        pairs = (*(pair for pair in failing if pair != new), new)
        pins = (pin for pair in pairs for pin in precedents(study, *pair, tried))
        yield Proposal((*tried, *pins), narrow=True)
