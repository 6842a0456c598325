"""The schema. A released migration is never edited; a later one changes what it made.

Every row that holds or derives from a contract's words names that contract and goes with it,
which is what lets `forget` be the one exception to append-only history.
"""

from sqlite_utils import Database, Migrations

from corrigenda.memory import backfill

migrations = Migrations("corrigenda")

OWNER = "contract TEXT NOT NULL REFERENCES contracts(id) ON DELETE CASCADE"
SERIAL = "INTEGER PRIMARY KEY AUTOINCREMENT"


@migrations()
def m001_first_release(db: Database) -> None:
    tables = {
        "contracts": "id TEXT PRIMARY KEY, name TEXT NOT NULL, at TEXT NOT NULL,"
        " position INTEGER NOT NULL UNIQUE, layout TEXT NOT NULL, text TEXT NOT NULL",
        "files": f"hash TEXT PRIMARY KEY, {OWNER}",
        "tombstones": "contract TEXT NOT NULL, by TEXT NOT NULL, at TEXT NOT NULL",
        "lessons": "key TEXT PRIMARY KEY, body TEXT",
        "workflows": "number INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, body TEXT NOT NULL,"
        " question TEXT, change TEXT NOT NULL",
        "moves": f"workflow INTEGER NOT NULL REFERENCES workflows(number), {OWNER},"
        " body TEXT NOT NULL",
        "reviews": f"id {SERIAL}, {OWNER}, workflow INTEGER NOT NULL REFERENCES workflows(number),"
        " at TEXT NOT NULL, usage TEXT NOT NULL, moves TEXT NOT NULL",
        "answers": f"review INTEGER NOT NULL REFERENCES reviews(id) ON DELETE CASCADE, {OWNER},"
        " question TEXT NOT NULL, fingerprint TEXT NOT NULL, answer TEXT, status TEXT NOT NULL,"
        " confidence REAL NOT NULL, body TEXT NOT NULL, PRIMARY KEY (review, question)",
        "corrections": f"id {SERIAL}, {OWNER}, words TEXT NOT NULL, body TEXT NOT NULL,"
        " pending INTEGER NOT NULL, by TEXT NOT NULL, at TEXT NOT NULL",
        "decisions": "correction INTEGER PRIMARY KEY REFERENCES corrections(id) ON DELETE CASCADE,"
        f" {OWNER}, accepted INTEGER NOT NULL, by TEXT NOT NULL, at TEXT NOT NULL",
        "cases": f"id {SERIAL}, {OWNER}, question TEXT NOT NULL, body TEXT NOT NULL,"
        " correction INTEGER REFERENCES corrections(id) ON DELETE CASCADE",
        "withdrawals": "case_id INTEGER PRIMARY KEY REFERENCES cases(id) ON DELETE CASCADE,"
        f" {OWNER}, why TEXT NOT NULL, by TEXT NOT NULL, at TEXT NOT NULL",
        "outcomes": f"id {SERIAL}, case_id INTEGER NOT NULL REFERENCES cases(id) ON DELETE CASCADE,"
        f" {OWNER}, outcome TEXT NOT NULL, against TEXT NOT NULL, at TEXT NOT NULL",
        "cache": "contract TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL,"
        " PRIMARY KEY (contract, key)",
    }
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
    for name, columns in tables.items():
        db.execute(f"CREATE TABLE {name} ({columns})")
        if name not in ("lessons", "cache"):
            db.execute(f"CREATE TRIGGER {name}_no_update BEFORE UPDATE ON {name} {refuse}")
        if OWNER in columns:
            db.execute(f"CREATE INDEX {name}_contract ON {name} (contract)")
            db.execute(
                f"CREATE TRIGGER {name}_no_delete BEFORE DELETE ON {name}"
                f" WHEN EXISTS (SELECT 1 FROM contracts WHERE id = OLD.contract) {refuse}"
            )
    db.execute(f"CREATE TRIGGER workflows_no_delete BEFORE DELETE ON workflows {refuse}")
    for name, column in (
        ("workflows", "question"),
        ("moves", "workflow"),
        ("cases", "question"),
        ("outcomes", "case_id"),
    ):
        db.execute(f"CREATE INDEX {name}_{column} ON {name} ({column})")


@migrations()
def m002_values_and_sides(db: Database) -> None:
    db.execute("ALTER TABLE answers ADD COLUMN value TEXT")
    _history_table(db, "sides", "we_are TEXT NOT NULL, by TEXT NOT NULL, at TEXT NOT NULL")


@migrations()
def m003_originals(db: Database) -> None:
    # The bytes come last, so that SQLite reads the other columns without them.
    _history_table(
        db,
        "originals",
        "hash TEXT NOT NULL UNIQUE, at TEXT NOT NULL, format TEXT NOT NULL, data BLOB NOT NULL",
    )
    _history_table(db, "redlines", "by TEXT NOT NULL, at TEXT NOT NULL, points TEXT NOT NULL")


@migrations()
def m004_order_and_wordings(db: Database) -> None:
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
    case = "case_id INTEGER NOT NULL REFERENCES cases(id) ON DELETE CASCADE"
    signed = "by TEXT NOT NULL, at TEXT NOT NULL"

    # A case may now come back, so it has a row for each turn, and its last row is its state.
    db.execute("CREATE TABLE withdrawn_once AS SELECT * FROM withdrawals")
    db.execute("DROP TABLE withdrawals")
    _history_table(db, "withdrawals", f"{case}, state TEXT NOT NULL, why TEXT NOT NULL, {signed}")
    superseded = "why LIKE 'Superseded%'"
    db.execute(
        "INSERT INTO withdrawals (contract, case_id, state, why, by, at)"
        f" SELECT old.contract, case_id, iif({superseded} AND NOT EXISTS ("
        "  SELECT 1 FROM withdrawn_once JOIN cases later ON later.id = case_id"
        "  WHERE (later.contract, later.question) = (own.contract, own.question)"
        f"  AND later.id > own.id AND NOT {superseded} AND why NOT LIKE 'Set aside%'"
        " ), 'replaced', 'gone'), why, by, at"
        " FROM withdrawn_once old JOIN cases own ON own.id = case_id ORDER BY at, case_id"
    )
    db.execute("DROP TABLE withdrawn_once")
    _history_table(db, "reaffirmations", f"{case}, wording TEXT NOT NULL, {signed}")
    for name in ("withdrawals", "reaffirmations"):
        db.execute(f"CREATE INDEX {name}_case_id ON {name} (case_id)")

    db.execute("DROP TRIGGER cases_no_update")
    backfill.record_wordings(db)
    db.execute(f"CREATE TRIGGER cases_no_update BEFORE UPDATE ON cases {refuse}")

    db.execute(
        f"CREATE TABLE events (id {SERIAL}, kind TEXT NOT NULL, subject INTEGER NOT NULL,"
        f" {signed}, body TEXT)"
    )
    db.execute("CREATE INDEX events_subject ON events (kind, subject)")
    for action in ("update", "delete"):
        db.execute(f"CREATE TRIGGER events_no_{action} BEFORE {action} ON events {refuse}")
    backfill.record_events(db)
    within = "json_extract(NEW.{0}, '$.by'), json_extract(NEW.{0}, '$.at')".format
    for table, when, values in (
        ("workflows", "1", f"'change', NEW.number, {within('change')}"),
        ("cases", "1", f"'case', NEW.id, {within('body')}"),
        ("corrections", "NEW.pending", "'pending', NEW.id, NEW.by, NEW.at"),
        ("sides", "1", "'side', NEW.id, NEW.by, NEW.at"),
    ):
        db.execute(
            f"CREATE TRIGGER {table}_event AFTER INSERT ON {table} WHEN {when}"
            f" BEGIN INSERT INTO events (kind, subject, by, at) VALUES ({values}); END"
        )


@migrations()
def m005_accounts(db: Database) -> None:
    # A removed account keeps its row, with no role.
    db.execute(
        f"CREATE TABLE accounts (id {SERIAL}, key TEXT NOT NULL, name TEXT NOT NULL, role TEXT,"
        " stamp TEXT NOT NULL UNIQUE, password TEXT, token TEXT UNIQUE, email TEXT, issuer TEXT,"
        " subject TEXT, UNIQUE (issuer, subject))"
    )
    db.execute("CREATE UNIQUE INDEX accounts_key ON accounts (key) WHERE role IS NOT NULL")
    db.execute(
        f"CREATE TABLE account_changes (id {SERIAL}, name TEXT NOT NULL, what TEXT NOT NULL,"
        " by TEXT NOT NULL, at TEXT NOT NULL)"
    )
    for action in ("update", "delete"):
        db.execute(
            f"CREATE TRIGGER account_changes_no_{action} BEFORE {action} ON account_changes"
            " BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
        )
    ends = "ends REAL NOT NULL"
    db.execute(f"CREATE TABLE sessions (key TEXT PRIMARY KEY, stamp TEXT NOT NULL, {ends})")
    db.execute(f"CREATE TABLE guesses (target TEXT NOT NULL, address TEXT NOT NULL, {ends})")
    db.execute("ALTER TABLE corrections ADD COLUMN only_here INTEGER NOT NULL DEFAULT 0")


@migrations()
def m006_names_batches_and_search(db: Database) -> None:
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"

    # A review now lists its questions, and has a row only for an answer that differs from the last.
    db.execute("ALTER TABLE reviews ADD COLUMN fingerprints TEXT NOT NULL DEFAULT '{}'")
    db.execute("DROP TRIGGER reviews_no_update")
    db.execute(
        "UPDATE reviews SET fingerprints = (SELECT json_group_object(question, fingerprint) FROM"
        " (SELECT question, fingerprint FROM answers WHERE review = reviews.id ORDER BY rowid))"
    )
    db.execute(f"CREATE TRIGGER reviews_no_update BEFORE UPDATE ON reviews {refuse}")
    db.execute("DROP INDEX answers_contract")
    cell = "answer, status, confidence, value"
    for name, on in {
        "answers_contract": f"answers (contract, question, review, {cell})",
        "contracts_name": "contracts (name, position, id, at)",
        "cases_wording": "cases (question, json_extract(body, '$.wording'))",
        "cases_told": "cases (id) WHERE json_extract(body, '$.kind') = 'correction'"
        " OR json_extract(body, '$.seconds')",
        "cases_copied": "cases (id) WHERE json_extract(body, '$.copy_of')",
        "corrections_pending": "corrections (id) WHERE pending",
        "outcomes_against": "outcomes (case_id) WHERE against != '[]'",
    }.items():
        db.execute(f"CREATE INDEX {name} ON {on}")

    _history_table(db, "names", "name TEXT NOT NULL, by TEXT NOT NULL, at TEXT NOT NULL")

    db.execute(
        f"CREATE TABLE batches (id {SERIAL}, kind TEXT NOT NULL, by TEXT NOT NULL,"
        " at TEXT NOT NULL, stopped_by TEXT, dismissed INTEGER NOT NULL DEFAULT 0)"
    )
    db.execute(
        f"CREATE TABLE batch_files (id {SERIAL},"
        " batch INTEGER NOT NULL REFERENCES batches(id) ON DELETE CASCADE,"
        " contract TEXT REFERENCES contracts(id) ON DELETE CASCADE, file TEXT NOT NULL,"
        " fate TEXT NOT NULL, error TEXT NOT NULL DEFAULT '', moves TEXT NOT NULL DEFAULT '[]',"
        " moved INTEGER NOT NULL DEFAULT 0, workflow INTEGER NOT NULL DEFAULT 0)"
    )
    db.execute("CREATE INDEX batch_files_batch ON batch_files (batch, fate, moved)")
    db.execute("CREATE INDEX batch_files_contract ON batch_files (contract, fate)")

    # A row leaves the index by giving the words that it entered with, so what is indexed is
    # fixed here in the schema: the text, less ligatures and the marks that split a word unseen.
    plain = "text"
    for mark, letters in {
        **dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
        **dict.fromkeys((0xAD, 0x200B, 0x2060), ""),
    }.items():
        plain = f"replace({plain}, char({mark}), '{letters}')"
    db.execute(f"CREATE VIEW searched AS SELECT position, {plain} AS text FROM contracts")
    db.execute(
        "CREATE VIRTUAL TABLE search USING fts5(text, content = searched,"
        " content_rowid = position, tokenize = 'unicode61 remove_diacritics 2')"
    )
    db.execute(
        "CREATE TRIGGER contracts_index AFTER INSERT ON contracts BEGIN"
        " INSERT INTO search (rowid, text) SELECT * FROM searched WHERE position = NEW.position;"
        " END"
    )
    # A deletion only adds a note that holds the words again. Merging drops both.
    db.execute(
        "CREATE TRIGGER contracts_unindex BEFORE DELETE ON contracts BEGIN"
        " INSERT INTO search (search, rowid, text)"
        "  SELECT 'delete', * FROM searched WHERE position = OLD.position;"
        " INSERT INTO search (search) VALUES ('optimize');"
        " END"
    )
    db.execute("INSERT INTO search (search) VALUES ('rebuild')")


def _history_table(db: Database, name: str, columns: str) -> None:
    """Its rows belong to a contract, and go only with it."""
    refuse = "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
    db.execute(f"CREATE TABLE {name} (id {SERIAL}, {OWNER}, {columns})")
    db.execute(f"CREATE INDEX {name}_contract ON {name} (contract)")
    db.execute(f"CREATE TRIGGER {name}_no_update BEFORE UPDATE ON {name} {refuse}")
    db.execute(
        f"CREATE TRIGGER {name}_no_delete BEFORE DELETE ON {name}"
        f" WHEN EXISTS (SELECT 1 FROM contracts WHERE id = OLD.contract) {refuse}"
    )
