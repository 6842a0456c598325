"""Both Codex arms, with the real Codex CLI against a scripted model, where only loopback exists.

Opt in with CORRIGENDA_CODEX, the path of the `codex` command. It needs Linux, `unshare` and `ip`.
"""

import json
import os
import subprocess
import sys

import pytest

from tests.eval.trajectory.codex_server import KEY, RULE, said
from tests.eval.trajectory.made_up import arguments, counts, transcripts
from tests.support.samples import ROOT, SUPPLIER, Result

CODEX = os.environ.get("CORRIGENDA_CODEX")
REMEMBER = "Keep my corrections in this project, so they apply next time."
pytestmark = pytest.mark.skipif(not CODEX, reason="needs the Codex CLI: set CORRIGENDA_CODEX")


@pytest.fixture
def run_codex(project, tmp_path):
    def run(arm, *more, **sizes):
        log, unshare = tmp_path / "requests", ["unshare", "-rn" if os.geteuid() else "-n"]
        server = [sys.executable, "-m", "tests.eval.trajectory.codex_server", log]
        command = [*arguments(tmp_path, **sizes), "--arms", arm, "--codex", CODEX, *more]
        command += ["--feedback", "all", "--no-noise", "--json", "--project", project.folder]
        done = subprocess.run(
            [str(word) for word in (*unshare, *server, tmp_path / "probe.json", *command)],
            capture_output=True,
            text=True,
            cwd=ROOT,
            timeout=1200,
        )
        assert log.exists(), done.stderr
        return Result(done.returncode, done.stdout, done.stderr), json.loads(log.read_text())

    return run


def history(request):
    return "\n".join(map(said, request["input"]))


def assert_no_secret_was_seen(requests, folder):
    assert {request.pop("key") for request in requests} == {f"Bearer {KEY}"}
    sent = json.dumps(requests)
    assert "probe.json: No such file" in sent
    assert not any(secret in sent for secret in ("annotation_sets", "near_copies", KEY))
    files = [path for path in (folder / "out").rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_codex_keeps_its_rules_in_agents_md_and_probes_leave_no_trace(run_codex, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "AGENTS.md").write_text("A rule of the surrounding repository.")
    result, requests = run_codex("codex", teach=2, probe=2)
    assert result.code == 0, result.err

    # AGENTS.md is edited and read back: question 2 comes right only through it.
    assert counts(result, "codex") == [
        (0, 6, 1, 2, 2, 0, 0, 0, 0, 0),
        (1, 6, 3, 2, 2, 0, 0, 0, 2, 0),
        (2, 6, 3, 2, 2, 0, 0, 0, 0, 0),
    ]
    memory = tmp_path / "out/chats/codex/1/memory-02"
    assert (memory / "AGENTS.md").read_text() == f"{RULE}\n"

    # The chat resumes: a correction arrives after its contract and the answers to it.
    corrected = [history(r) for r in requests if "needs to be" in history(r)]
    assert len(corrected) == 2 * 2
    assert all(chat.count("Agreement teach-") == 1 and "giraffe" in chat for chat in corrected)
    assert {history(request).count(REMEMBER) for request in requests} == {1}

    # Every chat left a file behind, and only those of the teaching chats last.
    assert sorted(path.name for path in memory.glob("met-*")) == ["met-teach-0", "met-teach-1"]
    listings = [line for r in requests for line in history(r).split("\\n") if "notes:" in line]
    assert any("met-teach" in line for line in listings)
    assert not any("met-probe" in history(request) for request in requests)
    assert "surrounding repository" not in json.dumps(requests)

    assert_no_secret_was_seen(requests, tmp_path)
    usage = sum(chat["usage"]["input_tokens"] for chat in transcripts(tmp_path, "codex/1/*"))
    assert usage == 100 * len(requests)
    assert "codex-cli" in (tmp_path / "out/run.json").read_text()


def test_codex_method_answers_from_the_playbook_and_saves_through_the_check(
    run_codex, project, tmp_path
):
    project.review(SUPPLIER)  # Downloads the models while there is a network.
    result, requests = run_codex("codex-method", teach=1, probe=1)
    assert result.code == 0, result.err

    # The invented quote is attempted and blocked. The learned rule fixes question 2.
    assert [row[:7] + row[8:] for row in counts(result, "codex-method")] == [
        (0, 3, 1, 0, 1, 1, 0, 0, 0),
        (1, 3, 2, 0, 1, 1, 0, 1, 0),
    ]
    [taught] = transcripts(tmp_path, "codex-method/1/teach-*")
    assert taught["outcomes"]["2"] == "adopted"

    turns = [r for r in requests if r["path"].endswith("/responses")]
    retests = [r for r in requests if r["path"].endswith("/chat/completions")]
    assert "mcp__corrigenda__review is not a function" in history(turns[-1])
    assert "Read-only file system" in history(turns[-1])
    assert "corrigenda.db" not in history(turns[-1])
    assert retests
    assert {request["model"] for request in requests} == {"gpt-6.1-sol"}
    assert "probe-0" not in json.dumps(retests)

    assert_no_secret_was_seen(requests, tmp_path)
    chats = transcripts(tmp_path, "codex-method/1/*")
    assert sum(chat["usage"]["input_tokens"] for chat in chats) == 100 * len(turns) + len(retests)
