"""The file format: how a file is recognised, and the tables of each format."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

from graph_kb.errors import StoreError
from graph_kb.model.versions import FORMAT_VERSION

APPLICATION_ID = int.from_bytes(b"GrKB")

# A record's rowid is `revision << POSITION_BITS | position`, so rowid order is log order.
POSITION_BITS = 32

_FORMAT_1 = (
    """CREATE TABLE revisions (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, actor TEXT NOT NULL,
        actor_kind TEXT NOT NULL, role TEXT NOT NULL, dataset TEXT, rules INTEGER NOT NULL,
        previous TEXT NOT NULL, hash TEXT NOT NULL, manifest BLOB NOT NULL)""",
    "CREATE INDEX revisions_by_time ON revisions (time)",
    """CREATE TABLE records (
        place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, type TEXT NOT NULL,
        salt BLOB, text_digest BLOB, digest BLOB NOT NULL, fields TEXT NOT NULL)""",
    "CREATE INDEX records_by_type ON records (type, id)",
    # `via` is empty where the source states the edge itself.
    """CREATE TABLE edges (
        source TEXT NOT NULL, type TEXT NOT NULL, target TEXT NOT NULL, via TEXT NOT NULL,
        revision INTEGER NOT NULL, PRIMARY KEY (source, type, target, via)) WITHOUT ROWID""",
    "CREATE INDEX edges_by_target ON edges (target, type, revision)",
    # A version holds from the revision `since`, up to but not including `until`.
    """CREATE TABLE verdicts (
        claim TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER,
        effective_kind TEXT NOT NULL, status TEXT NOT NULL, coherence TEXT NOT NULL,
        contested INTEGER NOT NULL, balance TEXT NOT NULL,
        support_citations INTEGER NOT NULL, support_live INTEGER NOT NULL,
        support_independent INTEGER NOT NULL, support_exact INTEGER NOT NULL,
        refutation_citations INTEGER NOT NULL, refutation_live INTEGER NOT NULL,
        refutation_independent INTEGER NOT NULL, refutation_exact INTEGER NOT NULL,
        last_supported_at TEXT NOT NULL, earned_state TEXT NOT NULL,
        authoritative_until TEXT, stale_at TEXT, PRIMARY KEY (claim, since)) WITHOUT ROWID""",
    "CREATE INDEX verdicts_by_revision ON verdicts (since)",
    "CREATE INDEX verdicts_contested ON verdicts (claim) WHERE contested = 1",
    """CREATE TABLE claim_keys (
        key TEXT NOT NULL, claim TEXT NOT NULL, revision INTEGER NOT NULL,
        PRIMARY KEY (key, claim)) WITHOUT ROWID""",
    """CREATE VIRTUAL TABLE words USING fts5 (
        text, content = '', tokenize = 'porter unicode61 remove_diacritics 2')""",
    """CREATE TABLE tokens (
        id TEXT PRIMARY KEY, secret_hash TEXT NOT NULL, actor TEXT NOT NULL,
        actor_kind TEXT NOT NULL, role TEXT NOT NULL, created_at TEXT NOT NULL, revoked_at TEXT)""",
    # Holds a row from a redaction's commit until the file has been rewritten without the text.
    "CREATE TABLE pending_scrub (id INTEGER PRIMARY KEY AUTOINCREMENT)",
)

_FORMAT_2 = (
    # Verdicts from format 1 leave these empty: see `Verdict.from_columns`.
    "ALTER TABLE verdicts ADD COLUMN support_reports INTEGER",
    "ALTER TABLE verdicts ADD COLUMN support_independent_at_most INTEGER",
    "ALTER TABLE verdicts ADD COLUMN refutation_reports INTEGER",
    "ALTER TABLE verdicts ADD COLUMN refutation_independent_at_most INTEGER",
    "ALTER TABLE verdicts ADD COLUMN support_date TEXT",
    "ALTER TABLE verdicts ADD COLUMN succeeded INTEGER",
    "ALTER TABLE claim_keys RENAME TO keys",
    "ALTER TABLE keys RENAME COLUMN claim TO record",
    "CREATE TABLE fingerprints (record TEXT PRIMARY KEY, runs BLOB NOT NULL)",
    "DROP TABLE words",
    "CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'ascii')",
    "CREATE VIRTUAL TABLE word_places USING fts5vocab (words, instance)",
)

# The statements that give a file each format, from the one before. A released list is never edited.
TABLES: Mapping[int, Sequence[str]] = {1: _FORMAT_1, 2: _FORMAT_2}


def not_ours(path: Path) -> StoreError:
    return StoreError(f"{path} is not a graph-kb store. Name another file; this one is untouched.")


def format_version(connection: sqlite3.Connection, path: Path) -> int:
    """The file's format, or 0 when it is empty. Refuses what this release must not touch."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise not_ours(path)
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{path} has format {version}, and this graph-kb reads up to {FORMAT_VERSION}. "
            "Upgrade graph-kb to open it."
        )
    return int(version)


def holds_nothing(connection: sqlite3.Connection) -> bool:
    """Whether the file has no revision and no token."""
    return not connection.execute("SELECT 1 FROM sqlite_master").fetchall() or not (
        connection.execute("SELECT 1 FROM revisions UNION ALL SELECT 1 FROM tokens").fetchone()
    )


def put_format(connection: sqlite3.Connection, format: int) -> None:
    """Add one format's tables. The caller holds the write lock, so it is all or nothing."""
    for statement in TABLES[format]:
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {format}")
