import json
import shutil

import pytest

from corrigenda import Filters, Project
from corrigenda.project.accounts.door import Door
from tests.released.make_project import PROJECTS, contents
from tests.support.staff import PASSWORD


def lost(old, new, path=""):
    """Where `new` lacks something that `old` had. It may have gained fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [p for key in old for p in lost(old[key], new.get(key, ...), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [p for n, each in enumerate(old) for p in lost(each, new[n], f"{path}/{n}")]
    return [] if old == new else [path]


@pytest.fixture(params=sorted(path.name for path in PROJECTS.iterdir()))
def released(request, tmp_path):
    shutil.copytree(PROJECTS / request.param, tmp_path / "project")
    (tmp_path / "project").chmod(0o700)
    with Project(tmp_path / "project") as project:
        yield project


def test_a_released_project_opens_whole(released):
    stored = json.loads((released.folder / "contents.json").read_text())
    assert all(stored.values())
    assert lost(stored, contents(released)) == []
    assert [check for check in released.doctor() if not check.passed] == []


def test_what_it_learned_still_answers_and_can_be_undone(released):
    assert not any(case.regressed for case in released.test())
    released.refresh()
    assert released.outdated() == []
    assert released.saved("research-nda.md").answer(6).answer == "yes"
    released.retract("supplier-nda.txt", 6)
    assert released.review("research-nda.md").answer(6).answer == "no"


def test_its_contracts_can_be_searched(released):
    found = released.find(Filters(text="confidential"))
    assert released.read("supplier-nda.txt").id in found


@pytest.mark.parametrize("released", ["format-6"], indirect=True)
def test_its_people_can_still_sign_in(released):
    door = Door(released)
    assert door.person(door.by_password("trainee", PASSWORD, "")).role == "reviewer"
