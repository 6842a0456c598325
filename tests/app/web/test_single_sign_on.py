"""Against a real provider: see tests/support/oidc/provider.mjs for the people that it knows."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from corrigenda import CorrigendaError
from corrigenda.project.accounts.provider import SECRET
from tests.app.web.desk import A, Page, Visitor, serving
from tests.support.quick import quick_project
from tests.support.samples import ROOT
from tests.support.staff import hire, quick_hashes

PROVIDER = ROOT / "tests/support/oidc"
FAILED = "Signing in with Firm ID did not work"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    ready = shutil.which("node") and (PROVIDER / "node_modules").is_dir()
    if not ready and os.environ.get("CI") != "true":
        pytest.skip("needs Node.js, and `npm ci` in tests/support/oidc")
    assert ready, "CI must have Node.js and the provider"
    with ExitStack() as stack:
        stack.enter_context(quick_hashes())
        project = hire(stack.enter_context(quick_project(tmp_path_factory.mktemp("sso") / "p")))
        project.review(A)
        desk = stack.enter_context(serving(project))
        command = ["node", PROVIDER / "provider.mjs", f"{desk}/sign-in/oidc/callback"]
        provider = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(provider.kill)
        yield project, desk, provider.stdout.readline().strip()


@pytest.fixture
def firm(running, monkeypatch):
    """The project, with one person invited."""
    project, _, issuer = running
    monkeypatch.delenv("CORRIGENDA_USER")
    monkeypatch.setenv(SECRET, "the-client-secret")
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    project.configure(oidc={"issuer": issuer, "client_id": "desk", "name": "Firm ID"})
    project.add_account("Associate", "reviewer", email="associate@firm.example")
    yield project
    project.remove_account("Associate")


@pytest.fixture
def browse(running, firm):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Visitor(running[1]))


def callback(visitor, login, **changed):
    """Signs in at the provider, and gives the address that it sends her back to."""
    leaving = httpx.URL(visitor.get("/sign-in/oidc", follow_redirects=False).headers["location"])
    assert leaving.params["code_challenge_method"] == "S256"
    form = visitor.get(leaving.copy_merge_params(changed))
    resume = visitor.get(form.url, params={"login": login}, follow_redirects=False).next_request
    return visitor.send(resume, follow_redirects=False).next_request.url


def arrive(visitor, login, **changed):
    return Page(visitor, visitor.get(callback(visitor, login, **changed)))


def who(visitor):
    return visitor.get("/api/me").json().get("name")


def test_she_signs_in_with_chromium_and_lands_where_she_was_going(running, firm, page):
    page.goto(f"{running[1]}/contracts/{A.id}?q=2")
    page.get_by_role("link", name="Sign in with Firm ID").click()
    assert page.url.startswith(running[2])
    page.get_by_label("Login").fill("id-1")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Signed in as Associate, reviewer")).to_be_visible()
    assert page.url == f"{running[1]}/contracts/{A.id}?q=2"
    assert firm.account_changes()[-1].what == f"Linked to id-1 at {running[2]}."


def test_only_an_invited_and_verified_address_is_linked(firm, browse):
    for login, said in (("id-2", "vouches for no e-mail"), ("id-4", "has no invitation")):
        page = arrive(visitor := browse(), login)
        assert (page.status, said in page.text, who(visitor)) == (401, True, None)
    assert not any(account.linked for account in firm.accounts())


def test_once_linked_the_address_lets_nobody_else_in(firm, browse):
    first, namesake, again = browse(), browse(), browse()
    for visitor, login in ((first, "id-1"), (namesake, "id-3"), (again, "id-1")):
        arrive(visitor, login)
    assert [who(first), who(namesake), who(again)] == ["Associate", None, "Associate"]

    firm.invite("Associate", "associate@firm.example")
    arrive(namesake := browse(), "id-3")
    assert [who(first), who(namesake)] == [None, "Associate"]


def test_an_identifier_counts_only_at_its_own_issuer(running, firm, browse):
    for issuer, name in (("https://provider.example", None), (running[2], "Associate")):
        firm.configure(oidc={"issuer": issuer})
        firm.invite("Associate", subject="id-2")
        firm.configure(oidc={"issuer": running[2]})
        arrive(visitor := browse(), "id-2")
        assert who(visitor) == name


@pytest.mark.parametrize(
    ("changed", "cause"),
    [("state", "MismatchingState"), ("nonce", "nonce"), ("code_challenge", "invalid_grant")],
)
def test_a_reply_to_another_request_is_refused(browse, caplog, changed, cause):
    page = arrive(visitor := browse(), "id-1", **{changed: "x" * 43})
    assert (FAILED in page.text, cause in caplog.text, who(visitor)) == (True, True, None)


def test_a_reply_works_once_and_only_in_the_browser_that_asked(browse):
    visitor, other = browse(), browse()
    address = callback(visitor, "id-1")
    assert (other.get(address).status_code, who(other)) == (401, None)
    other.cookies.update(visitor.cookies)
    assert (visitor.get(address).status_code, who(visitor)) == (200, "Associate")
    assert (other.get(address).status_code, who(other)) == (401, None)


def test_a_provider_that_refuses_or_is_misconfigured_is_one_line(
    running, firm, browse, monkeypatch
):
    assert FAILED in arrive(browse(), "declined").text
    monkeypatch.setenv(SECRET, "another-secret")
    assert FAILED in arrive(browse(), "id-1").text
    firm.configure(oidc={"issuer": running[2].replace("localhost", "127.0.0.1")})
    assert FAILED in browse().open("/sign-in/oidc").text
    with pytest.raises(CorrigendaError, match="must start with https"):
        firm.configure(oidc={"issuer": "http://provider.example"})
