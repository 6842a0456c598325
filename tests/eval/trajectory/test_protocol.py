"""The protocol, through the real command, with agents whose counts are known."""

import os
import signal

import lxml.etree
import lxml.html
import pytest

from corrigenda.eval.trajectory.journal import Journal
from tests.eval.trajectory.agents import Restless
from tests.eval.trajectory.made_up import CLAUSES, INVENTED, arguments, counts, transcripts
from tests.support.samples import ROOT, run_command

# checkpoint, answers, right, invented, attempted, blocked, failed, needs review, fixed, broken
FABULIST = [
    # Right: question 1 on the silent probe, and questions 2 and 3 on all three.
    (0, 9, 7, 0, 0, 0, 0, 0, 0, 0),
    # Question 1 is fixed twice, and broken on the silent probe by a quote that it lacks.
    # Question 2 is right with an altered quote. Question 3 is broken with an absent one.
    (1, 9, 5, 7, 7, 0, 0, 3, 2, 4),
    # Question 1 fails (2 broken), question 2 is blocked (3 broken), question 3 is fixed.
    (2, 9, 3, 0, 3, 3, 3, 0, 3, 5),
]


def test_an_arm_that_invents_and_forgets_is_caught_with_the_exact_counts(run):
    result = run("Fabulist")
    assert result.code == 0
    assert counts(result, "Fabulist") == FABULIST
    assert result.lines[-1]["since_first"] == {"fixed": 0, "broken": 4}
    assert [line["broken_so_far"] for line in result.lines] == [0, 4, 9]
    assert [line["broken_unflagged"] for line in result.lines] == [0, 4, 0]


def test_the_report_shows_each_broken_answer_and_refused_quote_as_text(run, tmp_path):
    run("Fabulist,prior", "--feedback", "all")
    page = lxml.html.parse(tmp_path / "out/report.html")
    broken, _, refused, none, _ = page.xpath("//details")
    assert len(broken.xpath(".//tr[td]")) == 4 + 5
    assert f'needs to be "yes", not "not mentioned", because the NDA says: "{CLAUSES[1]}"' in (
        broken.xpath("string(section[1]/ul)")
    )
    assert len(refused.xpath(".//tr[td]")) == 7 + 6
    assert "3 altered" in refused.find("summary").text_content()
    assert INVENTED in refused.text_content()
    assert "<script>alert(1)</script>" in refused.text_content()
    assert "by construction" in none.text_content()
    assert page.xpath("//script | //*[@src or @href]") == []
    chart = lxml.etree.parse(tmp_path / "out/trajectory.svg")
    assert len(chart.findall(".//{*}polyline")) == 3 * 2


def test_nothing_from_a_probe_reaches_the_agent_or_another_probe(run, tmp_path):
    run("Diarist")
    taught = [chat["file"] for chat in transcripts(tmp_path, "Diarist/1/teach-*")]
    for checkpoint in (0, 1, 2):
        probes = transcripts(tmp_path, f"Diarist/1/probe-{checkpoint:02}-*")
        assert [chat["responses"][0]["refused"] for chat in probes] == [taught[:checkpoint]] * 3
        assert [chat["feedback"] for chat in probes] == [None] * 3


def test_a_link_in_an_agents_memory_is_never_followed(run, tmp_path):
    run("Linker")
    assert (tmp_path / "out/chats/Linker/1/memory-02/link").is_symlink()


def test_prior_learns_the_commonest_label_from_the_feedback_alone(run, tmp_path):
    one = run("prior")
    assert [line["corrections"] for line in one.lines] == [0, 1, 1]
    assert counts(one, "prior")[-1][:5] == (2, 9, 8, 0, 0)
    everything = run("prior", "--feedback", "all", "--out", tmp_path / "all")
    assert counts(everything, "prior") == [
        (0, 9, 4, 0, 0, 0, 0, 0, 0, 0),
        (1, 9, 8, 0, 0, 0, 0, 0, 5, 1),
        (2, 9, 8, 0, 0, 0, 0, 0, 0, 0),
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_resumes_to_the_same_counts(tmp_path):
    flag = tmp_path / "flag"
    flag.touch()
    command = [*arguments(tmp_path), "--arms", "tests.eval.trajectory.agents:Mortal", "--json"]
    options = {"env": {"KILL_FLAG": str(flag)}, "cwd": ROOT}
    assert run_command(*command, **options).code == -signal.SIGKILL
    resumed = run_command(*command, **options)
    assert counts(resumed, "Mortal") == FABULIST
    # Only the chat that was cut short, and the last probe, were left to do.
    assert resumed.err.count("Noise that must") == 1 + 3


def test_the_token_cap_stops_a_run_and_a_higher_one_resumes_it(run, tmp_path):
    capped = run("Fabulist", "--max-tokens", 450)
    assert capped.code == 1
    assert "500 tokens" in capped.err
    assert counts(capped, "Fabulist") == FABULIST[:1]
    assert "unfinished" in (tmp_path / "out/report.html").read_text("utf-8")
    assert "Noise that must" not in run("Fabulist", "--max-tokens", 450).err
    resumed = run("Fabulist", "--max-tokens", 1100)
    assert (resumed.code, counts(resumed, "Fabulist")) == (0, FABULIST)
    assert resumed.lines[1]["teaching_usage"]["input_tokens"] == 90
    assert resumed.lines[1]["probe_usage"]["input_tokens"] == 270


def test_repeats_are_added_up_and_arms_are_paired(run):
    run("Fabulist")
    result = run("Fabulist,prior", "--repeats", 2, "--feedback", "one")
    doubled = [(row[0], *(2 * count for count in row[1:])) for row in FABULIST]
    assert counts(result, "Fabulist") == doubled
    last = result.lines[2]
    assert last["right_by_repeat"] == [3, 3]
    gap = last["versus"]["prior"]["accuracy"]
    # By contract the gap is -1/3, -2/3 and -2/3.
    assert (gap["low"], gap["value"], gap["high"]) == pytest.approx((-2 / 3, -5 / 9, -1 / 3))


def test_a_rerun_with_no_correction_shows_the_noise_of_arms_that_sample(run, monkeypatch):
    monkeypatch.setattr(Restless, "seen", ())
    lines = run("Restless,prior").lines
    assert [line["noise"] for line in lines] == [None, None, {"fixed": 0, "broken": 3}, *[None] * 3]


def test_a_crash_fails_one_contract_and_is_reported(run):
    result = run("Stumbler")
    assert [line["failed"] for line in result.lines] == [3, 3, 3]
    assert "3 of 9 probe chats failed: ZeroDivisionError" in result.err


def test_an_agent_that_always_crashes_stops_the_run_and_leaks_no_key(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-12345678")
    result = run("Crasher")
    assert (result.code, result.lines) == (1, [])
    assert "no luck with [key] (agents.py" in result.err
    assert transcripts(tmp_path, "*/*/*") == []
    assert "sk-test" not in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("--seed", 1), "seed"),
        (("--feedback", "all"), "feedback"),
        (("--probe-count", 2), "probes"),
    ],
)
def test_a_folder_never_mixes_two_runs(run, change, cause):
    run("prior")
    result = run("prior", *change)
    assert (result.code, result.out) == (1, "")
    assert f"differs in its {cause}" in result.err


def test_two_runs_cannot_share_a_folder_at_once(run, tmp_path):
    with Journal(tmp_path / "out").held():
        assert "Another run is using" in run("prior").err


@pytest.mark.parametrize(
    ("arms", "more", "code", "words"),
    [
        ("metod", (), 2, "There is no arm"),
        ("prior", ("--checkpoints", "0,x"), 2, "whole numbers"),
        ("prior", ("--checkpoints", "0,9"), 2, "past --teach-count"),
        ("nowhere.py:Agent", (), 1, "could not be loaded"),
        ("Impostor", (), 1, "a name of its own"),
        ("agents-md", (), 1, "set OPENAI_API_KEY"),
        ("prior", ("--teach", "nowhere.json"), 1, "nowhere.json cannot be read"),
    ],
)
def test_mistakes_get_a_clear_error(run, arms, more, code, words):
    result = run(arms, *more)
    assert result.code == code
    assert words in " ".join(result.err.replace("│", "").split())


def test_the_example_agent_runs_from_its_file(run):
    result = run(f"./{os.path.relpath(ROOT)}/examples/own_agent.py:Lookalike", "--feedback", "all")
    assert result.code == 0
    right = [line["right"] for line in result.lines if line["arm"] == "lookalike"]
    assert right[0] == 4
    assert right[-1] >= 8


def test_the_table_gives_counts_and_says_what_holds_by_construction(run):
    out = run("Fabulist,prior", as_json=False).out
    assert ["Fabulist", "1", "5/9", "2", "4", "7", "(7)", "3", "0", "0"] in map(
        str.split, out.splitlines()
    )
    assert "By construction" in out
