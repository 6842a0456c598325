import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrigenda.core.contract import Contract
from corrigenda.core.passages import passages, quote_at
from corrigenda.core.sentences import LONGEST


def split(text, **fields):
    return passages(Contract(text=text, **fields))


def words(text, **fields):
    return [passage.words for passage in split(text, **fields)]


def test_sentences_part_at_full_stops_but_not_at_abbreviations_or_figures():
    sentences = [
        "Quillon Inc. (the “Company”) pays $1.5 million under Order No. 4, e.g. for U.S. sales.",
        "It is owned by Tarnwick Ltd.",
        "The Recipient says “no.”",
        "Nothing else applies.",
    ]
    assert words(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "opening",
    [
        "3.1 Return of Materials. ",
        "3.1\tReturn of materials\n",
        "Section 3.1. RETURN OF MATERIALS.\n\n",
        "## 3.1 Return of materials\n\n",
        "**3.1 Return of Materials.** ",
        "3.1\nReturn of Materials\n",
    ],
)
def test_a_clause_number_and_heading_are_context_and_not_text(opening):
    [passage] = split(f"{opening}The Recipient shall return all copies.")
    assert passage.text == "The Recipient shall return all copies."
    assert (passage.section, passage.heading.lower()) == ("3.1", "return of materials")


def test_a_heading_reaches_its_subclauses_and_no_further():
    found = split("1. Term\n1.1 It lasts a year.\n1.2 It may be renewed.\n2. Notices are written.")
    assert [(p.section, p.heading) for p in found] == [("1.1", "Term"), ("1.2", "Term"), ("2", "")]


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n   "])
def test_list_items_carry_the_stem_that_they_complete(gap):
    parts = [
        "Recipient shall not:",
        "(a) copy the Confidential Information;",
        "(b) disclose it to any adviser; or",
        "(c) analyse any sample it receives.",
        "This duty survives.",
    ]
    found = split(gap.join(parts))
    assert [p.text for p in found] == parts
    assert [p.lead_in for p in found] == ["", *[parts[0]] * 3, ""]


def test_nested_lists_return_to_the_outer_stem():
    found = split("Recipient may:\n(a) share it with:\n(i) staff; and\n(ii) banks;\n(b) copy it.")
    inner = "Recipient may: (a) share it with:"
    assert [p.lead_in for p in found] == ["", "Recipient may:", inner, inner, "Recipient may:"]


def test_the_letter_i_after_h_opens_no_inner_list():
    found = split("It covers:\n(g) plans;\n(h) prices;\n(i) recipes;\n(j) designs.")
    assert {p.lead_in for p in found[1:]} == {"It covers:"}


def test_references_and_repeated_figures_are_not_list_items():
    text = (
        "For one (1) year after signing and two (2) years after notice, the duties in "
        "clauses (a) and (b) of Section 4 (a) bind the Recipient and its staff."
    )
    assert words(text) == [text]


def test_hard_wrapping_changes_no_passage():
    clauses = [
        "1. The Recipient shall keep the Confidential Information secret and shall share it only "
        "with its Affiliates and Representatives. It shall tell the Company of any Order at once.",
        "2. On termination of this Agreement the Recipient shall return all Evaluation Material "
        "to the Company and shall certify in writing that it has kept no copy of any kind.",
    ]
    for width in (48, 60, 72, 79):
        wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(c, width)) for c in clauses)
        assert words(wrapped) == words("\n".join(clauses))


def test_a_sentence_runs_across_page_furniture():
    before, footer = "The Recipient shall not disclose the\n", "Quillon NDA, page 2"
    text = f"{before}{footer}\nsamples to anyone."
    [passage] = split(text, furniture=((len(before), len(before + footer)),))
    assert passage.text == text
    assert passage.words == "The Recipient shall not disclose the samples to anyone."


@pytest.mark.parametrize("joint", ["\t", ": ", ":\n", "\n"])
def test_a_value_in_a_table_or_form_stays_quotable(joint):
    found = words(f"Governing Law{joint}New Zealand\nThe parties agree to the terms above.")
    assert any("New Zealand" in each for each in found)


def test_scripts_without_spaces_part_at_their_own_stops():
    assert words("接收方不得披露保密信息。本协议有效期为三年。") == [
        "接收方不得披露保密信息。",
        "本协议有效期为三年。",
    ]


@pytest.mark.parametrize("unit", ["confidential ", "plans, prices; ", "密"])
def test_an_endless_sentence_is_cut_with_nothing_lost(unit):
    found = split(unit * 2000)
    assert max(len(p.text) for p in found) <= LONGEST
    assert "".join(p.text for p in found).replace(" ", "") == (unit * 2000).replace(" ", "")


def test_a_quote_gets_the_page_and_section_where_it_starts():
    text = (
        "Preamble here.\n1. Use is limited.\n2. Copies are barred.\nSchedule A\nIt lists samples."
    )
    contract = Contract(text=text, pages=(0, text.index("2.")))
    quotes = [
        quote_at(contract, text.index(word), text.index(word) + len(word))
        for word in ("Preamble", "limited", "2. Copies", "samples")
    ]
    assert [(q.text, q.page, q.section) for q in quotes] == [
        ("Preamble", 1, None),
        ("limited", 1, "1"),
        ("2. Copies", 2, "2"),
        ("samples", 2, None),
    ]


PARTS = [
    *["The Recipient", "shall", "Inc.", "Term", "not", "and", "x" * 30, "保密", "é", "word " * 90],
    *[
        "(a)",
        "(b)",
        "(i)",
        "1.",
        "2.1",
        "12",
        "Section IV",
        "-",
        "#",
        "**",
        "|",
        ".",
        ";",
        ":",
        "。",
    ],
]
GAPS = [" ", " ", "\n", "\n\n", "\t", "\r\n", "\f", "\xa0", " " * 900]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(GAPS)), max_size=40))
def test_passages_are_ordered_bounded_slices_of_whole_words(parts):
    text = "".join(part + gap for part, gap in parts)
    found = split(text)
    for p in found:
        assert p.text == text[p.start : p.end] == p.text.strip()
        assert 0 < len(p.text) <= LONGEST
        for edge in (p.start, p.end):
            assert edge in (0, len(text)) or not text[edge - 1 : edge + 1].isalnum()
    assert all(a.end <= b.start for a, b in pairwise(found))
    assert sum(p.text.count("shall") for p in found) == text.count("shall") or "#" in text
