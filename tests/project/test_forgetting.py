import gc
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from corrigenda import Contract, Correction, Failure, Playbook, Project
from corrigenda.core.errors import ProjectError, StoreError
from corrigenda.method import forgetting as method
from corrigenda.project import forgetting
from corrigenda.project.sources import File
from tests.support.faults import holding
from tests.support.samples import CONSENT, new_project
from tests.support.scripted import KeywordReader, nda, says_yes

SECRET, OTHER = nda("secret", "unless the quokka agrees"), nda("other", "without consent")


def files(project):
    return [row.file for row in project.grid()]


@pytest.fixture
def room(tmp_path, monkeypatch):
    """The current folder. Its `draft` writes a file whose every version has a word of its own."""
    (tmp_path / "room").mkdir()
    monkeypatch.chdir(tmp_path / "room")

    def draft(name, word):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(nda(word, "without consent").text)
        return name

    return draft


# Versions


@pytest.mark.parametrize("since", ["edited", "emptied", "deleted"])
@pytest.mark.parametrize("typed", ["deal/nda.txt", "./deal/../deal/nda.txt", "nda.txt", "whole"])
def test_every_version_of_a_file_goes_whatever_became_of_the_file(scripted, room, since, typed):
    for word in ("quokka1", "quokka2"):
        scripted.add(room("deal/nda.txt", word))
    scripted.add(room("deal/other.txt", "wombat"))
    path = Path(room("deal/nda.txt", "quokka3")).absolute()
    if since != "edited":
        path.write_bytes(b"") if since == "emptied" else path.unlink()
    assert holding(scripted.folder, "quokka")
    done = scripted.forget(path if typed == "whole" else typed)
    assert (len(done.erased), done.kept, done.warnings) == (2, (), ())
    assert (holding(scripted.folder, "quokka"), files(scripted)) == ([], ["deal/other.txt"])


def test_another_clients_file_of_the_same_name_is_kept_and_named(scripted, room):
    for client in ("a", "b"):
        scripted.add(room(f"{client}/nda.txt", client))
    upload = scripted.add(File("nda.txt", OTHER.text.encode()))
    done = scripted.forget("a/nda.txt")
    assert [each.file for each in done.kept] == files(scripted) == ["b/nda.txt", "nda.txt"]
    with pytest.raises(ProjectError, match=f"no contract was erased.*{upload.id}"):
        scripted.forget(room("c/nda.txt", "c"))
    assert len(files(scripted)) == 2


def test_an_e_mail_stands_for_its_attachments_but_a_folder_for_nothing(scripted, room):
    for name, contract in (("offer.eml/nda.txt", SECRET), (room("v1.2/nda.txt", "x"), OTHER)):
        scripted.add(File(name, contract.text.encode()))
    with pytest.raises(ProjectError, match="no contract was erased"):
        scripted.forget("v1.2")
    assert [each.file for each in scripted.forget("offer.eml").erased] == ["offer.eml/nda.txt"]


def test_an_id_or_a_contract_means_one_text(scripted, room):
    first, second = (scripted.add(room("nda.txt", word)) for word in ("one", "two"))
    assert [each.contract for each in scripted.forget(first.id).kept] == [second.id]
    unnamed = [scripted.add(Contract(text=each.text)) for each in (SECRET, OTHER)]
    assert scripted.forget(unnamed[0]).kept == ()
    with pytest.raises(ProjectError, match="no stored version"):
        scripted.forget(second, versions=[second.id, unnamed[1].id])
    assert files(scripted) == ["nda.txt", "contract"]


def test_the_command_names_every_version_and_asks(project, cli, room, monkeypatch):
    ids = [project.add(room("nda.txt", word)).id for word in ("quokka1", "quokka2")]
    room("nda.txt", "quokka3")
    unasked = cli("forget", "nda.txt")
    assert unasked.code == 2 and all(id in unasked.err for id in ids)
    with monkeypatch.context() as patch:
        patch.setattr(sys.stdin, "isatty", lambda: True)
        patch.setattr("builtins.input", lambda _: "n")
        declined = cli("forget", "nda.txt")
    assert "all 2 versions" in declined.err and len(files(project)) == 2
    done = cli("forget", "nda.txt", "--yes")
    assert done.code == 0 and all(id in done.out for id in ids)
    assert holding(project.folder, "quokka") == []


# Work that is under way


class Overtaken(KeywordReader):
    """As it reads the secret, someone else forgets it. It then caches its words."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.armed = folder, False

    def read(self, contract, tasks):
        if self.armed:
            self.armed = False
            with Project(self.folder, reader=KeywordReader()) as other:
                try:
                    other.forget(SECRET)
                except ProjectError:
                    assert other.stored(SECRET) is None
                other.workspace.cache.put(SECRET.id, "llm:reply", SECRET.text.encode())
        return super().read(contract, tasks)


@pytest.fixture
def overtaken(scripted):
    reader = Overtaken(scripted.folder)
    with Project(scripted.folder, reader=reader) as project:
        project.workspace.workflow()
        reader.armed = True
        yield project


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize(
    "work",
    [
        lambda project: project.review(SECRET),
        lambda project: project.correct(SECRET, says_yes("unless the quokka agrees")),
        lambda project: project.approve(SECRET),
        lambda project: project.graph().invoke({"text": SECRET.text}),
    ],
)
def test_work_under_way_does_not_store_a_forgotten_contract(overtaken, work, stored):
    if stored:
        overtaken.add(SECRET)
    with pytest.raises(StoreError, match="was forgotten while this was under way"):
        work(overtaken)
    assert holding(overtaken.folder, "quokka") == []
    assert overtaken.review(SECRET).answers and files(overtaken) == ["secret"]


def test_a_refresh_goes_on_without_a_contract_that_was_forgotten(overtaken):
    for contract in (SECRET, OTHER):
        overtaken.add(contract)
    gone, other = overtaken.refresh()
    assert "forgotten" in gone.error and other.file == "other"
    assert holding(overtaken.folder, "quokka") == []


def test_a_batch_leaves_out_what_was_forgotten_before_its_turn(scripted, room):
    paths = [room(f"{number}.txt", f"word{number}") for number in range(4)]
    id = scripted.add(room("last.txt", "quokka")).id
    batch = scripted.review_many([*paths, "last.txt", id])
    next(batch)
    scripted.forget("last.txt")
    assert [isinstance(each, Failure) for each in batch] == [False] * 3 + [True] * 2
    assert holding(scripted.folder, "quokka") == []
    assert [each.file for each in scripted.review_many(["last.txt"])] == ["last.txt"]
    assert files(scripted)[-1] == "last.txt"


# What is left


def in_memory(word):
    """The kinds of object that hold it. Tuples of strings are untracked, so are looked into."""
    gc.collect()
    found, seen, waiting = [], set(), gc.get_objects()
    while waiting:
        holder = waiting.pop()
        keys = holder if type(holder) is dict else ()
        for each in (*gc.get_referents(holder), *keys):
            if type(each) in (str, bytes) and each is not word:
                found += [type(holder)] * ((word if type(each) is str else word.encode()) in each)
            elif type(each) in (tuple, dict) and not gc.is_tracked(each) and id(each) not in seen:
                seen.add(id(each))
                waiting.append(each)
    return found


@pytest.mark.parametrize("by", ["this", "another"])
def test_nothing_of_it_stays_in_memory_or_on_disk(project, by):
    project.set_playbook(Playbook(questions=(project.playbook.question(6),)))
    word = f"xylo{by}"[::-1]

    def teach():
        clause = CONSENT.replace("consent of", f"{word} consent of")
        file = File("client.txt", f"Made by {word.title()} Ltd.\n\n1. {clause}".encode())
        [result] = project.correct(file, Correction(question=6, answer="no", quotes=(clause,)))
        if result.outcome != "adopted":
            [result] = project.correct(file, Correction(question=6, quotes=(clause,), answer="yes"))
        assert result.outcome == "adopted" and project.original(file)

    teach()
    assert in_memory(word) and holding(project.folder, word)
    if by == "this":
        project.forget("client.txt")
    else:
        command = ["-m", "corrigenda", "forget", "client.txt", "--yes", "--project", project.folder]
        subprocess.run([sys.executable, *command], check=True)
        project.grid()
    assert (in_memory(word), holding(project.folder, word)) == ([], [])


def test_every_table_is_known_to_go_with_a_contract(scripted):
    db, beyond = scripted.workspace.store.db, set()
    for table in db.rows("SELECT name FROM sqlite_master WHERE type = 'table'"):
        links = db.rows("SELECT * FROM pragma_foreign_key_list(?)", table["name"])
        if not any((x["table"], x["on_delete"]) == ("contracts", "CASCADE") for x in links):
            beyond.add(table["name"])
    emptied_by_forget = {"contracts", "lessons", "cache", "search", "search_data", "search_idx"}
    wordless = {"workflows", "tombstones", "events", "batches", "search_config", "search_docsize"}
    of_people = {"accounts", "account_changes", "sessions", "guesses"}
    assert {n for n in beyond if "sqlite_" not in n} == emptied_by_forget | wordless | of_people


def test_copies_that_a_kill_left_in_the_folder_go_too(scripted):
    scripted.add(SECRET)
    left = [".backup-x/corrigenda.db", ".restore-x/corrigenda.db", "m.zip.abcd_123.partial"]
    for name in (*left, ".backup-mine/notes.txt"):
        (scripted.folder / name).parent.mkdir(exist_ok=True)
        (scripted.folder / name).write_text(SECRET.text)
    scripted.forget(SECRET)
    assert holding(scripted.folder, "quokka") == [str(scripted.folder / ".backup-mine/notes.txt")]


def test_a_reader_in_the_way_is_admitted_and_the_next_opening_finishes(scripted, monkeypatch):
    scripted.add(SECRET)
    monkeypatch.setattr(forgetting, "READERS_SECONDS", 0.05)
    with closing(sqlite3.connect(scripted.folder / "corrigenda.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM contracts").fetchall()
        [warning] = scripted.forget(SECRET).warnings
        assert "may remain" in warning and holding(scripted.folder, "quokka")
    Project(scripted.folder).close()
    assert holding(scripted.folder, "quokka") == []


def test_on_a_nearly_full_disk_it_says_what_really_happened(small_disk):
    new_project(small_disk / "project").close()
    outcomes = []
    with Project(small_disk / "project") as project:
        project.add(Contract(name="long", text="Some words. " * 100_000))
        project.workspace.workflow()
    for room in (0, 40_000, 400_000, 1_000_000, 4_000_000):
        with Project(small_disk / "project") as project:
            project.add(SECRET)
        with Project(small_disk / "project") as project:
            (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
            try:
                outcomes.append("warned" if project.forget(SECRET).warnings else "clean")
            except StoreError:
                outcomes.append("refused")
            assert (project.stored(SECRET) is None) == (outcomes[-1] != "refused")
            assert outcomes[-1] != "clean" or holding(small_disk, "quokka") == []
        (small_disk / "filler").unlink()
        with Project(small_disk / "project") as project:
            assert not project.workspace.store.db.unscrubbed
    assert set(outcomes) == {"refused", "warned", "clean"}


# Many cases


def test_many_cases_are_taught_again_at_once_and_can_still_be_undone(tmp_path, monkeypatch):
    from benchmarks.many_cases import build, matter

    monkeypatch.setattr(method, "ONE_BY_ONE", 4)
    changes = build(tmp_path, 14, "plain")["changes"]
    with Project(tmp_path) as project:
        [first] = [case.case for case in project.cases() if case.file == "0.txt"]
        assert first in project.workflow().learned("nda-7")[0].cases
        project.forget(matter(0, False)[0])
        assert [case.passed for case in project.test()] == [True] * 13
        assert all(first not in x.cases for x in project.workflow().learned("nda-7"))
        [change] = [entry for entry in project.log() if entry.in_force]
        assert changes > 2 and [test.passed for test in change.tests] == [True] * 4
        assert "more at once" in change.learned[-1]
        assert [c.case for c in project.cases() if c.outcome == "adopted"] == [
            change.confirmation.case
        ]
        assert [case.case for case in project.undo().withdrawn] == [change.confirmation.case]
        assert [case.passed for case in project.test()] == [True] * 12
