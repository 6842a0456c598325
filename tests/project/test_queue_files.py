"""Files are read by the workers, and the project is the one that a single process gives."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from types import SimpleNamespace

import psycopg
import pytest

from corrigenda import CorrigendaError, Failure, File, Review
from corrigenda.core import documents
from corrigenda.project import extractor
from corrigenda.project.child import Child
from corrigenda.project.queue import remote_intake, tables
from corrigenda.project.queue.parser import FileParser
from corrigenda.project.queue.worker import Worker, work
from tests.core.documents.files import docx, paragraph, pdf, scanned, zipped
from tests.core.documents.test_bundles import eml
from tests.core.documents.test_pdf import CLAUSES, needs_tesseract
from tests.core.documents.test_pdf_marks import with_lost_ligature
from tests.project.test_queue import assert_queue_holds_no_text, rows, until
from tests.support import postgres
from tests.support.model_server import ModelServer, answering
from tests.support.samples import COMMAND, new_project
from tests.support.scripted import PLAYBOOK, nda, sharing

ONE_QUESTION = PLAYBOOK.model_copy(update={"questions": PLAYBOOK.questions[:1]})
PARTIES = 'This Agreement is between Harbour Foods Ltd ("Buyer") and Quay Farms Ltd ("Seller").'
NUMBERS = count()


@pytest.fixture
def url(server):
    """An empty database."""
    name = f"queue{next(NUMBERS)}"
    execute(server, f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"


@pytest.fixture
def project(tmp_path):
    with new_project(tmp_path / "project", playbook=ONE_QUESTION) as made:
        yield made


def execute(url, sql, *values):
    with psycopg.connect(url, autocommit=True) as db:
        db.execute(sql, values or None)


def text(name):
    return nda(name, "ever").text.encode()


@contextmanager
def worker_here(url, before=lambda job: None):
    """A worker in a thread, which shares this process's models. Yields the jobs that it did."""
    done, stop = [], threading.Event()
    waiting = "SELECT key, request, data FROM corrigenda_jobs WHERE result IS NULL ORDER BY sent"
    first_try = SimpleNamespace(job=SimpleNamespace(attempts=0))

    def run():
        while not stop.wait(0.01):
            for key, request, data in db.execute(waiting).fetchall()[:1]:
                done.append(SimpleNamespace(data=data, **json.loads(request)))
                before(done[-1])
                worker.run(first_try, key)

    with tables.connect(url) as db, closing(FileParser(1)) as parser, ThreadPoolExecutor() as pool:
        worker = Worker(db, parser)
        running = pool.submit(run)
        try:
            yield done
        finally:
            stop.set()
        running.result()


def stored(project):
    """All that a project holds of its contracts, but for when it was written."""
    columns = {
        "contracts": "id, name, position, layout, text",
        "files": "*",
        "originals": "contract, hash, format, data",
        "sides": "contract, we_are",
        "reviews": "contract, workflow",
    }
    db = project.workspace.store.db
    return {t: [tuple(r) for r in db.rows(f"SELECT {c} FROM {t}")] for t, c in columns.items()}


@needs_tesseract
def test_a_room_of_every_kind_gives_the_same_project_and_is_parsed_elsewhere(
    url, project, tmp_path, monkeypatch
):
    word = docx(paragraph(PARTIES) + paragraph(sharing("at all")))
    inner = eml(files={"terms.docx": word, "prices.xls": b"1"})
    files = {
        "scan.pdf": pdf(scanned(CLAUSES)),
        "known.txt": text("known"),
        "a.txt": text("a"),
        "copy of a.txt": text("a"),
        "a from Windows.txt": text("a").replace(b"\n", b"\r\n"),
        "empty.txt": b"",
        "broken\n.pdf": b"%PDF-1.7 and no more",
        "deal.zip": zipped({"b.md": text("b"), "mail.eml": inner, "bad.docx": b"PK\3\4"}),
        "hollow.zip": zipped({}),
        "cut.zip": b"PK\3\4",
        "mail without a suffix": eml(files={"c.txt": text("c")}),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    room = [*(tmp_path / name for name in files), tmp_path / "absent.pdf", tmp_path]
    room += [File("upload.pdf", pdf(CLAUSES[:2])), nda("given", "ever"), "known.txt"]

    with new_project(tmp_path / "alone", playbook=ONE_QUESTION) as alone:
        for each in (alone, project):
            each.review(File("known.txt", files["known.txt"]))
        expected = list(alone.review_many(room))
        for owner, name in ((Child, "ask"), (documents, "format_of")):
            monkeypatch.setattr(owner, name, lambda *_: pytest.fail("The coordinator parsed."))
        with postgres.workers(url, 1, "--concurrency", "2"):
            assert list(project.review_many(room, queue=url)) == expected
        assert stored(project) == stored(alone)
    assert [type(each) for each in expected].count(Review) == 11
    assert [type(each) for each in expected].count(Failure) == 8
    assert_queue_holds_no_text(url)


def test_neither_known_bytes_nor_names_are_sent_and_a_copy_goes_once(url, project):
    known = File("known.txt", text("known"))
    project.review(known)
    files = [known, File("Acme v.Harbour", text("a")), File("Acme again", text("a"))]
    with worker_here(url) as done:
        results = list(project.review_many(files, queue=url))
    assert [result.reused for result in results] == [True, False, True]
    assert [job.data for job in done] == [text("a"), None]
    assert "acme" not in str(done).lower() and "harbour" not in str(done).lower()


def test_our_side_is_set_on_what_workers_read(url, project):
    files = [File("ours.txt", f"{PARTIES}\n".encode() + text("a")), File("other.txt", text("b"))]
    with worker_here(url) as done:
        ours, other = project.review_many(files, queue=url, we_are=["Harbour Foods"])
    assert project.read(ours.contract).we_are == ("Harbour Foods",)
    assert done[-1].contract["we_are"] == ["Harbour Foods"]
    assert "is not one side of other.txt" in other.error


def test_bytes_in_flight_are_bounded_and_reviews_are_saved_meanwhile(url, project, monkeypatch):
    monkeypatch.setattr(remote_intake, "MAX_IN_FLIGHT", 2 * len(text("0")))
    taken = []

    def endless():
        for number in count():
            taken.append(number)
            yield File(f"{number}.txt", text(str(number)))

    with worker_here(url), closing(project.review_many(endless(), queue=url)) as results:
        for number in range(5):
            assert next(results).file == f"{number}.txt"
            assert len(taken) <= number + 4
    assert_queue_holds_no_text(url)


def test_a_file_that_hangs_a_workers_parser_costs_only_itself(url, project, monkeypatch):
    hanging = (
        "import time; from corrigenda.project import extractor as e; real = e.read_bytes\n"
        "e.read_bytes = lambda d, name: time.sleep(600) if d == b'hang' else real(d, name=name)\n"
        "e.serve()"
    )
    monkeypatch.setattr(extractor, "CHILD", (sys.executable, "-c", hanging))
    with worker_here(url):
        [hung] = project.review_many([File("slow.txt", b"hang")], queue=url, timeout=0.5)
        [read] = project.review_many([File("a.txt", text("a"))], queue=url)
    assert hung.error.startswith("slow.txt was still being read after 0.5 s. Raise --timeout")
    assert read.answers


def test_a_worker_without_tesseract_fails_what_needs_it(url, project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    needy = [pdf(scanned(CLAUSES)), pdf(CLAUSES, scanned(CLAUSES)), with_lost_ligature()]
    with worker_here(url):
        files = [File("nda.pdf", data) for data in (*needy, pdf(CLAUSES))]
        *failures, review = project.review_many(files, queue=url)
    for failure in failures:
        assert failure.error.startswith("nda.pdf needs OCR, and the worker on ")
        assert failure.error.endswith("has no Tesseract. Install it on every worker.")
    assert list(project.workspace.store.contracts.names()) == [review.contract]


@needs_tesseract
def test_ocr_is_in_the_projects_language(url, project, monkeypatch):
    monkeypatch.setenv(extractor.LANGUAGE, "zzz")
    with worker_here(url, lambda _: monkeypatch.delenv(extractor.LANGUAGE)):
        [failure] = project.review_many([File("a.pdf", pdf(scanned(CLAUSES)))], queue=url)
    assert "zzz" in failure.error and "the worker on" in failure.error


def test_what_is_forgotten_in_flight_is_not_saved_and_leaves_the_queue(url, project, tmp_path):
    new, known = tmp_path / "new.txt", tmp_path / "known.txt"
    for path in (new, known):
        path.write_bytes(text(path.stem))
    project.review(known)
    warnings = []

    def forget_both(job):
        if job.data == text("new"):
            warnings.extend(project.forget(known).warnings)
            with pytest.raises(CorrigendaError, match="copies may remain there"):
                project.forget(new)

    with worker_here(url, forget_both) as done:
        results = list(project.review_many([new, known], queue=url))
    assert all("was forgotten while this was under way" in result.error for result in results)
    assert (len(results), len(done), project.workspace.store.contracts.count()) == (2, 1, 0)
    assert "copies may remain there" in warnings[0]
    assert_queue_holds_no_text(url)
    project.review(known)
    assert project.forget(known).warnings == ()


def test_what_a_killed_run_left_goes_with_the_next_run_or_after_a_day(url, project, tmp_path):
    tables.connect(url).close()
    for name in "ab":
        (tmp_path / f"{name}.txt").write_bytes(text(name))
    jobs = "SELECT data FROM corrigenda_jobs"
    command = [*COMMAND, "review", "a.txt", "b.txt", "--project", project.folder, "--queue", url]
    with subprocess.Popen(command, cwd=tmp_path) as coordinator:
        until(lambda: len(rows(url, jobs)) == 2)
        execute(url, "UPDATE corrigenda_jobs SET sent = sent - interval '2 days'")
        with tables.connect(url) as db:
            tables.discard_abandoned(db)
        assert len(rows(url, jobs)) == 2, "a living run keeps its jobs"
        coordinator.kill()
    until(lambda: not rows(url, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"))
    execute(url, "UPDATE corrigenda_jobs SET sent = now() WHERE data = %s", text("b"))
    execute(url, "DELETE FROM procrastinate_jobs")
    work(url, wait=False)
    assert rows(url, jobs) == [(text("b"),)]
    assert list(project.review_many([], queue=url)) == []
    assert_queue_holds_no_text(url)


def test_a_file_is_taken_over_from_a_worker_that_died_reading_it(url, project):
    dying = (
        "import os; from corrigenda.project.queue import parser, worker\n"
        f"parser.FileParser.parse = lambda *_: os._exit(9); worker.work({url!r})"
    )
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(list, project.review_many([File("a.txt", b" ")], queue=url))
        assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
        with postgres.workers(url, 1, "--takeover", "3"):
            [failure] = batch.result()
    assert failure.error.startswith("a.txt has no text.")
    assert_queue_holds_no_text(url)


def test_learned_cases_reach_the_workers(url, tmp_path, monkeypatch):
    """With a language model, cases move chances outside the workflow, so they travel apart."""
    taught, later = nda("taught", "without consent"), nda("later", "without consent")
    reply = answering({1: ("no", [sharing("without consent")])})
    with (
        ModelServer(reply) as model,
        new_project(tmp_path, playbook=ONE_QUESTION, reader="openai") as project,
    ):
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        [before] = project.answer(later)
        project.review(taught)
        project.approve(taught, [1])
        [after] = project.answer(later)
        with worker_here(url):
            [review] = project.review_many([File("later.txt", later.text.encode())], queue=url)
    assert after.confidence > before.confidence
    assert review.answers == (after,)


def test_the_tables_of_the_first_release_are_upgraded(url, project):
    execute(url, tables.MIGRATIONS[0])
    execute(url, "INSERT INTO corrigenda_setups VALUES ('old', '{}')")
    request = json.dumps({"contract": {"text": "It pays."}, "questions": [1]})
    execute(url, "INSERT INTO corrigenda_jobs VALUES ('job', 'old', %s)", request)
    with worker_here(url):
        [review] = project.review_many([File("a.txt", text("a"))], queue=url)
    [(refusal,)] = rows(url, "SELECT result FROM corrigenda_jobs")
    assert review.answers
    assert "the project's is an earlier one" in json.loads(refusal)["error"]


@pytest.mark.parametrize("release", [{}, {"release": "9.0"}])
def test_the_result_of_another_release_is_refused(url, project, release):
    files = [File("a.txt", text("a")), nda("b", "ever")]
    answer = "UPDATE corrigenda_jobs SET result = %s"
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(list, project.review_many(files, queue=url))
        until(lambda: execute(url, answer, json.dumps({"error": "?", **release})) or batch.done())
    unread, unreviewed = batch.result()
    assert unread.error.startswith("a.txt was not read: The releases of Corrigenda differ")
    assert f"a worker's is {release.get('release', 'an earlier one')}" in unreviewed.error


def test_the_tables_of_a_newer_release_are_refused(url, project):
    tables.connect(url).close()
    execute(url, "COMMENT ON TABLE corrigenda_jobs IS '99'")
    for start in (lambda: work(url), lambda: project.review_many([], queue=url)):
        with pytest.raises(CorrigendaError, match="from a newer release"):
            start()


def test_a_worker_never_uses_the_loop_that_the_system_would_choose(url, monkeypatch):
    monkeypatch.setattr("asyncio.events.new_event_loop", lambda: pytest.fail("Not on Windows."))
    work(url, wait=False)
    assert rows(url, "SELECT * FROM procrastinate_workers") == []
