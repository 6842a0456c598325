"""Each model, damaged in each way, in a cache of the test's own."""

import os
import shutil
from pathlib import Path

import huggingface_hub.constants
import pytest

from corrigenda.core.errors import ModelError
from corrigenda.readers.local.judge import finder, model
from corrigenda.verifier import cert, embedding, hhem, hub, nli, support
from corrigenda.verifier.support import HHEM, STAND_IN, STAND_IN_REVISION
from tests.support.samples import MUTUAL, run_command

load_support = support.load_support_model.__wrapped__
STAND_IN_FILES = (STAND_IN, nli.FILES, STAND_IN_REVISION)
MODELS = {
    "encoder": (
        (embedding._MODEL, embedding._FILES, embedding._REVISION),
        embedding._encoder.__wrapped__,
    ),
    "cert": ((cert.MODEL, cert._FILES, cert._REVISION), cert._model.__wrapped__),
    "stand-in": (STAND_IN_FILES, lambda: load_support(STAND_IN)),
    "judge": (STAND_IN_FILES, model._model.__wrapped__),
    "hhem's tokenizer": (
        (hhem.FOUNDATION, hhem.FOUNDATION_FILES, hhem.FOUNDATION_REVISION),
        lambda: hhem.Hhem(Path("unread")),
    ),
}
UNUSED = {"stand-in", "judge", "hhem's tokenizer"}
"""These do not open their tokenizer_config.json."""


def truncated(path, original):
    with original.open("rb") as file:
        path.write_bytes(file.read(min(original.stat().st_size // 2, 2**20)))


def ending_in_zeros(path, original):
    truncated(path, original)
    os.truncate(path, original.stat().st_size)


DAMAGE = {
    "truncated": truncated,
    "emptied": lambda path, _: path.touch(),
    "ending in zeros": ending_in_zeros,
    "missing": lambda path, _: path.symlink_to("gone"),
}


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Links a model into an empty cache with no hub behind it. Gives the links' folder."""

    def refuse(*_):
        raise ConnectionError("no network")

    def link(name, files, revision, *, under=None):
        real = hub.fetch(name, files, revision=revision)
        folder = tmp_path / f"models--{(under or name).replace('/', '--')}"
        folder = folder / "snapshots" / (hhem.REVISION if under == HHEM else revision)
        for file in files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).symlink_to(real / file)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(hub, "_knock", refuse)
        return folder

    return link


def spoil(path, damage):
    """The link goes first, so that the real file is never written to."""
    original = path.readlink()
    path.unlink()
    DAMAGE[damage](path, original)
    return original


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("which", MODELS)
def test_a_damaged_file_is_one_line_that_names_the_folder(which, damage, cached, capfd):
    (name, files, revision), load = MODELS[which]
    folder = cached(name, files, revision)
    for file in (f for f in files if which not in UNUSED or f != "tokenizer_config.json"):
        original = spoil(folder / file, damage)
        with pytest.raises(ModelError) as raised:
            load()
        message, home = str(raised.value), folder.parents[1]
        assert f"Delete {home} to" in message or f"in {home}; delete that" in message, file
        assert "\n" not in message and capfd.readouterr() == ("", ""), file
        (folder / file).unlink(missing_ok=True)
        (folder / file).symlink_to(original)


def test_a_damaged_hhem_is_named_when_the_stand_in_takes_its_place(cached, monkeypatch, caplog):
    folder = cached(*STAND_IN_FILES, under=HHEM)
    spoil(folder / "model.safetensors", "emptied")
    monkeypatch.setattr(support, "stand_in_folder", lambda: folder)
    assert support.choose_support_model() == STAND_IN
    assert f"Delete {folder.parents[1]} to download it again." in caplog.text


def test_a_folder_of_the_users_own_is_never_to_be_deleted(cached, tmp_path):
    own = shutil.move(cached(*STAND_IN_FILES), tmp_path / "own")
    spoil(own / "model.safetensors", "truncated")
    with pytest.raises(ModelError, match=f"Replace the files in {own} with a whole copy"):
        load_support(str(own))


@pytest.mark.parametrize(
    ("module", "name", "load"), [(model, "CHANGE", "_model"), (finder, "FILE", "_weights")]
)
def test_a_damaged_file_of_our_own_blames_no_download(module, name, load, tmp_path, monkeypatch):
    truncated(tmp_path / "cut", getattr(module, name))
    monkeypatch.setattr(module, name, tmp_path / "cut")
    with pytest.raises(ModelError, match=f"in {tmp_path}/cut .* Install Corrigenda anew"):
        getattr(module, load).__wrapped__()


def test_the_command_shows_no_traceback(cached, project, tmp_path):
    folder = cached(*MODELS["encoder"][0])
    spoil(folder / "onnx/model_quantized.onnx", "truncated")
    env = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = run_command("review", MUTUAL, "--project", project.folder, env=env)
    [line] = done.err.splitlines()
    assert done.code == 1 and line.endswith(f"Delete {folder.parents[1]} to download it again.")
