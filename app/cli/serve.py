"""`serve`."""

import os
from typing import Annotated

import typer

from corrigenda.cli.base import Model, ProjectDir, Reader, app, open_project, project_folder
from corrigenda.cli.output import say, warn


@app.command(rich_help_panel="Review")
def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs accounts or a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="CORRIGENDA_TOKEN",
            metavar="SECRET",
            help="What visitors must give, until there are accounts. Prefer the variable: other"
            " users can see arguments.",
        ),
    ] = None,
    max_upload_mb: Annotated[int, typer.Option(min=1, max=100, help="The largest upload.")] = 50,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
) -> None:
    """Open the review desk in a browser, with a JSON API under /api.

    Makes a default project if there is none. Example: `corrigenda serve --port 8080`
    """
    from corrigenda.project.accounts.provider import SECRET
    from corrigenda.project.config import CONFIG
    from corrigenda.web import create_app
    from corrigenda.web.listener import address_of, listen, refusal, run

    exists = (project_folder(project) / CONFIG).is_file()
    opened = open_project(project, reader, model) if exists else None
    accounts = opened is not None and opened.has_accounts()
    if accounts and token is not None:
        token = None
        warn("This project has accounts, so the shared token opens nothing.")
    if opened and opened.config.oidc and not os.environ.get(SECRET):
        warn(f"Single sign-on will not work until {SECRET} holds the client secret.")
    if problem := refusal(host, token, accounts=accounts):
        raise typer.BadParameter(problem)
    with listen(host, port) as socket:
        opened = opened or open_project(project, reader, model, create=True)
        desk = create_app(opened, token=token, max_upload_mb=max_upload_mb)
        say(f"The review desk is at {address_of(socket)} (Ctrl+C stops it).")
        if refusal(host, None):
            warn("This is plain HTTP. Put a TLS proxy in front before contracts cross a network.")
        run(desk, socket)
