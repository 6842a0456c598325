"""Putting the desk together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool

from corrigenda.core.errors import CorrigendaError
from corrigenda.export.words import NOTICE
from corrigenda.project.api import Project
from corrigenda.web import api, pages
from corrigenda.web.access import token_problem
from corrigenda.web.assets import Assets
from corrigenda.web.desk import Desk
from corrigenda.web.failures import explain_failures
from corrigenda.web.guard import Guard
from corrigenda.web.traffic import Counted


def create_app(project: Project, *, token: str | None = None, max_upload_mb: int = 50) -> FastAPI:
    """The desk as an ASGI app, for one process.

    Without accounts or a `token` it answers loopback alone. With accounts, a `token` opens nothing.
    """
    if token is not None and (problem := token_problem(token)):
        raise CorrigendaError(problem)
    desk = Desk(project, token, max_upload_mb)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with suppress(CorrigendaError):  # A page will say what is wrong.
            await run_in_threadpool(desk.project.totals)  # So that no page waits for the grid.
        yield
        await run_in_threadpool(desk.close)

    app = FastAPI(
        title="Corrigenda",
        version=version("corrigenda"),
        description=NOTICE,
        lifespan=lifespan,
        # FastAPI's own documentation pages load scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.desk = desk
    app.add_middleware(Counted, traffic=desk.exports.traffic)
    app.add_middleware(Guard, desk=desk)
    explain_failures(app)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", Assets())
    return app
