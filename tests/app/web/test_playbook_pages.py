"""Starting, importing, reordering and trying out a playbook, with no terminal."""

import json

import pytest
from playwright.sync_api import expect

from corrigenda import Question, load_playbook, read_playbook
from tests.app.web.desk import GENERAL, A, B, C, Page, serving
from tests.support.quick import edit_question
from tests.support.spreadsheets import HEADINGS, ROWS, delimited, workbook

OURS = workbook([["Our issues"], [*HEADINGS, "Say"], [*ROWS[0], "Three is usual."], ROWS[1]])


@pytest.fixture
def scripted(firm):
    return firm


def editor(id):
    return f'//form[@id="question-{id}"]'


def ids(project):
    return [question.id for question in project.playbook.questions]


def imported(visitor, name, data):
    [csrf, *_] = visitor.open("/playbook/choose").texts('//input[@name="csrf"]/@value')
    sent = visitor.post("/playbook/import", data={"csrf": csrf}, files={"file": (name, data)})
    return Page(visitor, sent)


def test_a_new_desk_starts_empty_in_two_clicks_and_tries_her_first_question(quick, page):
    with serving(quick) as address:
        page.goto(address)
        page.get_by_role("link", name="An empty playbook").click()
        page.get_by_role("button", name="Use this playbook").click()
        expect(page.get_by_text("The playbook has no questions yet.")).to_be_visible()
        for contract in (A, B):
            quick.add(contract)
        page.get_by_label("Title").fill("Copy")
        page.get_by_label("The question, or").fill("The Recipient may make copies.")
        page.get_by_label("No", exact=True).check()
        page.get_by_role("button", name="Try it").click()
        first = page.locator(".tryout article").first
        expect(first).to_contain_text("The Recipient may copy the information.")
        expect(first.get_by_text("Departs")).to_be_in_viewport()
        assert ids(quick) == []
        page.get_by_role("button", name="Add question").click()
        expect(page.get_by_text("Saved question 1.")).to_be_in_viewport()
    assert (ids(quick), quick.playbook.question(1).prefer) == (["copy"], "no")


def test_every_page_and_export_works_with_an_empty_playbook(scripted, visitor):
    scripted.correct(A, GENERAL)
    scripted.correct(B, GENERAL.replace("parties", "parties at all"), pending=True)
    preview = visitor.open("/playbook/replace?start=empty")
    assert "2 removed" in preview.text and "off the grid" in preview.text
    preview.press("Use this")
    assert visitor.upload(C).is_success
    assert (visitor.finish()["failures"], len(scripted.grid())) == ([], 3)
    paths = ["/queue", "/decisions", "/learned", "/playbook/choose", "/api/workflow"]
    paths += [f"/contracts/{x}" for x in (A.id, C.id, f"{A.id}/redline", f"{A.id}/changes")]
    paths += [f"/api/playbook/export/{format}" for format in ("xlsx", "csv", "toml")]
    assert [path for path in paths if not visitor.get(path).is_success] == []
    for path in ("/", "/playbook", f"/contracts/{C.id}"):
        assert "The playbook has no questions yet" in visitor.open(path).text
    for format in ("xlsx", "docx", "zip", "csv", "json"):
        refused = visitor.get(f"/api/export/{format}")
        assert (refused.status_code, "no questions yet" in refused.text) == (400, True)

    [back] = visitor.open("/playbook/choose").texts('//*[@class="earlier"]//@href')
    visitor.open(back).press("Use this")
    assert scripted.saved(A).answer(1).status == "confirmed"


def test_she_sees_how_her_sheet_was_read_and_corrects_a_column(quick, page):
    with serving(quick) as address:
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(f"{address}/playbook/choose")
        file = {"name": "ours.xlsx", "mimeType": "application/octet-stream", "buffer": OURS}
        page.locator("[type=file]").set_input_files(file | {"buffer": bytes(2**20)})
        assert "over 1 MB" in page.locator("[type=file]").evaluate("x => x.validationMessage")
        page.locator("[type=file]").set_input_files(file)
        expect(page.get_by_text("Column H (“Say”) was not read.")).to_be_visible()
        expect(page.get_by_text("Accepts at most 3 years")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.get_by_label("Column H is").select_option("Comment for the other side")
        page.get_by_role("button", name="Use this playbook").click()
        expect(page.get_by_text("not the one that you saw")).to_be_visible()
        assert ids(quick) == ["sharing", "copies"]
        page.get_by_role("button", name="Use this playbook").click()
        expect(page.get_by_text("“Our issues” is the playbook, with 2 questions.")).to_be_visible()
    assert (ids(quick), quick.playbook.question(1).comment) == (["term", "law"], "Three is usual.")


def test_a_file_that_is_not_understood_changes_nothing(scripted, visitor):
    for name, data, words in [
        ("a.xlsx", OURS[:-99], "a.xlsx is damaged"),
        ("a.toml", b"[[question]]\ntitle = 'Term'", "statement: is missing"),
        ("a.csv", delimited([["Thema", "Frage"], ["Term", "Is it?"]]), "No question was found"),
    ]:
        page = imported(visitor, name, data)
        assert words in page.text and "Use this" not in page.text
    assert "1 added" in page.press("Read again", **{"1.B": "statement"}).text
    on_the_server = scripted.folder / "playbook.toml"
    assert "no longer on the desk" in visitor.open(f"/playbook/replace?start={on_the_server}").text
    assert ids(scripted) == ["sharing", "copies"]


def test_question_30_goes_to_the_top_in_one_action_by_keyboard_without_script(quick, browser):
    quick.replace_playbook("commercial")
    with serving(quick) as address, browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{address}/playbook")
        page.get_by_label("Move question 30 to the top").press("Enter")
        expect(page.locator(".question summary").first).to_be_focused()
        assert ids(quick)[:2] == ["commercial-30", "commercial-1"]
        page.get_by_label("Move question 25 down").press("Enter")
        expect(page.get_by_text("is now question 26")).to_be_in_viewport()
        expect(page.get_by_label("Move question 26 down")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_text("is now question 27")).to_be_visible()
    assert quick.playbook.question(27).id == "commercial-24"


def test_no_form_from_before_a_reordering_lands_on_another_question(scripted, visitor, partner):
    for id, accept in (("sharing", "yes"), ("copies", "no")):
        edit_question(scripted, id, accept=(accept,), comment=f"On {id}.")
    contract, playbook = visitor.contract(A), visitor.open("/playbook")
    redline = visitor.open(f"/contracts/{A.id}/redline")
    partner.open("/playbook").press("Move", '//form[@id="place-copies"]', to="1")
    assert ids(scripted) == ["copies", "sharing"]

    assert "nothing was moved" in playbook.press("Move", '//form[@id="place-sharing"]', to="1").text
    playbook.press("Save", editor("sharing"), comment="Mine.")
    assert [q.comment for q in scripted.playbook.questions] == ["On copies.", "Mine."]
    assert "nothing was saved" in contract.press("Approve", '//*[@id="q1"]').text
    retyped = redline.press("Download", **{"comment-1": "About sharing."})
    assert retyped.texts('//*[@name="comment-2"]') == ["About sharing."]
    typed = contract.press("Preview", '//*[@id="sentence"]', message=GENERAL)
    assert (typed.status, "numbered again" in typed.text) == (409, True)
    contract.press("Preview", '//*[@id="q1"]', answer="not mentioned", only_here="on").press(
        "Save the"
    )
    assert [(case.id, case.question) for case in scripted.cases()] == [("sharing", 2)]


def test_removing_a_question_leaves_the_rest_numbered_from_1(scripted, visitor):
    visitor.open("/playbook").press("Remove", editor("sharing"))
    assert [(q.number, q.id) for q in scripted.playbook.questions] == [(1, "copies")]


def test_a_try_goes_on_to_more_contracts_and_saves_over_nobody(scripted, visitor):
    for n in range(4):
        scripted.add(C.model_copy(update={"name": f"{n}.txt", "text": f"{C.text}{n}"}))
    tried = visitor.open("/playbook").press("Try it", editor("copies"), statement="It is copied.")
    assert "contracts 1 to 5 of 6" in tried.text
    more = tried.press("Try the next 1")
    assert more.texts("//article//a") == ["a.txt"]
    assert more.texts(f'{editor("copies")}//*[@name="statement"]') == ["It is copied."]
    edit_question(scripted, "copies", title="Theirs")
    assert more.press("Try it", editor("copies")).status == 409


def test_she_is_told_before_a_rewording_gives_up_trained_weights(project, page):
    with serving(project) as address:
        page.goto(f"{address}/playbook")
        page.locator(".question > details > summary").nth(5).click()
        form = page.locator("#question-nda-7")
        form.get_by_label("The question, or").fill("The rent is paid monthly.")
        form.get_by_role("button", name="Save question").click()
        expect(form.get_by_text("gives up trained weights")).to_be_in_viewport()
        assert project.playbook == load_playbook("nda")
        form.get_by_role("button", name="Save anyway").click()
        expect(page.get_by_text("Saved question 6.")).to_be_visible()
    assert project.playbook.question(6).statement == "The rent is paid monthly."


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"statement": " "}, "Type the question"),
        ({"kind": "choice", "choices": "Only one"}, "two or more choices"),
        ({"kind": "duration", "at_most": "ages"}, '"ages" is not one'),
    ],
)
def test_a_fault_in_a_question_is_told_in_plain_words(scripted, visitor, fields, words):
    refused = visitor.open("/playbook").press("Save", editor("copies"), **fields)
    [alert] = refused.texts('//*[@role="alert"]')
    assert words in alert and not any(x in alert for x in ("String", "Value error", "_", "`"))


def test_the_api_offers_the_same(scripted, visitor):
    def post(path, **body):
        return visitor.post(f"/api/playbook/{path}", json=body)

    question = Question(number=3, id="copy", title="Copy", statement="It may be copied.")
    tried = post("try", question=question.model_dump(), count=1).json()["tried"]
    assert [(each["file"], each["answer"]["answer"]) for each in tried] == [("b.txt", "yes")]
    version = visitor.get("/api/playbook").json()["version"]
    assert post("move", question=2, to=1, version=version).json()["id"] == "copies"
    assert post("move", question=2, to=1, version=version).status_code == 409
    exported = visitor.get("/api/playbook/export/csv").content
    assert read_playbook(exported, "a.csv").playbook == scripted.playbook

    files = {"file": ("ours.xlsx", OURS)}
    data = {"layouts": json.dumps({"Issues": {"columns": {"H": "comment"}}})}
    shown = visitor.post("/api/playbook/import", files=files, data=data).json()["replacement"]
    assert (shown["saved"], shown["lost"], ids(scripted)) == (False, [], ["copies", "sharing"])
    seen = {"preview": shown["preview"]}
    assert visitor.post("/api/playbook/import", files=files, data=seen).status_code == 409
    assert visitor.post("/api/playbook/import", files=files, data=data | seen).is_success
    assert ids(scripted) == ["term", "law"]
    for faulty in ("{", '{"Issues": {"columns": {"H": "gossip"}}}'):
        sent = visitor.post("/api/playbook/import", files=files, data={"layouts": faulty})
        assert sent.is_client_error

    start = visitor.get("/api/playbook/earlier").json()[0]["workflow"]
    preview = post("replace", start=start).json()["preview"]
    assert post("replace", start=start, preview=preview).json()["saved"]
    assert ids(scripted) == ["copies", "sharing"]
    assert post("replace", start="playbook.toml").status_code == 422


def test_a_batchs_record_follows_a_question_that_is_moved(scripted, visitor):
    scripted.correct(A, GENERAL)
    visitor.post("/api/refresh")
    visitor.finish()
    assert "question 1: No → Yes" in visitor.open("/batches/1").text
    scripted.move_question("sharing", 2)
    assert "question 2: No → Yes" in visitor.open("/batches/1").text
