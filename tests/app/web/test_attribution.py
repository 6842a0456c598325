"""Who said what, at the desk and through its API."""

import pytest

from corrigenda import Correction
from tests.app.web.desk import GENERAL, TOKEN, A, B
from tests.app.web.test_learning import editor
from tests.support.quick import edit_question
from tests.support.scripted import nda, sharing

Q1 = '//*[@id="q1"]'


@pytest.fixture
def scripted(firm):
    return firm


def test_adopt_never_ignores_an_edit_to_the_form(scripted, visitor):
    again = visitor.preview(A, GENERAL).press("Adopt", only_here="on")
    assert ("You edited the correction" in again.text, scripted.cases()) == (True, [])
    assert again.html.xpath('//form[.//input[@name="preview"]]//input[@name="only_here"]/@checked')
    again.press("Preview").press("Save the answer")
    assert ([case.only_here for case in scripted.cases()], scripted.workflow().number) == (
        [True],
        1,
    )


def test_a_preview_shows_the_passage_and_never_says_that_it_was_saved(visitor):
    preview = visitor.preview(A, "Q1 yes")
    assert preview.texts("//section/blockquote/p") == [sharing("without consent")]
    assert ("would be saved" in preview.text, "was saved" in preview.text) == (True, False)


def test_the_second_reviewers_name_is_really_kept(scripted, visitor, partner):
    visitor.preview(A, GENERAL).press("Adopt")
    preview = partner.preview(A, GENERAL)
    assert "takes the place" not in preview.text
    assert "Corrected by partner" in preview.press("Save the answer").texts(Q1)[0]
    assert "Agrees with a colleague" in visitor.open("/learned").text


def test_a_rewording_is_signed_and_she_can_say_that_it_means_the_same(scripted, visitor, partner):
    scripted.approve(A, [1])
    scripted.approve(B, [1])
    saved = partner.open("/playbook").press("Save", editor("sharing"), title="Passing on")
    assert "outdates 2 confirmed answers" in saved.text
    [change] = visitor.open("/learned").texts('//*[@id="change-2"]')
    assert "partner" in change and "the title changed from “Sharing” to “Passing on”" in change
    assert "Does it mean the same?" in visitor.contract(A).texts(Q1)[0]

    seen = visitor.open("/decisions").press("This one still holds")
    assert [case.outdated for case in scripted.cases()] == [False, True]
    edit_question(scripted, "sharing", statement="Nothing may be passed on.")
    assert seen.press("The meaning is the same").status == 409
    assert [case.outdated for case in scripted.cases()] == [True, True]


def test_a_correction_typed_under_an_earlier_wording_is_not_saved(scripted, visitor):
    preview = visitor.contract(A).press("Preview", Q1, answer="yes")
    edit_question(scripted, "sharing", statement="Nothing may be passed on.")
    assert (preview.press("Adopt").status, scripted.cases()) == (409, [])


def test_a_new_question_does_not_take_a_removed_ones_id(scripted, visitor):
    scripted.approve(A, [2])
    page = visitor.open("/playbook").press("Remove", editor("copies"))
    page.press("Add question", title="Copies", statement="Copies must be returned.")
    assert (scripted.playbook.question(2).id, scripted.rewordings()) == ("copies-2", [])


def test_a_settlement_is_reopened_from_the_log(scripted, visitor, partner):
    scripted.approve(nda("twin.txt", "without consent"), [1])
    scripted.correct(A, GENERAL)
    assert "Settled." in partner.open("/decisions").press("Follow the new").text
    assert "Follow the new" in visitor.open("/learned").press("Reopen the conflict").text


def test_the_api_signs_edits_and_reaffirms(scripted, serve):
    client = serve(scripted, token=TOKEN)
    client.headers["Authorization"] = f"Bearer {TOKEN}"
    scripted.approve(A, [1])
    for query, name in (("?by=partner", "partner"), ("", "an unnamed caller of the API")):
        body = client.get("/api/playbook").json()
        body["playbook"]["questions"][0]["title"] += "!"
        client.put(f"/api/playbook{query}", json=body)
        assert client.get("/api/changes").json()[-1]["by"] == name
    [rewording] = client.get("/api/rewordings").json()
    body = {"was": rewording["was"], "now": rewording["now"]}
    done = client.post("/api/questions/1/reaffirm?by=partner", json=body).json()
    assert [case["outdated"] for case in done["restored"]] == [False]


def test_the_api_shows_what_a_stale_pending_correction_would_replace(scripted, visitor):
    [held] = scripted.correct(A, GENERAL, pending=True, by="agent")
    scripted.approve(A, [1], by="partner")
    assert "take the place of partner’s approval" in visitor.open("/decisions").text
    refused = visitor.post(f"/api/pending/{held.pending}/accept", json={})
    assert (refused.status_code, refused.json()["replaces"][0]["by"]) == (409, "partner")


@pytest.mark.parametrize("because", ["It needs consent", "It needs consent."])
def test_her_reason_ends_with_one_stop(scripted, because):
    scripted.correct(A, Correction(question=1, answer="not mentioned", because=because))
    assert scripted.saved(A).answer(1).reasons[0].endswith(": It needs consent.")
    assert scripted.log()[-1].why.endswith("because It needs consent.")


def test_every_page_tells_namesakes_apart_by_their_folders(scripted, visitor):
    larch, quay = (nda(f"{client}/NDA.txt", f"to {client}") for client in ("Larch", "Quay"))
    for contract in (larch, quay):
        scripted.review(contract)
    scripted.correct(larch, "Q1 not mentioned", only_here=True)
    scripted.correct(larch, "Q2 not mentioned", pending=True)
    for page in ("", "/forget", "/redline", "/changes", "/name"):
        [heading] = visitor.open(f"/contracts/{larch.id}{page}").texts("//main/header/div[1]")
        assert "Larch" in heading, page
    for page in ("/learned", "/decisions"):
        assert "Larch/NDA.txt" in visitor.open(page).texts("//main//a"), page
