"""A retraction asks first, and can be undone."""

import pytest
from playwright.sync_api import expect

from tests.app.web.desk import GENERAL, A, B, serving


@pytest.fixture
def firm(firm):
    firm.correct(A, GENERAL, by="partner")
    return firm


def test_r_asks_before_it_withdraws_a_colleagues_correction_and_undo_brings_it_back(firm, page):
    with serving(firm) as address:
        page.goto(f"{address.rstrip('/')}/contracts/{A.id}?q=1")
        with page.expect_event("load"):
            page.keyboard.press("r")
        page.keyboard.press("r")
        expect(page.get_by_role("heading", level=1)).to_have_text("Retract partner’s answer?")
        expect(page.locator("form.card")).to_contain_text(firm.log()[-1].learned[0])
        assert len(firm.cases()) == 1

        page.get_by_role("button", name="Retract it").click()
        expect(page.locator("main > .notice")).to_contain_text("Retracted question 1")
        assert (firm.cases(), firm.review(B).answer(1).answer) == ([], "no")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("main > .notice")).to_contain_text(
            "partner’s correction, “yes”, stands"
        )
    assert ([case.by for case in firm.cases()], firm.review(B).answer(1).answer) == (
        ["partner"],
        "yes",
    )


def test_the_log_offers_the_undo_until_it_is_done_and_names_who_did_it(firm, serve):
    visitor = serve(firm)
    offered = visitor.open("/learned").press("Undo change 2")
    visitor.open("/learned").press("Let it stand again")
    page = visitor.open("/learned")
    assert "Reinstated on question 1. Sharing associate" in page.text
    assert "Let it stand again" not in page.text
    assert "already been undone" in offered.press("Undo", '//*[@role="status"]').text


def test_a_program_can_undo_a_retraction(firm, serve):
    visitor = serve(firm)
    number = visitor.delete(f"/api/contracts/{A.id}/confirmations/1").json()["retraction"]
    done = visitor.post(f"/api/retractions/{number}/undo?by=clerk").json()
    assert [case["by"] for case in done["restored"]] == ["partner"]
    assert [entry.by for entry in firm.log() if entry.kind == "reinstated"] == ["clerk"]
