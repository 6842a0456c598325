import json
import subprocess
import sys

import pytest

from tests.support.samples import CONSENT, CORRECTION, MUTUAL, RESEARCH, SUPPLIER, run_command


def test_review_gives_17_answers_whose_quotes_are_the_printed_texts(cli):
    text = cli("text", MUTUAL).out
    [review] = cli("review", MUTUAL, "--json").lines
    assert (text, review["file"]) == (MUTUAL.read_text(), str(MUTUAL))
    assert [answer["question"] for answer in review["answers"]] == list(range(1, 18))
    for answer in review["answers"]:
        assert bool(answer["quotes"]) == (answer["answer"] in ("yes", "no"))
        assert all(text[q["start"] : q["end"]] == q["text"] for q in answer["quotes"])
        assert answer["scores"]["support_model"] == "cross-encoder/nli-deberta-v3-xsmall"
    sharing = review["answers"][5]
    assert (sharing["answer"], sharing["quotes"][0]["section"]) == ("yes", "2.2")
    assert cli("review", MUTUAL, "--json").lines == [review]


def test_an_unreadable_file_gets_one_line_and_the_others_go_through(cli, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    result = cli("review", tmp_path / "broken.pdf", tmp_path / "absent.txt", SUPPLIER, "--json")
    assert result.code == 1
    assert [set(line) == {"file", "error"} for line in result.lines] == [True, True, False]
    assert len(result.err.splitlines()) == 2


def test_a_correction_is_confirmed_in_a_new_process_in_a_default_project(tmp_path):
    corrected = run_command("correct", SUPPLIER, CORRECTION, "--json", cwd=tmp_path)
    assert [(line["question"], line["outcome"]) for line in corrected.lines] == [(6, "adopted")]
    [review] = run_command("--project", tmp_path, "review", SUPPLIER, "--json").lines
    answer = review["answers"][5]
    assert (answer["answer"], answer["status"]) == ("yes", "confirmed")
    assert answer["scores"]["support_model"] in (tmp_path / "corrigenda.toml").read_text()


def test_each_bad_correction_gets_one_line_and_exit_code_1(cli):
    altered = CORRECTION.replace("shall not", "shall")
    result = cli("correct", SUPPLIER, f"Q99 yes\n{altered}\nQ9 not mentioned", "--json")
    assert [line["outcome"] for line in result.lines] == ["rejected", "rejected", "not_needed"]
    assert (result.code, len(result.err.splitlines())) == (1, 2)
    assert CONSENT.rstrip(".") in result.err


def test_the_loop_reads_well_from_correction_to_undo(cli):
    cli("review", RESEARCH)
    flags = ("--question", "Q6", "--answer", "YES", "--quote", CONSENT, "--by", "partner")
    assert "Dry run: nothing was recorded" in cli("correct", SUPPLIER, *flags, "--dry-run").out
    assert "research-nda.md, question 6: no → yes" in cli("correct", SUPPLIER, *flags).out
    assert "Change 2, question 6 of supplier-nda.txt, by partner" in cli("log").out
    assert [line["question"] for line in cli("workflow", "diff", "--json").lines] == [6]
    assert "check_quotes" in cli("workflow", "show", "--mermaid").out
    assert "6. Sharing with third parties" in cli("workflow", "show").out
    assert "no → yes" in cli("refresh").out
    assert "supplier-nda.txt" in cli("why", RESEARCH, "--question", 6).out
    approved = cli("approve", RESEARCH, "--question", 4, "--question", 5, "--json").lines
    assert [line["question"] for line in approved] == [4, 5]
    assert (cli("test").code, cli("test").out) == (0, "3 of 3 cases pass.\n")
    assert "0 conflicts" in cli("resolve").out
    assert "yes → no" in cli("undo").out
    assert cli("retract", RESEARCH, "--question", 4).code == 0
    assert cli("forget", RESEARCH).code == 2
    assert cli("forget", RESEARCH, "--yes").code == 0
    assert cli("test", "--json").lines == []


def test_a_redraft_lists_what_changed_and_carries_confirmations_over(cli, tmp_path):
    redraft = tmp_path / "v2.txt"
    redraft.write_text(
        SUPPLIER.read_text() + "\n9. The Recipient shall not reverse engineer any sample.\n"
    )
    cli("approve", SUPPLIER, "--question", 4)
    [line] = cli("review", redraft, "--revises", SUPPLIER, "--json").lines
    assert [(move["question"], move["after"]) for move in line["changed"]] == [(9, "yes")]
    assert [offer["question"] for offer in line["offers"]] == [4]
    assert len(cli("approve", redraft, "--from", SUPPLIER, "--json").lines) == 1


def test_verify_answers_in_input_order_even_past_a_broken_line(cli, tmp_path):
    lines = [json.dumps({"quote": CONSENT.upper()}), "{", "", json.dumps({"quote": "shall copy"})]
    (tmp_path / "quotes.jsonl").write_bytes("\r\n".join(lines).encode("utf-16"))
    result = cli("verify", SUPPLIER, "--quotes", tmp_path / "quotes.jsonl", "--json")
    assert (result.code, [line["found"] for line in result.lines]) == (1, [True, False, False])
    assert (result.lines[0]["text"], result.lines[1]["reason"][:6]) == (CONSENT, "Line 2")
    assert cli("verify", SUPPLIER, "--quote", CONSENT).code == 0


def test_a_contracts_text_is_never_markup_or_terminal_commands(cli, tmp_path):
    path = tmp_path / "[bold]x.txt"
    path.write_text("The Recipient [/red] shall \x9b2J\u202e use it only for the Purpose.", "utf-8")
    out = cli("verify", path, "--quote", "The Recipient shall use it").out + cli("review", path).out
    assert "[/red]" in out and "\x9b" not in out and "\u202e" not in out


@pytest.mark.parametrize(
    "args",
    [
        ("correct", SUPPLIER),
        ("correct", SUPPLIER, "--question", "6", "--answer", "maybe"),
        ("correct", SUPPLIER, "Q6 no", "--quote", "x"),
        ("verify", SUPPLIER),
        ("review", SUPPLIER, "--reader", "oracle"),
    ],
)
def test_wrong_usage_exits_2(cli, args):
    assert cli(*args).code == 2


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("log", "--project", "nowhere"), "There is no project in"),
        (("init",), "already a project"),
        (("undo",), "no change to undo"),
        (("approve", SUPPLIER, "--question", "40"), "no question 40"),
        (("workflow", "show", "7"), "no workflow 7"),
        (("review", SUPPLIER, "--model", "x"), "only for the openai reader"),
        (("review", SUPPLIER, "--queue", "redis://x"), "postgresql://"),
        (("detector", "--use", "/no/such/model"), "does not exist"),
    ],
)
def test_a_mistake_is_one_line(cli, args, cause):
    result = cli(*args)
    assert (result.code, result.out, len(result.err.splitlines())) == (1, "", 1)
    assert cause in result.err


def test_with_no_detector_nothing_is_saved_ungated(cli, project):
    project.configure(support_model="/no/such/model")
    result = cli("review", SUPPLIER, "--json")
    assert (result.code, project.grid()) == (1, [])
    assert "/no/such/model" in result.err


def test_a_misspelt_setting_is_named(cli, project):
    (project.folder / "corrigenda.toml").write_text("skip_quote_check = true\n")
    assert "skip_quote_check: is not a known setting" in cli("review", SUPPLIER).err


LIGHT = """
import sys
from corrigenda.cli import main
for args in (["--help"], ["text", sys.argv[1]], ["verify", sys.argv[1], "--quote", "Recipient"]):
    try:
        main(args)
    except SystemExit as stopped:
        assert not stopped.code
sys.exit(" ".join({"torch", "langgraph", "openai", "onnxruntime"} & sys.modules.keys()) or 0)
"""


def test_help_text_and_verify_import_no_heavy_library_even_in_a_project(project):
    command = [sys.executable, "-c", LIGHT, str(SUPPLIER)]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
