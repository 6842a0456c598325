import csv
import io
import json
import threading
import time
from contextlib import suppress
from pathlib import Path

import httpx
import openpyxl
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from corrigenda import Project
from corrigenda.export import Selection
from corrigenda.web import create_app, export_job, exports, traffic
from corrigenda.web.failures import StaleError
from corrigenda.web.grid import Filters
from corrigenda.web.pages import exports as pages
from tests.app.web.desk import A, B, serving
from tests.support.scripted import KeywordReader, nda

ACME = [nda(f"Client {n}/acme {n}.txt", "unless Acme agrees") for n in (2, 3, 1)]
FILE = '//*[@id="exports"]//a[@class="button"]/@href'


@pytest.fixture
def scripted(scripted):
    """A, B, and three contracts of one client, of which the last has no review."""
    for contract in ACME[:2]:
        scripted.review(contract)
    scripted.add(ACME[2])
    return scripted


@pytest.fixture
def gate(monkeypatch):
    """Until it is set, an export stays at its first contract, where it can still be stopped."""
    gate, advance = threading.Event(), export_job.ExportJob._advance

    def held(job, done):
        advance(job, done)
        while not gate.wait(0.01):
            advance(job, done)

    monkeypatch.setattr(export_job.ExportJob, "_advance", held)
    monkeypatch.setattr(pages, "SMALL_SECONDS", 0)
    yield gate
    gate.set()


def nameless(project):
    """The files with no name that this process has open in the project's folder."""
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("needs /proc")
    found = []
    for handle in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            found.append(str(handle.readlink()))
    return [n for n in found if n.startswith(f"{project.folder}/") and n.endswith("(deleted)")]


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ask(visitor, path="/", format="csv"):
    """Submit the menu as a browser with no script does."""
    [form] = visitor.open(path).html.xpath('//details[summary="Export"]//form')
    return visitor.post(form.action, data={**dict(form.form_values()), "format": format})


def files(data):
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return list(dict.fromkeys(row["file"] for row in rows))


def test_the_browser_saves_what_the_grid_shows_and_says_how_many(scripted, page):
    with serving(scripted) as address:
        page.set_viewport_size({"width": 390, "height": 700})
        page.goto(f"{address}/?name=acme&sort=-name&size=1&page=2")
        page.get_by_text("Export", exact=True).click()
        expect(page.locator(".export p")).to_have_text(
            "3 of 5 contracts, as filtered, from every page"
        )
        expect(page.locator(".export > div")).to_be_in_viewport(ratio=1)
        with page.expect_download() as saved:
            page.get_by_role("button", name="Excel workbook").click()
        assert saved.value.suggested_filename == "reviews (filtered).xlsx"
        grid = openpyxl.load_workbook(io.BytesIO(saved.value.path().read_bytes()))["Grid"]
        assert [(row[0], row[-3]) for row in list(grid.values)[1:]] == [
            (f"acme {n}.txt", f"Client {n}") for n in (3, 2, 1)
        ]
        for words in ("Exported 3 contracts", "by name “acme”", "marked so: 1 contract"):
            expect(page.locator("#exports")).to_contain_text(words)
        page.locator("#exports").get_by_role("button", name="Dismiss").click()
        expect(page.locator("#exports .notice")).to_have_count(0)
        assert "name=acme" in page.url and nameless(scripted) == []


def test_a_long_export_shows_progress_can_be_stopped_and_is_saved_once(scripted, page, gate):
    saves = []
    page.on("download", lambda download: saves.append(download))

    def start(name):
        page.get_by_text("Export", exact=True).click()
        page.get_by_role("button", name=name).click()
        expect(page.locator("#exports")).to_contain_text("1 done")

    with serving(scripted) as address:
        page.goto(address)
        start("Excel workbook")
        assert nameless(scripted)
        page.get_by_role("button", name="Stop exporting").click()
        expect(page.locator("#exports .notice")).to_have_count(0)
        assert nameless(scripted) == []
        start("Table")
        page.goto(f"{address}/?name=b.txt")
        with page.expect_download() as saved:
            gate.set()
        assert len(files(saved.value.path().read_bytes())) == 5
        page.reload(wait_until="networkidle")
        expect(page.get_by_role("link", name="Download")).to_be_visible()
        assert len(saves) == 1


def test_without_script_a_small_export_is_a_plain_download(visitor, monkeypatch):
    monkeypatch.setattr(pages, "SMALL_SECONDS", 60)
    assert files(ask(visitor, "/?answer=no").content) == [
        "acme 3.txt",
        "acme 2.txt",
        "b.txt",
        "a.txt",
    ]
    assert "nothing to export" in visitor.open("/?name=nobody").text


def test_the_route_takes_the_grids_filters(scripted, visitor):
    def ids(**query):
        return [each["contract"] for each in visitor.get("/api/export/json", params=query).json()]

    assert ids() == [contract.id for contract in (A, B, *ACME)]
    for query in ({"name": "acme"}, {"sort": "name"}, {"question": 1, "answer": "yes"}):
        shown = visitor.get("/api/contracts", params=query).json()["items"]
        assert ids(**query, size=1) == [row["contract"] for row in shown]
    headers = visitor.get("/api/export/zip?name=acme").headers
    assert (headers["X-Contracts"], headers["X-Unreviewed"]) == ("3", "1")
    assert "Client 2" in visitor.get(f"/api/export/csv?contract={ACME[0].id}").text
    assert (
        "not been reviewed" in visitor.get(f"/api/export/csv?contract={ACME[2].id}").json()["error"]
    )
    assert visitor.get(f"/api/export/csv?contract={A.id}&name=b").status_code == 400
    eventually(lambda: nameless(scripted) == [])


def test_filters_are_put_in_words():
    filters = Filters(name="a_b", mark="needs_review", question=2, sort="name", page=3)
    assert exports.in_words(filters) == "name “a_b”, question “2”, mark “needs review”"


def test_a_caller_who_hangs_up_stops_the_work(scripted, visitor, gate):
    with pytest.raises(httpx.ReadTimeout):
        visitor.get("/api/export/xlsx", timeout=1)
    eventually(lambda: nameless(scripted) == [])


def finished(visitor):
    ask(visitor, format="json")
    eventually(lambda: visitor.open("/").texts(FILE))
    return visitor.open("/").texts(FILE)[-1]


def test_an_export_is_for_whoever_asked(visitor, partner):
    address = finished(visitor)
    assert partner.open("/").texts(FILE) == [] and partner.get(address).status_code == 404
    partner.post(
        f"{address}/delete", data={"csrf": partner.open("/").texts('//*[@name="csrf"]/@value')[0]}
    )
    assert len(json.loads(visitor.get(address).content)) == 5


def test_forgetting_on_the_desk_deletes_the_exports_at_once(scripted, visitor):
    address = finished(visitor)
    assert nameless(scripted)
    visitor.delete(f"/api/contracts/{A.id}")
    assert nameless(scripted) == [] and visitor.get(address).status_code == 409
    assert "forgotten since it began" in visitor.open("/").text


@pytest.mark.parametrize("state", ["running", "finished"])
def test_so_does_another_process_though_no_page_is_asked_for(scripted, visitor, gate, state):
    ask(visitor, format="xlsx")
    if state == "finished":
        gate.set()
        eventually(lambda: visitor.open("/").texts(FILE))
    eventually(lambda: nameless(scripted))
    with Project(scripted.folder, reader=KeywordReader()) as other:
        other.forget(B)
    eventually(lambda: nameless(scripted) == [])


def test_an_old_export_is_deleted(scripted, visitor, monkeypatch):
    address = finished(visitor)
    monkeypatch.setattr(exports, "KEPT_MINUTES", 0)
    eventually(lambda: nameless(scripted) == [])
    assert "no longer on the desk" in visitor.open(address).text


def test_closing_the_desk_ends_its_exports(scripted, gate):
    app = create_app(scripted)
    with TestClient(app):
        job = app.state.desk.exports.start("xlsx", Selection([A.id]))
        eventually(lambda: job.done)
    assert not job.busy and nameless(scripted) == []


def test_a_download_outlasts_dismiss_but_not_forget(scripted, monkeypatch):
    monkeypatch.setattr(export_job, "CHUNK", 10)
    desk = exports.Exports(scripted)
    job = desk.start("json", Selection([A.id]), "her")
    job.ended.wait()
    chunks = job.chunks()
    next(chunks)
    desk.dismiss(job)
    assert desk.of("her") == [] and len(next(chunks)) == 10
    scripted.forget(A)
    desk.sweep()
    with pytest.raises(StaleError):
        next(chunks)
    desk.close()


def test_one_person_has_three_at_most(visitor, gate):
    assert [ask(visitor).status_code for _ in range(4)] == [200, 200, 200, 400]
    gate.set()
    eventually(lambda: len(visitor.open("/").texts(FILE)) == 3)
    oldest = visitor.open("/").texts(FILE)[0]
    ask(visitor)
    assert visitor.get(oldest).status_code == 404


def test_a_full_disk_is_named(visitor, monkeypatch):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    monkeypatch.setattr(export_job, "scratch_file", lambda _: io.FileIO("/dev/full", "w"))
    refused = visitor.get("/api/export/csv")
    assert refused.status_code == 503 and "No space left" in refused.json()["error"]


def test_an_export_waits_for_pages_but_not_for_its_own_request(scripted, visitor, monkeypatch):
    monkeypatch.setattr(traffic, "PAUSE_SECONDS", 3600)
    assert visitor.get("/api/export/json", timeout=60).status_code == 200
    desk, request = exports.Exports(scripted), {}
    desk.traffic.begin(request)
    job = desk.start("json", Selection([A.id, B.id]))
    assert not job.ended.wait(0.3)
    desk.traffic.end(request)
    assert job.ended.wait(60)
    desk.close()
