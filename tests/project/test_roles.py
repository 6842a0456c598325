"""What each role may do in Python, and who is taken to be acting."""

import getpass
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from corrigenda import CorrigendaError, Draft, Project
from corrigenda.core.accounts import ROLES
from corrigenda.core.errors import AccountError, RoleError, SignInError
from corrigenda.project.accounts.door import Door
from tests.app.web.desk import GENERAL, A, B
from tests.support.quick import edit_question, quick_project
from tests.support.scripted import nda, sharing
from tests.support.staff import PASSWORD, contents, hire, quick_hashes

PUBLIC = {
    name: getattr(member, "fget", None) or getattr(member, "__func__", member)
    for name, member in inspect.getmembers_static(Project)
    if not name.startswith("_")
}


@pytest.fixture
def firm(tmp_path):
    with quick_hashes(), quick_project(tmp_path / "firm") as project:
        for contract in (A, B):
            project.review(contract)
        yield hire(project)


def test_every_public_method_declares_a_role():
    assert [name for name, method in PUBLIC.items() if not hasattr(method, "needs")] == []
    assert {name for name, method in PUBLIC.items() if method.needs == "anyone"} == {
        *("init", "restore", "close", "doctor", "config", "playbook"),
        *("has_accounts", "may", "acting_as"),
    }


def test_every_method_refuses_the_roles_below_its_own(firm):
    before = contents(firm)
    held = {name: method.needs for name, method in PUBLIC.items() if method.needs in ROLES}
    for name, needed in held.items():
        for role in ROLES[: ROLES.index(needed)]:
            with pytest.raises(RoleError, match=f"needs an? {needed}, and {role} is"):
                getattr(firm.acting_as(role), name)()
    assert contents(firm) == before
    assert {held[name] for name in ("forget", "configure", "backup", "set_playbook")} == {"admin"}


def test_a_name_that_is_given_is_held_to_its_account(firm, monkeypatch):
    with pytest.raises(RoleError, match='none is named "partner"'):
        firm.approve(A, [1], by="partner")
    monkeypatch.setenv("CORRIGENDA_USER", "viewer")
    with pytest.raises(RoleError, match="needs a reviewer"):
        firm.approve(A, [1])
    monkeypatch.setenv("CORRIGENDA_USER", "partner")
    assert [case.by for case in firm.approve(A, [1], by=" ＲＥＶＩＥＷＥＲ")] == ["reviewer"]
    with pytest.raises(RoleError, match='none is named "partner"'):
        firm.grid()


def test_without_a_name_the_login_counts_or_else_the_keeper(firm, monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "keeper")
    assert firm.correct(A, GENERAL)[0].outcome == "adopted"
    assert firm.log()[-1].by == "keeper"
    monkeypatch.setattr(getpass, "getuser", lambda: "Viewer")
    with pytest.raises(RoleError, match="needs a teacher"):
        firm.undo()
    firm.remove_account("viewer", by="admin")
    with pytest.raises(RoleError, match="none is named"):
        firm.undo()


def test_someone_acting_as_herself_stays_so_in_any_thread(firm):
    hers = firm.acting_as("reviewer")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(hers.approve, A, [1], by="admin").result()[0].by == "reviewer"
    with pytest.raises(RoleError):
        hers.acting_as("admin")
    firm.remove_account("reviewer")
    firm.add_account("reviewer", "admin")
    with pytest.raises(SignInError):
        hers.grid()


@pytest.mark.parametrize("only_here", [False, True])
def test_a_reviewers_correction_waits_and_the_log_names_both(firm, only_here):
    [held] = firm.correct(A, GENERAL, by="reviewer", only_here=only_here)
    assert (held.outcome, "until a teacher accepts" in held.message) == ("pending", True)
    assert (firm.cases(), firm.workflow().number, firm.saved(A).answer(1).answer) == ([], 1, "no")

    firm.accept(held.pending, by="teacher")
    assert (firm.saved(A).answer(1).answer, firm.workflow().number) == ("yes", 2 - only_here)
    assert firm.log()[-1].signed == "teacher (proposed by reviewer)"


def test_a_graphs_reply_is_held_to_its_authors_role(firm):
    firm.workspace.engine.own_reader.confidence = 0.5
    graph = firm.graph(interrupt=True, checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    graph.invoke({"text": nda("new.txt", "without consent").text}, thread)
    refused = graph.invoke(Command(resume={"correct": GENERAL, "by": "viewer"}), thread)
    assert "needs a reviewer" in refused["__interrupt__"][0].value["problems"][0]
    graph.invoke(Command(resume={"correct": GENERAL, "by": "reviewer"}), thread)
    assert ([held.by for held in firm.pending()], firm.cases()) == (["reviewer"], [])


def test_a_reviewer_retracts_only_her_own_confirmation(firm):
    firm.approve(A, [1], by="teacher")
    with pytest.raises(RoleError, match="only a teacher may retract a colleague's"):
        firm.retract(A, 1, by="reviewer")
    with pytest.raises(RoleError, match="only a teacher may retract a colleague's"):
        firm.preview_retraction(A, 1, by="reviewer")
    firm.approve(A, [1], by="reviewer")
    firm.retract(A, 1, by="reviewer")
    assert [case.signed for case in firm.cases()] == ["teacher"]


def test_a_reviewer_undoes_only_her_own_retraction(firm):
    firm.approve(A, [1], by="reviewer")
    firm.reinstate(firm.retract(A, 1, by="reviewer").retraction, by="reviewer")
    assert [case.by for case in firm.cases()] == ["reviewer"]
    overruled = firm.retract(A, 1, by="teacher")
    with pytest.raises(RoleError, match="only her own retraction"):
        firm.reinstate(overruled.retraction, by="reviewer")
    assert firm.cases() == []


def test_a_reviewer_cannot_teach_again_by_undoing_a_retraction(firm):
    firm.correct(A, GENERAL, by="teacher")
    retracted = firm.retract(A, 1, by="teacher")
    firm.set_role("teacher", "reviewer")
    with pytest.raises(RoleError, match="would change what the project has learned"):
        firm.reinstate(retracted.retraction, by="teacher")
    assert not firm.workflow().learned("sharing")


def test_a_side_that_a_batch_sets_is_signed_by_whoever_acts(firm):
    parties = 'This Agreement is between Larch Ltd ("Discloser") and Quay Inc. ("Recipient").\n'
    contract = A.model_validate({"name": "sided.txt", "text": parties + A.text})
    list(firm.acting_as("reviewer").review_many([contract], we_are=["Recipient"]))
    assert [entry.by for entry in firm.log() if entry.kind == "side"] == ["reviewer"]


def test_a_reviewer_cannot_take_back_what_was_learned(firm):
    firm.correct(A, GENERAL, by="teacher")
    firm.set_role("teacher", "reviewer")
    before = contents(firm)
    with pytest.raises(RoleError, match="would change what the project has learned"):
        firm.retract(A, 1, by="teacher")
    assert contents(firm) == before


def test_a_reviewer_cannot_unlearn_by_changing_sides_and_approving(firm):
    edit_question(firm, "sharing", by="admin", statement="We may disclose the information.")
    parties = 'This Agreement is between Larch Ltd ("Discloser") and Quay Inc. ("Recipient").\n'
    contract = A.model_validate({"name": "sided.txt", "text": parties + A.text})
    firm.review(contract, we_are="Recipient")
    assert firm.correct(contract, GENERAL, by="teacher")[0].outcome == "adopted"
    firm.acting_as("reviewer").review(contract, we_are="Discloser")
    with pytest.raises(RoleError, match="Approving question 1 would change"):
        firm.approve(contract, [1], by="reviewer")
    assert firm.workflow().learned("sharing")


def test_a_reviewers_approval_is_a_test_of_later_changes(firm):
    firm.approve(nda("twin.txt", "without consent"), [1], by="reviewer")
    assert firm.workflow().number == 1
    assert firm.correct(A, GENERAL, by="teacher")[0].outcome == "conflict"


@pytest.mark.parametrize(("role", "learned"), [("reviewer", False), ("teacher", True)])
def test_approving_her_own_agents_answer_is_no_way_round_a_teacher(firm, role, learned):
    hers = firm.acting_as(role)
    hers.submit(A, [Draft(question=1, answer="yes", quotes=(sharing("without consent"),))])
    hers.approve(A, [1])
    firm.refresh(by="teacher")
    assert firm.saved(A).answer(1).status == "confirmed"
    assert bool(firm.workflow().learned("sharing")) == learned


def test_a_reviewers_refresh_reviews_but_does_not_relearn(firm):
    firm.submit(A, [Draft(question=1, answer="yes", quotes=(sharing("without consent"),))])
    firm.approve(A, [1], by="teacher")
    edit_question(firm, "copies", by="admin", title="Copying")
    assert B.id in [review.contract for review in firm.refresh(by="reviewer")]
    assert not firm.workflow().learned("sharing")


def test_names_that_look_alike_are_one_name(firm):
    firm.add_account("Zoë  Straße", "viewer")
    for name in ("zoe\u0308 strasse", "ＺＯË\xa0STRASSE "):
        with pytest.raises(AccountError, match="Zoë Straße already has an account"):
            firm.add_account(name, "admin")
    for name in ("", " ", "ad\u200bmin", "x" * 81, "\udc80", "The Desk"):
        with pytest.raises(AccountError):
            firm.add_account(name, "viewer")


def test_there_is_always_an_admin(firm):
    for change in (lambda: firm.remove_account("ADMIN"), lambda: firm.set_role("admin", "teacher")):
        with pytest.raises(AccountError, match="last admin"):
            change()
    firm.set_role("teacher", "admin")

    def step_down(name):
        with Project(firm.folder) as own:
            return own.set_role(name, "viewer")

    with ThreadPoolExecutor(2) as pool:
        tries = [pool.submit(step_down, name) for name in ("admin", "teacher")]
    assert sorted(each.exception() is None for each in tries) == [False, True]


def test_only_an_admin_changes_anothers_secrets_and_all_is_on_record(firm):
    with pytest.raises(RoleError, match="someone else's account"):
        firm.new_token("admin", by="teacher")
    with pytest.raises(RoleError, match="someone else's account"):
        firm.set_password("admin", PASSWORD, by="teacher")
    token = firm.new_token("VIEWER", by="viewer")
    firm.set_role("viewer", "teacher", by="admin")
    assert [(change.name, change.what, change.by) for change in firm.account_changes()[-2:]] == [
        ("viewer", "API token made.", "viewer"),
        ("viewer", "Role changed from viewer to teacher.", "admin"),
    ]
    stored = b"".join(path.read_bytes() for path in firm.folder.iterdir())
    assert (token.encode() in stored, PASSWORD.encode() in stored) == (False, False)
    with pytest.raises(CorrigendaError, match="append-only"):
        firm.workspace.store.db.execute("DELETE FROM account_changes")


def test_a_restored_project_keeps_its_people_but_no_session_or_token(firm, tmp_path):
    token, session = firm.new_token("admin"), Door(firm).by_password("admin", PASSWORD, "")
    firm.backup(tmp_path / "backup.zip")
    with Project.restore(tmp_path / "backup.zip", tmp_path / "again") as restored:
        door = Door(restored)
        assert (door.holder(token), door.person(session)) == (None, None)
        assert door.person(door.by_password("teacher", PASSWORD, "")).role == "teacher"
    assert Door(firm).holder(token).name == Door(firm).person(session).name == "admin"
