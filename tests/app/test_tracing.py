import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.samples import CORRECTION, RESEARCH, SUPPLIER, run_command

SWITCHES = [f"{a}_TRACING{b}" for a in ("LANGSMITH", "LANGCHAIN") for b in ("", "_V2")]
BUILDERS_GRAPH = """
import sys
from langchain_core.tracers.langchain import wait_for_all_tracers
from corrigenda import Project
Project(sys.argv[1]).graph(save=False).invoke({"text": "The Recipient shall not disclose it."})
wait_for_all_tracers()
"""


@pytest.fixture
def receiver():
    """A tracing service on loopback: its uploads, and the variables that point at it."""
    uploads = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            if body := self.rfile.read(int(self.headers.get("Content-Length", 0))):
                uploads.append(body)
            self.send_response(200)
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

        do_GET = do_POST = do_PATCH = answer

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        names = ("LANGSMITH_ENDPOINT", "LANGCHAIN_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
        yield uploads, {**dict.fromkeys(names, url), "LANGSMITH_API_KEY": "test"}
        server.shutdown()


def test_no_tracing_variable_makes_a_command_upload_anything(project, receiver):
    uploads, env = receiver
    env |= dict.fromkeys([*SWITCHES, "LANGSMITH_OTEL_ENABLED"], "true")
    env |= {"LANGCHAIN_HANDLER": "langchain", "CORRIGENDA_PROJECT": str(project.folder)}
    for args in (("review", RESEARCH), ("correct", SUPPLIER, CORRECTION), ("refresh",)):
        result = run_command(*args, env=env)
        assert result.code == 0, result.err
    assert uploads == []


def test_a_builders_own_tracing_is_theirs_and_does_upload_the_contract(project, receiver):
    uploads, env = receiver
    command = [sys.executable, "-c", BUILDERS_GRAPH, str(project.folder)]
    subprocess.run(command, env={**os.environ, **env, "LANGSMITH_TRACING": "true"}, check=True)
    assert any(b"shall not disclose it" in body for body in uploads)
