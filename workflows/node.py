"""The quote check and the gate, as a node for any LangGraph graph."""

from collections.abc import Callable
from functools import cache
from typing import Any

from corrigenda.core.answers import Draft
from corrigenda.core.playbook import Playbook, load_playbook
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.support import SupportModel, choose_support_model
from corrigenda.workflows.check import check_outside_drafts
from corrigenda.workflows.state import as_contract, plain


def verifier_node(
    playbook: Playbook | None = None,
    *,
    support: SupportModel | str | None = None,
    text: str = "text",
    drafts: str = "drafts",
    answers: str = "answers",
) -> Callable[[Any], dict[str, Any]]:
    """A node that turns your agent's drafts into checked, gated answers.

    The last three arguments name the keys of your state. A draft is a `Draft`, or a dict with
    `question`, `answer`, `quotes` and `confidence`.
    """
    questions = playbook or load_playbook()

    @cache
    def gate() -> Gate:
        return Gate(support or choose_support_model())

    def verify(state: Any) -> dict[str, Any]:
        values = state if isinstance(state, dict) else vars(state)
        given = [Draft.model_validate(draft) for draft in values[drafts]]
        contract = as_contract(values[text])
        return {answers: plain(check_outside_drafts(gate(), contract, questions, given))}

    return verify
