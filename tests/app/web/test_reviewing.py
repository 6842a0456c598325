import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import lxml.html
from hypothesis import given, settings
from hypothesis import strategies as st

from corrigenda import Answer, Contract, Draft, Quote
from corrigenda.core.errors import ModelError
from corrigenda.project import extractor
from corrigenda.web.highlights import lines
from tests.app.web.desk import GENERAL, A, B, C, Page
from tests.support.scripted import PLAYBOOK, nda, sharing


def rows(page):
    return page.texts('//table[@class="grid"]/tbody/tr/th/a')


def hold(reader):
    """Makes each review wait until it is released."""
    read, started, release = reader.read, threading.Event(), threading.Event()
    reader.read = lambda *args: (started.set(), release.wait(60)) and read(*args)
    return started, release


def test_one_bad_file_costs_only_itself(scripted, visitor):
    csrf = visitor.open("/").texts('//input[@name="csrf"]/@value')[0]
    files = {
        "broken.pdf": b"%PDF-1.7 no",
        "Société 契約.txt": C.text.encode(),
        "again.txt": A.text.encode(),
    }
    sent = visitor.post(
        "/contracts", data={"csrf": csrf}, files=[("file", f) for f in files.items()]
    )
    _, broken, again = Page(visitor, sent).texts('//*[@id="progress"]//p')
    assert (broken.split()[0], again) == ("broken.pdf", "again.txt is already here, as a.txt.")
    assert visitor.finish()["failures"] == []
    assert rows(visitor.open("/")) == ["Société 契約.txt", "b.txt", "a.txt"]
    assert scripted.saved(C).answer(1).answer == "no"


def test_a_file_that_crashes_the_parser_spares_the_desk(visitor, monkeypatch):
    crashing = (
        "import os; from corrigenda.project import extractor as e; read = e.read_bytes;"
        " e.read_bytes = lambda d, name: os._exit(9) if name == 'b.txt' else read(d, name=name);"
        " e.serve()"
    )
    monkeypatch.setattr(extractor, "CHILD", (sys.executable, "-c", crashing))
    crashed, taken = visitor.upload(B, C).json()
    assert crashed["error"].startswith("b.txt crashed the parser")
    assert taken["contract"] == C.id


def test_progress_is_shown_while_reviews_run(visitor, reader):
    started, release = hold(reader)
    visitor.upload(C, nda("d.txt", "ever"))
    assert started.wait(60)
    page = visitor.open("/")
    assert ("Reviewing 1 of 2 c.txt" in page.text, page.text.count("Waiting for review")) == (
        True,
        2,
    )
    assert "Reviewing…" in visitor.contract(C).text
    release.set()
    assert visitor.finish()["done"] == 2
    assert "Reviewed 2" not in visitor.open("/").press("Dismiss").text


def test_stopping_finishes_one_review_and_leaves_the_rest_for_a_refresh(scripted, visitor, reader):
    started, release = hold(reader)
    later = nda("d.txt", "ever")
    visitor.upload(C, later)
    assert started.wait(60)
    with ThreadPoolExecutor() as pool:
        stopping = pool.submit(visitor.post, "/api/progress/stop")
        while visitor.get("/api/progress").json()["total"] > 1 and not stopping.done():
            time.sleep(0.01)
        release.set()
        assert stopping.result().json()["busy"] is False
    assert scripted.outdated() == [later.id]


def test_a_contract_forgotten_during_its_review_stays_forgotten(scripted, visitor, partner, reader):
    started, release = hold(reader)
    visitor.upload(C)
    assert started.wait(60)
    with ThreadPoolExecutor() as pool:
        forgetting = pool.submit(partner.delete, f"/api/contracts/{C.id}")
        threading.Timer(0.3, release.set).start()
        assert forgetting.result().status_code == 200
    visitor.finish()
    assert [row.file for row in scripted.grid()] == ["a.txt", "b.txt"]


def test_when_the_model_is_down_uploads_are_kept_and_a_refresh_finishes(scripted, visitor, reader):
    read, queued = reader.read, threading.Event()

    def down(*_):
        queued.wait(60)
        raise ModelError("The model is down.")

    reader.read = down
    visitor.upload(*(nda(f"{n}.txt", "ever") for n in range(5)))
    queued.set()
    assert len(visitor.finish()["failures"]) == 3
    page = visitor.open("/")
    assert "The model is down. The rest were not tried" in page.text
    reader.read = read
    page.press("Review 5 new contracts")
    assert (visitor.finish()["failures"], scripted.outdated()) == ([], [])


def test_the_grid_marks_in_words_and_filters(scripted, visitor):
    scripted.correct(A, GENERAL)
    first, second = PLAYBOOK.questions
    questions = first.model_copy(update={"prefer": "no"}), second
    scripted.set_playbook(PLAYBOOK.model_copy(update={"questions": questions}))
    b, a = visitor.open("/").texts("//tbody/tr/td[2]/a/@aria-label")
    assert a == "Yes, confirmed, departs from the playbook"
    assert b.startswith("No, ") and b.endswith(", outdated")
    for query, wanted in {
        "mark=outdated": ["b.txt"],
        "mark=departs": ["a.txt"],
        "question=1&answer=yes": ["a.txt"],
        "question=2&mark=departs": [],
        "name=B.T&question=&answer=": ["b.txt"],
        "size=1&page=2": ["a.txt"],
    }.items():
        assert rows(visitor.open(f"/?{query}")) == wanted, query
    [following] = visitor.open("/?size=1&answer=yes").texts('//a[@rel="next"]/@href')
    assert following == "/?size=1&answer=yes&page=2"


def test_one_contract_can_be_refreshed_alone(scripted, visitor):
    scripted.review(C)
    scripted.correct(A, GENERAL)
    visitor.contract(B).press("Refresh")
    visitor.finish()
    assert scripted.outdated() == [C.id]
    assert "Before the last refresh, the answer was “no”" in visitor.contract(B).text


def test_the_queue_has_blocked_answers_and_then_the_least_sure(scripted, visitor):
    def draft(question, confidence, quote="The Recipient may copy the information."):
        return Draft(question=question, answer="yes", quotes=(quote,), confidence=confidence)

    scripted.approve(A, flagged=True)
    scripted.submit(B, [draft(1, 0.99, "Invented words."), draft(2, 0.4)])
    scripted.submit(C, [Draft(question=1, answer="not mentioned", confidence=0.5), draft(2, 0.2)])
    order = [f"/contracts/{c.id}?q={q}" for c, q in ((B, 1), (C, 2), (B, 2), (C, 1))]
    assert visitor.open("/queue").texts("//tbody//th/a/@href") == order
    assert visitor.open("/queue/next").url.raw_path.decode() == order[0]
    assert visitor.open(f"/queue/next?contract={C.id}&q=2").url.raw_path.decode() == order[2]
    blocked = visitor.open(order[0])
    assert blocked.texts('//*[@id="q1"]//s') == ["Invented words."]
    assert blocked.texts('//*[@id="q1"]//blockquote | //*[@id="q1"]//*[@data-key="a"]') == []


def test_a_quote_is_highlighted_with_its_page_and_clause(scripted, visitor):
    text = f"1. Scope. It is\r\nsecret \0.\n2. Sharing. {sharing('ever')}\n"
    contract = Contract(text=text, pages=(0, text.index("2.")), warnings=("A page was blank.",))
    scripted.review(contract)
    page = visitor.open(f"/contracts/{contract.id}?q=1")
    assert page.texts('//mark[@class="lit"]') == [sharing("ever")]
    assert page.texts("//details[@open]//cite") == ["clause 2, page 2"]
    assert "A page was blank." in page.text
    shown = lxml.html.tostring(
        page.html.get_element_by_id("text"), method="text", with_tail=False, encoding=str
    )
    assert (len(shown), shown.index("2.")) == (len(text), text.index("2."))


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab \n\r\0é🔒", min_size=1, max_size=30), st.data())
def test_runs_cover_the_text_and_mark_exactly_the_quotes(text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(st.lists(st.lists(ends, max_size=2), max_size=3))
    answers = [
        Answer(
            question=number,
            id="",
            answer="yes",
            status="passed",
            confidence=1,
            quotes=tuple(Quote(text=text[a:b], start=a, end=b) for a, b in quotes),
        )
        for number, quotes in enumerate(spans, 1)
    ]
    runs = [run for line in lines(Contract(text=text), answers) for run in line.runs]
    assert [run.questions for run in runs for _ in run.text] == [
        tuple(n for n, quotes in enumerate(spans, 1) if any(a <= at < b for a, b in quotes))
        for at in range(len(text))
    ]
