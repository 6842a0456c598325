"""What she has typed is never lost, and never outlives its time. In Chromium."""

import threading

import pytest
from playwright.sync_api import expect

from tests.app.web.conftest import PATIENCE
from tests.app.web.desk import GENERAL, TOKEN, A, B, C, serving
from tests.support.quick import edit_question
from tests.support.scripted import sharing

REASON = "without consent mean yes"
PASSAGE, COPYING = sharing("without consent"), "The Recipient may copy the information."
KEPT = "JSON.stringify(sessionStorage)"
SELECT = "n => getSelection().selectAllChildren(document.querySelectorAll('#text p')[n])"


@pytest.fixture
def address(firm):
    with serving(firm) as address:
        yield address.rstrip("/")


@pytest.fixture
def tab(browser):
    """Unlike `page`, it may be answered with an error."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
        assert errors == []


def press(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name).click()


def start_correcting(page, address):
    page.goto(f"{address}/contracts/{A.id}?q=1")
    answer = page.locator("#q1")
    answer.locator(".correcting > summary").click()
    answer.get_by_label("Yes", exact=True).check()
    answer.get_by_label("Passage").fill(PASSAGE)
    answer.get_by_label("Reason").fill(REASON)
    return answer


def expect_her_words(answer, reason=REASON):
    expect(answer.get_by_label("Reason")).to_be_visible()
    expect(answer.get_by_label("Reason")).to_have_value(reason)
    expect(answer.get_by_label("Passage").first).to_have_value(PASSAGE)
    expect(answer.get_by_label("Yes", exact=True)).to_be_checked()


def sign_in(page, name):
    page.get_by_label("Your name").fill(name)
    page.locator("[type=password]").fill(TOKEN)
    press(page, "Sign in")


def test_a_correction_outlives_links_previews_and_other_approvals_until_it_is_saved(
    firm, address, page
):
    answer = start_correcting(page, address)
    answer.get_by_role("button", name="Add another passage").click()
    page.evaluate(SELECT, 2)
    expect(answer.get_by_label("Passage").last).to_have_value(COPYING)

    page.get_by_role("link", name="Learned").click()
    page.goto(f"{address}/contracts/{B.id}?q=1")
    expect(page.locator("#q1 [name=because]")).to_have_value("")
    page.goto(f"{address}/contracts/{A.id}")
    expect_her_words(answer)
    expect(answer).to_contain_text("not saved yet")
    expect(answer.get_by_label("Passage").last).to_have_value(COPYING)
    expect(answer.locator("[name=start]").last).to_have_value(str(A.text.index(COPYING)))

    page.locator("#q2 > summary").click()
    press(page, "Approve A", page.locator("#q2"))
    expect(page.locator("#q2")).to_have_attribute("open", "")
    page.locator("#q1 > summary").get_by_text("Unsaved").click()
    expect_her_words(answer)

    press(page, "Preview", answer)
    page.get_by_text("Edit the correction").click()
    page.get_by_label("Reason").fill("consent mean yes")
    page.go_back()
    expect_her_words(answer, "consent mean yes")
    press(page, "Preview", answer)
    press(page, "Cancel")
    expect_her_words(answer, "consent mean yes")

    press(page, "Preview", answer)
    press(page, "Adopt the change")
    assert [case.because for case in firm.cases()] == ["", "consent mean yes"]
    expect(answer.locator("[name=because]")).to_have_value("")
    page.go_back()
    expect(answer.locator("[name=because]")).to_have_value("")
    assert "consent" not in page.evaluate(KEPT)


def test_an_error_page_leads_back_to_her_words_but_not_to_a_stale_stamp(firm, address, tab):
    answer = start_correcting(tab, address)
    edit_question(firm, "sharing", statement="The Recipient may disclose it to anyone.")
    press(tab, "Preview", answer)
    expect(tab.get_by_role("alert")).to_contain_text("reworded")
    tab.get_by_role("link", name="Back to what you typed").click()
    expect_her_words(answer)
    wording = firm.playbook.question(1).wording
    expect(answer.locator("[name=wording]")).to_have_value(wording)

    answer.get_by_role("button", name="Discard").click()
    expect(answer.get_by_label("Reason")).to_have_value("")
    expect(answer.get_by_label("Yes", exact=True)).not_to_be_checked()
    assert REASON not in tab.evaluate(KEPT)


def test_cancel_returns_her_words_without_script(firm, serve):
    visitor = serve(firm)
    back = visitor.preview(A, GENERAL).press("Cancel")
    assert back.texts('//*[@id="sentence"][@open]//textarea') == [GENERAL]
    typed = {"answer": "yes", "quote": PASSAGE, "because": REASON}
    back = visitor.contract(A).press("Preview", '//*[@id="q1"]', **typed).press("Cancel")
    form = '//*[@id="q1"][@open]//details[@open]'
    assert back.texts(f"{form}//textarea") == [PASSAGE]
    assert back.texts(f'{form}//input[@checked or @name="because"]/@value') == ["yes", REASON]
    assert firm.cases() == []


def test_saving_one_question_keeps_another_and_a_colleagues_edit_is_not_undone(firm, address, page):
    page.goto(f"{address}/playbook")
    forms = [
        page.locator(f'form:has([name=id][value="{id}"])').first for id in ("sharing", "copies")
    ]
    for form, title in zip(forms, ("Disclosure", "Duplicates"), strict=True):
        form.evaluate("form => form.closest('details').open = true")
        form.get_by_label("Title").fill(title)
    edit_question(firm, "sharing", comment="From a colleague.")
    press(page, "Save question", forms[1])
    expect(forms[0].get_by_label("Title")).to_be_visible()
    expect(forms[0].get_by_label("Title")).to_have_value("Disclosure")
    expect(forms[0].locator("[name=comment]")).to_have_value("From a colleague.")
    assert "Duplicates" not in page.evaluate(KEPT)

    edit_question(firm, "sharing", title="Their title")
    page.reload()
    expect(forms[0]).to_contain_text("has been changed since you typed")
    forms[0].get_by_role("button", name="Discard").click()
    expect(forms[0].get_by_label("Title")).to_have_value("Their title")


def test_the_checker_never_writes_over_her_own_response(address, page):
    page.goto(f"{address}/check")
    response = page.locator("[name=response]")
    example = response.input_value()
    press(page, "Paste one")
    expect(response).to_have_value("")
    response.fill("Her own words.")
    press(page, "Paste one")
    expect(response).to_have_value("Her own words.")
    press(page, "Correct")
    expect(response).to_have_value(example)
    page.get_by_role("link", name="Paste your own").click()
    expect(response).to_have_value("")
    page.goto(f"{address}/check")
    press(page, "Paste one")
    expect(response).to_have_value("Her own words.")


def test_words_wait_through_a_sign_in_for_their_author_alone(firm, tab):
    with serving(firm, token=TOKEN) as address:
        tab.goto(address)
        sign_in(tab, "associate")
        answer = start_correcting(tab, address.rstrip("/"))
        here = tab.url
        press(tab, "Preview", answer)
        for name in ("associate", "partner"):
            [session] = [c["name"] for c in tab.context.cookies() if "session" in c["name"]]
            tab.context.clear_cookies(name=session)
            press(tab, "Adopt the change" if name == "associate" else "Preview")
            sign_in(tab, name)
            tab.goto(here)
            assert TOKEN not in tab.evaluate(KEPT)
            if name == "associate":
                expect_her_words(answer)
        assert REASON not in tab.evaluate(KEPT)
        assert firm.cases() == []

        start_correcting(tab, address.rstrip("/"))
        tab.locator(".masthead summary").click()
        press(tab, "Sign out")
        assert REASON not in tab.evaluate(KEPT)


def test_words_go_with_their_contract_whoever_erases_it(firm, address, page):
    start_correcting(page, address)
    page.goto(f"{address}/contracts/{B.id}")
    page.keyboard.press("t")
    page.get_by_label("One correction a line").fill("On the other contract")
    firm.forget(A)
    with page.expect_response("**/forgotten?*"):
        page.goto(address)
    for _ in range(100):
        if REASON not in (kept := page.evaluate(KEPT)):
            break
        page.wait_for_timeout(50)
    assert REASON not in kept
    assert "On the other contract" in kept


@pytest.fixture
def held(firm, monkeypatch):
    """Reviews wait until this is set."""
    go, reader = threading.Event(), firm.workspace.engine.own_reader
    read = reader.read
    monkeypatch.setattr(reader, "read", lambda *given: go.wait(60) and read(*given))
    yield go
    go.set()


def test_a_batch_resets_no_filter_that_she_has_changed(firm, address, held, page):
    page.goto(address)
    file = {"name": C.name, "mimeType": "text/plain", "buffer": C.text.encode()}
    page.locator("[type=file]").first.set_input_files(file)
    expect(page.locator("#matrix")).to_contain_text("Waiting for review")
    page.locator("#matrix [name=name]").fill("b.t")
    page.locator("#matrix [name=answer]").select_option("no")
    page.get_by_role("heading", name="Contracts").click()
    held.set()
    expect(page.locator("#matrix")).not_to_contain_text("Waiting for review")
    expect(page.locator("#matrix [name=name]")).to_have_value("b.t")
    expect(page.locator("#matrix [name=answer]")).to_have_value("no")


@pytest.mark.parametrize("session_ends", [False, True])
def test_the_poller_says_what_happened_and_reloads_over_no_typing(firm, held, tab, session_ends):
    edit_question(firm, "copies", statement="The Recipient may copy it.")
    with serving(firm, token=TOKEN) as address:
        tab.goto(f"{address.rstrip('/')}/contracts/{A.id}")
        sign_in(tab, "associate")
        press(tab, "Refresh")
        tab.keyboard.press("t")
        field = tab.get_by_label("One correction a line")
        field.fill("Half a thou")
        if session_ends:
            tab.context.clear_cookies()
        held.set()
        said = "Your session has ended" if session_ends else "The review has finished"
        expect(tab.get_by_role("alert")).to_contain_text(said)
        expect(field).to_be_focused()
        expect(field).to_have_value("Half a thou")
