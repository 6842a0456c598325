"""Every import that a release's docs or examples showed. Lines are added, never removed."""

from pkgutil import resolve_name

import pytest

SHOWN = {
    "corrigenda": "Contract Draft Playbook Precedent Project Question Task score verifier_node",
    "corrigenda.core.contract": "Contract",
    "corrigenda.core.documents": "read_contract",
    "corrigenda.core.meter": "record_usage",
    "corrigenda.core.passages": "passages",
    "corrigenda.core.question": "Playbook",
    "corrigenda.eval.trajectory": "Agent Feedback Response",
    "corrigenda.export": "export",
    "corrigenda.mcp_server.server": "make_server",
    "corrigenda.verifier.domains": "__name__",
    "corrigenda.verifier.quotes": "QuoteIndex",
    "corrigenda.web": "create_app",
}


@pytest.mark.parametrize("module", SHOWN)
def test_it_can_still_be_imported(module):
    assert all(resolve_name(f"{module}:{name}") for name in SHOWN[module].split())
