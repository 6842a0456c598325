"""Corrections, and the cases that they and approvals become."""

import json
from collections.abc import Iterable

from corrigenda.core.cases import Case, Correction, Pending, Standing, State
from corrigenda.memory.contracts import Contracts, check_evidence, check_stated
from corrigenda.memory.database import Database, Row, among, now

STATE = (
    "coalesce((SELECT state FROM withdrawals WHERE case_id = cases.id ORDER BY id DESC LIMIT 1),"
    " 'stands')"
)
IN_FORCE = f"{STATE} = 'stands'"
FIRST = "coalesce(json_extract(body, '$.seconds'), json_extract(body, '$.copy_of'), cases.id)"
REAFFIRMED = (
    "(SELECT json_group_array(json_array(wording, by)) FROM"
    f" (SELECT wording, by FROM reaffirmations WHERE case_id = {FIRST} ORDER BY id))"
)


class Cases:
    def __init__(self, db: Database, contracts: Contracts) -> None:
        self._db, self._contracts = db, contracts

    def add_correction(
        self,
        contract: str,
        correction: Correction,
        *,
        by: str,
        pending: bool = False,
        only_here: bool = False,
    ) -> int:
        return self._db.insert(
            "corrections",
            contract=contract,
            words=correction.words,
            body=correction.model_dump_json(),
            pending=pending,
            only_here=only_here,
            by=by,
            at=now(),
        )

    def pending(self) -> list[Pending]:
        rows = self._db.rows(
            "SELECT * FROM corrections"
            " WHERE pending AND id NOT IN (SELECT correction FROM decisions) ORDER BY id"
        )
        return [Pending(**row, correction=json.loads(row["body"])) for row in rows]

    def decide(self, pending: Pending, *, accepted: bool, by: str) -> None:
        self._db.insert(
            "decisions",
            correction=pending.id,
            contract=pending.contract,
            accepted=accepted,
            by=by,
            at=now(),
        )

    def next_id(self) -> int:
        return int(self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'cases'") or 0) + 1

    def add(self, case: Case, *, correction: int | None = None) -> None:
        with self._db.transaction():
            contract, what = self._contracts.require(case.contract), f"The case for {case.question}"
            check_evidence(contract.text, case.answer, case.quotes, what=what)
            check_stated(contract, case.value_kind, case, what=what)
            if case.copy_of:
                sql = "SELECT correction FROM cases WHERE id = ?"
                correction = self._db.value(sql, case.copy_of)
            self._db.insert(
                "cases",
                id=case.id,
                contract=case.contract,
                question=case.question,
                body=case.model_dump_json(),
                correction=correction,
            )

    def withdraw(self, case: Case, *, why: str, by: str, state: State = "gone") -> None:
        self._sign("withdrawals", case, by, case_id=case.id, state=state, why=why)

    def restore(self, case: Case, *, why: str, by: str, state: State = "stands") -> None:
        self._sign("withdrawals", case, by, case_id=case.id, state=state, why=why)

    def reaffirm(self, case: Case, wording: str, *, by: str) -> None:
        self._sign("reaffirmations", case, by, case_id=case.first, wording=wording)

    def _sign(self, table: str, case: Case, by: str, **row: object) -> None:
        self._db.insert(table, contract=case.contract, by=by, at=now(), **row)

    def get(self, id: int) -> Case | None:
        return next(iter(self._select("id = ?", id)), None)

    def all(self) -> list[Case]:
        """Withdrawn ones too."""
        return self._select("1")

    def in_force(self, *, contract: str | None = None, question: str | None = None) -> list[Case]:
        wanted = {"contract": contract, "question": question}
        given = {column: value for column, value in wanted.items() if value is not None}
        where = " AND ".join([IN_FORCE, *(f"{column} = ?" for column in given)])
        return self._select(where, *given.values())

    def in_force_on(self, contracts: Iterable[str] | None) -> list[Case]:
        where, ids = among("contract", contracts)
        return self._select(f"{where} AND {IN_FORCE}", ids)

    def some(self, ids: Iterable[int], *, in_force: bool = False) -> list[Case]:
        where, given = among("id", ids)
        return self._select(f"{where} AND {IN_FORCE}" if in_force else where, given)

    def told(self, *, approvals: bool) -> set[int]:
        """The ids of the corrections and the seconding cases; or with `approvals`, of them all."""
        told = "json_extract(body, '$.kind') = 'correction' OR json_extract(body, '$.seconds')"
        return self._ids("1" if approvals else told)

    def copies(self) -> set[int]:
        return self._ids("json_extract(body, '$.copy_of')")

    def stored(self, ids: Iterable[int]) -> set[int]:
        """Those of them that have not been erased."""
        return self._ids(*among("id", ids))

    def _ids(self, where: str, *values: object) -> set[int]:
        return {id for (id,) in self._db.tuples(f"SELECT id FROM cases WHERE {where}", *values)}

    def worded_otherwise(self, question: str, wording: str) -> list[Case]:
        """Those in force that were not made under this wording, nor reaffirmed for it."""
        made = "question = ?1 AND json_extract(body, '$.wording')"
        return self._select(
            f"id IN (SELECT id FROM cases WHERE {made} < ?2"
            f" UNION ALL SELECT id FROM cases WHERE {made} > ?2) AND {IN_FORCE} AND NOT EXISTS ("
            f" SELECT 1 FROM reaffirmations WHERE case_id = {FIRST} AND wording = ?2)",
            question,
            wording,
        )

    def behind(self, case: Case) -> list[Case]:
        """The cases that wait behind this one, in the order in which they would stand."""
        where = f"contract = ? AND question = ? AND {STATE} = ?"
        waiting = [
            each
            for state in ("replaced", "seconds")
            for each in self._select(where, case.contract, case.question, state)
        ]
        return sorted(waiting, key=lambda each: -each.first)

    def seconding(self, contract: str | None = None) -> list[Case]:
        """The cases that repeat a colleague's. That one may since have been replaced."""
        return self.seconding_on([contract] if contract else None)

    def seconding_on(self, contracts: Iterable[str] | None) -> list[Case]:
        where, ids = among("contract", contracts)
        seconds = f"id IN (SELECT case_id FROM withdrawals WHERE {where} AND state = 'seconds')"
        return self._select(f"{seconds} AND {STATE} = 'seconds'", ids)

    def words(self, case: int) -> str:
        """The correction behind a case, word for word."""
        sql = "SELECT words FROM corrections WHERE id = (SELECT correction FROM cases WHERE id = ?)"
        return self._db.value(sql, case) or ""

    def withdrawals(self, cases: Iterable[int] | None = None) -> dict[int, Row]:
        """Why each case that is not in force is not."""
        where, ids = among("case_id", cases)
        rows = self._db.rows(f"SELECT * FROM withdrawals WHERE {where} ORDER BY id", ids)
        last = {row["case_id"]: row for row in rows}
        return {id: row for id, row in last.items() if row["state"] != "stands"}

    def mark(self, case: Case, standing: Standing) -> None:
        self._db.insert(
            "outcomes",
            case_id=case.id,
            contract=case.contract,
            outcome=standing.outcome,
            against=json.dumps(standing.against),
            at=now(),
        )

    def standings(self, question: str | None = None) -> dict[int, Standing]:
        """The latest outcome of each case. One that is missing has not been tested yet."""
        if question is None:
            return self._standings("1")
        return self._standings("case_id IN (SELECT id FROM cases WHERE question = ?)", question)

    def standings_of(self, cases: Iterable[int]) -> dict[int, Standing]:
        return self._standings(*among("case_id", cases))

    def disputed(self) -> dict[int, Standing]:
        """The standings of the cases that have ever had others against them."""
        return self._standings("case_id IN (SELECT case_id FROM outcomes WHERE against != '[]')")

    def _standings(self, where: str, *values: object) -> dict[int, Standing]:
        rows = self._db.rows(f"SELECT * FROM outcomes WHERE {where} ORDER BY id", *values)
        return {
            row["case_id"]: Standing(outcome=row["outcome"], against=json.loads(row["against"]))
            for row in rows
        }

    def tested_after(self, at: str) -> set[int]:
        rows = self._db.rows("SELECT DISTINCT case_id FROM outcomes WHERE at >= ?", at)
        return {row["case_id"] for row in rows}

    def _select(self, where: str, *values: object) -> list[Case]:
        body = f"json_set(body, '$.reaffirmed', json({REAFFIRMED})) AS body"
        rows = self._db.rows(f"SELECT {body} FROM cases WHERE {where} ORDER BY id", *values)
        return [Case.model_validate_json(row["body"]) for row in rows]
