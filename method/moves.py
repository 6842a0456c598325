"""How one stored contract's answer differs between two sets of lessons."""

from corrigenda.core.answers import Move
from corrigenda.core.contract import Contract
from corrigenda.workflows.check import Checked


def compare(contract: Contract, before: Checked, after: Checked) -> Move:
    return Move(
        contract=contract.id,
        file=contract.name,
        question=after.draft.question,
        before=before.answer,
        after=after.answer,
        confidence=round(after.draft.confidence, 4),
        passage=after.passage or before.passage,
    )
