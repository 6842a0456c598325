"""Every route, as every role and signed out. A new route needs one line in `ROUTES`."""

import re
import sqlite3
import threading
from contextlib import ExitStack, closing
from typing import NamedTuple
from urllib.parse import urlsplit

import lxml.html
import pytest
from fastapi.routing import iter_route_contexts

from corrigenda import File
from corrigenda.core.accounts import ROLES
from corrigenda.web import create_app, guard
from corrigenda.web.checker import scenarios
from corrigenda.web.confirmations import stamp
from corrigenda.web.permissions import role_for
from corrigenda.web.playbook_edits import version_of
from tests.app.web.desk import GENERAL, TOKEN, A, B, C, Visitor, serving
from tests.core.documents.files import column, pdf
from tests.support.quick import edit_question, quick_project
from tests.support.scripted import nda, says_yes, sharing
from tests.support.staff import PASSWORD, contents, hire, quick_hashes, sign_in


class Try(NamedTuple):
    """A request that works. A string of the form "{name}" in it is one of the office's `facts`."""

    role: str
    body: dict = {}  # noqa: RUF012
    query: dict = {}  # noqa: RUF012
    status: int | None = None
    """What those who may use it get, if that is no success."""
    desk_only: bool = False
    """It calls no `Project` method that needs the role, so only web/permissions.py guards it."""


FILE = {"file": ("new.txt", nda("new.txt", "to rivals").text.encode())}
SHEET = {"file": ("ours.csv", b"Issue,Question\nReturn,Copies must be returned.\n")}
NEW = {"password": "a wholly new password", "again": "a wholly new password"}
WRITE = {"question": "{scenario_question}", "source": "{scenario_source}", "kind": "correct"}
ROUTES = {
    "GET /static/desk.css": Try("anyone"),
    "GET /sign-in": Try("anyone"),
    "POST /sign-in": Try("anyone", {"name": "viewer", "password": PASSWORD}),
    "GET /sign-in/oidc": Try("anyone", status=404),
    "GET /sign-in/oidc/callback": Try("anyone", status=404),
    "POST /sign-out": Try("anyone"),
    # Reading
    "GET /": Try("viewer"),
    "GET /queue": Try("viewer"),
    "GET /queue/next": Try("viewer"),
    "GET /decisions": Try("viewer"),
    "GET /learned": Try("viewer"),
    "GET /playbook": Try("viewer"),
    "GET /contracts/{id}": Try("viewer"),
    "GET /contracts/{id}/changes": Try("viewer", query={"revises": A.id}),
    "GET /contracts/{id}/redline": Try("viewer"),
    "GET /contracts/{id}/correct": Try("viewer"),
    "GET /pending/{id}/accept": Try("viewer"),
    "GET /batches": Try("viewer"),
    "GET /batches/{number}": Try("viewer"),
    "GET /forgotten": Try("viewer"),
    "GET /playbook/export/{format}": Try("viewer"),
    "POST /exports": Try("viewer", {"format": "csv"}),
    "GET /exports/{id}": Try("viewer", status=404),
    "POST /exports/{id}/delete": Try("viewer"),
    "GET /api/batches": Try("viewer"),
    "GET /api/batches/{number}": Try("viewer"),
    "GET /api/playbook/earlier": Try("viewer"),
    "GET /api/playbook/export/{format}": Try("viewer"),
    "GET /api": Try("viewer"),
    "GET /openapi.json": Try("viewer"),
    "GET /api/changes": Try("viewer"),
    "GET /api/conflicts": Try("viewer"),
    "GET /api/contracts": Try("viewer"),
    "GET /api/contracts/{id}": Try("viewer"),
    "GET /api/contracts/{id}/changes": Try("viewer", query={"revises": A.id}),
    "GET /api/contracts/{id}/original": Try("viewer"),
    "GET /api/contracts/{id}/pages/{page}": Try("viewer"),
    "GET /api/contracts/{id}/pages/{page}/marks": Try("viewer"),
    "GET /api/contracts/{id}/text": Try("viewer"),
    "POST /api/contracts/{id}/redline/plan": Try("viewer"),
    "GET /api/export/{format}": Try("viewer"),
    "GET /api/me": Try("viewer"),
    "GET /api/pending": Try("viewer"),
    "GET /api/playbook": Try("viewer"),
    "GET /api/progress": Try("viewer"),
    "GET /api/project": Try("viewer"),
    "GET /api/queue": Try("viewer"),
    "GET /api/rewordings": Try("viewer"),
    "GET /api/scenarios": Try("viewer"),
    "GET /api/trajectory": Try("viewer"),
    "GET /api/workflow": Try("viewer"),
    # One's own account
    "GET /account": Try("viewer"),
    "POST /account/password": Try("viewer", {"current": PASSWORD, **NEW}),
    "POST /account/token": Try("viewer"),
    "POST /account/token/revoke": Try("viewer"),
    "POST /reviewer": Try("viewer", {"name": "someone else"}),
    # Reviewing
    "POST /contracts": Try("reviewer", FILE),
    "POST /contracts/{id}/approve": Try("reviewer", {"question": 1, "seen": "{seen_1}"}),
    "POST /contracts/{id}/correct": Try("reviewer", {"message": "Q1 yes"}),
    "POST /contracts/{id}/redline": Try("reviewer", {"download": 1, "seen": "{redline}"}),
    "POST /contracts/{id}/refresh": Try("reviewer", desk_only=True),
    "POST /contracts/{id}/retract": Try("reviewer", {"question": 2, "seen": "{seen_2}"}),
    "GET /contracts/{id}/retract": Try("reviewer", query={"question": 2}),
    "POST /contracts/{id}/correct/cancel": Try("reviewer", desk_only=True),
    "GET /contracts/{id}/name": Try("reviewer", desk_only=True),
    "POST /contracts/{id}/name": Try("reviewer", {"name": "Larch NDA"}),
    "PUT /api/contracts/{id}/name": Try("reviewer", {"name": "Larch NDA"}),
    "POST /retractions/{number}/undo": Try("reviewer"),
    "POST /api/retractions/{number}/undo": Try("reviewer"),
    "POST /contracts/{id}/side": Try("reviewer", {"we_are": "Recipient"}),
    "GET /check": Try("reviewer", desk_only=True),
    "POST /check": Try("reviewer", {"do": "own"}, desk_only=True),
    "POST /progress/dismiss": Try("reviewer", desk_only=True),
    "POST /progress/stop": Try("reviewer", desk_only=True),
    "POST /refresh": Try("reviewer", desk_only=True),
    "POST /api/contracts": Try("reviewer", FILE),
    "POST /api/contracts/{id}/approvals": Try("reviewer", {"questions": [1]}),
    "DELETE /api/contracts/{id}/confirmations/{question}": Try("reviewer"),
    "POST /api/contracts/{id}/corrections": Try("reviewer", {"message": "Q1 yes"}),
    "POST /api/contracts/{id}/redline": Try("reviewer"),
    "PUT /api/contracts/{id}/side": Try("reviewer", {"we_are": ["Recipient"]}),
    "POST /api/progress/stop": Try("reviewer", desk_only=True),
    "POST /api/refresh": Try("reviewer", desk_only=True),
    "POST /api/responses": Try("reviewer", WRITE, desk_only=True),
    # The checker's own refusal of a long question spares loading its models.
    "POST /api/score": Try("reviewer", {"question": "x" * 1001, "response": ""}, {}, 400, True),
    # Teaching
    "POST /changes/{number}/undo": Try("teacher"),
    "POST /conflicts/{case}/resolve": Try("teacher", {"keep": "new"}),
    "POST /pending/{id}/accept": Try("teacher"),
    "POST /pending/{id}/dismiss": Try("teacher"),
    "POST /reaffirm": Try("teacher", {"question": "copies", "was": "{was}", "now": "{now}"}),
    "POST /settlements/{number}/undo": Try("teacher"),
    "POST /api/changes/{number}/undo": Try("teacher"),
    "POST /api/conflicts/{case}/resolve": Try("teacher", {"keep": "new"}),
    "DELETE /api/pending/{id}": Try("teacher"),
    "POST /api/pending/{id}/accept": Try("teacher"),
    "POST /api/questions/{question}/reaffirm": Try("teacher"),
    "POST /api/settlements/{number}/undo": Try("teacher"),
    # Administering
    "GET /contracts/{id}/forget": Try("admin", desk_only=True),
    "POST /contracts/{id}/forget": Try("admin"),
    "POST /playbook": Try("admin", {"title": "Return", "statement": "Copies must be returned."}),
    "POST /playbook/remove": Try("admin", {"id": "copies", "version": "{question_version}"}),
    "POST /playbook/try": Try("admin", {"title": "Return", "statement": "Copies are returned."}),
    "POST /playbook/move": Try("admin", {"question": "copies", "order": "{order}", "to": 1}),
    "GET /playbook/choose": Try("admin", desk_only=True),
    "POST /playbook/import": Try("admin", SHEET, desk_only=True),
    "GET /playbook/replace": Try("admin", query={"start": "empty"}),
    "POST /playbook/replace": Try("admin", {"start": "empty", "preview": "{emptying}"}),
    "POST /batches/{number}/erase": Try("admin"),
    "DELETE /api/batches/{number}": Try("admin"),
    "POST /api/playbook/import": Try("admin", SHEET),
    "POST /api/playbook/move": Try("admin", {"question": 2, "to": 1, "version": "{version}"}),
    "POST /api/playbook/replace": Try("admin", {"start": "empty", "preview": "{emptying}"}),
    "POST /api/playbook/try": Try("admin", {"question": "{question}"}),
    "GET /people": Try("admin"),
    "POST /people": Try("admin", {"name": "trainee", **NEW}),
    "POST /people/{action}": Try("admin", {"name": "viewer", "role": "teacher"}),
    "DELETE /api/contracts/{id}": Try("admin"),
    "PUT /api/playbook": Try("admin", {"playbook": "{playbook}", "version": "{version}"}),
}


def furnish(project):
    """Gives every route something to act on. A path's parameter is named by the word before it."""
    edit_question(project, "copies", by="admin", prefer="no", comment="No copies, please.")
    lines = [
        'This Agreement is between Larch Ltd (the "Discloser") and Quay Inc. (the "Recipient").',
        sharing("ever"),
        "The Recipient may copy the information.",
    ]
    id = project.review(File("signed.pdf", pdf(column(lines)))).contract
    [taught] = project.correct(A, GENERAL)
    project.approve(B, [2])
    for condition in ("under seal", "on a holiday"):
        project.approve(nda(f"one {condition}", condition), [1])
        project.correct(nda(f"other {condition}", condition), says_yes(condition))
    settled = project.resolve(project.conflicts()[0].new.case, keep="earlier")
    edit_question(project, "copies", by="admin", title="Copying")
    project.refresh()
    for name in ROLES[1:]:
        project.approve(id, [2], by=name)
    project.review(C)
    project.approve(C, [2], by="reviewer")
    retracted = project.retract(C, 2, by="reviewer")
    [held] = project.correct(C, says_yes("save under a court order"), by="reviewer")
    [rewording], answers = project.rewordings(), project.saved(id).answers
    return {
        "contracts": id,
        "pages": 1,
        "export": "csv",
        "confirmations": 2,
        "questions": 2,
        "changes": taught.change,
        "conflicts": project.conflicts()[0].new.case,
        "settlements": settled.settlement,
        "pending": held.pending,
        "people": "role",
        "seen_1": stamp(answers, [1]),
        "seen_2": project.preview_retraction(id, 2, by="reviewer").stamp,
        "retractions": retracted.retraction,
        "batches": project.batches.begin("upload", by="reviewer"),
        "exports": "gone",
        "order": project.playbook.numbering,
        "emptying": project.replace_playbook("empty", dry_run=True).preview,
        "question": project.playbook.question(2).model_dump(mode="json"),
        "redline": project.plan_redline(id).stamp,
        "was": rewording.was,
        "now": rewording.now,
        "playbook": project.playbook.model_dump(mode="json") | {"name": "Renamed"},
        "version": version_of(project.playbook),
        "question_version": version_of(project.playbook.question(2)),
        "scenario_question": scenarios()[0].question,
        "scenario_source": scenarios()[0].source,
    }


class Office:
    """One desk for all the tests, put back as it was after each request that changes it."""

    def __init__(self, project, stack):
        self.project, self.facts = project, furnish(project)
        self.tokens = {role: project.new_token(role) for role in ROLES}
        self.tokens |= {"signed out": "", "shared token": TOKEN}
        address = stack.enter_context(serving(project, token=TOKEN))
        self.client, self.cookies = stack.enter_context(Visitor(address)), {}
        for who in self.tokens:
            self.client.cookies.clear()
            sign_in(self.client, who) if who in ROLES else self.client.open("/sign-in")
            self.cookies[who] = dict(self.client.cookies)
        self.client.follow_redirects = False
        self.saved = stack.enter_context(closing(sqlite3.connect(":memory:")))
        project.workspace.store.db.copy_to(self.saved)
        self.contents = contents(project)

    def send(self, route, who):
        """The response, and whether anything was changed."""
        (method, path), tried = route.split(), ROUTES[route]
        path = re.sub(r"(\w+)/\{.*?\}", lambda m: f"{m[1]}/{self.facts[m[1]]}", path)
        body = {name: self.filled(value) for name, value in tried.body.items()}
        files = {"file": body.pop("file")} if "file" in body else None
        self.client.cookies = self.cookies[who]
        request = {"params": {**tried.query, "by": "admin"}, "files": files}
        if path.startswith("/api/") or who == "shared token":
            request["headers"] = {"Authorization": f"Bearer {self.tokens[who]}".strip()}
        if method != "GET" and path.startswith("/api/"):
            request["json"] = None if files else body
        elif method != "GET":
            [csrf] = (value for name, value in self.cookies[who].items() if "csrf" in name)
            request["data"] = body | {"csrf": csrf}
        response = self.client.request(method, path, **request)
        return response, self.put_back()

    def filled(self, value):
        return self.facts[value[1:-1]] if isinstance(value, str) and value[:1] == "{" else value

    def put_back(self):
        workspace = self.project.workspace
        for thread in threading.enumerate():
            if thread.name == "reviews":
                thread.join()
        if changed := contents(self.project) != self.contents:
            with closing(sqlite3.connect(workspace.store.db.path)) as live:
                self.saved.backup(live)
            for path in self.project.folder.glob("*.toml"):
                path.write_bytes(self.contents[path.name])
            workspace._start_afresh()
        return changed


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with ExitStack() as stack:
        stack.enter_context(quick_hashes())
        project = stack.enter_context(quick_project(tmp_path_factory.mktemp("office") / "project"))
        yield Office(hire(project), stack)


def below(role):
    return ROLES[: ROLES.index(role)] if role in ROLES else ()


def sent_to_sign_in(response):
    return response.headers.get("location", "").startswith("/sign-in?")


def test_every_route_is_in_the_table(office):
    served = {
        f"{method} {route.path}{'/desk.css' * (route.path == '/static')}"
        for route in iter_route_contexts(create_app(office.project).routes)
        for method in (route.methods or {"GET"}) - {"HEAD"}
    }
    assert served == set(ROUTES)


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_serves_its_roles_and_refuses_all_others(office, route):
    tried = ROUTES[route]
    for who in ("signed out", "shared token", *ROLES):
        response, changed = office.send(route, who)
        if who not in ROLES and tried.role != "anyone":
            is_api = route.split()[1].startswith(("/api/", "/openapi"))
            assert response.status_code == 401 if is_api else sent_to_sign_in(response), who
            assert not changed, who
        elif who in below(tried.role):
            assert (response.status_code, changed) == (403, False), who
        else:
            assert response.status_code in ([tried.status] if tried.status else range(200, 400)), (
                f"{who}: {response.text[-2000:]}"
            )
            assert not sent_to_sign_in(response), who


@pytest.mark.parametrize("role", ROLES)
def test_no_page_offers_a_role_what_it_would_be_refused(office, role):
    pages = [r for r, t in ROUTES.items() if re.match("GET /(?!api/)", r) and t.role in ROLES]
    offered = set()
    for route in pages:
        response, _ = office.send(route, role)
        if response.status_code == 200 and "html" in response.headers["content-type"]:
            page = lxml.html.fromstring(response.text)
            offered |= {("GET", each) for each in page.xpath("//a/@href")}
            posted = "//form[@method='post'][.//button]/@action | //@formaction"
            offered |= {("POST", each) for each in page.xpath(posted)}
    needed = {(verb, path): role_for(verb, urlsplit(path).path) for verb, path in offered}
    assert len(needed) > 20
    assert {path for path, need in needed.items() if role in below(need)} == set()


@pytest.mark.parametrize(
    "route", [r for r, t in ROUTES.items() if below(t.role) and not t.desk_only]
)
def test_project_refuses_it_even_if_the_desk_does_not(office, route, monkeypatch):
    monkeypatch.setattr(guard, "role_for", lambda *_: "viewer")
    for who in below(ROUTES[route].role):
        response, changed = office.send(route, who)
        assert (response.status_code, changed) == (403, False), who
