import numpy as np
import pytest
from safetensors.numpy import load, save

from corrigenda.core.base import digest
from corrigenda.core.cache import MemoryCache
from corrigenda.core.contract import Contract
from corrigenda.core.dataset import load_dataset
from corrigenda.core.errors import ModelError
from corrigenda.core.passages import Passage
from corrigenda.core.playbook import load_playbook
from corrigenda.readers.local.trained import load_weights
from corrigenda.readers.local.trained.grams import _lexicon, grams
from corrigenda.readers.local.trained.keys import as_built_in
from corrigenda.verifier.ranking.features import read_features

NDA = """\
1. "Confidential Information" means all business and technical information of the Company.
2. The Recipient shall use the Confidential Information solely for the Purpose.
3. {}
4. This Agreement is governed by the laws of Ohio.
"""


def read(text, number):
    features = read_features(Contract(text=text), MemoryCache())
    prior = load_weights().prior(features, load_playbook().question(number))
    return prior, [features.passages[row].text for row in prior.chosen]


def test_the_shipped_weights_are_small_and_cover_the_built_in_playbook():
    weights = load_weights()
    assert len(weights.data) < 10_000_000
    assert all(weights.covers(question) for question in load_playbook().questions)


def test_they_cover_contractnli_and_know_its_training_split_from_dev(data):
    weights, dev = load_weights(), load_dataset(data / "contractnli/dev.json")
    assert all(weights.covers(question) for question in dev.playbook.questions)
    assert tuple(map(as_built_in, dev.playbook.questions)) == load_playbook().questions
    assert not any(weights.has_seen(example.contract) for example in dev.examples)
    assert weights.has_seen(load_dataset(data / "contractnli/train.json").examples[0].contract)


def test_a_question_is_covered_until_its_id_or_statement_changes():
    weights, question = load_weights(), load_playbook().question(6)
    assert weights.covers(question.model_copy(update={"number": 40, "title": "Advisers"}))
    assert not weights.covers(question.model_copy(update={"statement": question.opposite}))
    assert not weights.covers(question.model_copy(update={"id": "nda-8"}))


@pytest.mark.parametrize(
    ("clause", "answer"),
    [
        (
            "The Recipient may disclose Confidential Information to its employees, consultants "
            "and professional advisers who need to know it.",
            "yes",
        ),
        (
            "The Recipient shall not disclose Confidential Information to any third party "
            "without the prior written consent of the Company.",
            "no",
        ),
    ],
)
def test_one_clause_decides_the_answer_and_is_the_only_quote(clause, answer):
    prior, quotes = read(NDA.format(clause), 6)
    assert (prior.answer, quotes) == (answer, [clause])


def test_a_list_item_is_quoted_before_its_stem():
    item = "(b) is independently developed by the Recipient."
    stem = "Confidential Information does not include information that:"
    prior, quotes = read(NDA.format(f"{stem} (a) is already publicly available; or {item}"), 10)
    assert (prior.answer, quotes) == ("yes", [item, stem])


@pytest.mark.parametrize(
    "text",
    [
        "Der Empfänger darf vertrauliche Informationen weder nachbauen noch Dritten offenlegen.",
        "接收方不得对保密信息进行反向工程。",
        "",
    ],
)
def test_text_unlike_the_training_set_gets_no_confident_answer(text):
    assert max(read(text, number)[0].confidence for number in range(1, 18)) < 0.5


def test_the_features_are_those_that_existing_weights_were_trained_on():
    """If this fails, users' weights would be misread: add a new `FORMAT` beside the old one."""
    text = "(b) shall not be disclosed to 2 third parties’ advisers."
    found = grams(Passage(0, len(text), text, text, "1", "Non-Use", "The Information:"))
    assert digest(sorted(found), _lexicon()) == "ea40128dc537f95d"


def altered(**arrays):
    return save({**load(load_weights().data), **arrays})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "not a file of weights"),
        (lambda: load_weights().data[:-100], "not a file of weights"),
        (lambda: save({"embedding": np.zeros(3)}), "not a file of weights"),
        (lambda: altered(rarity=np.ones(3, np.float32)), "not a file of weights"),
        (lambda: altered(familiarity=np.array([np.nan])), "not a file of weights"),
        (lambda: altered(format=np.array([3])), "newer Corrigenda"),
    ],
)
def test_a_bad_file_is_named_in_one_line(tmp_path, content, message):
    path = tmp_path / "firm.safetensors"
    path.write_bytes(content())
    with pytest.raises(ModelError, match=f"firm.safetensors .*{message}"):
        load_weights(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"gone\.safetensors cannot be read"):
        load_weights(tmp_path / "gone.safetensors")


@pytest.mark.parametrize(
    ("number", "clause", "affirming", "reversed_"),
    [
        (9, "The Recipient {} reverse engineer any software that it receives.", "shall not", "may"),
        (
            7,
            "If required by law to disclose the information, the Recipient {} notify the Company.",
            "shall",
            "need not",
        ),
        (16, "The Recipient's duties {} survive termination.", "shall", "shall not"),
    ],
)
def test_a_usual_term_that_is_reversed_reads_as_no(number, clause, affirming, reversed_):
    for words, answer in ((affirming, "yes"), (reversed_, "no")):
        prior, quotes = read(NDA.format(clause.format(words)), number)
        assert (prior.answer, quotes[0]) == (answer, clause.format(words))
