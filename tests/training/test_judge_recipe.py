"""The recipe that rebuilds the judge still runs, and keeps to what it may train on."""

import re

import numpy as np
import torch
from safetensors.torch import load_file

from corrigenda import load_dataset, load_playbook
from corrigenda.core.cache import MemoryCache
from corrigenda.readers.local.judge.change import pack_change, unpack
from corrigenda.readers.local.judge.model import NO, YES
from corrigenda.verifier.deberta import Deberta
from corrigenda.verifier.support import stand_in_folder
from training.judge.corpus import HERE, Corpus, lines, own_questions, place_of
from training.judge.pairs import Pair
from training.judge.trainer import BATCH, Trainer


def test_a_little_training_reaches_the_model_that_reads(tmp_path):
    premise, claim = "The Tenant may keep a cat.", "Cats are allowed."
    threads, trainer = torch.get_num_threads(), Trainer(stand_in_folder())
    try:
        trainer.run([Pair(premise, claim, (NO,))] * BATCH * 8, lambda _: 1, tmp_path / "round")
    finally:
        torch.set_num_threads(threads)
    saved = load_file(tmp_path / "round")
    assert saved.pop("step") == 8
    packed = pack_change({n: (t - trainer.published[n]).numpy() for n, t in saved.items()})
    before = Deberta(stand_in_folder()).run((premise, claim))[0]
    after = Deberta(stand_in_folder(), lambda name: unpack(packed, name)).run((premise, claim))[0]
    assert (np.argmax(before), np.argmax(after)) == (YES, NO)


def test_labels_still_point_at_passages(data):
    """If this fails, the splitter has moved away from the labels: map them to the new passages."""
    corpus, places = Corpus(data, MemoryCache()), list(map(place_of, lines("remarks")[:40]))
    assert sum(corpus.passage(place) is not None for place in places) >= 36


def test_no_question_that_is_reported_on_is_among_the_training_statements(data):
    def plain(text):
        return " ".join(re.findall(r"\w+", text.casefold()))

    files = [*HERE.glob("*.jsonl"), *HERE.glob("topics/*.toml")]
    quoted = (re.findall(r'"((?:[^"\\]|\\.)*)"', path.read_text("utf-8")) for path in files)
    trained = {plain(text) for texts in quoted for text in texts}
    sets = [load_dataset(data / f"{name}/dev.json") for name in ("own-questions", "contractnli")]
    playbooks = [load_playbook(), *(each.playbook for each in sets)]
    asked = [question.statement for playbook in playbooks for question in playbook.questions]
    asked += [question["statement"] for question in own_questions()["questions"].values()]
    assert len(trained) > 10_000
    assert [statement for statement in asked if plain(statement) in trained] == []
