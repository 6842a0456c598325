"""Which contracts any process has written about, since some moment."""

from corrigenda.memory.database import Database

TABLES = ("reviews", "cases", "withdrawals", "reaffirmations", "sides", "names")
"""With `contracts`, all that a row of the grid rests on. Their ids only rise, but for `forget`."""
Moment = tuple[int, ...]


def moment(db: Database) -> Moment:
    lasts = ", ".join(f"(SELECT max(id) FROM {table})" for table in TABLES)
    [row] = db.tuples(f"SELECT (SELECT max(position) FROM contracts), {lasts}")
    return tuple(last or 0 for last in row)


def touched_since(db: Database, then: Moment) -> set[str]:
    later = "".join(f" UNION ALL SELECT contract FROM {table} WHERE id > ?" for table in TABLES)
    return {id for (id,) in db.tuples(f"SELECT id FROM contracts WHERE position > ?{later}", *then)}
