"""Proposes changes for the `local` reader: the most general first, and a precedent last."""

from collections.abc import Iterator

from corrigenda.method.local.precedents import clash, precedent
from corrigenda.method.local.refits import refit
from corrigenda.method.local.rules import conditional, cue, rereading
from corrigenda.method.local.study import Study
from corrigenda.method.proposal import Brief, Proposal, Proposer
from corrigenda.workflows.lessons import Lessons
from corrigenda.workflows.local import LocalReader

ROUNDS = 3
"""How often a refit is tried, each time with more stress on the cases that it failed."""
STRESS = 3


def local_proposer(reader: LocalReader) -> Proposer:
    def propose(brief: Brief) -> Iterator[Proposal]:
        study = Study(reader, brief)
        pinned = precedent(study, brief.case, brief.contract, brief.lessons)
        if pinned and brief.guarded and (twin := clash(study, pinned)):
            # A refit could part the two by some accident of wording, and hide the disagreement.
            yield Proposal((*brief.lessons, twin, pinned), narrow=True)
            return
        yield from _general(study)
        if pinned:
            yield Proposal((*brief.lessons, pinned), narrow=True)

    return propose


def _general(study: Study) -> Iterator[Proposal]:
    lessons = study.brief.lessons
    for rule in filter(None, (rereading(study), conditional(study))):
        if not study.failing((*lessons, rule)):
            yield Proposal((*lessons, rule))
        yield from (each for each in _refits(study, (*lessons, rule)) if not each.narrow)
    if words := cue(study):
        yield from (each for each in _refits(study, (*lessons, words)) if not each.narrow)
    yield from _refits(study, lessons)


def _refits(study: Study, lessons: Lessons) -> Iterator[Proposal]:
    stress: dict[int, float] = {}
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
        pins = [precedent(study, *pair, tried) for pair in (*(p for p in failing if p != new), new)]
        yield Proposal((*tried, *filter(None, pins)), narrow=True)
