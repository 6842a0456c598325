"""Saved reviews. A contract's latest review is its current one; earlier ones stay.

A review lists its questions. Each one's answer is the last that was stored up to that review.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from pydantic import TypeAdapter

from corrigenda.core.answers import Answer, Label, Move, Status, Usage
from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.errors import StoreError
from corrigenda.memory.contracts import Contracts, check_evidence, check_stated
from corrigenda.memory.database import Database, Row, among, now

MOVES = TypeAdapter(tuple[Move, ...])
StoredCell = tuple[str, str, Label | None, Status, float, str | None, int]
"""Contract, question id, answer, status, confidence, the kind and value as JSON, and review."""


class SavedReview(Record):
    contract: str
    workflow: int
    answers: tuple[Answer, ...]
    fingerprints: Mapping[str, str]
    """By question id: how each question was answered, which tells when it is outdated."""
    usage: Usage = Usage()
    moves: tuple[Move, ...] = ()


class Reviews:
    def __init__(self, db: Database, contracts: Contracts) -> None:
        self._db, self._contracts = db, contracts

    def save(self, review: SavedReview) -> None:
        """Save all of it, or raise and save none."""
        with self._db.transaction():
            check_answers(self._contracts.require(review.contract), review.answers)
            fingerprints = {a.id: review.fingerprints[a.id] for a in review.answers}
            id = self._db.insert(
                "reviews",
                contract=review.contract,
                workflow=review.workflow,
                at=now(),
                usage=review.usage.model_dump_json(),
                moves=MOVES.dump_json(review.moves).decode(),
                fingerprints=json.dumps(fingerprints, separators=(",", ":")),
            )
            stored = self._answers(review.contract, id)
            for answer in review.answers:
                if answer.id in stored and _body(stored[answer.id]) == _body(answer):
                    continue
                self._db.insert(
                    "answers",
                    review=id,
                    contract=review.contract,
                    question=answer.id,
                    fingerprint=review.fingerprints[answer.id],
                    answer=answer.answer,
                    status=answer.status,
                    confidence=answer.confidence,
                    body=_body(answer),
                    value=None if answer.value is None else json.dumps([answer.kind, answer.value]),
                )

    def latest(self, contract: str) -> SavedReview | None:
        with self._db.transaction(write=False):
            sql = "SELECT * FROM reviews WHERE contract = ? ORDER BY id DESC LIMIT 1"
            return next((self._load(row) for row in self._db.rows(sql, contract)), None)

    def history(self, contract: str) -> list[SavedReview]:
        with self._db.transaction(write=False):
            sql = "SELECT * FROM reviews WHERE contract = ? ORDER BY id"
            return [self._load(row) for row in self._db.rows(sql, contract)]

    def count(self) -> int:
        """How many contracts have been reviewed."""
        return int(self._db.value("SELECT count(DISTINCT contract) FROM reviews"))

    def fingerprints(self, contracts: Iterable[str] | None = None) -> dict[str, dict[str, str]]:
        """Those of each contract's current review."""
        where, ids = among("contract", contracts)
        sql = f"SELECT contract, fingerprints, max(id) FROM reviews WHERE {where} GROUP BY contract"
        read = cache(json.loads)
        return {contract: read(listed) for contract, listed, _ in self._db.tuples(sql, ids)}

    def cells(self, contracts: Iterable[str] | None = None) -> list[StoredCell]:
        """The last answer to every question, without its quotes. An index holds all of it."""
        where, ids = among("contract", contracts)
        return self._db.tuples(
            "SELECT contract, question, answer, status, confidence, value, max(review)"
            f" FROM answers WHERE {where} GROUP BY contract, question",
            ids,
        )

    def _answers(self, contract: str, review: int) -> dict[str, Answer]:
        rows = self._db.tuples(
            "SELECT question, body, max(review) FROM answers WHERE contract = ? AND review <= ?"
            " GROUP BY question",
            contract,
            review,
        )
        return {question: Answer.model_validate_json(body) for question, body, _ in rows}

    def _load(self, row: Row) -> SavedReview:
        fingerprints = json.loads(row["fingerprints"])
        answers = self._answers(row["contract"], row["id"])
        return SavedReview(
            contract=row["contract"],
            workflow=row["workflow"],
            answers=tuple(answers[id] for id in fingerprints if id in answers),
            fingerprints={id: each for id, each in fingerprints.items() if id in answers},
            usage=Usage.model_validate_json(row["usage"]),
            moves=MOVES.validate_json(row["moves"]),
        )


def _body(answer: Answer) -> str:
    return answer.model_dump_json(exclude={"position"})


def check_answers(contract: Contract, answers: Sequence[Answer]) -> None:
    text = contract.text
    for answer in answers:
        what = f"The answer to question {answer.question}"
        if (answer.status == "blocked") != (answer.answer is None):
            raise StoreError(f"{what} must be empty exactly when blocked, so nothing was saved.")
        if answer.status == "confirmed":
            raise StoreError(f"{what} can be confirmed only by a case, so nothing was saved.")
        check_evidence(text, answer.answer, answer.quotes, what=what)
        check_evidence(text, None, [answer.closest] if answer.closest else [], what=what)
        check_stated(contract, answer.kind, answer, what=what)
