import json
import shutil
import stat
import zipfile

import pytest

from corrigenda import Project
from corrigenda.core.errors import ProjectError
from corrigenda.verifier.default_calibration import default_calibration
from corrigenda.verifier.support import STAND_IN
from tests.support.samples import CORRECTION, RESEARCH, SUPPLIER


@pytest.fixture
def used(project):
    project.correct(SUPPLIER, CORRECTION)
    project.review(RESEARCH)
    return project


def everything(project):
    return list(project.reviews()), project.log(), project.cases(), project.workflow()


def test_a_backup_restores_whole_with_the_files_that_its_config_names(used, tmp_path):
    elsewhere = tmp_path / "ours.json"
    elsewhere.write_text(default_calibration(STAND_IN).model_dump_json())
    used.configure(calibration=str(elsewhere))
    used.refresh()
    expected = everything(used)
    used.backup(tmp_path / "saved.zip")
    elsewhere.unlink()
    with Project.restore(tmp_path / "saved.zip", tmp_path / "restored") as restored:
        assert everything(restored) == expected
        assert all(check.passed for check in restored.doctor())
        made = [tmp_path / "saved.zip", restored.folder, *restored.folder.iterdir()]
        assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in made)


def test_neither_backup_nor_restore_overwrites(project, tmp_path):
    project.backup(tmp_path / "saved.zip")
    with pytest.raises(ProjectError, match="never overwrites"):
        project.backup(tmp_path / "saved.zip")
    with pytest.raises(ProjectError, match="restore into a new folder"):
        Project.restore(tmp_path / "saved.zip", project.folder)


@pytest.mark.parametrize("damage", ["cut", "database", "foreign"])
def test_a_damaged_backup_restores_nothing(project, tmp_path, damage):
    path = tmp_path / "saved.zip"
    project.backup(path)
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:-200])
    else:
        names = ["corrigenda.db", "corrigenda.toml", "playbook.toml"]
        with zipfile.ZipFile(path, "w") as archive:
            for name in names if damage == "database" else ["photo.png"]:
                archive.writestr(name, "junk" * 500)
    with pytest.raises(ProjectError, match="cannot be restored"):
        Project.restore(path, tmp_path / "restored")
    assert list(tmp_path.glob("restored/*")) == []


def test_a_folder_works_after_being_copied_and_moved(used, tmp_path):
    expected = everything(used)
    shutil.copytree(used.folder, tmp_path / "copy")
    used.close()
    used.folder.rename(tmp_path / "moved 🗂")
    for name in ("copy", "moved 🗂"):
        with Project(tmp_path / name) as project:
            assert everything(project) == expected
            assert project.review(RESEARCH).reused


def test_project_files_are_private(used):
    paths = [used.folder, *used.folder.iterdir()]
    assert "corrigenda.db-wal" in [path.name for path in paths]
    assert [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def faults(project):
    return {check.name: check.detail for check in project.doctor() if not check.passed}


def test_doctor_finds_a_quote_altered_behind_the_stores_back(used):
    assert faults(used) == {}
    db = used.workspace.store.db
    db.execute("DROP TRIGGER answers_no_update")
    [row] = db.rows("SELECT rowid, body FROM answers WHERE question = 'nda-4' LIMIT 1")
    body = json.loads(row["body"])
    body["quotes"][0]["text"] += " or not"
    db.execute("UPDATE answers SET body = ? WHERE rowid = ?", json.dumps(body), row["rowid"])
    assert "supplier-nda.txt: The answer to question 4" in faults(used)["Saved quotes"]


def test_doctor_finds_a_missing_model_a_lost_lesson_and_open_permissions(used):
    used.configure(support_model=str(used.folder / "gone"))
    used.workspace.store.db.execute("DELETE FROM lessons")
    used.folder.chmod(0o755)
    (used.folder / "corrigenda.db").chmod(0o644)
    assert faults(used).keys() == {"Workflow", "Privacy", "Models"}
