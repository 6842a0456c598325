"""Choosing the contracts. Every arm gets the same ones, in the same order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from corrigenda.core.base import digest
from corrigenda.core.dataset import Dataset, Example
from corrigenda.core.errors import PlaybookError
from corrigenda.core.question import Playbook
from corrigenda.eval.trajectory.settings import Settings

PHRASE = 5
NEAR_COPY = 0.5
"""Two contracts are near-copies if this share of the shorter's phrases is in the other."""


@dataclass(frozen=True)
class Sample:
    playbook: Playbook
    teaching: tuple[tuple[Example, ...], ...]
    """For each repeat."""
    probes: tuple[Example, ...]
    checkpoints: tuple[int, ...]
    near_copies: tuple[str, ...] = ()
    """The names of the contracts that were passed over as probes."""
    warnings: tuple[str, ...] = ()


def draw(teach: Dataset, probe: Dataset, settings: Settings) -> Sample:
    """Adding repeats changes neither the probes nor the earlier repeats."""
    playbook, seed = teach.playbook, settings.seed
    if _statements(playbook) != _statements(probe.playbook):
        raise PlaybookError(
            f"{settings.teach} and {settings.probe} ask different questions; "
            "give two parts of one data set."
        )
    pool, candidates = _labelled(teach, settings.teach), _labelled(probe, settings.probe)
    wanted = max(settings.checkpoints) if settings.checkpoints else settings.teach_count
    first = _shuffled(pool, "teach", seed, 0)[:wanted]
    count, phrases = len(first), cache(_phrases)
    if settings.checkpoints and count < wanted:
        raise PlaybookError(
            f"{settings.teach} has {count} labelled contracts, too few for checkpoint {wanted}."
        )

    def apart(example: Example, others: Sequence[Example]) -> bool:
        own = phrases(example.contract.text)
        theirs = (phrases(other.contract.text) for other in others)
        return all(len(own & each) < NEAR_COPY * min(len(own), len(each)) for each in theirs)

    probes: list[Example] = []
    skipped = []
    for example in _shuffled(candidates, "probe", seed):
        if len(probes) == settings.probe_count:
            break
        if apart(example, first):
            probes.append(example)
        else:
            skipped.append(example.contract.name)
    if not probes:
        raise PlaybookError(
            f"Every contract in {settings.probe} is a near-copy of a teaching contract; "
            "probe with others, or teach fewer."
        )

    teaching = [tuple(first)]
    for repeat in range(1, settings.repeats):
        fit = (e for e in _shuffled(pool, "teach", seed, repeat) if apart(e, probes))
        teaching.append(tuple(example for _, example in zip(first, fit, strict=False)))
    shortfalls = [("teaching", count, wanted), ("probe", len(probes), settings.probe_count)]
    return Sample(
        playbook=playbook,
        teaching=tuple(teaching),
        probes=tuple(probes),
        checkpoints=tuple(sorted(set(settings.checkpoints or (0, count // 2, count)))),
        near_copies=tuple(skipped),
        warnings=tuple(
            f"The data has {have} usable {kind} contracts, not {asked}."
            for kind, have, asked in shortfalls
            if have < asked
        ),
    )


def _statements(playbook: Playbook) -> list[tuple[str, list[str]]]:
    return [(question.id, _words(question.statement)) for question in playbook.questions]


def _labelled(dataset: Dataset, origin: object) -> list[Example]:
    """Each text once, if it has a label."""
    ids = {question.id for question in dataset.playbook.questions}
    usable = [e for e in dataset.examples if ids & e.truths.keys() and e.contract.text.strip()]
    if not usable:
        raise PlaybookError(f"{origin} holds no labelled contract.")
    return list({example.contract.id: example for example in reversed(usable)}.values())


def _shuffled(examples: Sequence[Example], *seed: object) -> list[Example]:
    # A hash, unlike `random`, gives one order on every Python and for any order in the file.
    return sorted(examples, key=lambda example: digest(*seed, example.contract.id))


def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    words = _words(text)
    return frozenset(
        tuple(words[at : at + PHRASE]) for at in range(max(1, len(words) - PHRASE + 1))
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
