"""The project's own trajectory: how often the answers that lawyers checked needed correcting.

Silence is not approval, so an answer that nobody checked counts for nothing either way.
"""

from collections.abc import Sequence

from corrigenda.core.base import Record
from corrigenda.project.grid.sheet import Checked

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


def trajectory(contracts: Sequence[Checked]) -> list[Stage]:
    """Of the cases in force: what was retracted, undone or superseded is no finding."""
    left = sum(contract.answers for contract in contracts)
    least = max(FEWEST_ANSWERS, left / MOST_STAGES)
    stages: list[Stage] = []
    ordered, start, checked = sorted(contracts), 0, 0
    for position, contract in enumerate(ordered, 1):
        checked, left = checked + contract.answers, left - contract.answers
        if not left or min(checked, 2 * left) >= least:
            stages.append(
                Stage(
                    first=start + 1,
                    last=position,
                    since=ordered[start].since,
                    checked=checked,
                    corrected=sum(each.corrected for each in ordered[start:position]),
                )
            )
            start, checked = position, 0
    return stages
