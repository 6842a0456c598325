import tomllib

import pytest

from corrigenda.core.contract import Contract
from corrigenda.core.passages import quote_at
from corrigenda.core.playbook import load_playbook
from corrigenda.verifier.calibration import DATA
from corrigenda.verifier.claim_text import evidence, negate, premise, sides


@pytest.mark.parametrize(
    ("statement", "opposite"),
    [
        ("The tenant may sublet.", "The tenant must not sublet."),
        ("The tenant shall not sublet.", "The tenant may sublet."),
        ("The tenant must insure.", "The tenant need not insure."),
        ("The rent is not fixed.", "The rent is fixed."),
        ("The lease does not renew.", "The lease does renew."),
        ("Rent is due in May.", "Rent is not due in May."),
        ("The lease renews.", "It is not true that the lease renews."),
        # The verb of a subordinate clause is not the statement's own.
        ("The lease ends if rent is late.", "It is not true that the lease ends if rent is late."),
        ("No party may assign.", "A party may assign."),
        ("Neither party may assign.", "A party may assign."),
    ],
)
def test_a_statement_without_an_opposite_gets_one(statement, opposite):
    assert negate(statement) == opposite


def test_every_built_in_statement_has_its_short_claims():
    short = tomllib.loads((DATA / "short-claims.toml").read_text("utf-8"))["claim"]
    assert [c["statement"] for c in short] == [q.statement for q in load_playbook().questions]


def test_a_reworded_question_is_checked_in_its_new_words():
    statement = "The Recipient may make some copies (on paper) of Confidential Information."
    question = load_playbook().question(14).model_copy(update={"statement": statement})
    assert sides(question, "no") == (
        "It is forbidden to copy information.",
        "A party may make copies of information.",
    )


def test_list_items_are_read_with_their_lead_in_once():
    contract = Contract(
        text="The Recipient shall not:\n(a) copy it;\n(b) lend it; or\n(c) sell it."
    )
    spans = [contract.text.index(word) for word in ("sell", "copy")]
    words = premise(evidence(contract, [quote_at(contract, at, at + 4) for at in spans]))
    assert words == "The Receiving Party shall not: (a) copy it; (c) sell it."
