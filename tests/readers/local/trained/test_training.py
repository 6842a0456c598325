import numpy as np
import pytest

from corrigenda.core.cache import MemoryCache
from corrigenda.core.contract import Contract
from corrigenda.core.dataset import load_dataset
from corrigenda.core.errors import PlaybookError
from corrigenda.readers.local.trained import train
from corrigenda.verifier.ranking.features import read_features
from tests.support.leases import leases, write


@pytest.fixture
def load(tmp_path):
    return lambda data: load_dataset(write(tmp_path / "leases.json", data))


def read(weights, contract, question):
    features = read_features(contract, MemoryCache())
    prior = weights.prior(features, question)
    return prior, [features.passages[row] for row in prior.chosen]


def notes(document):
    return document["annotation_sets"][0]["annotations"]


def test_it_answers_unseen_contracts_and_quotes_their_evidence(load):
    weights, unseen = train(load(leases(30))), load(leases(12, seed=1))
    for example in unseen.examples:
        for question in unseen.playbook.questions:
            prior, quoted = read(weights, example.contract, question)
            truth = example.truths[question.id]
            assert prior.answer == truth.answer
            assert prior.probabilities.sum() == pytest.approx(1, abs=1e-5)
            if truth.evidence:
                assert tuple((p.start, p.end) for p in quoted) == truth.evidence


def test_the_same_contracts_in_any_order_give_the_same_file(load):
    data = leases(8)
    backwards = {**data, "documents": data["documents"][::-1]}
    assert train(load(data)).data == train(load(backwards)).data


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_tiny_data_set_trains_and_is_not_sure_of_itself(load, count):
    weights, unseen = train(load(leases(count))), load(leases(6, seed=1))
    question = unseen.playbook.question(2)
    assert max(read(weights, e.contract, question)[0].confidence for e in unseen.examples) < 0.9
    assert "deposit" in read(weights, unseen.examples[0].contract, question)[1][0].text


def test_answers_without_evidence_still_teach(load):
    data = leases(18)
    for document in data["documents"]:
        notes(document)["lease-2"]["spans"] = []
    weights, unseen = train(load(data)), load(leases(2, seed=1))
    question = unseen.playbook.question(2)
    (yes, quoted), (silent, _) = (read(weights, e.contract, question) for e in unseen.examples)
    assert (yes.answer, silent.answer) == ("yes", "not mentioned")
    assert "deposit" in quoted[0].text


def test_unlabelled_questions_and_empty_contracts_are_left_out(load):
    data = leases(6)
    for document in data["documents"]:
        del notes(document)["lease-1"]
    data["documents"][1]["text"] = " "
    dataset = load(data)
    weights = train(dataset)
    assert [weights.covers(q) for q in dataset.playbook.questions] == [False, True]
    assert [weights.has_seen(e.contract) for e in dataset.examples[:2]] == [True, False]


def test_a_label_that_never_occurs_is_never_answered(load):
    dataset = load(leases(18))
    weights, question = train(dataset), dataset.playbook.question(2)
    priors = [read(weights, e.contract, question)[0] for e in load(leases(6, seed=1)).examples]
    assert np.max([prior.probabilities[1] for prior in priors]) < 0.1


def test_the_file_holds_none_of_the_words(load):
    dataset = load(leases(6))
    weights = train(dataset)
    assert not [w for w in (b"sublet", b"deposit", b"quillon") if w in weights.data.lower()]
    assert weights.has_seen(Contract(text=dataset.examples[0].contract.text.replace("\n", " \r\n")))
    assert not weights.has_seen(load(leases(1, seed=1)).examples[0].contract)


def test_a_data_set_without_labels_is_refused(load):
    with pytest.raises(PlaybookError, match="no labelled contract"):
        train(load(leases(0)))
