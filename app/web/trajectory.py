"""The project's own trajectory: how often the answers that lawyers checked needed correcting.

Silence is not approval, so an answer that nobody checked counts for nothing either way.
"""

from collections import defaultdict
from collections.abc import Sequence

from corrigenda.core.base import Record
from corrigenda.project.results import Confirmation

MOST_STAGES = 12


class Stage(Record):
    """A run of contracts, counted in the order in which lawyers first checked them."""

    first: int
    last: int
    since: str
    until: str
    checked: int
    corrected: int


def trajectory(cases: Sequence[Confirmation]) -> list[Stage]:
    """`cases` are those in force: what was retracted, undone or superseded is no finding."""
    by_contract: dict[str, list[Confirmation]] = defaultdict(list)
    for case in sorted(cases, key=lambda case: case.at):
        by_contract[case.contract].append(case)
    contracts = list(by_contract.values())
    size = max(1, -(-len(contracts) // MOST_STAGES))
    stages = []
    for start in range(0, len(contracts), size):
        run = contracts[start : start + size]
        checked = [case for contract in run for case in contract]
        stages.append(
            Stage(
                first=start + 1,
                last=start + len(run),
                since=run[0][0].at,
                until=run[-1][0].at,
                checked=len(checked),
                corrected=sum(case.kind == "correction" for case in checked),
            )
        )
    return stages
