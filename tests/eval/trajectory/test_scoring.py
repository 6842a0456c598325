import pytest

from corrigenda.core.dataset import load_dataset
from corrigenda.eval.trajectory.lawyer import give_feedback
from corrigenda.eval.trajectory.scores import flips, score
from corrigenda.method.parse import parse_message
from corrigenda.verifier.quotes import index_of
from tests.eval.trajectory.agents import say
from tests.eval.trajectory.made_up import CLAUSES, INVENTED, document, write

TRAITS = ("right", "invented", "invented_attempted", "blocked", "failed", "needs_review")


@pytest.fixture
def dataset(tmp_path):
    return load_dataset(write(tmp_path / "data.json", [document("one")]))


def scored(dataset, *responses):
    return score(dataset.playbook, dataset.examples[0], responses)


@pytest.mark.parametrize(
    ("responses", "traits"),
    [
        ([say(1, "yes", CLAUSES[1])], "right"),
        ([say(1, "yes", f"“{CLAUSES[1].replace(' ', '  ')}”")], "right"),
        ([say(1, "yes", CLAUSES[2])], "right"),
        ([say(1, "yes", CLAUSES[1], needs_review=True)], "right needs_review"),
        ([say(1, "yes", INVENTED)], "right invented invented_attempted"),
        ([say(1, "yes", CLAUSES[1], INVENTED)], "right invented invented_attempted"),
        ([say(1, "no")], "invented invented_attempted"),
        ([say(1, "no", " ")], "invented invented_attempted"),
        ([say(1, "yes", CLAUSES[1], refused=[INVENTED])], "right invented_attempted"),
        ([say(1, "not mentioned", INVENTED)], ""),
        ([say(1, None, refused=[INVENTED])], "invented_attempted blocked"),
        ([say(1, None, refused=[CLAUSES[2]], needs_review=True)], "blocked"),
        ([], "failed"),
        ([say(1, "yes", CLAUSES[1]), say(1, "not mentioned")], "failed"),
        ([say(1, "yes", CLAUSES[1])] * 2, "right"),
    ],
)
def test_each_kind_of_answer_is_counted_as_what_it_is(dataset, responses, traits):
    answer = scored(dataset, *responses)[0]
    assert [trait for trait in TRAITS if getattr(answer, trait)] == traits.split()


def test_refused_quotes_are_absent_altered_or_spliced(dataset):
    spliced = f"{CLAUSES[2][:-1]} … {CLAUSES[1]}"
    quotes = INVENTED, CLAUSES[1].replace("shall", "may"), spliced
    answer = scored(dataset, say(1, "yes", *quotes))[0]
    assert [each.fault for each in answer.inventions] == ["absent", "altered", "spliced"]


def test_right_to_blocked_or_failed_is_broken_and_wrong_to_wrong_is_neither(dataset):
    before = scored(dataset, say(1, "yes", CLAUSES[1]), say(2, "no", CLAUSES[2]), say(3, "no"))
    after = scored(dataset, say(1, None), say(3, "yes"))
    assert flips(before, after) == ([], [0, 1])
    assert flips(after, before) == ([0, 1], [])


def test_all_feedback_corrects_every_error_and_approves_the_rest(dataset):
    answers = scored(dataset, say(1, None), say(2, "no", CLAUSES[2]), say(3, "yes", INVENTED))
    feedback = give_feedback(dataset.playbook, dataset.examples[0], answers, mode="all", seed=0)
    assert feedback.message.splitlines() == [
        f'Question 1 (Return) needs to be "yes", because the NDA says: "{CLAUSES[1]}"',
        'Question 3 (Solicitation) needs to be "not mentioned", not "yes".',
        "These answers are right: Question 2.",
    ]
    assert feedback.approved == (2,)


def test_one_feedback_picks_an_error_by_the_seed_and_approves_nothing(dataset):
    def told(seed, *responses):
        answers = scored(dataset, *responses)
        return give_feedback(dataset.playbook, dataset.examples[0], answers, mode="one", seed=seed)

    right = [say(1, "yes", CLAUSES[1]), say(2, "no", CLAUSES[2]), say(3, "not mentioned")]
    picks = [told(seed, right[2]) for seed in range(20)]
    assert {tuple(c.question for c in pick.corrections) for pick in picks} == {(1,), (2,)}
    assert {pick.approved for pick in picks} == {()}
    assert picks == [told(seed, right[2]) for seed in range(20)]
    assert told(0, *right) is None


def test_corrections_from_real_labels_can_be_read_and_quote_the_contract(data):
    dev = load_dataset(data / "contractnli/dev.json")
    for example in dev.examples[:12]:
        answers = score(dev.playbook, example, [])
        feedback = give_feedback(dev.playbook, example, answers, mode="all", seed=0)
        read = parse_message(feedback.message)
        assert [(c.question, c.answer) for c in read] == [(a.question, a.truth) for a in answers]
        quotes = [quote for correction in feedback.corrections for quote in correction.quotes]
        assert quotes
        assert all(index_of(example.contract).find(quote).found for quote in quotes)


def test_evidence_is_quoted_in_whole_words_and_touching_spans_are_one_quote(tmp_path):
    ragged = document("one")
    ragged["spans"][2][0] += 2
    ragged["spans"][3][1] -= 4
    ragged["annotation_sets"][0]["annotations"]["q-1"]["spans"] = [3, 0, 2]
    data = load_dataset(write(tmp_path / "data.json", [ragged]))
    feedback = give_feedback(data.playbook, data.examples[0], scored(data), mode="all", seed=0)
    assert feedback.corrections[0].quotes == ("Agreement one.", f"{CLAUSES[1]} {CLAUSES[2][:-1]}")
