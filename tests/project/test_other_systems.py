"""Ways of Windows and macOS, as far as Linux can act them."""

import errno
import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from corrigenda import Project
from corrigenda.core.errors import DocumentError
from corrigenda.project import child, process_groups
from tests.support.quick import quick_project
from tests.support.scripted import nda

SLEEP = [sys.executable, "-c", "import time; time.sleep(60)"]


def test_on_windows_a_process_is_killed_with_its_tree(monkeypatch):
    asked = []
    monkeypatch.setattr(process_groups, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delattr(os, "killpg")
    monkeypatch.setattr(subprocess, "run", lambda command, **_: asked.extend(command))
    with subprocess.Popen(SLEEP) as process:
        process_groups.kill_group(process)
    assert asked[1:] == ["/F", "/T", "/PID", str(process.pid)] and process.returncode == -9


def test_a_group_that_macos_will_not_signal_is_no_error(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "killpg", refuse)
    with subprocess.Popen(SLEEP) as process:
        process_groups.kill_group(process)
    assert process.returncode == -9


def test_a_pipe_that_breaks_as_on_windows_is_a_crashed_parser(monkeypatch):
    def invalid(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    class Ended(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            self.stdin = SimpleNamespace(writelines=invalid, close=self.stdin.close)

    monkeypatch.setattr(subprocess, "Popen", Ended)
    with (
        closing(child.Child(lambda: [sys.executable, "-c", ""], 10**9)) as parser,
        pytest.raises(DocumentError, match=r"a\.pdf crashed the parser"),
    ):
        parser.ask("bytes", b"", {"name": "a.pdf"}, 30)


def test_a_closed_project_holds_no_file_open_so_windows_can_delete_it(tmp_path):
    def held():
        found = []
        for handle in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                found.append(handle.readlink())
        return [path.name for path in found if path.is_relative_to(tmp_path)]

    with quick_project(tmp_path / "project") as project:
        list(project.review_many([nda("a", "ever"), nda("b", "ever")]))
        project.backup(tmp_path / "backup.zip")
        assert held()
    Project.restore(tmp_path / "backup.zip", tmp_path / "restored").close()
    assert held() == []
