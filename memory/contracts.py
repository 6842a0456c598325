"""Stored contracts, and the last check that a quote is really in one."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, cast

from pydantic import JsonValue

from corrigenda.core.answers import Answer, KindName, Label, Quote
from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.errors import StoreError
from corrigenda.core.values import KINDS
from corrigenda.core.values.evidence import bear_out
from corrigenda.memory.database import Database, among, now

NAME = (
    "coalesce((SELECT name FROM names WHERE contract = contracts.id ORDER BY id DESC LIMIT 1),"
    " contracts.name)"
)


class Listed(NamedTuple):
    """What tells a contract from the others."""

    name: str
    at: str
    position: int
    nth: int
    """Its place among those that came under the very same name. A rename makes it 1."""


class Renaming(NamedTuple):
    was: str
    by: str
    at: str


class ForgottenError(StoreError):
    """Work on a contract was overtaken by `forget`."""


class Contracts:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._began: ContextVar[int | None] = ContextVar("erasures", default=None)

    def erasures(self) -> int:
        """How often something has been forgotten, which is a clock that every process shares."""
        return int(self._db.value("SELECT count(*) FROM tombstones"))

    @contextmanager
    def under_way(self, began: int | None = None) -> Iterator[None]:
        """Work that stores no contract which has been forgotten since it began.

        It begins now, unless `began` gives an earlier count of `erasures`, or it is part of other
        work. Work that begins after a `forget` is meant, and may store the contract again.
        """
        if began is None and (began := self._began.get()) is None:
            began = self.erasures()
        token = self._began.set(began)
        try:
            yield
        finally:
            self._began.reset(token)

    def refuse_forgotten(self, contract: Contract) -> None:
        """Raise if the work under way began before this contract was forgotten."""
        began = self._began.get()
        if began is not None and contract.id in self.forgotten(began):
            raise ForgottenError(
                f"{contract.name} was forgotten while this was under way, so nothing of it was"
                " saved."
            )

    def forgotten(self, since: int = 0) -> set[str]:
        """The ids erased after so many `erasures`, but for those that have been stored anew."""
        rows = self._db.rows(
            "SELECT contract FROM (SELECT * FROM tombstones ORDER BY rowid LIMIT -1 OFFSET ?)"
            " WHERE contract NOT IN (SELECT id FROM contracts)",
            since,
        )
        return {row["contract"] for row in rows}

    def add(self, contract: Contract) -> Contract:
        """Store it unless its bytes or its text are known. Returns the stored one."""
        with self._db.transaction():
            stored = self.known(contract)
            if stored is None:
                self.refuse_forgotten(contract)
                stored = contract
                self._db.insert(
                    "contracts",
                    id=contract.id,
                    name=contract.name,
                    at=now(),
                    position=(self._db.value("SELECT max(position) FROM contracts") or 0) + 1,
                    layout=contract.model_dump_json(exclude={"text", "name", "we_are"}),
                    text=contract.text,
                )
            if contract.file_hash:
                self._db.execute(
                    "INSERT OR IGNORE INTO files VALUES (?, ?)", contract.file_hash, stored.id
                )
            return stored

    def get(self, id: str) -> Contract | None:
        sql = f"SELECT {NAME} AS name, text, layout FROM contracts WHERE id = ?"
        for row in self._db.rows(sql, id):
            return Contract(name=row["name"], text=row["text"], **json.loads(row["layout"]))
        return None

    def by_file(self, file_hash: str | None) -> Contract | None:
        id = self._db.value("SELECT contract FROM files WHERE hash = ?", file_hash)
        return self.get(id) if id else None

    def known(self, contract: Contract) -> Contract | None:
        return self.by_file(contract.file_hash) or self.get(contract.id)

    def names(self, ids: Iterable[str] | None = None) -> dict[str, str]:
        """Each contract's name by its id, oldest first."""
        where, given = among("id", ids)
        sql = f"SELECT id, {NAME} FROM contracts WHERE {where} ORDER BY position"
        return dict(self._db.tuples(sql, given))

    def ever_called(self, part: str) -> list[tuple[str, str]]:
        """Each id with each name, past or present, that has `part` in it."""
        return self._db.tuples(
            "SELECT id, name FROM contracts WHERE instr(name, ?1)"
            " UNION ALL SELECT contract, name FROM names WHERE instr(name, ?1)",
            part,
        )

    def listed(self, ids: Iterable[str] | None = None) -> dict[str, Listed]:
        """By id, oldest first."""
        where, given = among("id", ids)
        rows = self._db.tuples(
            f"SELECT id, {NAME}, at, position, iif({NAME} = name, nth, 1) FROM ("
            " SELECT id, name, at, position,"
            "  row_number() OVER (PARTITION BY name ORDER BY position) AS nth"
            f" FROM contracts WHERE name IN (SELECT name FROM contracts WHERE {where})"
            f") AS contracts WHERE {where} ORDER BY position",
            given,
            given,
        )
        return {id: Listed(*rest) for id, *rest in rows}

    def rename(self, id: str, name: str, *, by: str) -> None:
        with self._db.transaction():
            if self.require(id).name != name:
                self._db.insert("names", contract=id, name=name, by=by, at=now())

    def renamings(self, id: str) -> list[Renaming]:
        rows = self._db.tuples(
            "SELECT lag(names.name, 1, contracts.name) OVER (ORDER BY names.id), by, names.at"
            " FROM names JOIN contracts ON contracts.id = contract WHERE contract = ?",
            id,
        )
        return [Renaming(*row) for row in rows]

    def stored_at(self, id: str) -> str:
        return str(self._db.value("SELECT at FROM contracts WHERE id = ?", id))

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM contracts"))

    def newest(self, limit: int) -> list[str]:
        rows = self._db.rows("SELECT id FROM contracts ORDER BY position DESC LIMIT ?", limit)
        return [row["id"] for row in rows]

    def erase(self, id: str, *, by: str) -> None:
        """Delete a contract and every row that names it, leaving a tombstone."""
        with self._db.transaction():
            # An earlier try at the same file may have failed, and so names no contract.
            self._db.execute(
                "DELETE FROM batch_files WHERE contract IS NULL AND file IN (SELECT name FROM"
                " contracts WHERE id = ?1 UNION SELECT file FROM batch_files WHERE contract = ?1)",
                id,
            )
            self._db.execute("DELETE FROM contracts WHERE id = ?", id)
            self._db.insert("tombstones", contract=id, by=by, at=now())
            self._db.mark_unscrubbed()

    def require(self, id: str) -> Contract:
        if (contract := self.get(id)) is None:
            raise StoreError(f"Contract {id} is not in the project, so nothing was saved.")
        return contract

    def set_side(self, id: str, we_are: Sequence[str], *, by: str) -> None:
        """No names hands the choice back to the project's setting."""
        self._db.insert("sides", contract=id, we_are=json.dumps(list(we_are)), by=by, at=now())

    def sides(self, id: str) -> dict[str, tuple[str, ...]]:
        return self.sides_of([id])

    def sides_of(self, ids: Iterable[str] | None) -> dict[str, tuple[str, ...]]:
        """Who we are in each contract for which a lawyer has said so."""
        where, given = among("contract", ids)
        rows = self._db.rows(f"SELECT contract, we_are FROM sides WHERE {where} ORDER BY id", given)
        return {row["contract"]: tuple(json.loads(row["we_are"])) for row in rows}


def check_evidence(text: str, answer: Label | None, quotes: Sequence[Quote], *, what: str) -> None:
    """Refuse a quote that is not the contract's own text, and a yes or no without one."""
    if answer in ("yes", "no") and not quotes:
        raise StoreError(f'{what} is "{answer}" with no quote, so nothing was saved.')
    for quote in quotes:
        inside = 0 <= quote.start < quote.end <= len(text)
        if not inside or not quote.text.strip() or text[quote.start : quote.end] != quote.text:
            raise StoreError(
                f"{what} has a quote that is not the contract's text at {quote.start} to"
                f" {quote.end}, so nothing was saved."
            )


def check_stated(contract: Contract, kind: KindName, said: Answer | Case, *, what: str) -> None:
    """Refuse a value that its quotes do not bear out, or that belongs to no "yes"."""
    if (said.value is not None) != (kind != "yes_no" and said.answer in ("yes", "no")):
        raise StoreError(
            f"{what} must have a value exactly when it states one, so nothing was saved."
        )
    if said.value is None:
        return
    try:
        value = KINDS[kind].parse(cast(JsonValue, said.value))
        borne = bear_out(contract, kind, value, [quote.span for quote in said.quotes])
    except ValueError:
        borne = None
    if borne is None or said.answer != "yes":
        raise StoreError(
            f"{what} has a value that its quotes do not bear out, so nothing was saved."
        )
