"""A change of reader says what it affects, hides unusable lessons, and teaches the cases again."""

import pytest

from corrigenda import Playbook, Project, Step, load_playbook
from corrigenda.core.changes import Change
from corrigenda.core.errors import ModelError, ProjectError
from corrigenda.memory.database import now
from corrigenda.method.correction import correct
from corrigenda.method.parse import parse_message
from corrigenda.method.writes import AddCase, AppendWorkflow, MarkCase
from tests.support.model_server import ModelServer, answering, failure
from tests.support.samples import CONSENT, CORRECTION, RESEARCH, SUPPLIER, new_project
from tests.support.scripted import KeywordReader, nda, says_yes

RULE = "Sharing that the other side can permit counts as yes."


@pytest.fixture
def project(tmp_path):
    playbook = Playbook(questions=(load_playbook().question(6),))
    with new_project(tmp_path / "project", playbook=playbook) as made:
        assert made.correct(SUPPLIER, CORRECTION)[0].outcome == "adopted"
        yield made


@pytest.fixture
def server(monkeypatch):
    def model(request):
        if "guidance" in request.fields:
            return {"guidance": RULE, "look_for": ""}
        return answering({6: ("yes" if RULE in request.text else "no", [CONSENT])})(request)

    with ModelServer(model) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


def kinds(project):
    return [lesson.kind for lesson in project.workflow().learned("nda-7")]


def test_a_dry_run_says_what_is_affected_and_changes_nothing(cli, project, server):
    before = project.workflow()
    [change] = cli("reader", "openai", "--dry-run", "--json").lines
    assert (change["reviews"], change["lessons"], change["cases"]) == (1, 1, 1)
    assert (project.workflow(), server.requests) == (before, [])


def test_the_cases_are_taught_to_the_new_reader_and_again_to_the_old(project, server):
    change = project.change_reader("openai", by="partner")
    assert [each.outcome for each in change.retested] == ["adopted"]
    assert kinds(project) == ["guidance"]
    assert [case.passed for case in project.test()] == [True]
    [entry] = [entry for entry in project.log() if "reader changed" in entry.why]
    assert entry.by == "partner" and change.before in entry.why and change.after in entry.why

    project.change_reader("local")
    assert kinds(project) == ["refit"]
    assert project.review(RESEARCH).answer(6).answer == "yes"


def test_a_step_made_for_the_local_reader_never_reaches_a_language_model(cli, project, server):
    words = "a clause of the kind that your firm reads differently"
    step = Step(when="no", look_for=words, then="yes", model={"test": "reread"})
    workflow = project.workflow().with_lessons("nda-7", (step,))
    workflow = workflow.model_copy(update={"number": workflow.number + 1})
    project.workspace.ledger.append(workflow, Change(kind="setup", at=now()))
    done = cli("review", nda_file(project), "--reader", "openai")
    assert "Lessons that it cannot use, and will not see: 1" in " ".join(done.err.split())
    assert len(server.requests) == 1 and words not in server.requests[0].text
    assert project.workflow().learned("nda-7") == (step,), "one review with another loses nothing"


def nda_file(project):
    path = project.folder / "other.txt"
    path.write_text(f"Another agreement.\n\n{CONSENT}\n")
    return path


def test_a_failure_while_teaching_loses_no_lesson_and_refresh_finishes(project, server):
    working, server.scripts = server.scripts, [failure(400)]
    with pytest.raises(ModelError):
        project.change_reader("openai")
    assert kinds(project) == ["refit"]
    server.scripts = working
    project.refresh()
    assert kinds(project) == ["guidance"]
    assert project.relearn() == ()


def test_an_unknown_reader_changes_nothing(project):
    with pytest.raises(ProjectError, match="No reader called"):
        project.change_reader("gpt")
    assert project.config.reader == "local"


def test_a_case_that_the_old_reader_could_not_learn_is_offered_to_the_new_one(scripted):
    class Deaf(KeywordReader):
        name = "deaf"

        def propose(self, brief):
            return iter(())

    with Project(scripted.folder, reader=Deaf()) as deaf:
        [result] = deaf.correct(nda("a", "without consent"), says_yes("without consent"))
        assert (result.outcome, deaf.relearn()) == ("no_fix", ())
    assert [each.outcome for each in scripted.relearn()] == ["adopted"]


def test_a_plan_can_be_inspected_before_anything_is_written(scripted):
    contract = nda("a", "without consent")
    scripted.review(contract)
    [correction] = parse_message(says_yes("without consent"), found=lambda _: True)
    plan = scripted.workspace.plan("partner", dry_run=True)
    correct(plan, contract, correction, teaches=True)
    assert list(map(type, plan.writes)) == [AddCase, MarkCase, AppendWorkflow]
    assert scripted.cases() == []
