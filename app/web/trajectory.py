"""The project's own trajectory: how often the answers that lawyers checked needed correcting.

Silence is not approval, so an answer that nobody checked counts for nothing either way.
"""

from collections import defaultdict
from collections.abc import Sequence

from corrigenda.core.base import Record
from corrigenda.project.results import Confirmation

MOST_STAGES = 12
FEWEST_ANSWERS = 10
"""A stage gathers contracts until it has this many, so that no bar rests on one answer."""


class Stage(Record):
    """A run of contracts, counted in the order in which lawyers first checked them."""

    first: int
    last: int
    since: str
    checked: int
    corrected: int


def trajectory(cases: Sequence[Confirmation]) -> list[Stage]:
    """`cases` are those in force: what was retracted, undone or superseded is no finding."""
    by_contract: dict[str, list[Confirmation]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.at):
        by_contract[case.contract].append(case)
    least = max(FEWEST_ANSWERS, len(cases) / MOST_STAGES)
    stages: list[Stage] = []
    run: list[list[Confirmation]] = []
    left = len(cases)
    for position, contract in enumerate(by_contract.values(), 1):
        run.append(contract)
        left -= len(contract)
        if not left or min(sum(map(len, run)), 2 * left) >= least:
            stages.append(_stage(run, last=position))
            run = []
    return stages


def _stage(run: Sequence[Sequence[Confirmation]], *, last: int) -> Stage:
    checked = [case for contract in run for case in contract]
    return Stage(
        first=last - len(run) + 1,
        last=last,
        since=checked[0].at,
        checked=len(checked),
        corrected=sum(case.kind == "correction" for case in checked),
    )
