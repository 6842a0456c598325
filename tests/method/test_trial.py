"""Each of the four tests must be able to refuse a change."""

import pytest

from corrigenda.core.answers import Draft
from corrigenda.core.cases import Case
from corrigenda.core.passages import quote_at
from corrigenda.method.bench import Bench
from corrigenda.method.disguise import disguise, party_names
from corrigenda.method.proposal import Brief
from corrigenda.method.trial import run_trial
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.support import STAND_IN
from corrigenda.workflows.lessons import Cue
from tests.support.tenancies import PETS, lease_with

DOGS, CATS = "Dogs are welcome in the building.", "Cats are welcome in the building."


class CueReader:
    """Says yes where a cue's words stand, by a clear margin unless the clause is about cats."""

    name = "cues"

    def read(self, contract, tasks):
        [task] = tasks
        for line in contract.text.splitlines():
            if any(cue.words in line for cue in task.lessons):
                margin = 0.01 if "Cats" in line else 0.9
                return [
                    Draft(question=1, answer="yes", quotes=(line,), margin=margin, shaped_by=(1,))
                ]
        return [Draft(question=1, answer="not mentioned")]


def case_on(contract, answer, words="", id=1):
    start = contract.text.index(words)
    quotes = (quote_at(contract, start, start + len(words)),) if words else ()
    return Case(
        id=id,
        contract=contract.id,
        question="pets",
        answer=answer,
        quotes=quotes,
        quoted=bool(words),
    )


def trial(words, *, quote=DOGS, earlier=(), others=()):
    contract = lease_with(DOGS)
    wrong = Draft(question=1, answer="not mentioned")
    case, bench = case_on(contract, "yes", quote), Bench(CueReader(), Gate(STAND_IN))
    brief = Brief(PETS, (), case, contract, wrong, earlier, others, passes=None)
    return run_trial(bench, brief, (Cue(words=words),))


def verdicts(trial):
    return [check.passed for check in trial.checks]


def test_a_sound_change_passes_all_four_and_lists_what_moves():
    moved, still = lease_with(DOGS, "Larkspur"), lease_with(CATS, "Mossbank")
    done = trial("Dogs", earlier=[(case_on(still, "not mentioned", id=2), still)], others=[moved])
    assert verdicts(done) == [True] * 4
    [move] = done.replayed
    assert (move.before, move.after, move.passage.text) == ("not mentioned", "yes", DOGS)


@pytest.mark.parametrize("words", ["Hamsters", "Rent"])
def test_a_change_must_give_her_answer_from_her_passage(words):
    assert verdicts(trial(words)) == [False]


def test_a_change_that_recognises_a_party_fails_on_the_disguised_copy():
    assert verdicts(trial("Fernhollow", quote="This lease is made")) == [True, False]


def test_a_change_that_breaks_an_earlier_case_names_it():
    other = lease_with(CATS, "Mossbank")
    done = trial("welcome", earlier=[(case_on(other, "not mentioned", id=2), other)])
    assert (verdicts(done), done.broken) == ([True, True, False], (2,))


def test_an_earlier_case_that_already_failed_holds_nothing_up():
    other = lease_with(CATS, "Mossbank")
    done = trial("Dogs", earlier=[(case_on(other, "no", CATS, id=2), other)])
    assert done.passed
    assert "1 did not before" in done.checks[2].detail


def test_a_move_on_thin_evidence_is_refused():
    done = trial("welcome", others=[lease_with(CATS, "Mossbank")])
    assert verdicts(done) == [True, True, True, False]
    assert "1 on thin evidence" in done.checks[3].detail


def test_a_disguise_renames_the_parties_and_keeps_the_quote_on_its_words():
    contract = lease_with(DOGS)
    copy, case = disguise(contract, case_on(contract, "yes", DOGS))
    assert party_names(contract.text) == ["Fernhollow Estates"]
    assert "Fernhollow" not in copy.text
    assert [copy.text[quote.start : quote.end] for quote in case.quotes] == [DOGS]
