"""The file format: how a file is recognised, and its tables."""

import sqlite3
from pathlib import Path

from graph_kb.errors import StoreError
from graph_kb.model.versions import FORMAT_VERSION, RULES_VERSION
from graph_kb.store import rows

APPLICATION_ID = int.from_bytes(b"GrKB")

# A record's rowid is `revision << POSITION_BITS | position`, so rowid order is log order.
POSITION_BITS = 32

# Every format has these tables.
_LASTING = (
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
    """CREATE TABLE tokens (
        id TEXT PRIMARY KEY, secret_hash TEXT NOT NULL, actor TEXT NOT NULL,
        actor_kind TEXT NOT NULL, role TEXT NOT NULL, created_at TEXT NOT NULL, revoked_at TEXT)""",
    # Holds a row from a redaction's commit until the file has been rewritten without the text.
    "CREATE TABLE pending_scrub (id INTEGER PRIMARY KEY AUTOINCREMENT)",
)

# What is derived from the log, in this format or an earlier one.
_CACHED = ("cache", "verdicts", "keys", "claim_keys", "fingerprints", "word_places", "words")
_CACHE = (
    "CREATE TABLE cache (rules INTEGER NOT NULL)",
    f"INSERT INTO cache VALUES ({RULES_VERSION})",
    # A version holds from the revision `since`, up to but not including `until`.
    """CREATE TABLE verdicts (
        claim TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER,
        effective_kind TEXT NOT NULL, status TEXT NOT NULL, coherence TEXT NOT NULL,
        contested INTEGER NOT NULL, balance TEXT NOT NULL,
        support_citations INTEGER NOT NULL, support_live INTEGER NOT NULL,
        support_independent INTEGER NOT NULL, support_exact INTEGER NOT NULL,
        support_reports INTEGER NOT NULL, support_independent_at_most INTEGER NOT NULL,
        support_untraced INTEGER NOT NULL, support_notice_pending INTEGER NOT NULL,
        support_authorless INTEGER NOT NULL, support_unchecked INTEGER NOT NULL,
        refutation_citations INTEGER NOT NULL, refutation_live INTEGER NOT NULL,
        refutation_independent INTEGER NOT NULL, refutation_exact INTEGER NOT NULL,
        refutation_reports INTEGER NOT NULL, refutation_independent_at_most INTEGER NOT NULL,
        refutation_untraced INTEGER NOT NULL, refutation_notice_pending INTEGER NOT NULL,
        refutation_authorless INTEGER NOT NULL, refutation_unchecked INTEGER NOT NULL,
        last_supported_at TEXT NOT NULL, earned_state TEXT NOT NULL,
        authoritative_until TEXT, stale_at TEXT, support_date TEXT NOT NULL,
        succeeded INTEGER NOT NULL, lapsed INTEGER NOT NULL,
        PRIMARY KEY (claim, since)) WITHOUT ROWID""",
    "CREATE INDEX verdicts_by_revision ON verdicts (since)",
    "CREATE INDEX verdicts_contested ON verdicts (claim) WHERE contested = 1",
    """CREATE TABLE keys (
        key TEXT NOT NULL, record TEXT NOT NULL, revision INTEGER NOT NULL,
        PRIMARY KEY (key, record)) WITHOUT ROWID""",
    "CREATE TABLE fingerprints (record TEXT PRIMARY KEY, runs BLOB NOT NULL)",
    "CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'ascii')",
    "CREATE VIRTUAL TABLE word_places USING fts5vocab (words, instance)",
)


def not_ours(path: Path) -> StoreError:
    return StoreError(f"{path} is not a graph-kb store. Name another file; this one is untouched.")


def format_version(connection: sqlite3.Connection, path: Path) -> int:
    """The file's format, or 0 when it is empty. Refuses another program's file."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise not_ours(path)
    return int(version)


def holds_nothing(connection: sqlite3.Connection) -> bool:
    """Whether the file has no revision and no token."""
    return not connection.execute("SELECT 1 FROM sqlite_master").fetchall() or not (
        connection.execute("SELECT 1 FROM revisions UNION ALL SELECT 1 FROM tokens").fetchone()
    )


def is_current(connection: sqlite3.Connection, path: Path) -> bool:
    format, rules = format_version(connection, path), 0
    if format == FORMAT_VERSION:
        (rules,) = connection.execute("SELECT CAST(total(rules) AS INTEGER) FROM cache").fetchone()
    return rows.is_current(format, rules, path)


def create_tables(connection: sqlite3.Connection) -> None:
    for statement in _LASTING:
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    empty_cache(connection)


def empty_cache(connection: sqlite3.Connection) -> None:
    """Give the file today's format. The caller fills the cache in the same transaction."""
    for statement in (*(f"DROP TABLE IF EXISTS {table}" for table in _CACHED), *_CACHE):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
