"""A throwaway PostgreSQL server on loopback, and workers for it."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.samples import COMMAND


def binaries():
    """The folder with PostgreSQL's server programs, or None."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


@contextmanager
def server():
    """Yields its URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            command = [binaries() / program, "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=queue", "--encoding=UTF8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder}"
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            yield f"postgresql://queue@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def workers(url, count, *options):
    """Real worker processes, outside any project, each ready and with its notices on a pipe."""
    command = [*COMMAND, "worker", "--queue", url, *options]
    with tempfile.TemporaryDirectory() as elsewhere:
        started = [
            subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.PIPE, text=True)
            for _ in range(count)
        ]
        try:
            for worker in started:
                assert wait_for(worker, "Waiting for jobs")
            yield started
        finally:
            for worker in started:
                worker.kill()
                worker.communicate()


def wait_for(worker, notice):
    return next((line for line in worker.stderr if notice in line), None)
