import logging
import os
from pathlib import Path

import pytest

from tests.support.samples import Result, new_project


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = os.environ.get("CORRIGENDA_DATA")
    if not folder:
        pytest.skip("needs the public data sets: set CORRIGENDA_DATA (see CONTRIBUTING.md)")
    assert Path(folder).is_dir(), f"CORRIGENDA_DATA is {folder}, which is not a folder"
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    """No test may reach a developer's project, key or endpoint."""
    for name in ("CORRIGENDA_PROJECT", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("CORRIGENDA_USER", "associate")


@pytest.fixture
def project(tmp_path):
    """An empty project with the shipped weights and the real stand-in detector."""
    with new_project(tmp_path / "project") as made:
        yield made


@pytest.fixture
def cli(project, capfd, monkeypatch):
    """Runs the real command in this process, on `project`."""
    from corrigenda.cli import main

    monkeypatch.setenv("CORRIGENDA_PROJECT", str(project.folder))
    logger = logging.getLogger("corrigenda")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger, name, getattr(logger, name))

    def run(*args):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Result(stopped.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture
def scripted(tmp_path):
    """A project with two questions, read by the keyword reader and gated for real."""
    from corrigenda import Project
    from tests.support.scripted import PLAYBOOK, KeywordReader

    new_project(tmp_path / "scripted", playbook=PLAYBOOK).close()
    with Project(tmp_path / "scripted", reader=KeywordReader()) as made:
        yield made


@pytest.fixture
def quick(tmp_path):
    """The same with a lenient gate, for which no model is loaded."""
    from tests.support.quick import quick_project

    with quick_project(tmp_path / "quick") as made:
        yield made


@pytest.fixture
def firm(quick):
    """A quick project that holds two reviewed contracts."""
    from tests.app.web.desk import A, B

    for contract in (A, B):
        quick.review(contract)
    return quick
