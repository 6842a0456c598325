"""True words that say something else. In each text, the quote is what lies outside [[ ]]."""

import re

import pytest

from corrigenda.verifier.quotes import QuoteIndex, check_quote
from corrigenda.verifier.quotes.match import cite


def check(marked):
    text = marked.replace("[[", "").replace("]]", "")
    return check_quote(text, re.sub(r"\[\[.*?\]\]", " ... ", marked, flags=re.S).strip(" ."))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("prime + 3%", "prime - 3%"),
        ("prime + 3%", "prime 3%"),
        ("prime − 3%", "prime 3%"),
        ("prime+3%", "prime-3%"),
        ("prime + margin", "prime – margin"),
        ("uptime < 99%", "uptime > 99%"),
        ("uptime <= 99%", "uptime < 99%"),
        ("sales < target", "sales > target"),
        ("fees * 12", "fees / 12"),
        ("fees / units", "fees - units"),
        ("☒ Keep copies", "☐ Keep copies"),
        ("☑ Keep copies", "□ Keep copies"),
        ("✓ Keep copies", "✗ Keep copies"),
        ("[x] Keep copies", "[ ] Keep copies"),
        ("(X) Keep copies", "( ) Keep copies"),
        ("Keep copies ☒", "Keep copies ☐"),
        ("Keep copies [X]", "Keep copies [_]"),
        ("+ 3% a year", "- 3% a year"),
        ("> 30 days", "< 30 days"),
    ],
)
def test_a_changed_sign_or_box_is_refused_both_ways(written, said):
    for ours, theirs in ((written, said), (said, written)):
        assert check_quote(f"Terms: {theirs}\nThat is all.", theirs).found
        assert not check_quote(f"Terms: {theirs}\nThat is all.", ours).found


@pytest.mark.parametrize(
    "marked",
    [
        "The cap is £2[[ million in all.]]",
        "The cap is $1.5[[ Billion.]]",
        "The cap is EUR 40[[ k a year.]]",
        "The cap is five (5)[[ million euros.]]",
        "The cap is €250[[ 000 in all.]]",
        "It lasts one hundred[[ and twenty days.]]",
        "It lasts two[[ and a half years.]]",
        "It lasts 2[[ 1/2 years.]]",
        "Interest is 4[[ per cent.]]",
        "[[It lasts forty ]]five days.",
        "[[The cap is two ]]hundred dollars.",
        "[[The cap is HK]]$900 a day.",
        "[[It is non -\n]]exclusive for now.",
    ],
)
def test_part_of_an_amount_is_refused(marked):
    assert not check(marked).found


@pytest.mark.parametrize(
    "marked",
    [
        "The fee is 3 [[thousand ]]dollars.",
        "Notice is 30 [[days and the term is 12 ]]months.",
        "Notice is ten [[business ]]days.",
        "The fee is [[up to ]]$900.",
        "The fee is [[$40 and the deposit is ]]$900.",
        "The Tenant [[accepts that the Landlord ]]may enter the flat.",
        "The Tenant [[understands the Landlord ]]owns the fittings.",
        "The Tenant [[accepts that Quillon ]]need not repair.",
        "The fee is [[half of ]]the rent.",
        "The Tenant [[shall notify the Agent, who ]]may enter the flat.",
        "The Tenant[['s guarantor ]]shall pay the rent.",
        "The Tenant [[pays the rent and the Landlord ]]shall insure the flat.",
        "The Tenant shall [[pay the rent and the Landlord shall at its own cost ]]insure the flat.",
        "Costs are paid by [[the Tenant to ]]the Landlord.",
        "The Tenant shall [[stop ]]using the yard.",
        "The Tenant shall [[immediately cease to ]]use the yard.",
        "The Tenant shall [[use reasonable efforts to ]]repair the roof.",
        "The Tenant shall [[have the option to ]]repair the roof.",
        "The Tenant shall [[eschew ]]parking in the yard.",
        "The Tenant agrees to [[try to ]]repair the roof.",
        "The Tenant is [[barred from ]]using the yard.",
        "The Tenant [[waives ]]the right to renew.",
        "The Tenant may[[, when the Landlord is away,]] use the yard.",
        "The Tenant may[[, with the Landlord's blessing,]] use the yard.",
        "The Tenant may[[, in an emergency,]] use the yard.",
        "The Tenant may [[for one week a year ]]use the yard.",
        "The Tenant may[[, under a court order,]] sublet the flat.",
        "The Tenant shall[[, on the Landlord's request,]] repaint the flat.",
        "The Tenant shall[[, weather permitting,]] repaint the flat.",
        "The Tenant may sublet[[, after the third year,]] to a relative.",
        "The Tenant may sublet [[where the law allows ]]to a relative.",
        "The Tenant may: (a) paint; [[and shall remove: ]](b) the shed.",
        "☒ Pets are allowed [[☐ Smoking is allowed ]]in the flat.",
    ],
)
def test_an_ellipsis_that_changes_who_what_when_or_how_much_is_refused(marked):
    assert not check(marked).found


@pytest.mark.parametrize(
    "marked",
    [
        "The Tenant shall[[, by Sept. 30, 2027,]] repaint the flat.",
        "The Tenant shall[[, under Works Order No. B-4,]] repaint the flat.",
        "The Tenant shall[[, on or before Oct. 3, 2027,]] repaint the flat.",
        "The Tenant shall[[, without delay,]] repaint the flat.",
        "The Tenant shall [[promptly ]]repaint the flat.",
        "The Tenant shall[[, at its own expense,]] repaint the flat.",
        "The Tenant shall[[, within ten (10) business days,]] repaint the flat.",
        "The Tenant may [[at any time ]]repaint the flat.",
        "Quillon Ltd [[(the “Tenant”) ]]shall repaint the flat.",
        "Notice is thirty [[(30) ]]days.",
    ],
)
def test_a_plainly_harmless_omission_passes_in_silence(marked):
    match = check(marked)
    assert (match.found, match.warnings) == (True, ())


@pytest.mark.parametrize(
    "marked",
    [
        "The Tenant [[and its guests ]]shall keep quiet.",
        "The Tenant shall [[clean, air and ]]repaint the flat.",
        "The Tenant shall[[, in accordance with clause 4,]] repaint the flat.",
        "The Tenant may[[, by written notice,]] end this lease.",
        "The Tenant shall[[, through Tarn & Co. as agent,]] pay the rent.",
        "The Tenant may keep [[small caged ]]animals.",
        "The Tenant[[, which is a company,]] shall keep quiet.",
    ],
)
def test_any_other_omission_is_found_with_a_warning_that_shows_it(marked):
    hidden = re.search(r"\[\[(.*)\]\]", marked)[1].strip(" ,")
    [warning] = check(marked).warnings
    assert hidden in warning


FILLER = "keep any animal, bird, fish or reptile in the flat or the yard; " * 12


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("[[No agent of Quillon Ltd. ]]may enter the flat.", "No agent"),
        ("[[Neither Quillon Corp. nor J. Tarn & Co. ]]may enter the flat.", "Neither"),
        ("[[The Tenant must not:\n(a) smoke;\n(b) sublet; or\n(c) ]]keep a dog.", "not"),
        ("[[The Tenant must not:\n(a) Smoke.\n(b) Sublet.\n(c) ]]Keep a dog.", "not"),
        ("[[The Tenant must not:\n• smoke;\n• sublet;\n• ]]keep a dog.", "not"),
        ("[[The Tenant must not:\n- smoke\n- sublet\n- ]]keep a dog", "not"),
        ("[[The Tenant must not:\n4.1 smoke;\n4.2 ]]keep a dog.", "not"),
        ("[[The Tenant must not (i) smoke; (ii) sublet; or (iii) ]]keep a dog.", "not"),
        ("[[The Tenant must not do the following.\n(a) Smoke.\n]](b) Keep a dog.", "not"),
        ("[[It shall: (a) pay; (b) never: (i) smoke; or (ii) ]]keep a dog.", "never"),
        (f"[[The Tenant must not: (a) {FILLER} (b) ]]play music.", "not"),
        ("[[The Tenant shall cease to ]]use the yard.", "cease to"),
        ("[[Where the roof leaks, ]]the Tenant may withhold rent.", "Where"),
        ("[[Should the roof leak, ]]the Tenant may withhold rent.", "Should"),
        ("[[With the Landlord's consent, ]]the Tenant may sublet.", "With the"),
        ("[[4. Upon a sale of the flat, the Agent and ]]the Tenant may leave.", "Upon"),
        ("[[If the roof leaks, the Tenant may: (a) leave; or (b) ]]withhold rent.", "If"),
        ("[[The fee is up to ]]$900 a month.", "up to"),
        ("Interest runs at prime[[ + 3% a year.]]", "+ 3%"),
        ("The fee is $900[[ per day.]]", "per day"),
        ("The Tenant may sublet[[ when the Landlord agrees.]]", "when"),
        (
            "The Tenant may sublet[[ the flat, the yard, the shed or any part of any of them"
            " to a relative, unless rent is owed.]]",
            "unless",
        ),
        ("[[☐ ]]Pets are allowed.[[\n☒ Pets are barred.]]", "not ticked"),
        ("☐ Pets are allowed.[[\n☒ Pets are barred.]]", "not ticked"),
        ("[[[x] Pets are barred.\n[ ] ]]Pets are allowed.", "not ticked"),
        ("Pets are allowed[[ ☐\nPets are barred ☒]]", "☐"),
    ],
)
def test_a_fragment_is_judged_with_its_whole_sentence_and_lead_in(marked, shown):
    match = check(marked)
    assert [shown in warning for warning in match.warnings] == [True]
    index = QuoteIndex(marked.replace("[[", "").replace("]]", ""))
    assert index.find(match.text, near=match.start).warnings == match.warnings


@pytest.mark.parametrize(
    "marked",
    [
        "[[The Tenant shall: (a) not smoke; and (b) ]]pay the rent.",
        "[[It shall: (a) pay; (b) never: (i) smoke; or (ii) sublet; and (c) ]]clean the flat.",
        "[[The Tenant must not:\n(a) smoke; or\n(b) sublet.\n]]The Landlord shall insure.",
        "[[The flat is not owned by Quillon Inc. ]]The Landlord shall insure.",
        "[[The Tenant must not smoke; ]]the Landlord shall insure.",
        "[[7. No Waiver: ]]The Landlord keeps its rights.",
        "[[It shall: (a) ]]pay the rent[[; and (b) unless excused, clean.]]",
        "[[☐ Pets are allowed.\n☒ ]]Pets are barred.",
        "[[Rent of [ ] pounds ]]is due monthly.",
    ],
)
def test_what_does_not_govern_a_fragment_gives_no_warning(marked):
    match = check(marked)
    assert (match.found, match.warnings) == (True, ())


def test_cited_words_are_shortened_between_words():
    cited = cite("only such copies as are reasonably necessary for the stated Purpose.")
    assert cited == "“only such copies as are … for the stated Purpose.”"
    assert len(cite("字" * 500)) < 70
