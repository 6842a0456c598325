"""Occurrences, the public data, and seeded properties of the offset map and the matcher."""

import json
import re
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from corrigenda.core.contract import Contract
from corrigenda.verifier.quotes import QuoteIndex, check_quote, index_of
from corrigenda.verifier.quotes.folding import SEPARATORS, Folded, key, plain

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
AWKWARD = [
    *"aZ5 \n\f-—.…'“[]()$%²½ﬁßİé\u0301\xad\u200b\0\1\ud800不한ก่™|^",
    *["not ", " ... ", "\n\n2\n\n", "Page 2 of 7", "<PAGE>", "[sic]", "&amp;", "\nAcme NDA\n"],
]
awkward = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=40).map("".join)
WORDS = ["the", "shall", "may", "disclose", "confidential", "office", "30", "1.5", "$15", "party's"]
sentences = st.lists(st.sampled_from(WORDS), min_size=3, max_size=30)
SPACES = [" ", "  ", "\n", "\r\n", "\xa0", " \u200b", "\n\nPage 2 of 7\n\f", " <PAGE> "]
FORMS = [
    str,
    str.upper,
    "**{}**".format,
    lambda word: word.replace("fi", "ﬁ").replace("'", "’"),
    lambda word: re.sub("^([a-z]{3})([a-z]{3})", "\\1-\n\\2", word),
    lambda word: re.sub("^([a-z]{2})", "\\1\xad", word) if len(word) > 2 else word,
]


def render(words, random):
    return "".join(random.choice(FORMS)(word) + random.choice(SPACES) for word in words)


@seeded
@given(awkward, st.integers(1, 12))
def test_each_position_of_the_key_maps_to_the_character_it_came_from(piece, repeats):
    text = piece * repeats
    folded = Folded(text)
    sources = [at for at, character in enumerate(text) for _ in key(character)]
    assert folded.key == "".join(map(key, text))
    assert [folded.span(n, n + 1) for n in range(len(sources))] == [(s, s + 1) for s in sources]


def test_folding_agrees_with_itself_on_every_character():
    text = "".join(map(chr, range(0x20000)))
    spelled = plain(text)
    assert key(text) == "".join(c for c in spelled.casefold() if c not in SEPARATORS)
    assert plain(spelled) == spelled


@seeded
@given(sentences, st.randoms(use_true_random=False))
def test_any_run_of_words_is_found_whatever_the_form_on_either_side(words, random):
    start = random.randrange(len(words))
    run = words[start : random.randint(start + 1, len(words))]
    text = render(words, random)
    match = check_quote(text, render(run, random))
    assert match.found
    assert key(re.sub("Page 2 of 7|<PAGE>", "", match.text)) == key("".join(run))


@seeded
@given(sentences, st.randoms(use_true_random=False))
def test_a_quote_is_found_only_if_its_words_run_in_the_contract(words, random):
    said, at = list(words), random.randrange(len(words))
    said[at : at + random.randint(0, 1)] = random.sample(
        [*WORDS, "not", "15"], random.randint(0, 1)
    )
    genuine = f" {' '.join(said)} " in f" {' '.join(words)} "
    assert check_quote(render(words, random), render(said, random)).found == genuine


@settings(seeded, max_examples=400)
@given(awkward, awkward, awkward, st.booleans(), st.none() | st.integers(-5, 200))
def test_any_input_gives_a_consistent_result(before, quote, after, present, near):
    text = before + quote * present + after
    match = QuoteIndex(text, [(3, 7), (-2, 1), (90, 900)]).find(quote, near=near)
    assert match.reason.isprintable()
    assert match.found == (match.fault is None)
    if match.found:
        assert match.text == text[match.start : match.end] != ""
        assert (match.start, match.end) in match.occurrences


@seeded
@given(awkward, awkward, awkward)
def test_a_slice_is_always_found_at_its_own_offset(before, middle, after):
    match = QuoteIndex(f"{before}{middle}x{after}").find(f"{middle}x", near=len(before))
    assert (match.start, match.text) == (len(before), f"{middle}x")


def test_a_repeated_passage_reports_every_place_and_near_picks_one():
    index = QuoteIndex("Keep it safe. Then: keep it\n\nPage 2 of 7\n\fsafe. Keep it safe.")
    match = index.find("Keep it safe.")
    assert match.occurrences == ((0, 13), (20, 47), (48, 61))
    assert (match.start, match.reason) == (0, "Found word for word. It occurs 3 times.")
    assert index.find("Keep it safe.", near=22).start == 20
    assert index.find("Keep it safe.", near=48).occurrences == ((0, 13), (48, 61))


def test_a_word_for_word_occurrence_is_preferred():
    assert check_quote("THE TERM\nThe Term is a year.", "The Term").start == 9


def test_a_contracts_index_is_kept_and_knows_its_furniture():
    contract = Contract(text="Keep it draft two safe.", furniture=((8, 17),))
    assert index_of(contract) is index_of(contract.model_copy())
    assert index_of(contract).find("Keep it safe.").text == contract.text


def test_the_public_cases_are_told_apart(data):
    verdicts = {True: [], False: []}
    for line in (data / "quotes/dev.jsonl").read_text("utf-8").splitlines():
        contract = json.loads(line)
        index = QuoteIndex(contract["text"])
        for case in contract["cases"]:
            verdicts[case["genuine"]].append(index.find(case["quote"]).found)
    assert sum(verdicts[True]) >= 0.99 * len(verdicts[True]) > 0
    assert set(verdicts[False]) == {False}


def test_the_check_imports_no_heavy_library():
    code = "import sys, corrigenda.verifier.quotes; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "langgraph", "numpy"} & set(modules)
