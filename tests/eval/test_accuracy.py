import pytest

from corrigenda.core.answers import Answer, Attempt, Review
from corrigenda.core.contract import Contract
from corrigenda.core.dataset import Example, Truth
from corrigenda.core.passages import quote_at
from corrigenda.core.playbook import load_playbook
from corrigenda.eval.accuracy import tally
from corrigenda.eval.marks import Mark, mark

FIELDS = ("contract", "question", "truth", "answer", "status", "confidence")
QUOTED = {"quotes": (30, 20), "evidence": 100}
MARKS = [
    Mark(**dict(zip(FIELDS, row, strict=True)), **rest)
    for *row, rest in [
        ("a", 1, "yes", "yes", "passed", 0.9, {"hits": (False, True), **QUOTED}),
        ("a", 2, "no", "yes", "passed", 0.8, {"hits": (True, True), **QUOTED}),
        ("b", 1, "yes", "yes", "needs_review", 0.6, {"hits": (False, False), **QUOTED}),
        ("b", 2, "no", None, "blocked", 0.6, {"refused": "no"}),
        ("c", 1, "not mentioned", "not mentioned", "passed", 0.95, {}),
    ]
]


def counts(rate):
    return rate.count, rate.total


def test_a_blocked_answer_is_wrong_even_if_the_reader_had_it_right():
    result = tally(MARKS, load_playbook())
    assert counts(result.accuracy) == (3, 5)
    assert counts(result.right_blocked) == (1, 4)
    assert (counts(result.passed), counts(result.passed_right)) == ((3, 5), (2, 3))
    assert [counts(q.accuracy) for q in result.questions[:3]] == [(3, 3), (0, 2), (0, 0)]
    assert [f1.value for f1 in result.f1.values()] == pytest.approx([0.8, 0, 1])


def test_evidence_is_judged_on_right_yes_and_no_answers_only():
    result = tally(MARKS, load_playbook())
    assert (counts(result.evidence), counts(result.quotes_on_evidence)) == ((1, 2), (1, 4))
    assert (result.most_quotes, result.quoted_length.value) == (2, 0.5)


def test_the_curve_passes_equal_confidences_together():
    curve = tally(MARKS, load_playbook()).curve
    assert [(point.confidence, counts(point.accuracy)) for point in curve] == [
        (0.95, (1, 1)),
        (0.9, (2, 2)),
        (0.8, (2, 3)),
        (0.6, (3, 5)),
    ]


def marked(reviewed, **fields):
    labelled = Contract(text="Copies are barred. Samples are lent. Notices are written.")
    example = Example(contract=labelled, truths={"q": Truth(answer="no", evidence=((0, 36),))})
    answers = [Answer(question=1, id=id, confidence=0.9, **fields) for id in ("q", "unlabelled")]
    [result] = mark(Review(file="f", contract="c", workflow=1, answers=answers), reviewed, example)
    return result


@pytest.mark.parametrize("between", ["\n", "\nA stray line that only this extractor kept.\n"])
def test_evidence_is_found_in_another_rendering_of_the_contract(between):
    text = f"Notices are written.\n\nCopies   are barred.{between}Samples are lent."
    contract, last = Contract(text=text), text.index("Samples")
    quotes = quote_at(contract, 0, 20), quote_at(contract, last, len(text))
    assert marked(contract, answer="no", status="passed", quotes=quotes).hits == (False, True)


def test_what_was_blocked_is_kept():
    attempts = (Attempt(answer="no", problem="Unsupported."),)
    result = marked(Contract(text="x"), answer=None, status="blocked", attempts=attempts)
    assert (result.refused, result.right) == ("no", False)
