"""`eval fetch`, against a server on loopback."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.eval.trajectory.made_up import document, write


@pytest.fixture
def archive(tmp_path):
    """Laid out as the official one is."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for split, count in (("train", 2), ("dev", 3)):
            documents = [document(f"{split}-{n}") for n in range(count)]
            packed.write(write(tmp_path / "part.json", documents), f"contract-nli/{split}.json")
    return data.getvalue()


@pytest.fixture
def site(archive):
    pages = {"/whole": archive, "/cut": archive[:-100], "/login": b"<html>Sign in</html>"}
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200 if self.path in pages else 404)
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_the_archive_is_fetched_once_and_the_eval_reads_it(cli, site, archive, tmp_path):
    (address, asked), saved = site, tmp_path / "data/contract-nli.zip"
    for _ in range(2):
        result = cli("eval", "fetch", "--url", f"{address}/whole", "--out", saved.parent, "--json")
        assert result.lines == [{"file": str(saved), "train": 2, "dev": 3}]
    assert (saved.read_bytes(), asked) == (archive, ["/whole"])
    files = "--teach", saved, "--probe", saved, "--out", tmp_path / "run"
    result = cli("eval", "trajectory", *files, "--arms", "prior", "--json")
    assert [(line["checkpoint"], line["answers"]) for line in result.lines] == [
        (0, 9),
        (1, 9),
        (2, 9),
    ]


@pytest.mark.parametrize("page", ["/cut", "/login", "/gone"])
def test_a_bad_download_leaves_nothing(cli, site, tmp_path, page):
    result = cli("eval", "fetch", "--url", site[0] + page, "--out", tmp_path / "data/nli.zip")
    assert result.code == 1
    assert "could not be downloaded" in result.err
    assert list((tmp_path / "data").iterdir()) == []


def test_another_file_is_never_overwritten(cli, site, tmp_path):
    (tmp_path / "notes.zip").write_text("mine")
    result = cli("eval", "fetch", "--url", f"{site[0]}/whole", "--out", tmp_path / "notes.zip")
    assert (result.code, (tmp_path / "notes.zip").read_text()) == (1, "mine")
