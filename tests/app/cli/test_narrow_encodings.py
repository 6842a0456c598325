"""Output that is redirected on Windows is in the machine's code page, which lacks most signs."""

import io
import json
import sys

import pytest

from tests.support.samples import new_project
from tests.support.scripted import PLAYBOOK

CLAUSE = "☒ The Recipient shall not disclose the information to third parties in Łódź or 東京."
TEXT = f"Agreement for £5.\n{CLAUSE}\n☐ The Recipient may copy the information.\n"


@pytest.fixture
def project(tmp_path):
    with new_project(tmp_path / "project", playbook=PLAYBOOK) as made:
        yield made


@pytest.fixture(params=["cp1252", "ascii"])
def run(request, cli, monkeypatch):
    """Gives the bytes of standard output. All three streams are strict in a narrow encoding."""

    def run(*args, typed=b"", code=0):
        with monkeypatch.context() as patch:
            streams = {"stdin": io.BytesIO(typed), "stdout": io.BytesIO(), "stderr": io.BytesIO()}
            for name, stream in streams.items():
                narrow = io.TextIOWrapper(stream, request.param, write_through=True)
                patch.setattr(sys, name, narrow)
            assert cli(*args).code == code, streams["stderr"].getvalue()
            return streams["stdout"].getvalue()

    return run


@pytest.fixture
def file(tmp_path):
    (tmp_path / "☒ 契約.txt").write_text(TEXT, "utf-8")
    return tmp_path / "☒ 契約.txt"


def test_text_json_and_standard_input_lose_nothing(run, file):
    assert run("text", file) == TEXT.encode()
    assert json.loads(run("text", file, "--json"))["text"] == TEXT
    for encoding in ("utf-8", "utf-16"):
        typed = json.dumps({"quote": CLAUSE}, ensure_ascii=False).encode(encoding)
        found = run("verify", file, "--quotes", "-", "--json", typed=typed)
        assert json.loads(found)["text"] == CLAUSE


def test_a_sign_that_the_encoding_lacks_is_escaped_and_ends_no_command(run, file):
    assert rb"\u2612 The Recipient" in run("verify", file, "--quote", CLAUSE)
    assert rb"\u2612" in run("review", file)
    correction = f'Question 1 needs to be "yes", because it says: "{CLAUSE}"'
    run("correct", file, "-", "--by", "Łucja", typed=correction.encode())
    assert rb"\u0141ucja" in run("log")
    for command in (
        ["workflow", "show"],
        ["workflow", "show", "--mermaid"],
        ["why", file, "--question", "1"],
        ["refresh"],
        ["--help"],
    ):
        assert run(*command)
    assert rb"\u5951" in run("forget", file, "--yes")
    run("text", file.with_name("無.txt"), code=1)
