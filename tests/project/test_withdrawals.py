import pytest

from corrigenda import Contract, Playbook, Project, Question
from corrigenda.core.errors import ProjectError
from tests.support.samples import CONSENT, CORRECTION, RESEARCH, SUPPLIER
from tests.support.scripted import PLAYBOOK, KeywordReader, nda, says_yes

CONDITIONS = {"a": "without consent", "b": "without consent in writing", "c": "before notice"}
A, B, C = (nda(*each) for each in CONDITIONS.items())


@pytest.fixture
def taught(scripted):
    """Change 2 comes from A and already covers B. Change 3 comes from C."""
    outcomes = [
        scripted.correct(contract, says_yes(CONDITIONS[contract.name], because))[0].outcome
        for contract, because in ((A, "consent mean yes"), (B, ""), (C, "notice mean yes"))
    ]
    assert outcomes == ["adopted", "not_needed", "adopted"]
    return scripted


def answer(project, condition):
    return project.answer(nda("unseen", condition))[0].answer


def test_undo_takes_back_the_last_change_and_its_correction(taught):
    assert [case.file for case in taught.undo().withdrawn] == ["c"]
    assert taught.review(C).answer(1).answer == "no"
    assert answer(taught, "save with consent") == "yes"
    assert taught.workflow().fingerprint == taught.workflow(2).fingerprint


def test_undoing_an_early_change_retests_the_later_corrections(taught):
    undone = taught.undo(2)
    assert [(r.confirmation.file, r.outcome) for r in undone.retested] == [
        ("b", "adopted"),
        ("c", "adopted"),
    ]
    assert (answer(taught, "save with consent"), answer(taught, "after notice")) == ("no", "yes")
    assert [case.passed for case in taught.test()] == [True, True]
    assert [entry.change for entry in taught.log() if entry.in_force] == [5, 6]


def test_a_change_that_was_taught_again_can_be_undone_by_its_first_number(taught):
    taught.undo(2)
    taught.undo(3)
    assert answer(taught, "after notice") == "no"


@pytest.mark.parametrize(("change", "cause"), [(1, "No correction"), (9, "No"), (3, "already")])
def test_what_cannot_be_undone_is_named(taught, change, cause):
    taught.undo()
    with pytest.raises(ProjectError, match=cause):
        taught.undo(change)


def test_retracting_what_taught_nothing_leaves_the_workflow_alone(taught):
    assert taught.retract(B, 1).workflow == 3
    assert taught.review(B).answer(1).status != "confirmed"
    with pytest.raises(ProjectError, match="Nobody has confirmed"):
        taught.retract(B, 1)


def test_retracting_one_side_of_a_conflict_lets_the_other_be_learned(scripted):
    twin = nda("twin", "without consent")
    scripted.approve(twin, [1])
    scripted.correct(A, says_yes("without consent"))
    assert [retested.outcome for retested in scripted.retract(twin, 1).retested] == ["adopted"]


def test_editing_the_playbook_keeps_what_other_questions_learned(taught):
    sharing, copies = PLAYBOOK.questions
    added = Question(number=1, id="retain", title="Keeping", statement="It may be kept.")
    reworded = copies.model_copy(update={"statement": "Copies are allowed."})
    taught.refresh()
    taught.review(A)
    taught.set_playbook(
        Playbook(questions=(added, reworded, sharing.model_copy(update={"number": 3})))
    )
    assert [(a.question, a.outdated) for a in taught.saved(A).answers] == [(2, True), (3, False)]
    assert taught.review(nda("new", "save with consent")).answer(3).answer == "yes"
    assert taught.log()[-1].why == "The playbook changed."


def test_a_case_that_passed_and_now_fails_is_a_regression(taught):
    class Deaf(KeywordReader):
        name = "deaf"

        def answer(self, contract, task):
            return super().answer(contract, task.model_copy(update={"lessons": ()}))

    with Project(taught.folder, reader=Deaf()) as deaf:
        assert [case.regressed for case in deaf.test()] == [True] * 3


def folder_bytes(project):
    return b"".join(path.read_bytes() for path in project.folder.rglob("*") if path.is_file())


def test_forget_erases_precedents_in_force_and_undone_and_keeps_the_rest(taught):
    secret = nda("zyzzyva", "unless the quokka agrees")
    for _ in range(2):
        assert taught.correct(secret, says_yes("unless the quokka agrees"))[0].narrow
        taught.undo()
    taught.correct(secret, says_yes("unless the quokka agrees", "quokka mean yes"))
    taught.correct(secret, "Q2 no because of the quokka", pending=True)
    assert b"quokka" in folder_bytes(taught)
    taught.forget(secret)
    assert b"quokka" not in folder_bytes(taught) and b"zyzzyva" not in folder_bytes(taught)
    assert "quokka" not in str(taught.log())
    assert [case.passed for case in taught.test()] == [True] * 3
    assert all(check.passed for check in taught.doctor())
    assert taught.review(secret).answer(1).answer == "no"


def test_forget_erases_a_client_from_the_local_readers_models_and_caches(project):
    clause = CONSENT.replace("consent of", "xylographic consent of")
    client = Contract(name="client.txt", text=SUPPLIER.read_text().replace(CONSENT, clause))
    before = project.review(RESEARCH).answers
    assert project.correct(client, CORRECTION.replace(CONSENT, clause))[0].outcome == "adopted"
    project.approve(client)
    assert project.review(RESEARCH).answers != before
    project.forget("client.txt")
    held = folder_bytes(project).lower()
    assert not [word for word in (b"xylograph", b"thistlemarrow", b"client.txt") if word in held]
    assert project.review(RESEARCH).answers == before
    db = project.workspace.store.db
    assert db.value("SELECT count(*) FROM lessons WHERE body IS NOT NULL") == 0
    assert db.value("SELECT count(DISTINCT contract) FROM cache") == 1
