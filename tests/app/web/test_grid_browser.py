"""The grid, its batches and the queue, in Chromium."""

import threading

import pytest
from playwright.sync_api import expect

from corrigenda import Draft, Question
from corrigenda.core.playbook import load_playbook
from tests.app.web.desk import GENERAL, A, B, Visitor, serving
from tests.app.web.test_reviewing import hold
from tests.support.faults import holding
from tests.support.scripted import nda


@pytest.fixture
def address(quick):
    with serving(quick, max_upload_mb=1) as served:
        yield served


def files(*contracts):
    return [{"name": c.name, "mimeType": "", "buffer": c.text.encode()} for c in contracts]


def test_a_folders_record_outlasts_a_reload_a_dismissal_and_a_restart(quick, page, tmp_path):
    room = tmp_path / "Room"
    for name, text in {
        "Acme/NDA.txt": A.text,
        "Birch/NDA.txt": B.text,
        "Birch/copy.txt": B.text,
        "Birch/empty.txt": "",
        "Birch/huge.txt": "x" * 1_100_000,
        "Birch/fees.xls": "x",
        "Birch/~$NDA.docx": "x",
    }.items():
        (room / name).parent.mkdir(parents=True, exist_ok=True)
        (room / name).write_text(text)
    told = "Reviewed 2 contracts. 3 files not added. 1 file already here."
    with serving(quick, max_upload_mb=1) as address:
        page.goto(address)
        page.get_by_label("Choose a folder").set_input_files(room)
        expect(page.locator("#progress")).to_contain_text(told)
        page.reload()
        expect(page.locator("#progress")).to_contain_text("Room/Birch/empty.txt is empty")
        expect(page.get_by_role("rowheader", name="Room/Acme")).to_contain_text("NDA.txt")
        page.get_by_role("button", name="Dismiss").click()
        expect(page.locator("#progress")).to_have_text("")
        page.goto("about:blank")
    with serving(quick) as address:
        page.goto(address)
        page.get_by_role("link", name="Batches").click()
        page.get_by_role("link", name="Upload of").click()
        expect(page.locator("main")).to_contain_text(f"By associate. {told}")
        for why in ("huge.txt is larger than 1 MB", "fees.xls is of a type", "empty.txt is empty"):
            expect(page.locator(".records")).to_contain_text(why)


def test_a_stopped_batch_is_no_success_and_its_rest_is_not_outdated(quick, address, page):
    quick.review(A)
    quick.review(B)
    quick.correct(A, GENERAL)
    started, release = hold(quick.workspace.engine.own_reader)
    page.goto(address)
    page.locator("[name=file]").set_input_files(files(*(nda(f"{n}.txt", "ever") for n in range(3))))
    expect(page.locator("#progress")).to_contain_text("Reviewing 1 of 3")
    expect(page.locator(".sending")).to_have_text("")
    assert started.wait(60)

    def release_once_stopped():
        while not quick.batches.get(1).stopped_by and not release.wait(0.02):
            pass
        release.set()

    threading.Thread(target=release_once_stopped, daemon=True).start()
    page.get_by_role("button", name="Stop").click()
    notice = page.locator("#progress .warning")
    expect(notice).to_contain_text("Stopped by associate. Reviewed 1 of 3 contracts.")
    page.get_by_role("link", name="2 not reviewed yet").click()
    expect(page.locator(".grid tbody th a")).to_have_text(["2.txt", "1.txt"])
    page.get_by_role("button", name="Refresh 1 outdated review and review 2 new").click()
    expect(page.locator("#progress")).to_contain_text("Reviewed 3 contracts.")
    expect(page.locator("#progress")).to_contain_text("1 answer moved")


def test_each_upload_counts_its_own_contracts(address, page):
    page.goto(address)
    for sent, told in (
        ((A, B), "Reviewed 2 contracts. See"),
        ((A, nda("c.txt", "ever")), "Reviewed 1 contract. 1 file already here."),
    ):
        page.locator("[name=file]").set_input_files(files(*sent))
        expect(page.locator("#progress")).to_contain_text(told)
        expect(page.locator(".sending")).to_have_text("")


def test_forget_takes_a_contract_out_of_the_records_with_its_failed_tries(quick, address):
    with Visitor(address) as visitor:
        secret = nda("Quokka.txt", "ever")
        visitor.post("/api/contracts", files={"file": (secret.name, b"")})
        record = visitor.upload(secret, A).headers["location"]
        visitor.finish()
        assert [x["fate"] for x in visitor.get(record).json()["items"]] == ["reviewed"] * 2
        visitor.delete(f"/api/contracts/{secret.id}")
        assert holding(quick.folder, "quokka") == []
        assert [x["fates"] for x in visitor.get("/api/batches").json()["items"]] == [
            {"reviewed": 1},
            {},
        ]
        assert (visitor.delete(record).status_code, visitor.get(record).status_code) == (204, 404)


def test_namesakes_and_long_names_can_be_told_apart_and_renamed(quick, address, page):
    long = "Mutual Non-Disclosure Agreement between Harbour Foods and Quay Tools, draft {}.txt"
    for number, name in enumerate(("NDA.txt", "NDA.txt", long.format(1), long.format(2))):
        quick.review(nda(name, f"for {number} days"))
    page.goto(address)
    names = page.locator(".grid tbody th a")
    expect(names).to_have_text([long.format(2), long.format(1), "NDA.txt (2)", "NDA.txt"])
    whole = """links => links.every(a =>
        a.scrollWidth <= a.clientWidth && a.scrollHeight <= a.clientHeight + 1)"""
    assert names.evaluate_all(whole)
    names.nth(2).click()
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("Birch <b>NDA")
    page.get_by_label("Folder").fill("Birch")
    page.get_by_role("button", name="Save the name").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Birch <b>NDA")
    assert quick.grid()[1].file == "Birch/Birch <b>NDA"


def test_search_shows_the_passage_and_a_page_past_the_end_is_the_last(quick, address, page):
    quick.review(A)
    quick.review(nda("c.txt", "save under a <b>court order"))
    page.goto(f"{address}/?page=9")
    expect(page.locator(".pager")).to_have_text("2 contracts")
    page.get_by_label("Search the contracts").fill('"court order"')
    page.keyboard.press("Enter")
    expect(page.locator(".grid tbody th a")).to_have_text(["c.txt"])
    expect(page.locator(".excerpt mark")).to_have_text("court order")
    expect(page.locator(".excerpt")).to_contain_text("a <b>court")
    with Visitor(address) as visitor:
        assert "page 2 of 2" in visitor.open("/?size=1&page=9").text
        for path in ("/queue", "/learned", "/batches"):
            assert "page 9" not in visitor.open(f"{path}?page=9").text
        assert visitor.get("/api/contracts?page=9").json()["items"] == []


def test_n_goes_on_from_where_she_is(quick, address, page):
    contracts = [nda(f"{n}.txt", "ever") for n in range(4)]
    for n, contract in enumerate(contracts):
        quick.review(contract)
        copying = ("The Recipient may copy the information.",)
        quick.submit(contract, [Draft(question=2, answer="yes", quotes=copying, confidence=n / 10)])

    def press(key):
        with page.expect_event("load"):
            page.keyboard.press(key)
        return page.get_by_role("heading", level=1).inner_text()

    page.goto(f"{address}/queue")
    assert [press(key) for key in "nnan"] == ["0.txt", "1.txt", "1.txt", "2.txt"]
    page.keyboard.press("k")  # An answer that was never in the queue.
    expect(page.locator("#q1")).to_have_attribute("open", "")
    assert [press(key) for key in "nan"] == ["3.txt", "3.txt", "0.txt"]
    expect(page.locator("main")).to_contain_text("That was the end of the queue")

    page.context.clear_cookies()
    page.goto(f"{address}/contracts/{contracts[1].id}?q=2")
    assert press("n") == "2.txt"


def test_at_1280_px_every_column_is_in_sight_or_named(quick, address, page):
    playbook = load_playbook("nda")
    quick.set_playbook(playbook)
    quick.review(A)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(address)
    headings = page.locator("[data-question]")
    expect(headings.last).to_be_in_viewport(ratio=1)
    expect(page.locator(".beyond")).to_be_hidden()
    whole = """spans => spans.every(s => parseFloat(getComputedStyle(s).fontSize) >= 12
        && s.scrollWidth <= s.clientWidth + 1 && s.scrollHeight <= s.clientHeight + 1)"""
    assert headings.locator("span").evaluate_all(whole)

    more = [
        Question(number=n, id=f"q{n}", title="Point", statement=f"Point {n} is made.")
        for n in range(18, 31)
    ]
    quick.set_playbook(playbook.model_copy(update={"questions": (*playbook.questions, *more)}))
    page.reload()
    page.get_by_role("button", name="to 30 →").click()
    expect(headings.last).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("button", name="← Questions 1 to")).to_be_visible()
