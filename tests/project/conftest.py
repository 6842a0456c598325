import os
import subprocess

import pytest

from tests.support import postgres


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", str(disk)]
    if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", str(disk)], check=True)


@pytest.fixture(scope="module")
def server():
    """The address of a PostgreSQL server on loopback."""
    if postgres.binaries() is None and not os.environ.get("CI"):
        pytest.skip("needs PostgreSQL's server programs")
    with postgres.server() as address:
        yield address
