"""Every contract is in an export, can be told from the others, and fits the format."""

import csv
import io
import json
import os
import shutil
import subprocess
import tracemalloc
import zipfile
from contextlib import nullcontext
from datetime import UTC, date, datetime
from decimal import Decimal

import lxml.html
import openpyxl
import pytest

from corrigenda import Contract, Correction, Playbook, Project, Review
from corrigenda.core.errors import CorrigendaError
from corrigenda.export import FORMATS, Selection, export, sheets, write_export
from corrigenda.export.files import replacing, scratch_file
from corrigenda.export.memo import file_stem
from corrigenda.export.report import Report
from corrigenda.export.table import COLUMNS
from tests.app.export.test_export import memo, table, workbook
from tests.support.scripted import PLAYBOOK, KeywordReader, nda, says_yes


def named(name, number):
    return nda("", f"without consent {number}").model_copy(update={"name": name})


A, B = named("/home/quokka/Client A/NDA.txt", 1), named(r"C:\quokka\Client B\NDA.txt", 2)
LATER = named("Client C/NDA.txt", 3)


@pytest.fixture
def three(scripted):
    scripted.review(A)
    scripted.add(LATER)
    scripted.review(B)
    return scripted


def written(project, format, chosen=None, **options):
    write_export(project, format, file := io.BytesIO(), chosen, **options)
    return file.getvalue()


def memos(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert len(set(map(str.casefold, archive.namelist()))) == len(archive.namelist())
        return {name: memo(archive.read(name))[0] for name in archive.namelist()}


def test_every_format_counts_the_unreviewed(three):
    assert {export(three, format)[2:] for format in FORMATS} == {(2, 0, ("NDA.txt",))}


def test_unreviewed_rows_read_like_the_released_rows_of_an_unanswered_question(three):
    rows = table(three)
    assert COLUMNS[23:] == ("verdict", "folder", "added", "reviewed", "selection")
    assert [row["reviewed"] for row in rows] == ["yes", "yes", "no", "no", "yes", "yes"]
    for number, row in enumerate(rows[2:4], 1):
        assert (row["contract"], int(row["question"]), int(row["workflow"])) == (
            LATER.id,
            number,
            0,
        )
        assert [row[key] for key in ("answer", "status", "confidence", "verdict")] == [""] * 4
        assert (row["outdated"], row["reasons"]) == ("yes", "Not reviewed yet.")


def test_json_holds_an_unreviewed_contract_in_the_shape_of_a_review(three):
    first, later, _ = json.loads(export(three, "json").data)
    assert later.keys() == {*first, "reviewed"} and later["reviewed"] is False
    review = Review.model_validate(later)
    assert (review.contract, review.answers) == (LATER.id, ())
    assert review.warnings == ("Not reviewed yet.",)


def test_the_command_says_how_many_are_unreviewed(project, cli, tmp_path):
    project.add(LATER)
    done = cli("export", tmp_path / "all.zip", "--json")
    assert (done.lines[0]["reviews"], done.lines[0]["unreviewed"]) == (0, 1)
    assert "1 contract, marked so in the file" in done.err
    refused = cli("export", tmp_path / "one.docx", "--contract", LATER.id)
    assert refused.code == 1 and "has not been reviewed" in refused.err
    assert not (tmp_path / "one.docx").exists()


def test_files_of_one_name_are_told_apart_and_no_path_is_shown(three):
    folders, ids = ["Client A", "Client C", "Client B"], [A.id, LATER.id, B.id]
    added = [datetime.fromisoformat(row.added).replace(microsecond=0) for row in three.grid()]
    rows, book = table(three), workbook(three)
    assert [row["folder"] for row in rows[::2]] == folders
    assert [datetime.fromisoformat(row["added"]) for row in rows[::2]] == added
    assert [(r[-3], r[-2].replace(tzinfo=UTC), r[-1]) for r in list(book["Grid"].values)[1:]] == [
        *zip(folders, added, ids, strict=True)
    ]
    assert [row[-3] for row in book["Quotes"].values] == [
        "Folder",
        *["Client A"] * 2,
        *["Client B"] * 2,
    ]
    text, each = memo(export(three, "docx").data)[0], memos(export(three, "zip").data)
    assert list(each) == [
        "NDA (Client A) memo.docx",
        "NDA (Client C) NOT REVIEWED.docx",
        "NDA (Client B) memo.docx",
    ]
    for folder, id, alone in zip(folders, ids, each.values(), strict=True):
        assert all(f"“{folder}”" in words and id in words for words in (text, alone))
    assert "Client C" in text.partition("Not reviewed yet")[2]
    assert "quokka" not in str([rows, [list(sheet.values) for sheet in book], text, each])


def test_no_memo_takes_the_name_of_another(scripted):
    names = ["NDA.txt", "nda.pdf", "x/NDA.txt", "NDA (x).txt", "1/y/NDA.txt", "2/y/NDA.txt"]
    for number, name in enumerate(names):
        scripted.add(named(name, number))
    assert len(memos(export(scripted, "zip").data)) == len(names)
    assert [file_stem(name) for name in ("Ash v. Elm", "NDA 1.2", "a.b.docx")] == [
        "Ash v_ Elm",
        "NDA 1_2",
        "a_b",
    ]


def test_a_filtered_file_says_so_and_keeps_the_order(three):
    chosen = Selection([B.id, A.id], "answer “no”")
    data = {format: written(three, format, chosen) for format in FORMATS}
    said = "2 of 3 contracts, filtered by answer “no”."
    assert ("Contracts", said) in openpyxl.load_workbook(io.BytesIO(data["xlsx"]))["About"].values
    assert memo(data["docx"])[0].startswith(f"This document holds {said}")
    assert zipfile.ZipFile(io.BytesIO(data["zip"])).comment.decode() == said
    rows = csv.DictReader(io.StringIO(data["csv"].decode("utf-8-sig"), newline=""))
    assert {row["selection"] for row in rows} == {said}
    assert [review["contract"] for review in json.loads(data["json"])] == [B.id, A.id]


def test_rows_past_a_sheet_go_on_in_further_sheets(three, monkeypatch):
    whole = workbook(three)
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    book = workbook(three)
    assert book.sheetnames[:5] == ["Grid", "Grid 2", "Quotes", "Quotes 2", "About"]
    assert max(sheet.max_row for sheet in book) == 3
    joined = {}
    for sheet in book:
        heading, *rows = sheet.values
        joined.setdefault((sheet.title.split()[0], heading), []).extend(rows)
    grid, quotes, about = ([heading, *rows] for (_, heading), rows in joined.items())
    assert (grid, quotes) == (list(whole["Grid"].values), list(whole["Quotes"].values))
    assert ("Quotes", "Too long for one sheet. It goes on in Quotes 2.") in about
    assert book["Grid 2"].auto_filter.ref == book["Grid 2"].dimensions == "A1:J2"


def test_too_many_columns_are_refused(three, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_COLUMNS", 9)
    with pytest.raises(CorrigendaError, match=r"needs 10 columns.*CSV"):
        export(three, "xlsx")


def test_cells_keep_their_types_and_looks_and_say_when_they_are_cut():
    values = [
        "x" * 32_767,
        "🔒" * 16_384,
        "a_x000D_b",
        sheets.Figure(date(2026, 3, 1), "d mmm yyyy"),
        sheets.Figure(date(1899, 1, 1), "d mmm yyyy"),
        sheets.Figure(Decimal("1250000.5"), "General"),
        0,
    ]
    report = Report(PLAYBOOK, datetime.now(UTC), "", (), iter(()), io.BytesIO, lambda: None)
    with sheets.Book(report) as book:
        book.table("T", [("h", 20)] * len(values), filters=False).add(values, ["Blocked"])
        book.write(file := io.BytesIO())
    row = openpyxl.load_workbook(file)["T"][2]
    assert [cell.value for cell in row[:2]] == [values[0], "🔒" * 16_000 + sheets.CUT]
    assert b"a_x005F_x000D_b" in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")
    assert [cell.value for cell in row[3:]] == [datetime(2026, 3, 1), "1899-01-01", 1250000.5, 0]
    assert row[0].fill.fgColor.rgb == "FFFADFDB" and row[0].quotePrefix


@pytest.mark.parametrize("format", ["xlsx", "docx", "zip"])
def test_archives_past_the_limits_of_plain_zip_are_whole(three, monkeypatch, format):
    with monkeypatch.context() as lowered:
        lowered.setattr(zipfile, "ZIP64_LIMIT", 2000)
        lowered.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 2)
        large = export(three, format).data
    small, end_of_zip64 = export(three, format).data, b"PK\x06\x06"
    assert end_of_zip64 in large[-200:] and end_of_zip64 not in small[-200:]
    archive = zipfile.ZipFile(io.BytesIO(large))
    assert archive.testzip() is None
    assert archive.namelist() == zipfile.ZipFile(io.BytesIO(small)).namelist()


@pytest.mark.parametrize("format", FORMATS)
def test_nothing_is_kept_of_a_review_once_it_is_written(scripted, format):
    long = nda("long.txt", "without" + " any" * 2000 + " consent")
    scripted.review(long)
    held = {}

    def note(done):
        if done == 10:
            tracemalloc.start()
        held.setdefault(done, tracemalloc.get_traced_memory()[0])

    try:
        with scratch_file(scripted.folder) as file:
            chosen = Selection([long.id] * 60)
            with pytest.warns(match="Duplicate name") if format == "zip" else nullcontext():
                write_export(scripted, format, file, chosen, progress=note)
    finally:
        tracemalloc.stop()
    assert held[60] - held[20] < 40 * len(long.text) / 2


def after_the_first(change):
    todo = [change]
    return lambda done: todo and todo.pop()()


@pytest.mark.parametrize("gone", [A, B], ids=["written", "to come"])
def test_a_forget_by_anyone_ends_an_export(three, gone):
    with Project(three.folder, reader=KeywordReader()) as other:
        forget = after_the_first(lambda: warnings.extend(other.forget(gone).warnings))
        warnings = []
        with pytest.raises(CorrigendaError, match="forgotten meanwhile"):
            written(three, "xlsx", progress=forget)
    assert warnings == []  # The export did not keep the database from being rewritten.


def test_a_playbook_edited_meanwhile_gives_the_file_as_it_was_or_a_message(three):
    first, second = PLAYBOOK.questions
    edited = Playbook(questions=(second, first.model_copy(update={"statement": "It may tell."})))
    before = written(three, "csv")
    assert (
        written(three, "csv", progress=after_the_first(lambda: three.set_playbook(edited)))
        == before
    )
    three.set_playbook(PLAYBOOK)
    review_again = after_the_first(lambda: (three.set_playbook(edited), three.review(B)))
    with pytest.raises(CorrigendaError, match="playbook was edited"):
        written(three, "csv", progress=review_again)


def test_a_review_refreshed_meanwhile_is_not_called_outdated(three):
    lesson = says_yes("without consent 1", because="without consent mean yes")
    teach = after_the_first(lambda: (three.correct(A, lesson), three.review(B)))
    last = json.loads(written(three, "json", progress=teach))[-1]
    assert (last["answers"][0]["answer"], last["outdated"]) == ("yes", False)


@pytest.mark.parametrize("format", FORMATS)
def test_no_file_has_a_name_until_the_export_is_whole(three, tmp_path, monkeypatch, format):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (out := tmp_path / f"out.{format}").write_text("earlier")
    before = set(tmp_path.rglob("*"))

    def interrupt(done):
        assert set(tmp_path.rglob("*")) == before
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), replacing(out) as file:
        write_export(three, format, file, progress=interrupt)
    assert (out.read_text(), set(tmp_path.rglob("*"))) == ("earlier", before)
    with replacing(out) as file:
        write_export(three, format, file)
    assert out.stat().st_size > 100 and out.stat().st_mode & 0o777 == 0o600
    assert set(tmp_path.rglob("*")) == before


def test_libreoffice_reads_the_workbook_and_the_memos(three, tmp_path):
    if not shutil.which("soffice") and os.environ.get("CI") != "true":
        pytest.skip("needs LibreOffice")
    quote = "=A & <b>\tB_x0041_"
    odd = Contract(name="odd.txt", text=f"{quote}\n")
    three.correct(odd, Correction(question=1, answer="no", quotes=(quote,)), only_here=True)
    (tmp_path / "book.xlsx").write_bytes(export(three, "xlsx").data)
    (tmp_path / "all.docx").write_bytes(export(three, "docx").data)
    with zipfile.ZipFile(io.BytesIO(export(three, "zip").data)) as archive:
        archive.extract("odd memo.docx", tmp_path)
    files = ["book.xlsx", "all.docx", "odd memo.docx"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "html", *files]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    book, whole, alone = (
        " ".join(
            lxml.html.parse((tmp_path / name).with_suffix(".html")).getroot().text_content().split()
        )
        for name in files
    )
    assert all("=A & <b> B_x0041_" in text for text in (book, whole, alone))
    assert all("Client B" in text and "Not reviewed" in text for text in (book, whole))
