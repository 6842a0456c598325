"""A worker: it needs no project, keeps nothing on disk, and takes over from dead workers."""

import asyncio
import logging
import tempfile
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException

from corrigenda.core.cache import MemoryCache
from corrigenda.core.errors import CorrigendaError, QueueError
from corrigenda.core.typed import storable
from corrigenda.project.engine import Engine
from corrigenda.project.queue.parser import FileParser
from corrigenda.project.queue.tables import (
    QUEUE,
    RELEASE,
    TASK,
    Connection,
    FileRequest,
    Message,
    Request,
    Result,
    Setup,
    connect,
    discard_abandoned,
    explained,
    mismatch,
    put_result,
)
from corrigenda.project.reviews import run_questions
from corrigenda.workflows.workflow import Workflow

log = logging.getLogger("corrigenda")
ATTEMPTS = 3
"""A contract that has outlived this many workers is reported, not handed to another."""
TIDY_SECONDS = 3600


class Worker:
    def __init__(self, db: Connection, parser: FileParser) -> None:
        self._db, self._parser = db, parser
        self._engine = lru_cache(2)(self._build)

    def run(self, context: procrastinate.JobContext, key: str) -> None:
        select = (
            "SELECT setup, request, data FROM corrigenda_jobs WHERE key = %s AND result IS NULL"
        )
        row = self._db.execute(select, (key,), binary=True).fetchone()
        if row is None:
            return
        doing = "reviewing" if row[0] else "reading"
        log.info("%s job %s.", doing.capitalize(), key)
        try:
            if context.job.attempts >= ATTEMPTS:
                raise QueueError(f"{ATTEMPTS} workers died while {doing} it.")
            result, data = self._do(*row)
        except Exception as error:  # The coordinator is waiting, so it must hear of any failure.
            known = isinstance(error, CorrigendaError)
            cause = str(error) if known else f"A worker met a {type(error).__name__}."
            result, data = Result(error=storable(cause)), None
        put_result(self._db, key, result, data)

    def _do(self, setup: str | None, request: str, data: bytes) -> tuple[Result, bytes | None]:
        if (theirs := Message.model_validate_json(request).release) != RELEASE:
            raise QueueError(mismatch(project=theirs))
        if setup is None:
            return self._parser.parse(FileRequest.model_validate_json(request), data)
        asked = Request.model_validate_json(request)
        answers, usage = run_questions(*self._engine(setup), asked.contract, asked.questions)
        return Result(answers=answers, usage=usage), None

    def _build(self, key: str) -> tuple[Engine, Workflow]:
        select = "SELECT body, weights, calibration FROM corrigenda_setups WHERE key = %s"
        [(body, *contents)] = self._db.execute(select, (key,)).fetchall()
        setup = Setup.model_validate_json(body)
        files = {n: c for n, c in zip(("weights", "calibration"), contents, strict=True) if c}
        config = setup.config.model_copy(update={name: name for name in files})
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            engine = Engine(Path(folder), config, MemoryCache())
            engine.experience = lambda _, question: setup.experience[question.id]
            _ = engine.weigh  # Reads the weights while their file is there.
            log.info("Using %s and %s.", engine.reader.name, engine.gate.identity)
        return engine, setup.workflow


def work(url: str, *, concurrency: int = 1, takeover: float = 15, wait: bool = True) -> None:
    """Run jobs until stopped, or without `wait` until none is left."""
    db, parser = connect(url), FileParser(concurrency)
    worker = Worker(db, parser)
    connector = procrastinate.PsycopgConnector(conninfo=url, min_size=1, max_size=concurrency + 2)
    app = procrastinate.App(connector=connector)
    app.task(name=TASK, queue=QUEUE, pass_context=True, retry=ATTEMPTS)(worker.run)

    async def take_over() -> None:
        while True:
            try:
                manager = app.job_manager
                for job in await manager.get_stalled_jobs(
                    queue=QUEUE, seconds_since_heartbeat=takeover
                ):
                    await manager.retry_job(job)
                    log.info("Took over job %s.", job.task_kwargs["key"])
            except ConnectorException:
                pass  # Another worker got there first, or the server is away for a moment.
            await asyncio.sleep(takeover / 5)

    async def tidy() -> None:
        while True:
            await asyncio.sleep(TIDY_SECONDS)
            with suppress(psycopg.Error):
                await asyncio.to_thread(discard_abandoned, db)

    async def main() -> None:
        async with app.open_async():
            watching = asyncio.gather(take_over(), tidy())
            log.info("Waiting for jobs.")
            await app.run_worker_async(
                queues=[QUEUE],
                concurrency=concurrency,
                wait=wait,
                delete_jobs="always",
                fetch_job_polling_interval=1,
                update_heartbeat_interval=min(1, takeover / 5),
                stalled_worker_timeout=max(600, takeover),
            )
            watching.cancel()
            with suppress(asyncio.CancelledError):
                await watching

    # psycopg cannot use the loop that Windows would choose.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with explained(), closing(db), runner, closing(parser):
        discard_abandoned(db)
        runner.run(main())
