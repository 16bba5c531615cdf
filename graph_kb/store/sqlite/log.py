"""Reads of the revisions, and of what each wrote."""

import sqlite3
from collections.abc import Collection, Generator, Iterator
from datetime import datetime
from typing import Any

from graph_kb.model.digests import StoredRecord
from graph_kb.model.findings import Finding
from graph_kb.model.graph import Edge
from graph_kb.model.log import Revision
from graph_kb.model.scalars import format_time
from graph_kb.model.verdict import VerdictVersion
from graph_kb.store.rows import misfiled_verdict, read_revision, unpack_manifest
from graph_kb.store.sqlite.database import Database, Query, json_list
from graph_kb.store.sqlite.schema import POSITION_BITS
from graph_kb.store.sqlite.view import EDGE, IDS, VERDICT, read_fields, verdict_of

HEADER_COLUMNS = ("number", "time", "actor", "actor_kind", "role", "dataset", "rules", "previous")
STORED_RECORD = """id, type, place, CAST(fields AS BLOB),
    CAST(salt AS BLOB), CAST(text_digest AS BLOB), CAST(digest AS BLOB)"""

_REVISION = f"SELECT hash, {', '.join(HEADER_COLUMNS)} FROM revisions"
_MISFILED_VERDICTS = """SELECT DISTINCT claim FROM (
        SELECT *, lead(since) OVER (PARTITION BY claim ORDER BY since) AS next FROM verdicts)
    WHERE until IS NOT next OR balance != CASE
        WHEN support_independent AND refutation_independent THEN 'mixed'
        WHEN support_independent THEN 'supported'
        WHEN refutation_independent THEN 'refuted' ELSE 'none' END"""


def read_stored_record(row: Any) -> StoredRecord:
    id, type, place, fields, salt, text_digest, digest = row
    revision, position = divmod(place, 1 << POSITION_BITS)
    return StoredRecord(
        id, type, revision, position, read_fields(fields), salt, text_digest, digest
    )


def _read_revision(row: Any) -> Revision:
    return read_revision(dict(zip(("hash", *HEADER_COLUMNS), row, strict=True)))


class Headers:
    """Reads revision headers, inside a transaction or out of one."""

    def __init__(self, query: Query) -> None:
        self._query = query

    def head(self) -> Revision | None:
        rows = self._query(f"{_REVISION} ORDER BY number DESC LIMIT 1", {})
        return _read_revision(rows[0]) if rows else None

    def revisions(self, numbers: Collection[int]) -> dict[int, Revision]:
        rows = self._query(f"{_REVISION} WHERE number IN {IDS}", {"ids": json_list(numbers)})
        return {row[1]: _read_revision(row) for row in rows}


class SQLiteLog(Headers):
    def __init__(self, database: Database) -> None:
        super().__init__(database.query)
        self._database = database

    def erasure_mark(self) -> object:
        return self.head()

    def revision_at(self, time: datetime) -> int:
        rows = self._query(
            "SELECT number FROM revisions WHERE time <= :time ORDER BY time DESC LIMIT 1",
            {"time": format_time(time)},
        )
        return int(rows[0][0]) if rows else 0

    def manifests(self, numbers: Collection[int]) -> dict[int, list[str]]:
        statement = f"SELECT number, manifest FROM revisions WHERE number IN {IDS}"
        rows = self._query(statement, {"ids": json_list(numbers)})
        return {number: unpack_manifest(manifest) for number, manifest in rows}

    def _versions(self, condition: str, **parameters: Any) -> list[VerdictVersion]:
        rows = self._query(
            f"SELECT claim, since, {VERDICT} FROM verdicts WHERE {condition} ORDER BY since, claim",
            parameters,
        )
        return [VerdictVersion(row[0], row[1], verdict_of(row[2:])) for row in rows]

    def verdict_history(self, claims: Collection[str], until: int) -> list[VerdictVersion]:
        return self._versions(
            f"claim IN {IDS} AND +since <= :last", ids=json_list(claims), last=until
        )

    def verdict_changes(self, after: int, until: int) -> list[VerdictVersion]:
        return self._versions("since > :after AND since <= :last", after=after, last=until)

    def shown_verdicts(self) -> dict[str, dict[str, Any]]:
        def read(connection: sqlite3.Connection) -> dict[str, dict[str, Any]]:
            rows = connection.execute("SELECT * FROM verdicts WHERE until IS NULL")
            names = [column[0] for column in rows.description]
            return {
                row[0]: {k: v for k, v in zip(names, row, strict=True) if v is not None}
                for row in rows
            }

        return self._database.read(read)

    def scan_records(self) -> Generator[StoredRecord, None, None]:
        for row in self._database.stream(f"SELECT {STORED_RECORD} FROM records ORDER BY place"):
            yield read_stored_record(row)

    def scan_edges(self) -> Iterator[Edge]:
        for row in self._database.stream(f"SELECT {EDGE} FROM edges e"):
            yield Edge._make(row)

    def revision_numbers(self) -> list[int]:
        return [n for (n,) in self._query("SELECT number FROM revisions ORDER BY number", {})]

    def is_staging(self) -> bool:
        return False

    def faults(self) -> Iterator[Finding]:
        for (problem,) in self._query("PRAGMA integrity_check", {}):
            if problem != "ok":
                yield Finding("STORE_DAMAGED", f"SQLite reports: {problem}.")
        for (claim,) in self._query(_MISFILED_VERDICTS, {}):
            yield misfiled_verdict(claim)
