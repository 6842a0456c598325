"""`worker`: read and review contracts from a PostgreSQL queue."""

from typing import Annotated

import typer

from corrigenda.cli.base import ProjectDir, app


@app.command(rich_help_panel="Review")
def worker(
    queue: Annotated[str, typer.Option(metavar="URL", help="postgresql://user@host/database")],
    concurrency: Annotated[int, typer.Option(min=1, help="Jobs at a time.")] = 1,
    takeover: Annotated[
        float,
        typer.Option(min=1, metavar="SECONDS", help="Silence after which a worker is dead."),
    ] = 15,
    wait: Annotated[bool, typer.Option(help="Keep waiting when the queue is empty.")] = True,
    project: ProjectDir = None,
) -> None:
    """Run the jobs that `review --queue` sends. A worker needs no project, and runs anywhere."""
    from corrigenda.project.queue.worker import work

    work(queue, concurrency=concurrency, takeover=takeover, wait=wait)
