"""`corrigenda mcp`."""

import os
from typing import Annotated

import typer

from corrigenda.cli.base import Model, ProjectDir, Reader, app, open_project


@app.command(rich_help_panel="Set up")
def mcp(
    review: Annotated[
        bool, typer.Option(help="Offer the review tool. Without it, the agent must answer itself.")
    ] = True,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
) -> None:
    """Serve the project to an agent, as an MCP server on standard input and output.

    With accounts, the agent acts as the person whose API token is in CORRIGENDA_TOKEN.

    Example: `codex mcp add corrigenda -- corrigenda mcp --project ~/ndas`
    """
    from corrigenda.mcp_server.server import make_server

    token = os.environ.get("CORRIGENDA_TOKEN")
    make_server(open_project(project, reader, model), review=review, token=token).run()
