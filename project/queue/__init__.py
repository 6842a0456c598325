"""Reviews spread over machines, on Procrastinate and PostgreSQL (the `queue` extra)."""

from importlib.util import find_spec

from corrigenda.core.errors import QueueError

if not (find_spec("procrastinate") and find_spec("psycopg")):
    raise QueueError("A queue needs Corrigenda's `queue` extra: run pip install '.[queue]'.")
