"""Accounts from a script, and roles on the command line and over MCP."""

import getpass
import io
import sys

import pytest

from corrigenda.core.errors import SignInError
from corrigenda.mcp_server.server import make_server
from corrigenda.project.accounts.door import Door
from corrigenda.web import listener
from tests.app.mcp_server.test_server import connect
from tests.app.web.desk import GENERAL, TOKEN, A
from tests.support.quick import quick_project
from tests.support.staff import PASSWORD, hire, quick_hashes


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("CORRIGENDA_USER")
    with quick_project(tmp_path / "project") as made:
        yield made


@pytest.fixture
def firm(project):
    with quick_hashes():
        project.review(A)
        yield hire(project)


@pytest.fixture
def piped(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_a_script_adds_lists_changes_and_removes_people(project, cli, piped):
    piped("\ufeffcafe\u0301 au lait, twice\r\n".encode())
    assert cli("user", "add", "Partner", "--json").lines[0]["role"] == "admin"
    [row] = project.workspace.store.db.rows("SELECT password FROM accounts")
    assert row["password"].startswith("$argon2id$v=19$m=65536,t=3")
    assert Door(project).by_password("partner", "café au lait, twice", "")

    assert cli("user", "add", "associate", "--email", "associate@firm.example").code == 0
    assert cli("user", "role", "ASSOCIATE", "Teacher", "--by", "partner").code == 0
    assert cli("user", "role", "associate", "--role", "admin", "--by", "associate").code == 1
    listed = cli("user", "list", "--json").lines
    assert [(each["name"], each["role"]) for each in listed] == [
        ("associate", "teacher"),
        ("Partner", "admin"),
    ]
    token = cli("user", "token", "associate").out.strip()
    assert Door(project).holder(token).name == "associate"
    assert cli("user", "remove", "associate", "--by", "partner").code == 0
    assert Door(project).holder(token) is None
    assert cli("user", "list", "--changes").out.endswith("associate: Removed. By Partner.\n")


@pytest.mark.parametrize(
    ("arguments", "given", "said"),
    [
        (["add", "trainee"], "", "holds no password"),
        (["add", "trainee"], "short", "needs 12"),
        (["add", "trainee", "--role", "boss"], PASSWORD, "boss is no role"),
        (["add", "trainee", "--email", "trainee"], "", "not an e-mail address"),
        (["add", "Viewer"], PASSWORD, "already has an account"),
        (["remove", "admin"], "", "last admin"),
        (["remove", "nobody"], "", "No account is named"),
        (["password", "admin", "--by", "teacher"], PASSWORD, "needs an admin"),
        (["token", "admin", "--revoke"], "", "has no API token"),
        (["invite", "admin", "--subject", "id-1"], "", "Set [oidc]"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(firm, cli, piped, arguments, given, said):
    before = firm.account_changes()
    piped(given.encode())
    result = cli("user", *arguments)
    assert (result.code > 0, said in result.err, firm.account_changes()) == (True, True, before)


def test_the_keeper_cannot_lock_herself_out(project, cli, monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "keeper")
    options = "--role", "viewer", "--email", "viewer@firm.example"
    assert "Add an admin first" in cli("user", "add", "keeper", *options).err
    assert "There is no admin yet" in cli("user", "add", "viewer", *options).err


def test_by_holds_for_the_whole_command_and_for_no_later_one(firm, cli, monkeypatch):
    [held] = firm.correct(A, GENERAL, by="reviewer")
    monkeypatch.setenv("CORRIGENDA_USER", "nobody")
    assert "needs a teacher" in cli("pending", "--dismiss", held.pending, "--by", "reviewer").err
    assert "0 corrections" in cli("pending", "--dismiss", held.pending, "--by", "teacher").out
    assert 'none is named "nobody"' in cli("log").err


def test_a_restore_is_reported_to_someone_with_no_account_in_it(firm, cli, tmp_path, monkeypatch):
    firm.backup(tmp_path / "backup.zip")
    monkeypatch.setenv("CORRIGENDA_USER", "nobody")
    assert "has 1 contract" in cli("restore", tmp_path / "backup.zip", tmp_path / "again").out


def test_with_accounts_any_address_may_be_served_without_a_token(firm, cli, monkeypatch):
    served, listen = [], listener.listen
    monkeypatch.setattr(listener, "listen", lambda *_: listen("127.0.0.1", 0))
    monkeypatch.setattr(listener, "run", lambda app, _: served.append(app.state.desk))
    assert cli("serve", "--host", "0.0.0.0").code == 0
    assert "opens nothing" in cli("serve", "--token", TOKEN).err
    assert [(desk.shared, desk.token) for desk in served] == [(True, None)] * 2


def test_an_agent_acts_as_the_person_whose_token_it_holds(firm):
    firm.configure(agents_may_confirm=True)
    viewer, reviewer, teacher = (
        connect(make_server(firm, token=firm.new_token(role)))
        for role in ("viewer", "reviewer", "teacher")
    )
    assert viewer("read_contract", A.id)["text"] == A.text
    assert "needs a reviewer" in viewer("review", A.id)
    assert reviewer("correct", A.id, message=GENERAL)["results"][0]["outcome"] == "pending"
    assert teacher("correct", A.id, message=GENERAL)["results"][0]["outcome"] == "adopted"
    assert (firm.pending()[0].by, firm.cases()[0].by) == ("reviewer", "teacher")
    firm.revoke_token("viewer")
    assert "nobody's API token" in viewer("read_contract", A.id)


def test_an_agent_without_a_token_is_never_the_keeper(project, cli, monkeypatch):
    project.review(A)
    started_before = connect(make_server(project))
    project.add_account("admin", "admin")
    assert "nobody's API token" in started_before("read_contract", A.id)
    with pytest.raises(SignInError):
        make_server(project)
    monkeypatch.setenv("CORRIGENDA_TOKEN", TOKEN)
    assert "nobody's API token" in cli("mcp").err
