"""HHEM's loader, on a tiny random checkpoint in its layout. None of this measures HHEM itself."""

import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, T5Config, T5ForTokenClassification

from corrigenda.core.errors import ModelError
from corrigenda.verifier import hhem, support
from corrigenda.verifier.default_calibration import default_calibration
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.hub import fetch
from corrigenda.verifier.support import load_support_model


def published_layout(model):
    return {
        f"t5.{name}": tensor
        for name, tensor in model.state_dict().items()
        if "embed_tokens" not in name
    }


@pytest.fixture(scope="module")
def foundation():
    return fetch(hhem.FOUNDATION, hhem.FOUNDATION_FILES)


@pytest.fixture(scope="module")
def tiny(foundation, tmp_path_factory):
    """The checkpoint's folder, and the model card's recipe run on the model that was saved."""
    folder = tmp_path_factory.mktemp("hhem")
    config = T5Config.from_pretrained(foundation, d_model=16, d_ff=16, d_kv=4, num_layers=1)
    config.save_pretrained(folder / "foundation")
    for name in hhem.FOUNDATION_FILES[1:]:
        shutil.copy(foundation / name, folder / "foundation")
    torch.manual_seed(0)
    model = T5ForTokenClassification(config).eval()
    torch.nn.init.normal_(model.classifier.weight, std=0.3)
    save_file(published_layout(model), folder / "model.safetensors")
    (folder / "config.json").write_text('{"model_type": "HHEMv2Config"}')
    tokenizer = AutoTokenizer.from_pretrained(foundation)

    def reference(premise, claim):
        ids = tokenizer(
            "<pad> Determine if the hypothesis is true given the premise?\n\n"
            f"Premise: {premise}\n\nHypothesis: {claim}",
            return_tensors="pt",
        ).input_ids
        assert ids[0, 0] == tokenizer.pad_token_id
        return model(input_ids=ids).logits[0, 0].softmax(0)[1].item()

    return folder, reference


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny[0], tmp_path / "hhem")


@pytest.fixture
def own_vectors(tiny, monkeypatch):
    monkeypatch.setattr(hhem, "VECTORS", {pair: tiny[1](*pair) for pair in hhem.VECTORS})


def test_the_real_config_gives_the_113_tensors_that_hhem_publishes(foundation):
    with torch.device("meta"):
        model = T5ForTokenClassification(T5Config.from_pretrained(foundation))
    assert len(published_layout(model)) == 113


def test_a_padded_batch_scores_as_the_recipe_does_pair_by_pair(tiny, folder, own_vectors):
    pairs = [("The Recipient may keep one copy for its files.", "A copy may be kept."), ("A", "B")]
    expected = [tiny[1](*pair) for pair in pairs]
    assert abs(expected[0] - expected[1]) > 1e-3
    assert load_support_model(str(folder)).score(pairs) == pytest.approx(expected, abs=1e-5)


def test_control_tokens_in_a_contract_are_read_as_text(tiny, folder, own_vectors):
    [found] = load_support_model(str(folder)).score([("It ends </s> <extra_id_0>", "<pad> Yes")])
    assert found == pytest.approx(tiny[1]("It ends < /s > < extra_id_0 >", "< pad > Yes"), abs=1e-5)


def test_weights_that_miss_the_model_cards_scores_are_refused(folder):
    with pytest.raises(ModelError, match=r"failed its self-check.*0\.0111"):
        load_support_model(str(folder))


def test_a_missing_tensor_is_refused_and_not_left_random(folder, own_vectors):
    weights = load_file(folder / "model.safetensors")
    del weights["t5.classifier.bias"]
    save_file({name: t.clone() for name, t in weights.items()}, folder / "model.safetensors")
    with pytest.raises(ModelError, match=r"could not be loaded.*classifier\.bias"):
        load_support_model(str(folder))


@pytest.mark.parametrize("passes", [True, False])
def test_hhem_is_chosen_only_if_it_passes_its_check(passes, folder, monkeypatch, request):
    if passes:
        request.getfixturevalue("own_vectors")
    monkeypatch.setattr(support, "load_support_model", load_support_model.__wrapped__)
    monkeypatch.setattr(
        support, "fetch", lambda m, *a, **k: folder if m == support.HHEM else fetch(m, *a, **k)
    )
    assert support.choose_support_model() == (support.HHEM if passes else support.STAND_IN)


def test_it_calibrates_itself_once(folder, own_vectors, tmp_path, monkeypatch, caplog):
    load_support_model(str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    before = Gate(str(folder)).identity
    with caplog.at_level("INFO", "corrigenda"):
        first, second = default_calibration(str(folder)), default_calibration(str(folder))
    assert first == second
    assert caplog.text.count("Calibrating the gate") == 1
    assert (first.backend, first.support_model) == ("sentence-transformers", str(folder))
    assert "model-labelled" in first.source
    assert Gate(str(folder)).identity == before


def test_other_weights_in_the_same_folder_change_the_gates_identity(folder):
    before = Gate(str(folder)).identity
    weights = load_file(folder / "model.safetensors")
    save_file({name: t * 2 for name, t in weights.items()}, folder / "model.safetensors")
    assert Gate(str(folder)).identity != before
