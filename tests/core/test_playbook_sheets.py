"""Playbooks in spreadsheets: each cell is understood, or named."""

import io
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from corrigenda import Layout, Playbook, Question, load_playbook, read_playbook
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook import SHIPPED
from corrigenda.core.playbook_files import export_playbook
from tests.support.spreadsheets import CAP, FIVE, HEADINGS, ROWS, delimited, workbook

TABLE = [HEADINGS, *ROWS]


def read(rows, *args, layout=None, **more):
    layouts = {"": Layout(**layout)} if layout else {}
    return read_playbook(workbook(rows, *args, **more), "ours.xlsx", layouts)


def test_a_lawyers_table_becomes_questions_with_their_rules():
    reading = read(TABLE)
    assert reading.lost == ()
    assert [
        (q.number, q.id, q.kind, q.accepts, q.severity) for q in reading.playbook.questions
    ] == [
        (1, "term", "duration", "at most 3 years", "negotiate"),
        (2, "law", "place", "one of Delaware, New York, England", "negotiate"),
        (3, "café-rights", "yes_no", "no, or not mentioned", "escalate"),
    ]
    assert [(q.replacement, q.fallbacks) for q in reading.playbook.questions[:2]] == [
        (CAP, (FIVE,)),
        ("", ()),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_it_reads_the_same_however_it_was_saved_or_laid_out(delimiter, encoding):
    title = [["Our NDA issues, terms, and positions"], ["Owner:", "Legal"], []]
    rows = [*title, *(["", *row[::-1]] for row in (HEADINGS, ROWS[0], [], HEADINGS, *ROWS[1:]))]
    reading = read_playbook(delimited(rows, delimiter, encoding), "OURS.CSV")
    assert (reading.playbook.questions, reading.lost) == (read(TABLE).playbook.questions, ())
    assert reading.playbook.name == title[0][0]


def test_merged_cells_sections_and_headings_of_two_storeys():
    def merge(sheet):
        for cells in ("A1:E1", "A2:A3", "B2:B3", "C2:D2", "E2:E3", "A4:E4", "A5:A7", "B5:B6"):
            sheet.merge_cells(cells)

    rows = [
        ["NDA playbook"],
        ["Topic", "Question", "Position", None, "Fallback"],
        [None, None, "Preferred", "Acceptable"],
        ["PART A: THE BASICS"],
        ["Term", "Does it end?", "Yes", "Not mentioned", CAP],
        [None, None, None, None, FIVE],
        [None, "Can we end it early?", "yes"],
    ]
    reading = read(rows, merge)
    assert [(q.title, q.accepts, q.fallbacks) for q in reading.playbook.questions] == [
        ("Term", "yes, or not mentioned", (CAP, FIVE)),
        ("Term", "yes", ()),
    ]
    [section] = reading.lost
    assert section.startswith("Row 4: “PART A: THE BASICS” was taken for a section’s name")


def test_sheets_of_one_shape_are_read_and_any_other_is_named():
    sheets = {"More": [HEADINGS, ROWS[1]], "Log": [["Date", "Issue"], ["May", "Added it"]]}
    reading = read([HEADINGS, ROWS[0]], **sheets)
    assert [(q.number, q.title) for q in reading.playbook.questions] == [(1, "Term"), (2, "Law")]
    assert reading.lost == ("The sheet “Log” was not read.",)
    only = read_playbook(workbook(TABLE[:2], **sheets), "a.xlsx", {"Issues": Layout(read=False)})
    assert [q.title for q in only.playbook.questions] == ["Law"]


@pytest.mark.parametrize(
    ("question", "value", "form", "accepts"),
    [
        ("When does it end?", date(2027, 3, 4), "mm/dd/yy", "no later than 4 March 2027"),
        ("What is the interest rate?", 0.035, "0.0%", "at most 3.5"),
        ("How much is the cap?", 500000, "[$£-809]#,##0.00", "at most GBP 500,000"),
        ("How much is the cap?", 1e6, '#,##0\\ "€";[Red]-#,##0', "at most EUR 1,000,000"),
        ("How long does it last?", 3, '0 "years"', "at most 3 years"),
    ],
)
def test_numbers_and_dates_keep_what_their_format_shows(question, value, form, accepts):
    def show(sheet):
        sheet["B2"].number_format = form

    reading = read([["Question", "Maximum"], [question, value]], show)
    assert (reading.playbook.questions[0].accepts, reading.lost) == (accepts, ())


@pytest.mark.parametrize(
    ("question", "position", "accepts"),
    [
        (
            "How long does it last?",
            "3 years or less, or silent",
            "at most 3 years, or not mentioned",
        ),
        ("How long is it?", "between 1 year and 2 years", "at least 1 year and at most 2 years"),
        ("How much is the cap?", "≥ £1,000,000", "at least GBP 1,000,000"),
        ("Which law governs?", "Anything but Texas or France", "none of Texas, France"),
        ("Which law governs?", "English law", "England"),
        ("Which law governs?", "Ontario, Canada", "Ontario"),
        ("How long does it last?", "3 years, unless it is a trade secret", None),
        ("How long does it last?", "at most 3 years from disclosure", None),
        ("How long does it last?", "> 3 years", None),
        ("How long does it last?", "2-3 years", None),
        ("How long does it last?", 3, None),
        ("When does it end?", "03/04/2027", None),
        ("How much is the cap?", "Whatever the client will bear", None),
        ("Which law governs?", "Never Texas", None),
        ("Which law governs?", "Our home courts", None),
        ("Is there a non-compete?", "No, unless the partner agrees", None),
        ("Is there a non-compete?", "at most 1 year", None),
    ],
)
def test_a_position_is_understood_whole_or_named(question, position, accepts):
    reading = read([["Question", "Our position"], [question, position]])
    assert reading.playbook.questions[0].accepts == (accepts or "")
    assert [line.split(" was ")[0] for line in reading.lost] == (
        [] if accepts else [f"Cell B2: “{position}”"]
    )


def test_what_is_acceptable_is_not_narrowed_by_what_is_preferred():
    rows = [
        ["Question", "Preferred", "Acceptable"],
        ["How long is it?", "2 years", "up to 3 years"],
    ]
    reading = read(rows)
    assert reading.playbook.questions[0].accepts == "at most 3 years"
    assert reading.lost[0].startswith("Cell B2: “2 years” was left out")


def test_fallbacks_that_are_numbered_in_one_cell_are_told_apart():
    reading = read([["Question", "Fallbacks"], ["Does it end?", f"1. {CAP}\n2) {FIVE}"]])
    assert reading.playbook.questions[0].fallbacks == (CAP, FIVE)


def test_issues_with_no_question_are_asked_by_their_position_and_she_is_told():
    rows = [
        ["Clause", "Topic", "Issue", "Our position"],
        [4.1, "General", "Mutuality", "The obligations must bind both parties."],
        [4.2, "General", "Confidentiality period", "no more than 2 years"],
        [7, "General", "Non-compete", "No"],
    ]
    reading = read(rows)
    assert [(q.statement, q.kind, q.accepts) for q in reading.playbook.questions] == [
        ("The obligations must bind both parties.", "yes_no", "yes"),
        ("Confidentiality period", "duration", "at most 2 years"),
        ("The contract has a clause on: Non-compete.", "yes_no", "no"),
    ]
    assert all(row.remarks for row in reading.sheets[0].rows)
    assert reading.lost == ("Column B (“Topic”) was not read.",)


@pytest.mark.parametrize("heading", ["Notes", "Internal comments", "Walk-away wording", ""])
def test_an_internal_column_never_goes_to_the_other_side_unless_she_says(heading):
    rows = [["Issue", "Question", heading], ["Term", "Does it end?", "Give way if pressed."]]
    reading = read(rows)
    assert "Give way" not in reading.playbook.model_dump_json()
    assert reading.lost[0].startswith("Column C")
    hers = read(rows, layout={"columns": {"C": "comment"}})
    assert hers.playbook.questions[0].comment == "Give way if pressed."
    assert "to the other side" in hers.warnings[0]


def test_headings_that_mean_nothing_to_it_are_hers_to_explain(tmp_path):
    rows = [["Thema", "Frage"], ["Term", "Does it end?"]]
    (path := tmp_path / "ours.csv").write_bytes(delimited(rows, ";"))
    with pytest.raises(PlaybookError, match=r"No question was found.*Thema"):
        load_playbook(path)
    hers = read(rows, layout={"columns": {"A": "title", "B": "statement"}})
    assert [(q.title, q.statement) for q in hers.playbook.questions] == [tuple(rows[1])]
    bare = read([["Does it end?"], ["Is the clause mutual?"]])
    assert len(bare.playbook.questions) == 2


def test_whatever_else_a_cell_holds_is_named():
    def spoil(sheet):
        sheet["E2"] = CellRichText(
            "It ends in ", TextBlock(InlineFont(strike=True), "ten "), "May."
        )
        sheet["F2"].font = Font(strike=True)
        sheet["G2"] = "General Counsel"
        sheet["C3"].comment = Comment("Not for Texas.", "partner")
        sheet["D3"] = "=A1&A2"
        sheet["E3"] = "#REF!"
        sheet["D6"] = "Stray words"

    reading = read(TABLE, spoil)
    term, law, _ = reading.playbook.questions
    assert (term.replacement, term.fallbacks, term.severity) == ("It ends in May.", (), "escalate")
    assert (law.rule, law.replacement) == (None, "")
    places = sorted(line.split(":")[0].removeprefix("Cell ") for line in reading.lost)
    assert places == ["C3", "D3", "D6", "E2", "E3", "F2", "G2"]


def repacked(old, new):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as out:
        source = zipfile.ZipFile(io.BytesIO(workbook(TABLE)))
        for name in source.namelist():
            out.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


ENTITY = b'<!DOCTYPE worksheet [<!ENTITY a "b">]>'
END = b"</sheetData>"
WHOLE_SHEET = b'<mergeCells><mergeCell ref="A9:XFD1048576"/></mergeCells>'


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.xlsx", lambda: repacked(END, b" " * 2**25 + END), "far larger"),
        ("a.xlsx", lambda: repacked(END, END + WHOLE_SHEET), "far larger"),
        ("a.xlsx", lambda: repacked(b"<sheets>", b"<sheets>" + b"<sheet/>" * 60), "far larger"),
        ("a.xlsx", lambda: workbook([["Question"], *[["Is it? " * 4000]] * 80]), "far larger"),
        ("a.xlsx", lambda: repacked(b"<worksheet", ENTITY + b"<worksheet"), "damaged"),
        ("a.xlsx", lambda: repacked(END, b"<"), "damaged"),
        ("a.xlsx", lambda: workbook(TABLE)[:-99], "damaged"),
        ("a.xls", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "old Office format"),
        ("a.csv", lambda: b'Issue,Question\nA,"Is it?\nB,Is it not?\n', "quotation mark in row 2"),
        ("a.csv", lambda: b"Question\n" + b"Is it?\n" * 501, "more than 500"),
        ("a.csv", lambda: b"\n\n", "nothing in it"),
        ("a.docx", lambda: b"PK", "not a spreadsheet"),
    ],
)
def test_a_file_that_cannot_be_a_playbook_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(PlaybookError, match=cause):
        read_playbook(make(), name)


def test_a_colour_on_the_last_cell_of_a_sheet_costs_nothing():
    far = repacked(END, b'<row r="1048576"><c r="XFD1048576" s="0"/></row>' + END)
    assert read_playbook(far, "ours.xlsx").playbook == read(TABLE).playbook


AWKWARD = ["=1+1", "'=A1", "+44", "-", "@x", "007", "1/2", "TRUE", '"a", b; c', "é☒\nb", "a\tb"]
AWKWARD += ["Issue", "Question", "Does it?", "<r>a</r>", "#REF!", "http://a.example"]
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3).map(" ".join)
clauses = texts.filter(lambda text: text != "-")
optional = st.just("") | clauses
RULES = {
    "yes_no": [{"prefer": "no"}, {"accept": ["no"]}, {"accept": ["yes", "not mentioned"]}],
    "duration": [{"accept": {"at_most": "three (3) years", "at_least": "P1Y", "silent": True}}],
    "money": [{"accept": {"at_least": "$1,000"}}, {"prefer": "not mentioned"}, {"prefer": "yes"}],
    "date": [{"accept": {"at_most": "2027-03-04"}}],
    "place": [{"accept": ["Delaware", "Ontario, Canada"]}, {"accept": {"none_of": ["Leeds"]}}],
    "text": [{"accept": {"one_of": ["a; b", "c or d"]}}],
    "choice": [{"accept": ["us, or them"]}, {"accept": {"none_of": ["No"]}}],
}


@st.composite
def questions(draw):
    kind = draw(st.sampled_from(sorted(RULES)))
    fields = ("opposite", "yes", "no", "not_mentioned", "wording", "comment")
    return Question(
        number=1,
        **{name: draw(texts) for name in ("id", "title", "statement")},
        **{name: draw(optional) for name in fields},
        **draw(st.sampled_from([{}, *RULES[kind]])),
        kind=kind,
        choices=("us, or them", "No") * (kind == "choice"),
        severity=draw(st.sampled_from(["negotiate", "escalate"])),
        fallbacks=draw(st.lists(clauses, max_size=3)),
    )


@pytest.mark.parametrize("format", ["xlsx", "csv", "toml"])
@settings(max_examples=30, derandomize=True, database=None, deadline=None)
@given(name=texts, asked=st.lists(questions(), max_size=4, unique_by=lambda q: q.id))
def test_export_then_import_gives_the_same_playbook(format, name, asked):
    playbook = Playbook(name=name, questions=()).asking(asked)
    reading = read_playbook(export_playbook(playbook, format), f"a.{format}")
    assert (reading.playbook, reading.lost, reading.unnamed) == (playbook, (), ())


@pytest.mark.parametrize("name", SHIPPED)
def test_so_it_does_for_each_shipped_playbook(name):
    playbook = load_playbook(name)
    assert [q.number for q in playbook.questions] == list(range(1, len(playbook.questions) + 1))
    for format in ("xlsx", "csv"):
        assert read_playbook(export_playbook(playbook, format), f"a.{format}").playbook == playbook


def test_text_is_never_exported_as_a_formula():
    playbook = Playbook(questions=[Question(number=1, id="a", title="=1+1", statement="@SUM(A1)")])
    sheet = load_workbook(io.BytesIO(export_playbook(playbook, "xlsx"))).active
    assert [(c.value, c.data_type) for c in sheet[3][1:3]] == [("=1+1", "s"), ("@SUM(A1)", "s")]
    assert b"1,'=1+1,'@SUM(A1)," in export_playbook(playbook, "csv")
