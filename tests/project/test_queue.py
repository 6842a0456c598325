import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from corrigenda import Answer, CorrigendaError, Quote
from corrigenda.project.queue.tables import Result, put_result
from tests.support import deals, postgres
from tests.support.samples import COMMAND, CORRECTION, SAMPLES, SUPPLIER, new_project, run_command


@pytest.fixture
def url(server):
    return server


def rows(url, sql):
    with psycopg.connect(url) as db:
        return db.execute(sql).fetchall()


def until(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


def assert_queue_holds_no_text(url):
    assert rows(url, "SELECT * FROM corrigenda_jobs") == []
    assert rows(url, "SELECT * FROM corrigenda_setups") == []
    assert "Recipient" not in str(rows(url, "SELECT args FROM procrastinate_jobs"))


def test_three_workers_with_one_killed_give_the_answers_of_one_process(url, project, tmp_path):
    room = tmp_path / "room"
    room.mkdir()
    for sample in SAMPLES.iterdir():
        for copy in "12":
            (room / f"{copy}-{sample.name}").write_text(f"Draft {copy}.\n\n{sample.read_text()}")
    (room / "empty.txt").touch()
    with new_project(tmp_path / "alone") as alone:
        for each in (project, alone):
            each.correct(SUPPLIER, CORRECTION)
    expected = run_command("review", room, "--project", alone.folder, "--json")

    with postgres.workers(url, 3, "--takeover", "6") as workers, ThreadPoolExecutor() as pool:
        args = ("review", room, "--project", project.folder, "--queue", url, "--json")
        batch = pool.submit(run_command, *args)
        job = postgres.wait_for(workers[0], "Reviewing job").split()[-1]
        workers[0].kill()
        assert batch.result().lines == expected.lines
        for worker in workers[1:]:
            worker.terminate()
        assert f"Took over job {job}" in "".join(w.stderr.read() for w in workers[1:])
    assert len(expected.lines) == 9
    assert project.workspace.store.db.value("SELECT count(*) FROM reviews") == 9
    assert_queue_holds_no_text(url)


def test_a_killed_coordinator_collects_what_workers_did_meanwhile(url, project):
    args = ["review", str(SUPPLIER), "--project", str(project.folder), "--queue", url, "--json"]
    run_command("worker", "--queue", url, "--no-wait")
    with subprocess.Popen([*COMMAND, *args]) as coordinator:
        until(lambda: rows(url, "SELECT 1 FROM corrigenda_jobs"))
        coordinator.kill()
    assert run_command("worker", "--queue", url, "--no-wait").code == 0
    assert rows(url, "SELECT request FROM corrigenda_jobs") == [(None,)]
    with postgres.workers(url, 1) as [worker]:
        [review] = run_command(*args).lines
        worker.terminate()
        assert "Reading job" not in worker.stderr.read()
    assert review == json.loads(project.saved(SUPPLIER).model_dump_json())
    assert_queue_holds_no_text(url)


def test_a_workers_invented_quote_is_refused(url, project):
    results = project.review_many([project.read(SUPPLIER)], queue=url)
    invented = (Quote(text="Anyone may be told.", start=0, end=19),)
    answers = tuple(
        Answer(
            question=q.number, id=q.id, answer="yes", status="passed", confidence=1, quotes=invented
        )
        for q in project.playbook.questions
    )
    with ThreadPoolExecutor() as pool, psycopg.connect(url, autocommit=True) as db:
        batch = pool.submit(list, results)
        [(key,)] = until(lambda: rows(url, "SELECT key FROM corrigenda_jobs"))
        put_result(db, key, Result(answers=answers))
        [failure] = batch.result()
    assert "not the contract's text" in failure.error
    assert project.grid() == []


def test_a_refused_connection_is_one_line_without_the_password(url, project):
    wrong = url.replace("queue@", "nobody:hunter2@")
    with pytest.raises(CorrigendaError, match="nobody") as raised:
        project.review_many([SUPPLIER], queue=wrong)
    assert "hunter2" not in str(raised.value) and "\n" not in str(raised.value)


def test_values_and_our_side_travel_through_the_queue(url, tmp_path):
    with new_project(tmp_path, playbook=deals.PLAYBOOK, we_are=["Buyer"]) as project:
        worker = subprocess.Popen([*COMMAND, "worker", "--queue", url])
        try:
            [review] = project.review_many([deals.deal()], queue=url)
        finally:
            worker.kill()
            worker.wait()
        assert review.answers == project.answer(deals.deal())
        assert (review.answer(2).value, review.verdict) == ("P10Y", "escalate")
