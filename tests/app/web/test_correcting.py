import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from corrigenda import Correction
from tests.app.web.desk import GENERAL, A, B, C
from tests.support.scripted import nda, says_yes, sharing

Q1 = '//*[@id="q1"]'


def moved(page):
    return page.texts('//ul[@class="moves"]/li/a')


def test_a_preview_shows_tests_and_moves_and_saves_nothing(scripted, visitor):
    preview = visitor.preview(A, GENERAL)
    assert preview.texts('//ul[@class="tests"]/li/@class') == ["held"] * 4
    assert moved(preview) == ["b.txt"]
    assert (scripted.cases(), scripted.workflow().number) == ([], 1)

    saved = preview.press("Adopt the change")
    assert "Saved. Change adopted." in saved.text
    assert [(c.answer, c.by, c.words) for c in scripted.cases()] == [("yes", "associate", GENERAL)]
    saved.press("Refresh now")
    assert [(m["file"], m["after"]) for m in visitor.finish()["moves"]] == [("b.txt", "yes")]
    assert "Shaped by associate’s correction on a.txt" in visitor.contract(B).text


def test_the_form_picks_the_repeated_passage_that_she_selected(scripted, visitor):
    passage = "It may be\nshared."
    twice = A.model_copy(update={"text": f"{A.text}{passage} Again. {passage}\n"})
    scripted.review(twice)
    start = twice.text.rindex(passage)
    fields = {"answer": "yes", "quote": passage.replace("\n", "\r\n"), "start": start}
    visitor.contract(twice).press("Preview", Q1, only_here="on", **fields).press("Save the answer")
    [case] = scripted.cases()
    assert (case.quotes[0].start, case.quotes[0].text, case.only_here) == (start, passage, True)


def test_a_refused_correction_keeps_what_she_typed(scripted, visitor):
    fields = {"answer": "yes", "quote": "Anyone may have it.", "because": "firm policy"}
    page = visitor.contract(A).press("Preview", Q1, **fields)
    assert (page.status, "your quote is not in a.txt" in page.text) == (400, True)
    assert not page.html.xpath('//button[contains(., "Adopt") or contains(., "Save the")]')
    page.press("Preview", quote=sharing("without consent")).press("Adopt")
    assert [(case.answer, case.because) for case in scripted.cases()] == [("yes", "firm policy")]


def test_a_stale_preview_with_another_result_is_shown_again(scripted, visitor):
    preview = visitor.preview(A, GENERAL)
    scripted.review(nda("late.txt", "ever without consent"))
    again = preview.press("Adopt")
    assert (again.status, "The project changed while you were reading" in again.text) == (409, True)
    assert (sorted(moved(again)), scripted.cases()) == (["b.txt", "late.txt"], [])
    assert "Change adopted" in again.press("Adopt").text


def test_a_stale_preview_with_the_same_result_is_adopted(scripted, visitor, partner):
    preview = visitor.preview(A, GENERAL)
    partner.contract(B).press("Approve", '//*[@id="q2"]')
    assert "Change adopted" in preview.press("Adopt").text
    assert [case.by for case in scripted.cases()] == ["partner", "associate"]


def test_a_colleagues_answer_is_never_replaced_unseen(scripted, visitor, partner):
    preview = visitor.preview(A, GENERAL)
    partner.contract(A).press("Approve", Q1)
    again = preview.press("Adopt")
    assert "takes the place of partner’s approval, “no”" in again.text
    assert [case.by for case in scripted.cases()] == ["partner"]


def test_two_people_correcting_at_once_lose_nothing(scripted, visitor, partner):
    scripted.review(C)
    previews = [
        visitor.preview(A, GENERAL),
        partner.preview(C, says_yes("save under a court order")),
    ]
    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(lambda preview: preview.press("Adopt"), previews))
    assert ["Change adopted" in page.text for page in pages] == [True, True]
    assert {(c.by, c.file) for c in scripted.cases()} == {
        ("associate", "a.txt"),
        ("partner", "c.txt"),
    }
    assert [case.passed for case in scripted.test()] == [True, True]


def test_only_the_answer_that_she_saw_is_approved_or_retracted(scripted, visitor, partner):
    seen = visitor.contract(B)
    scripted.correct(A, GENERAL)
    scripted.refresh()
    assert "changed while you were looking" in seen.press("Approve", Q1).text
    assert len(scripted.cases()) == 1

    visitor.contract(B).press("Approve", Q1)
    asked = visitor.open(address := f"/contracts/{B.id}/retract?question=1")
    partner.preview(B, 'Question 1 needs to be "not mentioned".').press("Adopt")
    assert "changed while you were looking" in asked.press("Retract").text
    assert scripted.saved(B).answer(1).answer == "not mentioned"
    assert "Retracted question 1" in visitor.open(address).press("Retract").text
    assert [case.kind for case in scripted.cases()] == ["correction", "approval"]


def test_approving_all_takes_only_the_passed(scripted, visitor, reader):
    reader.confidence = 0.4
    scripted.correct(A, GENERAL)
    scripted.refresh()
    assert [a.status for a in scripted.saved(B).answers] == ["needs_review", "passed"]
    visitor.contract(B).press("Approve the 1 passed")
    assert [a.status for a in scripted.saved(B).answers] == ["needs_review", "confirmed"]


def test_an_agents_correction_waits_for_a_person(scripted, visitor, partner):
    scripted.correct(A, GENERAL, by="agent", pending=True)
    scripted.correct(B, Correction(question=2, answer="no"), by="agent", pending=True)
    decisions = visitor.open("/decisions")
    assert decisions.texts('//*[@class="tally"]') == ["2"]
    preview = decisions.press("Preview and confirm")
    assert (moved(preview), scripted.cases()) == (["b.txt"], [])
    preview.press("Adopt")
    assert preview.press("Adopt").status == 404
    assert "Nothing waits" in partner.open("/decisions").press("Dismiss").text
    assert [(case.by, case.file) for case in scripted.cases()] == [("associate", "a.txt")]


@pytest.mark.parametrize(("keep", "taught"), [("new", "yes"), ("earlier", "no")])
def test_a_conflict_is_settled_with_both_passages_in_view(scripted, visitor, keep, taught):
    scripted.approve(nda("twin.txt", "without consent"), [1], by="partner")
    page = visitor.preview(A, GENERAL).press("Save the answer")
    assert page.url.path == "/decisions"
    assert page.texts('//*[@class="side"]//*[@class="verdict"]') == ["No", "Yes"]
    assert page.texts('//*[@class="side"]//blockquote/p') == [sharing("without consent")] * 2
    page.press(f"Follow the {keep}")
    assert (scripted.conflicts(), scripted.review(B).answer(1).answer) == ([], taught)


def test_a_change_shows_its_author_reason_and_tests_and_can_be_undone(scripted, visitor):
    scripted.correct(A, GENERAL, by="partner")
    page = visitor.open("/learned")
    [change] = page.texts('//*[@id="change-2"]')
    assert all(words in change for words in ("partner", GENERAL, "4 tests passed; 1 answer moved"))
    assert "Taken back" in page.press("Undo").texts('//*[@id="change-2"]')[0]
    assert (scripted.cases(), scripted.workflow().learned("sharing")) == ([], ())
    assert "already been taken back" in page.press("Undo").text


def test_pages_answer_while_a_correction_is_being_tested(visitor, partner, reader):
    read, started, release = reader.read, threading.Event(), threading.Event()
    reader.read = lambda *args: (started.set(), release.wait(60)) and read(*args)
    with ThreadPoolExecutor() as pool:
        preview = pool.submit(visitor.preview, A, GENERAL)
        assert started.wait(60)
        statuses = [partner.open(path).status for path in ("/", "/learned", f"/contracts/{A.id}")]
        assert (statuses, preview.done()) == ([200] * 3, False)
        release.set()
        assert moved(preview.result()) == ["b.txt"]
