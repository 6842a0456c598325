import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import huggingface_hub.constants
import pytest

from corrigenda.core.errors import ModelError
from corrigenda.verifier import nli, support
from corrigenda.verifier.calibration import log_odds
from corrigenda.verifier.hub import fetch
from corrigenda.verifier.support import STAND_IN, load_support_model
from corrigenda.verifier.windows import split, windows

CLAUSE = "The Recipient shall return all documents within ten days of a written request."
FILLER = "Each notice shall be sent by courier to the address given above. "
PAIRS = [
    (CLAUSE, "Documents must be returned."),
    (CLAUSE, "The Recipient may keep the documents."),
    (CLAUSE, "The documents may have to be returned quickly."),
    (CLAUSE, "Someone asks for the papers in a letter."),
    ("The fee is due in May. [SEP] The fee is due in June.", "The fee is due in June."),
    # Long enough for distances that share a row of the position table.
    (f"{CLAUSE} {FILLER * 15}", "Documents must be returned."),
    (f"{CLAUSE} {FILLER * 15}", "Documents are never returned."),
]


@pytest.fixture(scope="module")
def model():
    return load_support_model(STAND_IN)


def test_the_fast_stand_in_agrees_with_transformers(model):
    folder = fetch(STAND_IN, nli.FILES, revision=support.STAND_IN_REVISION)
    expected = load_support_model(str(folder)).score(PAIRS)
    assert min(expected) < 0.01 and max(expected) > 0.9
    # Rounding to 8 bits moves the log-odds, which span some 14 here, by a fraction of one.
    found = [log_odds(score) for score in model.score(PAIRS)]
    assert found == pytest.approx([log_odds(score) for score in expected], abs=1)


def test_a_score_depends_on_neither_the_batch_nor_the_threads(model, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone = [model.score([pair])[0] for pair in PAIRS[:4]]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert model.score(PAIRS[:4]) == alone


def test_the_end_of_a_long_premise_is_read(model):
    notices = "".join(f"Notice {n} shall be sent by courier to office {n}. " for n in range(120))
    claim = "Documents must be returned."
    without, with_it = model.score([(notices, claim), (notices + CLAUSE, claim)])
    assert without < 0.2 and with_it > 0.5


def test_windows_are_bounded_and_keep_neighbouring_sentences_together():
    text = " ".join(f"Clause number {n} says {'much ' * (n % 9)}here." for n in range(200))
    found, parts = windows(text, 300), split(text)
    assert max(map(len, found)) <= 300
    assert all(any(f"{a} {b}" in window for window in found) for a, b in pairwise(parts))
    assert "".join(windows("x" * 5000)).count("x") >= 5000


@pytest.mark.parametrize("name", ["absent", ""])
def test_a_folder_without_a_model_is_an_error_and_no_fallback(name, tmp_path):
    with pytest.raises(ModelError, match=str(tmp_path)):
        load_support_model(str(tmp_path / name))


@pytest.fixture
def hub():
    """A hub of our own that refuses everything, or stalls on a model called `slow`."""
    over = threading.Event()

    class Refuse(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            if "slow" in self.path:
                over.wait(30)
            else:
                self.send_error(403)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Refuse) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        over.set()
        server.shutdown()


def run(code, hub, **env):
    env = {**os.environ, "HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0", **env}
    code = f"from corrigenda.verifier import embedding, hub, support\n{code}"
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)


def test_a_stalled_hub_is_given_up_on_whatever_its_own_timeout(hub):
    code = "hub.fetch('a/slow', ['config.json'], patience=0.5)"
    error = run(code, hub, HF_HUB_ETAG_TIMEOUT="100000").stderr.splitlines()[-1]
    assert "ModelError: The model a/slow could not be downloaded" in error


def test_with_no_detector_to_be_had_it_fails_clearly(hub, tmp_path):
    error = run("support.choose_support_model()", hub, HF_HUB_CACHE=str(tmp_path)).stderr
    assert "neither HHEM nor its stand-in" in error.splitlines()[-1]
    assert "answered 403" in error.splitlines()[-1]
    assert len(hub.asked) == 2


def test_cached_models_load_with_no_request_and_no_torch(model, hub):
    from corrigenda.verifier.embedding import embed

    embed(["warm"])
    code = (
        "import sys; embedding.embed(['a']); support.load_support_model(support.STAND_IN)\n"
        "print('torch' in sys.modules)"
    )
    done = run(code, hub, HF_HUB_CACHE=huggingface_hub.constants.HF_HUB_CACHE)
    assert (done.stdout, hub.asked) == ("False\n", [])
