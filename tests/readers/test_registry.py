"""Another package's reader, really installed with pip, in every command that takes a reader."""

import json
import shutil
import subprocess
import sys

import httpx
import pytest

from corrigenda import Project
from corrigenda.core.errors import ProjectError
from tests.eval.trajectory.made_up import STATEMENTS, document
from tests.support.samples import COMMAND, CORRECTION, ROOT, SUPPLIER

NAME = "overlap 1, from 3 words"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(ROOT / "examples/reader_package", folder / "source")
    install = ["pip", "install", "--quiet", "--no-deps", "--target", folder / "site", source]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    return folder / "site"


@pytest.fixture
def installed(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))


def dataset(path, *names):
    labels = {id: {"short_description": t, "hypothesis": s} for id, (t, s) in STATEMENTS.items()}
    path.write_text(json.dumps({"labels": labels, "documents": list(map(document, names))}))
    return path


def test_it_is_listed_and_reviews_and_is_corrected(installed, cli):
    assert [row["reader"] for row in cli("reader", "--json").lines] == [
        "local",
        "openai",
        "overlap",
    ]
    assert cli("reader", "overlap").code == 0
    assert cli("review", SUPPLIER, "--json").lines[0]["reader"] == NAME
    [result] = cli("correct", SUPPLIER, CORRECTION, "--json").lines
    assert (result["outcome"], len(result["tests"])) == ("adopted", 4)
    assert [case["passed"] for case in cli("test", "--json").lines] == [True]


def test_it_gets_its_own_table_of_settings(installed, project):
    project.configure(reader="overlap", readers={"overlap": {"least": 5}})
    assert project.workflow().reader == "overlap 1, from 5 words"
    project.configure(readers={"overlap": {"lest": 5}})
    with pytest.raises(ProjectError, match=r"overlap could not be opened.*lest"):
        project.workflow()


def test_it_answers_on_the_desk(installed, project):
    serve = [*COMMAND, "serve", "--reader", "overlap", "--port", "0", "--project", project.folder]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as desk:
        try:
            [url] = [word for word in desk.stdout.readline().split() if word.startswith("http")]
            page = httpx.get(url.rstrip("/") + "/api/project", timeout=60, trust_env=False)
            assert page.json()["reader"] == NAME
        finally:
            desk.terminate()


@pytest.mark.parametrize("reader", ["overlap", "overlap_reader:OverlapReader"])
def test_both_evals_measure_it(installed, cli, tmp_path, reader):
    teach, probe = dataset(tmp_path / "t.json", "a", "b"), dataset(tmp_path / "p.json", "c", "d")
    [accuracy] = cli("eval", "accuracy", probe, "--reader", reader, "--json").lines
    assert (accuracy["reader"], accuracy["accuracy"]["total"]) == (NAME, 6)
    options = ["--teach-count", 2, "--probe-count", 2, "--arms", "method", "--reader", reader]
    run = tmp_path / "run"
    done = cli("eval", "trajectory", "--teach", teach, "--probe", probe, "--out", run, *options)
    assert done.code == 0, done.err
    assert NAME in (run / "report.html").read_text("utf-8")


def test_a_config_never_imports_code(project, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("raise SystemExit('it was imported')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ProjectError, match="a config never imports code"):
        project.configure(reader="planted:Reader")
    (project.folder / "corrigenda.toml").write_text('reader = "planted:Reader"')
    with pytest.raises(ProjectError, match="a config never imports code"):
        project.review(SUPPLIER)


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("no_such_module:Reader", "could not be loaded"),
        ("json:JSONDecoder", "is not a reader"),
    ],
)
def test_a_name_that_gives_no_reader_is_one_line(cli, name, problem):
    done = cli("review", SUPPLIER, "--reader", name)
    assert done.code == 1 and problem in " ".join(done.err.split())


def test_an_unknown_name_is_wrong_usage_and_the_known_ones_are_listed(cli):
    done = cli("review", SUPPLIER, "--reader", "lokal")
    assert done.code == 2 and "openai" in done.err


def test_a_plain_object_in_the_current_folder_can_be_named(project, tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/support/scripted.py", tmp_path / "firms_reader.py")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    with Project(project.folder, reader="firms_reader:KeywordReader") as opened:
        assert opened.workflow().reader == "keywords"
