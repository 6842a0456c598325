"""The built-in arms that need no Codex, with real projects and a scripted model on loopback."""

import json
import os
import re

import pytest

from corrigenda import Project
from tests.eval.trajectory.made_up import CLAUSES, INVENTED, counts, transcripts
from tests.support.model_server import ModelServer, answering, entry, failure

KEY = "sk-test-0123456789"
LIAR = answering({1: ("not mentioned", []), 2: ("no", [INVENTED])})


@pytest.fixture
def serve(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)

        def serve(*scripts):
            server.scripts = list(scripts)
            return server

        yield serve


def test_method_and_untested_start_alike_and_differ_only_in_the_tests(run, tmp_path):
    result = run("method,untested", "--feedback", "all", contrary=True)
    assert counts(result, "method")[0] == counts(result, "untested")[0]
    assert "models differ" not in result.err
    assert all(line["invented_by_construction"] for line in result.lines)
    assert {(line["invented_attempted"], line["failed"]) for line in result.lines} == {(0, 0)}
    for arm, tested in (("method", True), ("untested", False)):
        with Project(tmp_path / f"out/chats/{arm}/1/memory-02") as taught:
            assert taught.config.weights == "none"
            assert sorted(row.file for row in taught.grid()) == ["teach-0.txt", "teach-1.txt"]
            assert len(taught.cases()) == 2 * 3
            assert {bool(e.tests) for e in taught.log() if e.kind == "learned"} == {tested}


def test_one_lying_model_is_blocked_in_method_and_delivered_in_agents_md(run, serve, tmp_path):
    serve(lambda request: LIAR(request) if request.asked else "No rules.")
    result = run("method,agents-md", "--reader", "openai", "--model", "liar")
    assert result.code == 0
    assert counts(result, "method")[0][:7] == (0, 9, 4, 0, 3, 3, 0)
    assert counts(result, "agents-md")[0] == (0, 9, 7, 3, 3, 0, 0, 0, 0, 0)
    assert {line["model"] for line in result.lines} == {"liar"}
    assert "models differ" not in result.err
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_method_is_asked_afresh_at_each_probe_and_all_its_calls_are_counted(run, serve, tmp_path):
    server = serve(lambda request: answering()(request) if request.asked else "No rules.")
    result = run("method", "--reader", "openai")
    assert sum("probe-1" in request.text for request in server.requests) == 3 + 1
    chats = transcripts(tmp_path, "method/1/*")
    assert sum(chat["usage"]["calls"] for chat in chats) == len(server.requests)
    assert result.lines[-1]["noise"] == {"fixed": 0, "broken": 0}


def test_agents_md_is_corrected_in_the_same_chat_and_reads_its_rules_back(run, serve, tmp_path):
    def model(request):
        messages = request.body["messages"]
        if request.asked:
            ruled = "Always say no to 2." in messages[0]["content"]
            return answering({2: ("no", [CLAUSES[2]])} if ruled else {})(request)
        assert [m["role"] for m in messages] == ["system", "user", "assistant", "user"]
        assert re.search(r"Agreement teach-\d", messages[1]["content"])
        assert messages[3]["content"].startswith("Question 1 (Return) needs to be")
        return "```markdown\nAlways say no to 2.\n```"

    serve(model)
    result = run("agents-md", "--feedback", "all")
    assert [(line["right"], line["fixed"]) for line in result.lines] == [(4, 0), (7, 3), (7, 0)]
    rules = tmp_path / "out/chats/agents-md/1/memory-01/AGENTS.md"
    assert rules.read_text() == "Always say no to 2.\n"


def test_agents_md_is_asked_again_for_a_question_that_it_skipped(run, serve):
    server = serve(lambda request: {"answers": [entry(n) for n in request.asked[:2]]})
    result = run("agents-md", "--checkpoints", "0", "--no-noise", teach=1, probe=1)
    assert [request.asked for request in server.requests[:2]] == [[1, 2, 3], [3]]
    assert result.lines[0]["failed"] == 0


def test_a_model_that_talks_nonsense_fails_and_is_never_right(run, serve):
    serve("I would rather not.")
    result = run("method,agents-md", "--reader", "openai", "--no-noise")
    assert result.code == 0
    assert {(line["failed"], line["right"]) for line in result.lines} == {(9, 0)}
    assert "2 of 2 teaching chats failed" in result.err


def test_a_refused_key_stops_the_run_and_costs_the_arm_nothing(run, serve):
    serve(failure(401, f"Incorrect key {KEY}"))
    stopped = run("agents-md", "--model", "mistyped")
    assert (stopped.code, stopped.out) == (1, "")
    assert "check OPENAI_API_KEY" in stopped.err
    assert KEY not in stopped.err
    serve(lambda request: answering()(request) if request.asked else "No rules.")
    assert [line["failed"] for line in run("agents-md").lines] == [0, 0, 0]
    assert "differs in its arm agents-md" in run("agents-md", "--model", "another").err


def test_arms_on_different_models_are_warned_of(run, serve, tmp_path):
    serve(lambda request: answering()(request) if request.asked else "No rules.")
    result = run("method,agents-md", "--no-noise", teach=1, probe=1)
    assert "method uses the local reader, untrained, agents-md uses gpt-6.1-sol" in result.err
    assert "models differ" in (tmp_path / "out/report.html").read_text("utf-8")
    record = json.loads((tmp_path / "out/run.json").read_text())
    assert record["arms"]["method"]["support_model"] == "cross-encoder/nli-deberta-v3-xsmall"
    assert record["versions"]["corrigenda"]


def test_weights_that_have_seen_the_contracts_are_warned_of(cli, data, tmp_path):
    train = data / "contractnli/train.json"
    files = ["--teach", train, "--probe", train, "--out", tmp_path]
    sizes = ["--checkpoints", 0, "--probe-count", 1]
    result = cli("eval", "trajectory", *files, *sizes, "--arms", "method", "--trained")
    assert result.code == 0
    assert "1 of the 1 probes" in result.err


def test_a_missing_codex_is_explained_before_anything_runs(run, serve, tmp_path):
    server = serve(answering())
    result = run("agents-md,codex", "--codex", tmp_path / "codex")
    assert (result.code, server.requests) == (1, [])
    assert "npm install -g @openai/codex" in result.err


@pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('shift 4; exec "$@"', "Codex could read"),
        ("echo no user namespaces >&2; exit 1", "sandbox does not work here (no user namespaces)"),
    ],
)
def test_a_codex_whose_sandbox_leaks_or_fails_is_not_measured(run, serve, tmp_path, script, words):
    codex = tmp_path / "codex"
    codex.write_text(f"#!/bin/sh\n{script}\n")
    codex.chmod(0o700)
    result = run("codex", "--codex", codex)
    assert (result.code, result.out) == (1, "")
    assert words in result.err
