import sqlite3

import pytest

from corrigenda import Answer, Contract, Quote
from corrigenda.core.cases import Case
from corrigenda.core.errors import StoreError
from corrigenda.memory.reviews import SavedReview
from corrigenda.memory.store import Store

CONTRACT = Contract(text="🔒 The Recipient shall not disclose it.")
REAL = Quote(text="shall not disclose", start=16, end=34)


@pytest.fixture
def store(scripted):
    scripted.workspace.workflow()
    scripted.add(CONTRACT)
    return scripted.workspace.store


def review(**second):
    good = {"answer": "no", "status": "passed", "confidence": 1, "quotes": (REAL,)}
    answers = (
        Answer(question=1, id="a", **good),
        Answer(question=2, **{"id": "b"} | good | second),
    )
    fingerprints = {"a": "f", "b": "f"}
    return SavedReview(contract=CONTRACT.id, workflow=1, answers=answers, fingerprints=fingerprints)


def test_a_review_comes_back_as_it_was_saved_and_earlier_ones_stay(store):
    store.reviews.save(review())
    store.reviews.save(review(answer="yes"))
    assert store.reviews.history(CONTRACT.id) == [review(), review(answer="yes")]
    assert store.reviews.latest(CONTRACT.id) == review(answer="yes")


FALSE_QUOTES = [
    Quote(text="shall now disclose", start=16, end=34),
    Quote(text="shall not disclose", start=17, end=35),
    Quote(text="it", start=-3, end=-1),
    Quote(text="it.", start=35, end=99),
    Quote(text="", start=3, end=3),
    Quote(text=" ", start=1, end=2),
]


@pytest.mark.parametrize(
    "fault",
    [
        *({"quotes": (REAL, quote)} for quote in FALSE_QUOTES),
        {"quotes": ()},
        {"answer": "not mentioned", "quotes": (), "closest": FALSE_QUOTES[0]},
        {"status": "blocked"},
        {"status": "confirmed"},
    ],
)
def test_a_direct_write_of_an_unsound_answer_saves_none_of_the_review(store, fault):
    with pytest.raises(StoreError, match=r"question 2.*nothing was saved"):
        store.reviews.save(review(**fault))
    assert store.reviews.latest(CONTRACT.id) is None


def test_a_failure_in_mid_write_leaves_no_part_of_the_review(store):
    with pytest.raises(StoreError):
        store.reviews.save(review(id="a"))
    assert store.db.value("SELECT count(*) FROM reviews") == 0


@pytest.mark.parametrize("quotes", [(), (FALSE_QUOTES[0],)])
def test_a_case_is_checked_like_an_answer(store, quotes):
    with pytest.raises(StoreError, match="nothing was saved"):
        store.cases.add(Case(id=1, contract=CONTRACT.id, question="a", answer="no", quotes=quotes))


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE answers SET answer = 'yes'",
        "UPDATE contracts SET text = 'x'",
        "DELETE FROM reviews",
        "DELETE FROM workflows",
    ],
)
def test_history_cannot_be_rewritten(store, sql):
    store.reviews.save(review())
    with pytest.raises(StoreError, match="append-only"):
        store.db.execute(sql)


def test_a_files_bytes_find_its_contract_whatever_a_later_extractor_reads(store):
    first = store.contracts.add(Contract(text="As first extracted.", file_hash="abc"))
    assert store.contracts.add(Contract(text="As better extracted.", file_hash="abc")) == first


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "newer.db"
    Store(path).db.close()
    db = sqlite3.connect(path, isolation_level=None)
    db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('corrigenda', 'm999')")
    db.close()
    before = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(StoreError, match="newer release"):
        Store(path)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "junk.db"
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"junk\.db.*Restore a backup"):
        Store(path)
    assert path.read_bytes() == b"not a database" * 100
