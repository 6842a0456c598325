"""Signing in, sessions, limits on guessing, and the pages for people."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from corrigenda import Project
from corrigenda.core.errors import GuessingError, RoleError
from corrigenda.project.accounts import door
from corrigenda.web import create_app
from tests.app.web.desk import GENERAL, TOKEN, A, B, Visitor, serving
from tests.project.test_waiting import read_only
from tests.support.quick import edit_question, quick_project
from tests.support.staff import PASSWORD, contents, hire, quick_hashes, sign_in

NEW = "a wholly new password"


@pytest.fixture
def scripted(tmp_path):
    with quick_hashes(), quick_project(tmp_path / "project") as project:
        for contract in (A, B):
            project.review(contract)
        yield project


@pytest.fixture
def firm(scripted):
    return hire(scripted)


def status(visitor, **options):
    """Of a request from another client, which has only what is given."""
    with Visitor(visitor.base_url, **options) as other:
        return other.get("/api/contracts").status_code


def bearer(token, **headers):
    return {"Authorization": f"Bearer {token}", **headers}


def guess(visitor, name, password="not the password", address="192.0.2.1"):
    """The status of a sign-in, as the desk's own proxy would pass it on from that address."""
    with Visitor(visitor.base_url, headers={"X-Forwarded-For": address}) as other:
        return sign_in(other, name, password).status


def test_she_acts_as_herself_whatever_else_is_said(firm, visitor):
    sign_in(visitor, "REVIEWER")
    visitor.cookies.set(f"corrigenda_name_{visitor.base_url.port}", "admin")
    visitor.contract(A).press("Approve", '//*[@id="q1"]')
    token = bearer(firm.new_token("teacher"))
    visitor.post(
        f"/api/contracts/{B.id}/approvals?by=admin", json={"questions": [1]}, headers=token
    )
    assert [case.by for case in firm.cases()] == ["reviewer", "teacher"]


@pytest.mark.parametrize("ending", ["sign out", "sign in again", "removal", "new password"])
def test_a_copied_cookie_ends_with_its_session(firm, visitor, ending):
    page, copied = sign_in(visitor, "teacher"), dict(visitor.cookies)
    assert status(visitor, cookies=copied) == 200
    if ending == "sign out":
        page.press("Sign out")
    elif ending == "sign in again":
        sign_in(visitor, "viewer")
    elif ending == "removal":
        firm.remove_account("teacher")
        firm.add_account("teacher", "teacher", password=PASSWORD)
    else:
        firm.set_password("teacher", PASSWORD)
    assert status(visitor, cookies=copied) == 401


def test_a_shared_tokens_session_ends_on_the_server_too(scripted, serve):
    visitor = serve(scripted, token=TOKEN)
    page = visitor.open("/").press("Sign in", name="partner", token=TOKEN)
    copied = dict(visitor.cookies)
    [session] = (value for name, value in copied.items() if "session" in name)
    assert door.Door(scripted, TOKEN).has_shared_session(session)
    assert not door.Door(scripted, TOKEN + "2").has_shared_session(session)
    page.press("Sign out")
    assert status(visitor, cookies=copied) == 401


def test_a_read_only_project_has_sessions_and_limits(firm, tmp_path):
    folder = firm.folder
    firm.close()
    with (
        read_only(folder, tmp_path / "view") as view,
        Project(view) as project,
        serving(project) as address,
        Visitor(address) as visitor,
    ):
        page, copied = sign_in(visitor, "viewer"), dict(visitor.cookies)
        assert status(visitor, cookies=copied) == 200
        page.press("Sign out")
        assert status(visitor, cookies=copied) == 401
        assert [guess(visitor, "admin") for _ in range(6)] == [401] * 5 + [429]


def test_accounts_take_effect_at_once_and_the_desk_never_falls_open(scripted, serve):
    plain, shared = serve(scripted), serve(scripted, token=TOKEN)
    shared.open("/").press("Sign in", name="partner", token=TOKEN)

    def ways_in():
        others = {"cookies": dict(shared.cookies)}, {"headers": bearer(TOKEN)}
        return [status(plain), *(status(shared, **way) for way in others)]

    assert ways_in() == [200] * 3
    hire(scripted)
    assert ways_in() == [401] * 3
    assert status(plain, headers=bearer(scripted.new_token("viewer"), Host="desk.example")) == 200
    scripted.workspace.store.db.execute("DELETE FROM accounts")
    assert ways_in() == [401] * 3


def test_a_new_role_applies_at_once(firm, visitor):
    sign_in(visitor, "teacher")
    preview = visitor.preview(A, GENERAL)
    firm.set_role("teacher", "viewer")
    assert (preview.press("Adopt").status, firm.cases(), firm.pending()) == (403, [], [])


def test_guesses_at_a_name_are_limited_alike_whether_or_not_it_exists(firm, serve, monkeypatch):
    visitor = serve(firm)
    for name in ("admin", "nobody"):
        with ThreadPoolExecutor(8) as pool:
            tries = [pool.submit(guess, visitor, name, address=f"192.0.2.{n}") for n in range(8)]
        assert sorted(each.result() for each in tries) == [401] * 5 + [429] * 3
    with Project(firm.folder) as restarted, pytest.raises(GuessingError, match="15 minutes"):
        door.Door(restarted).by_password("ADMIN", PASSWORD, "192.0.2.99")
    assert guess(visitor, "teacher", PASSWORD) == 200
    firm.set_password("admin", NEW)
    assert guess(visitor, "admin", NEW) == 200
    pages = (sign_in(visitor, name, "wrong").text for name in ("viewer", "someone"))
    assert len(set(pages)) == 1
    monkeypatch.setattr(door, "GUESS_SECONDS", 0)
    assert {guess(visitor, "reviewer") for _ in range(6)} == {401}


def test_guesses_from_an_address_are_limited(firm, visitor, monkeypatch):
    monkeypatch.setattr(door, "GUESSES_FROM_AN_ADDRESS", 3)
    for n in range(3):
        assert guess(visitor, "viewer", PASSWORD, "2001:db8::1") == 200
        assert guess(visitor, f"name {n}", address=f"2001:db8::{n}") == 401
    assert guess(visitor, "viewer", PASSWORD, "2001:db8::99") == 429
    assert guess(visitor, "viewer", PASSWORD, "2001:db8:1::1") == 200


def test_guesses_at_the_shared_token_are_limited(scripted, serve):
    visitor = serve(scripted, token=TOKEN)

    def ask(token, **headers):
        return visitor.get("/api/project", headers=bearer(token, **headers)).status_code

    assert {ask("a stale token") for _ in range(25)} == {401}
    assert [ask(f"guess {n}") for n in range(20)] == [401] * 19 + [429]
    assert visitor.open("/").press("Sign in", name="partner", token=TOKEN).status == 429
    assert (ask(TOKEN), ask(TOKEN, **{"X-Forwarded-For": "192.0.2.1"})) == (429, 200)


def test_a_form_sent_after_the_session_ended_leads_back_to_its_page(firm, visitor):
    sign_in(visitor, "teacher")
    preview, here = visitor.preview(A, GENERAL), f"/contracts/{A.id}"
    firm.set_password("teacher", PASSWORD)
    before, origin = contents(firm), str(visitor.base_url).rstrip("/")
    for referer, back in (
        (f"{origin}{here}?q=2", f"{here}?q=2"),
        (f"{origin}/people/role", "/people"),
        (f"{origin}0{here}", "/"),
        (f"http://other.example{here}", "/"),
    ):
        visitor.headers["Referer"] = referer
        page = preview.press("Adopt")
        assert (page.url.params["back"], "nothing was saved" in page.text) == (back, True)
    assert contents(firm) == before
    assert visitor.get("/", headers={"X-Poll": "1"}).status_code == 401


def test_she_changes_her_own_password_and_token(firm, visitor):
    sign_in(visitor, "viewer")
    copied, page = dict(visitor.cookies), visitor.open("/account")
    for current, new, again, said in (
        ("wrong", NEW, NEW, "not your present password"),
        (PASSWORD, NEW, "other", "differ"),
        (PASSWORD, "short", "short", "needs 12"),
        (PASSWORD, NEW, NEW, "Your password was changed"),
    ):
        assert said in page.press("Change", current=current, password=new, again=again).text
    assert (status(visitor, cookies=copied), guess(visitor, "viewer", NEW)) == (401, 200)

    [token] = page.press("Make a token").texts("//main//code")
    assert token not in visitor.open("/account").text
    assert status(visitor, headers=bearer(token)) == 200
    assert visitor.get("/account", headers=bearer(token)).status_code == 403
    visitor.open("/account").press("Revoke")
    assert status(visitor, headers=bearer(token)) == 401


def test_an_admin_manages_people(firm, visitor):
    sign_in(visitor, "admin")
    name = '"><blink>Trainee'
    page = visitor.open("/people").press("Add", name=name, password="short")
    assert (page.status, page.texts('//*[@id="add"]//*[@name="name"]/@value')) == (400, [name])
    page, hers = page.press("Add", password=NEW), '//*[@id="person-5"]'
    assert (name in page.text, page.html.xpath("//blink")) == (True, [])
    assert "is now a teacher" in page.press("Change role", hers, role="teacher").text
    page.press("Set password", hers, password=PASSWORD)
    assert guess(visitor, name, PASSWORD) == 200
    token = firm.new_token(name)
    visitor.open("/people").press("Revoke", hers)
    assert status(visitor, headers=bearer(token)) == 401
    assert "Removed. By admin" in page.press("Remove", hers).text
    assert guess(visitor, name, PASSWORD) == 401
    assert "is the last admin" in page.press("Remove", '//*[@id="person-1"]').text


def test_the_first_admin_is_made_on_loopback_but_not_with_a_shared_token(scripted, serve):
    shared, local = serve(scripted, token=TOKEN), serve(scripted)
    page = shared.open("/").press("Sign in", name="partner", token=TOKEN)
    form = {"name": "partner", "password": NEW, "again": NEW}
    csrf = {"csrf": page.texts('//*[@name="csrf"]/@value')[0]}
    assert (shared.post("/people", data=form | csrf).status_code, scripted.accounts()) == (403, [])
    assert "Signed in as partner, admin" in local.open("/people").press("Turn", **form).text


def test_the_desks_own_work_is_never_the_keepers(firm, visitor, monkeypatch):
    edit_question(firm, "copies", by="admin", title="Copying")
    monkeypatch.setenv("CORRIGENDA_USER", "whoever started the desk")
    sign_in(visitor, "reviewer")
    visitor.post("/api/refresh")
    assert [visitor.finish()[key] for key in ("done", "failures")] == [2, []]
    monkeypatch.delenv("CORRIGENDA_USER")
    own = create_app(firm).state.desk.project
    for attempt in (own.relearn, lambda: own.relearn(by="reviewer")):
        with pytest.raises(RoleError, match="needs a teacher"):
            attempt()


def test_a_reviewer_sends_a_correction_and_a_teacher_adopts_it(firm, visitor, page):
    def enter(name):
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()

    page.goto(f"{visitor.base_url}/contracts/{A.id}?q=1")
    enter("reviewer")
    page.locator("#q1 .correcting > summary").click()
    page.locator("#q1").get_by_role("radio", name="Yes").check()
    page.locator("#q1").get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Send to a teacher").click()
    expect(page.get_by_text("Sent to a teacher")).to_be_visible()
    assert firm.cases() == []
    expect(page.locator("#q1")).to_contain_text("reviewer proposes “yes”")
    expect(page.locator("#q2")).not_to_contain_text("proposes")
    page.locator("#q1").get_by_role("link", name="Decisions").click()
    expect(page.get_by_text("A teacher decides")).to_be_visible()
    expect(page.get_by_role("button", name="Preview and confirm")).to_have_count(0)

    page.get_by_text("Signed in as").click()
    page.get_by_role("button", name="Sign out").click()
    enter("teacher")
    page.get_by_role("link", name="Decisions").first.click()
    page.get_by_role("button", name="Preview and confirm").click()
    page.get_by_role("button", name="Adopt the change").click()
    page.get_by_role("link", name="Learned").click()
    expect(page.get_by_text("teacher (proposed by reviewer)")).to_be_visible()
