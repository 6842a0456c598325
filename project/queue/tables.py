"""What the coordinator and the workers share in PostgreSQL.

A Procrastinate job carries only a key. A file and its text, or a contract and its answers, sit in
one row of our own, which the coordinator deletes once it has saved the review.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from typing import Any, Literal

import psycopg
from procrastinate.exceptions import ConnectorException
from procrastinate.schema import SchemaManager
from pydantic import Field

from corrigenda.core.answers import Answer, Usage
from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.documents import PassedOver
from corrigenda.core.errors import QueueError
from corrigenda.project.config import Config
from corrigenda.readers.experience import Experience
from corrigenda.workflows.workflow import Workflow

QUEUE, TASK = "corrigenda", "corrigenda.review"
"""As in every release, so that a worker of any release takes a job, and says if it cannot do it."""
MIGRATIONS = (
    """
    CREATE TABLE IF NOT EXISTS corrigenda_setups (
        key text PRIMARY KEY, body text NOT NULL, weights bytea, calibration bytea
    );
    CREATE TABLE IF NOT EXISTS corrigenda_jobs (
        key text PRIMARY KEY, setup text NOT NULL REFERENCES corrigenda_setups,
        request text, result text
    );
    """,
    """
    ALTER TABLE corrigenda_setups
        ADD IF NOT EXISTS owner text NOT NULL DEFAULT '',
        ADD IF NOT EXISTS sent timestamptz NOT NULL DEFAULT now();
    ALTER TABLE corrigenda_jobs
        ALTER setup DROP NOT NULL,
        ADD IF NOT EXISTS data bytea,
        ADD IF NOT EXISTS owner text NOT NULL DEFAULT '',
        ADD IF NOT EXISTS sent timestamptz NOT NULL DEFAULT now();
    ALTER TABLE corrigenda_jobs ALTER data SET STORAGE EXTERNAL;
    """,
)
"""Never edit one. The comment on the table of jobs counts those applied, and each can run twice."""
RELEASE = f"{version('corrigenda')} with queue format {len(MIGRATIONS)}"
OWNER_LOCK = "hashtext('corrigenda'), hashtext({})"
"""The key of an advisory lock, which every living run of a project shares."""
Connection = psycopg.Connection[tuple[Any, ...]]


class Setup(Record):
    """All that a worker needs to answer exactly as the project would."""

    workflow: Workflow
    config: Config
    experience: dict[str, Experience] = Field(default_factory=dict)


class Message(Record):
    release: str = "an earlier one"
    """That of whoever wrote it, which `written` fills in."""

    def written(self) -> str:
        """In ASCII, which a database in any encoding can hold."""
        return self.model_copy(update={"release": RELEASE}).model_dump_json(ensure_ascii=True)


class Request(Message):
    """Answer these questions, under the job's setup."""

    contract: Contract
    questions: tuple[int, ...]


class FileRequest(Message):
    """Read or unpack the job's data. Such a job has no setup."""

    action: Literal["read", "unpack"]
    name: str
    """Made up, for the file's own name stays at home."""
    timeout: float
    language: str


class Result(Message):
    answers: tuple[Answer, ...] = ()
    usage: Usage = Usage()
    contract: Contract | None = None
    members: tuple[tuple[str, int], ...] = ()
    """The name and size of each file that was unpacked. The job's data is their bytes, joined."""
    passed_over: tuple[PassedOver, ...] = ()
    error: str | None = None


def mismatch(*, project: str = RELEASE, worker: str = RELEASE) -> str:
    return (
        f"The releases of Corrigenda differ: the project's is {project}, and a worker's is"
        f" {worker}. Install the same one on every machine."
    )


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, ConnectorException) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        cause = re.sub(r"\S*://\S*|password=\S*", "the address", cause)
        raise QueueError(f"The queue failed: {cause}. Check the URL and the server.") from None


def connect(url: str) -> Connection:
    """A connection to a queue whose tables are this release's."""
    if not url.startswith(("postgresql://", "postgres://")):
        raise QueueError("A queue's address has the form postgresql://user@host/database.")
    with explained(), ExitStack() as on_failure:
        db = psycopg.connect(url, autocommit=True, connect_timeout=10, client_encoding="utf8")
        on_failure.callback(db.close)
        with db.transaction():
            db.execute("SELECT pg_advisory_xact_lock(hashtext('corrigenda'))")
            if db.execute("SELECT to_regclass('procrastinate_jobs')").fetchone() == (None,):
                db.execute(SchemaManager.get_schema().encode())
            _migrate(db)
        on_failure.pop_all()
    return db


def _migrate(db: Connection) -> None:
    [(comment,)] = db.execute("SELECT obj_description(to_regclass('corrigenda_jobs'), 'pg_class')")
    applied = int(comment) if comment and comment.isdecimal() else 0
    if applied > len(MIGRATIONS):
        raise QueueError(
            "The queue's tables are from a newer release of Corrigenda, and were left untouched."
            " Upgrade Corrigenda here, or use another database."
        )
    for number, migration in enumerate(MIGRATIONS[applied:], applied + 1):
        db.execute(f"{migration} COMMENT ON TABLE corrigenda_jobs IS '{number}'")


def put_result(db: Connection, key: str, result: Result, data: bytes | None = None) -> None:
    """Jobs run at least once, so the first result wins. What the job was sent goes with it."""
    db.execute(
        "UPDATE corrigenda_jobs SET result = %s, request = NULL, data = %s"
        " WHERE key = %s AND result IS NULL",
        (result.written(), data, key),
    )


def discard_abandoned(db: Connection) -> None:
    """What a project that is no longer running sent more than a day ago."""
    abandoned = (
        "sent < now() - interval '1 day'"
        f" AND pg_try_advisory_xact_lock({OWNER_LOCK.format('owner')})"
    )
    db.execute(f"DELETE FROM corrigenda_jobs WHERE {abandoned}")
    db.execute(
        f"DELETE FROM corrigenda_setups AS setups WHERE {abandoned}"
        " AND NOT EXISTS (SELECT FROM corrigenda_jobs WHERE setup = setups.key)"
    )
