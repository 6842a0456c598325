"""Ellipses, and warnings about what lies just outside a quote."""

import pytest

from corrigenda.verifier.quotes import check_quote

CLAUSE = "The Recipient shall return, at its own cost, all copies of the Information on request."


@pytest.mark.parametrize(
    "dots", [" ... ", "...", " … ", "…", " . . . ", " [...] ", " […] ", " (...) ", " * * * "]
)
def test_a_harmless_ellipsis_gives_the_whole_passage(dots):
    match = check_quote(f"Terms. {CLAUSE}", f"The Recipient shall return{dots}all copies")
    assert match.text == "The Recipient shall return, at its own cost, all copies"
    assert "at its own cost" in match.reason


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (CLAUSE, "“The Recipient shall return ... all copies ... on request.”"),
        (CLAUSE, "The Recipient shall return, ... at its own cost, all copies ... on request."),
        (
            "It covers data, including without limitation code, of Acme.",
            "It covers data … of Acme.",
        ),
        ("It covers data, whether or not marked, of Acme.", "It covers data … of Acme."),
        ("It covers data provided by Acme in writing.", "It covers data … in writing."),
        ("It covers Patent No. 5 of Acme.", "It covers … of Acme."),
        ("It binds Acme Inc. And Sons as agent.", "It binds … as agent."),
        ("It shall: (a) keep it; and (b) return it.", "It shall: … (b) return it."),
        ("It shall pay. Time runs. It shall leave.", "It shall pay. . . . It shall leave."),
        ("It shall keep it and shall return it.", "It shall … return it."),
        ("It shall pay sums which shall fall due.", "It shall pay … due."),
        ("接收方应当自费立即返还全部资料。", "接收方应当……返还全部资料。"),
    ],
)
def test_an_ellipsis_may_leave_out_what_changes_nothing(text, quote):
    assert check_quote(text, quote).text == text


@pytest.mark.parametrize(
    "hidden",
    [
        "not",
        "NOT",
        "never",
        "n\u200bot",
        "in no event",
        "neither sell nor",
        "only",
        "solely for the Purpose",
        "unless forbidden by law,",
        "un-\nless told otherwise,",
        "except in France,",
        "save as stated,",
        "provided that it pays,",
        ", provided Acme agrees,",
        "subject to clause 4,",
        "subject\nto clause 4,",
        "without notice",
        "if Acme agrees,",
        "until May",
        "other than in France",
        "so long as it pays",
        "to the extent required",
        "with prior written consent",
        "refrain from any attempt to",
        "but Acme won't",
    ],
)
def test_an_ellipsis_may_not_hide_a_negation_exception_or_condition(hidden):
    text = f"The Recipient may {hidden} disclose the Information."
    match = check_quote(text, "The Recipient may ... disclose the Information.")
    assert (match.found, match.fault, match.nearest) == (False, "spliced", text)
    assert match.reason.startswith("The ellipsis hides “")


@pytest.mark.parametrize(
    ("text", "quote", "reason"),
    [
        (CLAUSE, "all copies ... The Recipient shall return", "different order"),
        (CLAUSE, "all copies of ... copies of the Information", "different order"),
        (f"It may {'really ' * 70}copy it.", "It may ... copy it.", "far apart"),
        (f"It may go. {'Time runs. ' * 30}It pays.", "It may go. ... It pays.", "far apart"),
        ("Acme may audit it. Bolt shall copy it.", "Acme may ... copy it.", "parts of two"),
        ("Acme shall pay, and Bolt may end it.", "Acme shall ... end it.", "two clauses"),
        ("It shall not sell and shall return it.", "It shall not ... return it.", "two clauses"),
        ("very well " * 20, " ... ".join(["very"] * 20), "more than 16 parts"),
        ("Acme may audit; Bolt shall destroy it.", "Acme may ... destroy it.", "two clauses"),
        ("It is including but not limited to code.", "including but ... limited to", "“not”"),
        ("It may act subject to law.", "It may act ... to law.", "“subject”"),
        ("接收方不得披露资料。", "接收方……得披露资料。", "“不”"),
        (CLAUSE, "The Recipient may return ... all copies", "“may”"),
        ("It is a non-exclusive right.", "It is a ... exclusive right.", "non-exclusive"),
    ],
)
def test_a_splice_is_refused_with_its_cause(text, quote, reason):
    match = check_quote(text, quote)
    assert not match.found
    assert reason in match.reason


def test_an_ellipsis_is_tried_at_every_occurrence():
    text = "It shall not sell data. It shall always sell data."
    assert check_quote(text, "It shall ... sell data").text == "It shall always sell data"


@pytest.mark.parametrize(
    ("text", "quote", "warning"),
    [
        ("It shall not disclose data.", "disclose data", "starts just after “not”"),
        ("It shall not disclose data.", "... disclose data", "starts just after “not”"),
        ("It shall not\nDisclose data.", "Disclose data", "starts just after “not”"),
        ("It shall not: (a) sell data.", "sell data", "starts just after “not: (a)”"),
        ("Neither party may assign it.", "party may assign it", "starts just after “Neither”"),
        ("It keeps all except public data.", "public data", "starts just after “except”"),
        ("It keeps data, except by law.", "It keeps data.", "stops just short of “except by law"),
        ("It may go; provided that it pays.", "It may go", "stops just short of “provided that"),
        ("It may use data unless told.", "It may use", "stops just short of “unless told"),
        ("It shall not go.", "It shall", "stops just short of “not go"),
    ],
)
def test_a_true_quote_that_could_mislead_is_found_with_a_warning(text, quote, warning):
    match = check_quote(text, quote)
    assert match.found
    assert [warning in given for given in match.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "It shall not go. It keeps data. Except as stated, that is all.",
        "Terms\n4. No Licence\nIt keeps data.",
        "It keeps data, including without limitation code.",
    ],
)
def test_other_sentences_and_headings_give_no_warning(text):
    match = check_quote(text, "It keeps data")
    assert (match.found, match.warnings) == (True, ())
