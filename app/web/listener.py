"""Listening for connections."""

import signal
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from corrigenda.core.errors import CorrigendaError
from corrigenda.web.access import is_loopback, token_problem


def refusal(host: str, token: str | None, *, accounts: bool = False) -> str | None:
    """Why the desk may not be served like this."""
    if token is not None:
        return token_problem(token)
    if not (accounts or is_loopback(host)):
        return (
            f"Other machines could reach {host or 'every address'}, so it needs accounts or a"
            " token. Run `corrigenda user add`, or set CORRIGENDA_TOKEN to a long random secret."
        )
    return None


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything is announced, so that a busy port is one clear line."""
    host = host.strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror or error).split(" (")[0]
        raise CorrigendaError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another --port or --host."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    # No access log: addresses hold searches for contracts by name.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, ws="none"
    )
    return uvicorn.Server(config)


def run(app: FastAPI, listener: socket.socket) -> None:
    # uvicorn re-raises the signal after it stops. As an exception, that lets the project close.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])
