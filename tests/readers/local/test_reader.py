import numpy as np
import pytest
from safetensors.numpy import load, save

from corrigenda.core.contract import Contract
from corrigenda.core.documents import read_contract
from corrigenda.core.errors import ModelError
from corrigenda.core.playbook import load_playbook
from corrigenda.core.question import Question
from corrigenda.readers.local import LocalReader
from corrigenda.readers.local.belief import Belief
from corrigenda.readers.local.steps import REREAD
from corrigenda.readers.local.trained import Weights, load_weights
from corrigenda.verifier.ranking.build_lexicon import build_lexicon
from corrigenda.workflows.ask import rehearse
from corrigenda.workflows.lessons import Cue, Guidance, Precedent, Refit, Step
from corrigenda.workflows.reader import Task
from tests.support.samples import CONSENT, MUTUAL, RESEARCH, SUPPLIER
from tests.support.tenancies import PETS, lease_with

NDA = load_playbook("nda")
UNTRAINED, TRAINED = LocalReader(weights=None), LocalReader(weights=load_weights())


def draft(contract, question, *lessons, reader=UNTRAINED):
    return rehearse(reader, contract, Task(question=question, lessons=lessons)).draft


def bias(yes, *, margin, case=1, format=2):
    """A refit, as it is stored, that adds the same to every passage's odds of yes."""
    answers = ("yes", "no", "not mentioned")
    model = {
        "format": format,
        "terms": {"#bias": [yes, 0]},
        "directions": {"a space of another release": ""},
        "margins": dict.fromkeys(answers, margin),
        "shown": {answer: [case] for answer in answers},
    }
    return Refit(cases=(case,), model=model)


def lean_to_yes(contract, chance):
    """The bias that would give yes this chance."""
    now = UNTRAINED.prior(UNTRAINED.hearing(contract), PETS).chances["yes"]
    return float(np.log(chance / (1 - chance)) - np.log(now / (1 - now)))


def test_the_judge_alone_finds_and_quotes_the_clause():
    clause = "The Tenant may keep one small pet in the apartment."
    contract = lease_with(clause)
    found = draft(contract, PETS)
    assert (found.answer, found.quotes, found.shaped_by) == ("yes", (clause,), ())
    assert found.starts == (contract.text.index(clause),)


def test_silence_is_not_mentioned_and_shows_the_closest_passage():
    found = draft(lease_with(""), PETS)
    assert (found.answer, found.quotes) == ("not mentioned", ())
    assert found.closest is not None


@pytest.mark.parametrize("reader", [UNTRAINED, TRAINED])
@pytest.mark.parametrize("text", ["", "...", "12345", "保密协议。双方同意保密。"])
def test_a_contract_without_english_is_answered_without_error(reader, text):
    lessons = Cue(words="the"), bias(0.1, margin=0.3), Precedent(passage=CONSENT, answer="no")
    found = draft(Contract(text=text), NDA.question(9), *lessons, reader=reader)
    assert found.answer == "not mentioned"


def test_a_statement_of_common_words_alone_is_answered():
    vague = Question(number=1, id="vague", title="?", statement="The party shall.")
    assert 1 / 3 <= draft(lease_with(""), vague).confidence <= 1


def test_weights_from_before_the_judge_answer_as_they_always_did():
    arrays = {k: v for k, v in load(load_weights().data).items() if k not in ("heed", "judge")}
    weights = Weights(save(arrays | {"format": np.array([1], np.int32)}))
    contract, reader = read_contract(MUTUAL), LocalReader(weights=weights)
    features = reader.hearing(contract).features
    for question in NDA.questions:
        prior, found = weights.prior(features, question), draft(contract, question, reader=reader)
        assert found.answer == prior.answer
        assert found.confidence == pytest.approx(prior.confidence, abs=1e-3)
        if found.quotes:
            assert found.starts == tuple(features.passages[row].start for row in prior.chosen)


def test_questions_that_the_weights_do_not_cover_are_read_by_the_judge():
    contract = lease_with("The Tenant may keep a pet.")
    assert draft(contract, PETS, reader=TRAINED) == draft(contract, PETS)


def test_a_refit_short_of_its_margin_leaves_the_answer_and_says_so():
    contract = lease_with("")
    found = draft(contract, PETS, bias(lean_to_yes(contract, 0.6), margin=0.4))
    assert (found.answer, found.shaped_by) == ("not mentioned", ())
    assert found.confidence < 0.5
    assert 'lean towards "yes"' in found.doubts[0]


@pytest.mark.parametrize(("chance", "thin"), [(0.72, True), (0.95, False)])
def test_a_refit_past_its_margin_moves_the_answer_and_flags_thin_evidence(chance, thin):
    contract = lease_with("")
    found = draft(contract, PETS, bias(lean_to_yes(contract, chance), margin=0.4, case=7))
    assert (found.answer, found.shaped_by, bool(found.doubts)) == ("yes", (7,), thin)
    assert found.margin >= 0.4


def test_the_newest_clear_refit_decides():
    contract = lease_with("")
    clear, unsure, against = (
        bias(lean_to_yes(contract, chance), margin=0.4, case=case)
        for case, chance in enumerate((0.9, 0.4, 0.1), 1)
    )
    kept = draft(contract, PETS, clear, unsure)
    assert (kept.answer, kept.shaped_by) == ("yes", (1,))
    assert draft(contract, PETS, clear, unsure, against).answer == "not mentioned"


def test_a_refit_from_before_the_judge_waits_to_be_taught_again():
    contract = lease_with("")
    assert draft(contract, PETS, bias(30, margin=0.4, format=1)) == draft(contract, PETS)


def test_a_refit_from_a_newer_release_is_refused_in_one_line():
    with pytest.raises(ModelError, match="Upgrade Corrigenda"):
        draft(lease_with(""), PETS, Refit(model={"format": 3}))


def test_a_cue_raises_passages_that_hold_its_words():
    contract = lease_with("The Tenant may have a spaniel.")
    plain, cued, unmet = (
        draft(contract, PETS, *lessons)
        for lessons in ((), (Cue(words="spaniel"),), (Cue(words="hamster"),))
    )
    assert plain.answer == "not mentioned"
    assert cued != plain == unmet
    assert cued.answer == "yes" or cued.confidence < plain.confidence


def test_lessons_for_another_reader_are_ignored():
    contract, question = read_contract(SUPPLIER), NDA.question(6)
    lessons = Guidance(words="Say yes."), Step(when="no", look_for="consent", then="yes")
    assert draft(contract, question, *lessons, reader=TRAINED) == draft(
        contract, question, reader=TRAINED
    )


def test_a_precedent_answers_only_where_its_passage_stands():
    lesson = Precedent(cases=(3,), passage=CONSENT, answer="yes")
    found = draft(read_contract(SUPPLIER), NDA.question(9), lesson)
    assert (found.answer, found.shaped_by) == ("yes", (3,))
    assert found.quotes[0] in CONSENT
    assert draft(read_contract(MUTUAL), NDA.question(9), lesson).shaped_by == ()


def test_a_precedent_of_not_mentioned_yields_to_better_evidence():
    weak = "The Tenant may keep a pet rock on any windowsill of the apartment."
    lesson = Precedent(cases=(1,), passage=weak, answer="not mentioned")
    assert draft(lease_with(weak), PETS).answer == "yes"
    assert draft(lease_with(weak), PETS, lesson).answer == "not mentioned"
    assert draft(lease_with(f"{weak}\n\n{PETS.statement}"), PETS, lesson).answer == "yes"


@pytest.mark.parametrize("then", ["yes", "not mentioned"])
def test_a_rereading_changes_that_answer_alone_and_yields_to_a_precedent(then):
    step = Step(cases=(4,), when="no", look_for="it", then=then, model=REREAD)
    pinned, question = Precedent(cases=(5,), passage=CONSENT, answer="no"), NDA.question(6)
    found = [
        draft(read_contract(path), question, pinned, step, reader=TRAINED)
        for path in (RESEARCH, SUPPLIER, MUTUAL)
    ]
    assert [(d.answer, d.shaped_by) for d in found] == [(then, (4,)), ("no", (5,)), ("yes", ())]


@pytest.mark.parametrize("then", ["yes", "not mentioned"])
def test_a_rereading_hands_the_whole_chance_over(then):
    belief = Belief(np.array([[0.5, 1.0], [-1.0, 2.0]]))
    before, after = belief.chances, belief.reread("no", then).chances
    assert after[then] == pytest.approx(before[then] + before["no"])
    assert after["no"] == pytest.approx(0, abs=1e-9)


def test_the_lexicon_keeps_shared_words_and_drops_names():
    texts = [lease_with(f"Zorbl{letter}ck must insure the premises.") for letter in "aei"]
    built = build_lexicon(texts, topics=2, fewest=2)
    assert "insur" in built.shares
    assert not any(term.startswith("zorbl") for term in built.shares)
    assert built.rarity("insur") > built.rarity("the")
    assert built.loadings(["insur", "unknown"]).any(axis=1).tolist() == [True, False]
