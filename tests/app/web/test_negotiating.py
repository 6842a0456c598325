"""Values, verdicts, real pages and redlines on the desk, with the real reader."""

import pytest

from corrigenda import File
from corrigenda.core.documents import read_bytes
from tests.core.documents.files import column, pdf
from tests.project.test_redlines import as_word
from tests.support.deals import LAW, PLAYBOOK, deal
from tests.support.samples import new_project


@pytest.fixture
def project(tmp_path):
    with new_project(tmp_path / "p", playbook=PLAYBOOK, we_are=["Larch Foods Ltd"]) as made:
        yield made


def test_the_grid_sorts_and_filters_by_value_and_verdict(project, serve):
    for name, secrecy in (("a", "ten (10) years"), ("b", "18 months"), ("c", "two (2) years")):
        contract = deal(name, secrecy=secrecy, law="Delaware")
        project.review(contract, we_are="Supplier" if name == "b" else None)
    visitor = serve(project)

    def names(query):
        return "".join(visitor.open(f"/?{query}").texts("//tbody//th/a"))

    assert (names("sort=2"), names("sort=-2"), names("value=10+years")) == ("bca", "acb", "a")
    assert names("verdict=escalate&sort=name") == "ac"
    [row] = visitor.get("/api/contracts?position=departs&question=2").json()["items"]
    assert (row["verdict"], row["answers"][1]["value"]) == ("escalate", "P10Y")


def test_a_value_is_corrected_and_a_side_is_set_on_the_contract_page(project, serve):
    project.review(contract := deal())
    visitor = serve(project)
    preview = visitor.contract(contract).press("Preview", '//*[@id="q4"]', value="29 Feb 2028")
    assert "“29 February 2028”" in preview.text
    preview.press("Save the answer" if "Save the answer" in preview.text else "Adopt")
    assert project.saved(contract).answer(4).value == "2028-02-29"
    assert "is not one side" in visitor.contract(contract).press("Set", we_are="Nobody").text
    visitor.contract(contract).press("Set", we_are="Quay Tools, Inc.")
    visitor.finish()
    assert project.saved(contract).answer(6).position == "accepted"


def test_editing_a_question_keeps_its_rule_and_its_wording(project, serve):
    visitor, form = serve(project), '//form[input[@name="id"][@value="{}"]]'.format
    for question in PLAYBOOK.questions:
        visitor.open("/playbook").press("Save", form(question.id))
    assert project.playbook == PLAYBOOK
    visitor.open("/playbook").press(
        "Save", form("secrecy"), at_most="5 years", accepted="not mentioned"
    )
    assert project.playbook.question(2).accepts == "at most 5 years, or not mentioned"


def test_she_sees_each_edit_before_it_can_be_downloaded(project, serve):
    visitor, word = serve(project), as_word(deal())
    [upload] = visitor.post("/api/contracts", files=[("file", word)]).json()
    visitor.finish()
    address = f"/contracts/{upload['contract']}"
    assert visitor.get(f"/api{address}/original").content == word.data
    page = visitor.open(f"{address}/redline")
    changes = {"use-1": "1", "use-2": "own", "words-2": "<b>four</b> years", "use-6": "drop"}
    page = page.press("Download", **changes)
    assert "has changed since you last saw it" in page.text
    assert page.texts("//ins") == ["Singapore.", "<b>four</b>"]
    fields = dict(page.html.xpath("//main//form")[0].form_values())
    sent = visitor.post(f"{address}/redline", data=fields | {"download": "1"}).content
    text = read_bytes(sent, name="redline.docx").text
    assert "laws of Singapore" in text and "shall indemnify" in text

    back = project.review(File("back.docx", sent)).contract
    changes = visitor.open(f"/contracts/{back}/changes?revises={upload['contract']}")
    assert changes.texts("//main//span[contains(@class, 'badge')]") == ["Taken", "Taken"]


def test_a_pdf_shows_its_real_pages_with_the_quote_marked(project, serve):
    file = File(
        "deal.pdf",
        pdf(column(["Terms follow on the next page."]), column([LAW.format("Ohio")], y=400)),
    )
    visitor, address = serve(project), f"/contracts/{project.review(file).contract}"
    page = visitor.open(f"{address}?view=pages&q=1")
    _, unmarked, image, marks = (visitor.get(src) for src in page.texts("//figure/img/@src"))
    assert image.content.startswith(b"\xff\xd8")
    assert "<rect" not in unmarked.text and ' y="49.' in marks.text
    assert visitor.get(f"/api{address}/pages/3").status_code == 404
