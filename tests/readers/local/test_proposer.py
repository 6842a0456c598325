import json

import pytest

from corrigenda.core.cases import Correction
from corrigenda.core.contract import Contract
from corrigenda.core.documents import read_contract
from corrigenda.core.question import Playbook
from corrigenda.readers.local.shift import shift_of
from tests.support.samples import CONSENT, CORRECTION, MUTUAL, RESEARCH, SUPPLIER, new_project
from tests.support.tenancies import PETS, RENT, lease_with

SPANIEL = "Spaniels, terriers and other domestic dogs are welcome throughout the building."
TERRIER = "Terriers, spaniels and similar domestic dogs are welcome in the building at all times."
BANS = [
    "The Recipient shall not disclose Confidential Information to any third party.",
    "The Receiving Party will not disclose the Confidential Information to any third party "
    "without the prior written consent of the Disclosing Party.",
    "Recipient agrees not to disclose any Confidential Information to third parties or to any "
    "other person, firm or business without written approval.",
    "The Contractor shall hold the Confidential Information in confidence and shall not divulge "
    "it to any third party without the prior consent of the Client.",
    "Neither party shall disclose, publish or otherwise reveal any Confidential Information to "
    "any other party whatsoever except with specific prior written authorization.",
]


@pytest.fixture
def leases(tmp_path):
    playbook = Playbook(questions=(PETS, RENT))
    with new_project(tmp_path / "leases", playbook=playbook, untrained=True) as made:
        yield made


def correct(project, contract, answer, *quotes, question=1, because=""):
    correction = Correction(question=question, answer=answer, quotes=quotes, because=because)
    return project.correct(contract, correction)[0]


def kinds(project, id="pets"):
    return [lesson.kind for lesson in project.workflow().learned(id)]


def nda_with(ban):
    text = read_contract(SUPPLIER).text
    start = text.index("The Recipient may disclose Confidential Information to those")
    return Contract(text=text[:start] + ban + text[text.index(CONSENT) + len(CONSENT) :])


def test_one_correction_carries_over_to_other_wording_and_no_further(leases):
    unseen, silent = lease_with(TERRIER, "Larkspur"), lease_with("", "Mossbank")
    assert leases.answer(unseen)[0].answer == "not mentioned"
    result = correct(leases, lease_with(SPANIEL), "yes", SPANIEL)
    assert (result.outcome, result.narrow, kinds(leases)) == ("adopted", False, ["refit"])
    assert 'now count as "yes"' in result.learned[0]
    moved = leases.answer(unseen)[0]
    assert (moved.answer, moved.quotes[0].text, moved.shaped_by) == ("yes", TERRIER, (result.case,))
    assert leases.answer(silent)[0].answer == "not mentioned"
    assert kinds(leases, "rent") == []


def test_a_correction_to_not_mentioned_spares_approved_evidence(leases):
    real, false = (
        "The Tenant may keep a pet.",
        "The Tenant may keep a photograph of a pet in the apartment.",
    )
    leases.approve(lease_with(real, "Larkspur"), [1])
    result = correct(leases, lease_with(false), "not mentioned")
    assert (result.outcome, result.narrow) == ("adopted", False)
    assert leases.answer(lease_with(false, "Mossbank"))[0].answer == "not mentioned"
    assert all(case.passed for case in leases.test())


def test_the_right_answer_with_the_wrong_quote_changes_the_evidence(leases):
    contract = lease_with(f"The Tenant may keep a bicycle in the apartment.\n\n{SPANIEL}")
    assert [quote.text for quote in leases.review(contract).answer(1).quotes] != [SPANIEL]
    result = correct(leases, contract, "yes", SPANIEL)
    answer = leases.answer(contract)[0]
    assert (result.outcome, answer.shaped_by) == ("adopted", (result.case,))
    assert SPANIEL in [quote.text for quote in answer.quotes]


def test_a_correction_without_a_quote_is_learned(leases):
    contract = lease_with("The Tenant may keep a pet in the apartment if it is a goldfish.")
    assert correct(leases, contract, "no").outcome == "adopted"
    assert leases.answer(contract)[0].answer == "no"


def test_words_that_her_reason_shares_with_her_quote_become_a_cue(leases):
    result = correct(leases, lease_with(SPANIEL), "yes", SPANIEL, because="mentions terriers")
    cue, _ = leases.workflow().learned("pets")
    assert (cue.kind, cue.words, result.notes) == ("cue", "terriers", ())


def test_her_reason_becomes_a_claim_that_the_judge_checks_on_other_contracts(leases):
    clause = "The Tenant may keep a pet in the apartment for an extra fee of 90 pounds a month."
    reason = "the clause says there is a fee"
    result = correct(leases, lease_with(clause), "no", clause, because=reason)
    assert (kinds(leases), result.notes) == (["step"], ())
    assert "“there is a fee”" in result.learned[0]
    other = "On paying an additional monthly charge, the Tenant may keep a cat in the apartment."
    moved = leases.answer(lease_with(other, "Larkspur"))[0]
    assert (moved.answer, moved.quotes[0].text, moved.shaped_by) == ("no", other, (result.case,))
    assert leases.answer(lease_with(PETS.statement, "Mossbank"))[0].answer == "yes"


def test_a_reason_that_is_not_about_the_clause_becomes_no_step(leases):
    clause = "The Tenant may keep a pet in the apartment if it is a goldfish."
    result = correct(leases, lease_with(clause), "no", clause, because="our partner prefers it so")
    assert (result.outcome, "step" in kinds(leases)) == ("adopted", False)
    assert "could not use it" in result.notes[0]


def test_a_condition_that_she_names_becomes_a_step(leases):
    clause = "The Tenant may keep a pet in the apartment with the consent of the Landlord."
    result = correct(leases, lease_with(clause), "no", clause, because="it needs consent")
    assert "look for a consent condition" in result.learned[0]
    assert "question_1_step_1" in leases.mermaid()
    other = "Subject to written approval, the Tenant may keep a pet in the apartment."
    assert leases.answer(lease_with(other, "Larkspur"))[0].answer == "no"
    assert leases.answer(lease_with(PETS.statement, "Mossbank"))[0].answer == "yes"


@pytest.mark.parametrize("answer", ["no", "not mentioned"])
def test_the_same_clause_with_another_answer_is_a_conflict(leases, answer):
    first = correct(leases, lease_with(SPANIEL), "yes", SPANIEL)
    second = correct(leases, lease_with(SPANIEL, "Larkspur"), answer, SPANIEL)
    assert second.outcome == "conflict"
    assert [case.case for case in second.conflict.earlier] == [first.case]


def test_a_clause_that_differs_only_in_what_the_parties_are_called_clashes_too(project):
    project.correct(SUPPLIER, CORRECTION)
    quote = project.review(RESEARCH).answer(6).quotes[0].text
    assert correct(project, RESEARCH, "no", quote, question=6).outcome == "conflict"


def test_a_negation_is_no_clash(leases):
    allowed = "The Tenant may keep a pet in the apartment during the term of this lease."
    leases.approve(lease_with(allowed), [1])
    banned = allowed.replace("may", "may not")
    assert correct(leases, lease_with(banned, "Larkspur"), "not mentioned").outcome == "adopted"
    assert all(case.passed for case in leases.test())


def test_a_refit_holds_no_party_name_and_stays_small(leases):
    clause = f"Fernhollow agrees that {SPANIEL.lower()}"
    correct(leases, lease_with(clause), "yes", clause)
    [refit] = leases.workflow().learned("pets")
    assert "spaniel" in shift_of(refit).terms
    assert "fernhollow" not in refit.model_dump_json().lower()
    assert len(json.dumps(refit.model)) < 20_000


@pytest.mark.parametrize("theirs", ["yes", "not mentioned"])
def test_a_firms_own_reading_becomes_a_step_but_not_after_one_correction(project, theirs):
    *taught, unseen = map(nda_with, BANS)
    assert project.answer(unseen)[5].answer == "no"
    for count, (contract, ban) in enumerate(zip(taught, BANS, strict=False)):
        correct(project, contract, theirs, ban, question=6)
        assert count or kinds(project, "nda-7") == ["refit"]
    assert project.answer(unseen)[5].answer == theirs
    assert project.answer(MUTUAL)[5].answer == "yes"
