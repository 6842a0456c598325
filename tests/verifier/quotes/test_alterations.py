"""Quotes whose words or figures differ are refused, and the miss is explained."""

import pytest

from corrigenda.verifier.quotes import check_quote

TEXT = (
    "1. Use. The Recipient shall not disclose the Confidential Information to any third party. "
    "2. Return. The Recipient shall return all copies within thirty (30) days of a request. "
    "3. Law. This Agreement is governed by the laws of Delaware."
)
USE = "The Recipient shall not disclose the Confidential Information to any third party."


@pytest.mark.parametrize(
    ("was", "said", "reason"),
    [
        ("not ", "", "leaves out “not”"),
        ("shall", "may", "has “may” where the contract has “shall”"),
        ("The Recipient", "The Discloser", "has “Discloser” where the contract has “Recipient”"),
        ("to any", "to [almost] any", "adds “[almost]”"),
        ("disclose", "disclose[s]", "has “disclose[s]” where the contract has “disclose”"),
        ("Recipient", "[Buyer]", "has “[Buyer]” where the contract has “Recipient”"),
        ("not", "nоt", "has “nоt” where the contract has “not”"),
        ("party.", "party or its investors.", "adds “or its investors”"),
        ("party", "parties", "has “parties” where the contract has “party”"),
        ("the Conf", "the the Conf", "adds “the”"),
        ("shall not", "shan't", "has “shan't” where the contract has “shall not”"),
        ("shall not", "not shall", "“shall”"),
        ("The Rec", "he Rec", "has “he” where the contract has “The”"),
        ("party.", "part", "has “part” where the contract has “party”"),
    ],
)
def test_a_changed_word_is_refused_and_named(was, said, reason):
    match = check_quote(TEXT, USE.replace(was, said))
    assert (match.found, match.fault, match.text, match.start) == (False, "altered", None, None)
    assert reason in match.reason
    assert USE[4:] in match.nearest


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1.5", "15"),
        ("1.5", "1,5"),
        ("1.5", "1 5"),
        ("1,000", "1.000"),
        ("1,000", "10,00"),
        ("$100.00", "$10000"),
        (".5", "5"),
        ("$.50", "$50"),
        ("$5", "€5"),
        ("$5", "5"),
        ("5%", "5"),
        ("5%", "5‰"),
        ("-5", "5"),
        ("−5", "+5"),
        ("-$5", "$5"),
        ("$-5", "$5"),
        ("<5", ">5"),
        ("≤ 5", "≥ 5"),
        ("10²", "102"),
        ("10²", "10"),
        ("1½", "11/2"),
        ("1/2", "12"),
        ("2-3", "23"),
        ("2-3", "2/3"),
        ("2-3", "2, 3"),
        ("2, 3", "23"),
        ("2, 3", "2,3"),
        ("1:30", "130"),
        ("1.12", "11.2"),
        ("thirty (30)", "thirty"),
        ("30", "thirty"),
        ("10", "1O"),
        ("now here", "nowhere"),
        ("not able", "notable"),
        ("a part", "apart"),
        ("in formal", "informal"),
        ("re-sign", "resign"),
        ("résumé", "resume"),
        ("☒ yes ☐ no", "☐ yes ☒ no"),
        ("不得披露", "得披露"),
    ],
)
def test_look_alike_figures_and_words_are_refused_both_ways(written, said):
    for ours, theirs in ((written, said), (said, written)):
        assert check_quote(f"It is {theirs} in all.", f"is {theirs} in all").found
        assert not check_quote(f"It is {theirs} in all.", f"is {ours} in all").found


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("It is unable to pay.", "able to pay"),
        ("It is un-\nable to pay.", "able to pay"),
        ("It is un\xadable to pay.", "able to pay"),
        ("It is un\u200bable to pay.", "able to pay"),
        ("It is unable to pay.", "...able to pay"),
        ("It is unable to pay.", "[a]ble to pay"),
        ("a non-exclusive licence", "exclusive licence"),
        ("a non‑exclusive licence", "exclusive licence"),
        ("any non-\nConfidential Information", "Confidential Information"),
        ("The licence is royalty-free.", "The licence is royalty"),
        ("The Recipient can't assign.", "The Recipient can"),
        ("The Recipient can’t assign.", "The Recipient can."),
        ("The Recipient doesn't own it.", "The Recipient does"),
        ("The Recipient cannot assign.", "The Recipient can …"),
        ("within 130 days", "30 days"),
        ("within 1.5 years", "5 years"),
        ("within 1.5 years", "within 1."),
        ("within 2-3 years", "3 years"),
        ("within thirty-five days", "five days"),
        ("a cap of $1,000,000 in all", "a cap of $1,000"),
        ("a cap of $1,000,000 in all", "000,000 in all"),
        ("a cap of $500 in all", "500 in all"),
        ("a change of -5 points", "5 points"),
        ("a change of 5 points", "-5 points"),
        ("interest of 5% a year", "interest of 5"),
        ("an area of 10² feet", "an area of 10"),
        ("see Section 5.1 below", "see Section 5"),
        ("le cafe\u0301 noir", "le cafe"),
        ("应在三十日内返还", "十日内返还"),
        ("수령인은", "수령이"),
        ("ต้องไม่เปิดเผย", "ต้องไม"),
    ],
)
def test_a_quote_may_not_start_or_end_inside_a_word_or_figure(text, quote):
    assert not check_quote(text, quote).found


def test_a_cut_occurrence_does_not_hide_a_whole_one():
    text = "It is unable to pay now, and able to pay later."
    assert check_quote(text, "able to pay").occurrences == ((29, 40),)


def test_two_true_sentences_need_an_ellipsis_between_them():
    quote = f"{USE} This Agreement is governed by the laws of Delaware."
    assert not check_quote(TEXT, quote).found


def test_a_changed_figure_is_named():
    match = check_quote("The fee is 1.5 per cent of sales.", "fee is 15 per cent")
    assert match.reason == "The quote has “15” where the contract has “1.5”."


def test_a_word_dropped_near_the_start_is_named():
    match = check_quote(
        "It agrees: (b) not to copy any of the documents.", "(b) to copy any of the documents"
    )
    assert match.reason == "The quote leaves out “not”."


def test_an_invented_quote_is_absent():
    match = check_quote(TEXT, "Each side bears its own costs of arbitration in Geneva.")
    assert (match.found, match.fault) == (False, "absent")


@pytest.mark.parametrize(
    "quote", ["", " \n", "...", "“”", ".", "(", "$", "\u200b", "____", "[sic]"]
)
def test_a_quote_without_words_is_never_found(quote):
    assert not check_quote("It costs $5 ... (a) ____ “” \u200b.", quote).found


def test_nothing_is_found_in_an_empty_contract():
    assert check_quote("", "anything").fault == "absent"
