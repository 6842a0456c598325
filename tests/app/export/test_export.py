import csv
import io
import json
import zipfile

import docx
import openpyxl
import pytest

from corrigenda import Contract, Correction, Playbook, Question
from corrigenda.export import FORMATS, export
from corrigenda.export.words import NOTICE
from corrigenda.verifier.support import STAND_IN
from tests.support.samples import MUTUAL, SUPPLIER
from tests.support.scripted import PLAYBOOK, nda, says_yes, sharing

A, B = nda("clients/a.txt", "without consent"), nda("other/A.pdf", "at all without consent")
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", " =1+1", "{=1+1}", "<r><t>x</t></r>", "mailto:x"]


@pytest.fixture
def taught(scripted):
    """A's first answer is corrected and departs from the playbook; B's is outdated."""
    first, second = PLAYBOOK.questions
    scripted.set_playbook(Playbook(questions=(first.model_copy(update={"prefer": "no"}), second)))
    scripted.review(A)
    scripted.review(B)
    scripted.correct(A, says_yes("without consent", because="without consent mean yes"))
    return scripted


def workbook(project):
    return openpyxl.load_workbook(io.BytesIO(export(project, "xlsx").data))


def table(project):
    text = export(project, "csv").data.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def memo(data):
    document = docx.Document(io.BytesIO(data))
    rows = [[cell.text for cell in row.cells] for each in document.tables for row in each.rows]
    return "\n".join(paragraph.text for paragraph in document.paragraphs), rows


def test_the_workbook_has_the_grid_and_the_quotes(taught):
    taught.add(nda("later.txt", "ever"))
    book = workbook(taught)
    heading, a, b, later = book["Grid"].values
    assert heading[:3] == ("Contract", "1. Sharing", "2. Copies")
    assert a[:2] == ("a.txt", "Yes\n(confirmed, departs)")
    assert b[1].startswith("No\n") and b[1].endswith(", outdated)")
    assert (b[3:6], later[:2]) == ((1, "keywords", STAND_IN), ("later.txt", "Not reviewed"))
    quotes = list(book["Quotes"].values)
    assert [row[6] for row in quotes[1::2]] == [
        sharing("without consent"),
        sharing("at all without consent"),
    ]
    assert "Outdated" in quotes[3][4]
    assert ("Notice", NOTICE) in book["About"].values


def test_the_table_has_a_whole_row_for_each_answer(taught):
    rows = table(taught)
    assert [(r["file"], r["question"], r["answer"], r["outdated"], r["departs"]) for r in rows] == [
        ("a.txt", "1", "yes", "no", "yes"),
        ("a.txt", "2", "yes", "no", "no"),
        ("A.pdf", "1", "no", "yes", "no"),
        ("A.pdf", "2", "yes", "no", "no"),
    ]
    assert rows[0]["quotes"] == sharing("without consent")
    assert {(r["reader"], r["support_model"], r["notice"]) for r in rows} == {
        ("keywords", STAND_IN, NOTICE)
    }


def test_a_memo_leads_with_what_needs_attention(taught):
    text, rows = memo(export(taught, "docx").data)
    first, second = text.split("Review of A.pdf")
    assert "Departs from the playbook: question 1." in first and "Outdated" not in first
    assert "Outdated, because the workflow has since changed: question 1." in second
    assert f"“{sharing('without consent')}”" in first and "Corrected by associate" in first
    assert rows[1] == ["1", "Sharing", "Yes", "Confirmed, Departs"]
    for part in (first, second):
        assert f"reader keywords; support model {STAND_IN}" in part and NOTICE in part


def test_memos_for_contracts_of_one_name_are_all_kept(taught):
    with zipfile.ZipFile(io.BytesIO(export(taught, "zip").data)) as archive:
        titles = {name: memo(archive.read(name))[0].splitlines()[0] for name in archive.namelist()}
    assert titles == {
        "a (clients) memo.docx": "Review of a.txt",
        "A (other) memo.docx": "Review of A.pdf",
    }


def test_a_question_added_since_is_shown_as_unanswered(taught):
    added = Question(number=3, id="keep", title="Keeping", statement="It may be kept.")
    taught.set_playbook(Playbook(questions=(*taught.playbook.questions, added)))
    assert workbook(taught)["Grid"]["D2"].value == "Not answered\n(outdated)"
    assert [table(taught)[2][key] for key in ("answer", "outdated")] == ["", "yes"]
    assert memo(export(taught, "docx").data)[1][3] == ["3", "Keeping", "Not answered", "Outdated"]


def test_formulas_stay_text(taught):
    for number, formula in enumerate(FORMULAS):
        quote = f"{formula.strip()} say\x07s é🔒"
        contract = Contract(name=formula.replace("/", ""), text=f"{number}.\n\n{quote}\n")
        correction = Correction(question=1, answer="no", quotes=(quote,), starts=(4,))
        taught.correct(contract, correction, only_here=True)
    book = workbook(taught)
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    values = {cell.value for cell in cells}
    assert {f"{formula.strip()} say\ufffds é🔒" for formula in FORMULAS} <= values
    assert {"=1+1", " =1+1", "{=1+1}"} <= values
    texts = [text for row in table(taught) for text in row.values()]
    assert not [text for text in texts if text.lstrip().startswith(tuple("=+-@"))]
    assert "'=1+1 say\ufffds é🔒" in texts
    assert "<r><t>x</t></r> say\ufffds é🔒" in memo(export(taught, "docx").data)[0]


def test_a_quote_too_long_for_a_cell_is_continued(taught):
    contract = Contract(text="The terms" + " go on" * 6000 + ".")
    correction = Correction(question=1, answer="no", quotes=(contract.text,), starts=(0,))
    taught.correct(contract, correction, only_here=True)
    rows = [row for row in workbook(taught)["Quotes"].values if row[:2] == ("contract", 1)]
    assert [row[5] for row in rows] == ["Quote", "Continued", "Continued"]
    assert "".join(row[6] for row in rows) == contract.text


def test_json_is_what_review_prints(cli, tmp_path):
    printed = cli("review", MUTUAL, SUPPLIER, "--json").lines
    out = tmp_path / "all.JSON"
    counts = {"reviews": 2, "outdated": 0, "unreviewed": 0}
    assert cli("export", out, "--json").lines == [{"file": str(out), **counts}]
    assert json.loads(out.read_text()) == printed
    cli("export", out, "--contract", SUPPLIER)
    assert json.loads(out.read_text()) == printed[1:]


def test_an_empty_project_exports_valid_files(cli, tmp_path):
    assert [cli("export", tmp_path / f"out.{name}").code for name in FORMATS] == [0] * 5
    assert json.loads((tmp_path / "out.json").read_text()) == []
    assert openpyxl.load_workbook(tmp_path / "out.xlsx")["Grid"].max_row == 1
    assert "No contract has been reviewed" in memo((tmp_path / "out.docx").read_bytes())[0]


def test_mistakes_are_one_line_and_never_overwrite_a_contract(cli, project, tmp_path):
    assert cli("export", tmp_path / "out.pdf").code == 2
    nowhere = cli("export", tmp_path / "missing" / "out.csv")
    assert (nowhere.code, "cannot be written" in nowhere.err) == (1, True)
    original, document = tmp_path / "nda.docx", docx.Document()
    document.add_paragraph(sharing("ever"))
    document.save(original)
    before = original.read_bytes()
    project.add(original)
    assert (cli("export", original).code, original.read_bytes()) == (1, before)
    assert "Not reviewed yet: 1 contract" in cli("export", tmp_path / "out.csv").err
