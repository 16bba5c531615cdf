"""The statements of one write transaction."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from pydantic_core import to_json

from graph_kb.model.digests import StoredRecord, header_of
from graph_kb.model.graph import Edge
from graph_kb.model.log import Revision
from graph_kb.model.verdict import VERDICT_COLUMNS, Standing, Verdict
from graph_kb.store.protocol import View
from graph_kb.store.rows import chunks, pack_manifest
from graph_kb.store.sqlite.database import json_list
from graph_kb.store.sqlite.log import HEADER_COLUMNS, STORED_RECORD, Headers, read_stored_record
from graph_kb.store.sqlite.schema import POSITION_BITS
from graph_kb.store.sqlite.view import IDS, VERDICT, SQLiteView
from graph_kb.store.words import terms_of

_ROWS_PER_STATEMENT = 100


def _place(row: StoredRecord) -> int:
    return row.revision << POSITION_BITS | row.position


class SQLiteWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._headers = Headers(self._query)

    def _query(self, statement: str, parameters: Mapping[str, Any]) -> list[Any]:
        return self._connection.execute(statement, parameters).fetchall()

    def head(self) -> Revision | None:
        return self._headers.head()

    def view(self, revision: int) -> View:
        return SQLiteView(self._query, self._headers.revisions, revision)

    def _insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        """Many rows a statement. Any failure ends the transaction, so none needs its own undo."""
        for chunk in chunks(rows, _ROWS_PER_STATEMENT):
            values = ", ".join([f"({', '.join('?' * len(chunk[0]))})"] * len(chunk))
            statement = f"INSERT OR FAIL INTO {table} VALUES {values}"
            self._connection.execute(statement, list(chain.from_iterable(chunk)))

    def put_records(self, rows: Iterable[StoredRecord]) -> None:
        # A few at a time, so that their values are still in the processor's cache.
        for chunk in chunks(rows, _ROWS_PER_STATEMENT):
            self._insert(
                "records",
                [
                    (_place(r), r.id, r.type, r.salt, r.text_digest, r.digest, _json(r.fields))
                    for r in chunk
                ],
            )
            self._put_words(chunk)

    def _put_words(self, rows: Iterable[StoredRecord]) -> None:
        self._connection.executemany(
            "INSERT INTO words (rowid, text) VALUES (?, ?)",
            [(_place(row), terms) for row in rows if (terms := terms_of(row.type, row.fields))],
        )

    def index_words(self) -> None:
        stored = self._connection.execute(f"SELECT {STORED_RECORD} FROM records ORDER BY place")
        for chunk in chunks(map(read_stored_record, stored), 200):
            self._put_words(chunk)

    def _drop_words(self, rows: Iterable[StoredRecord]) -> None:
        """FTS5 must be told a row's terms. They are read back, since a newer stemmer may differ."""
        held: dict[int, list[str]] = defaultdict(list)
        for place, term in self._query(
            f"SELECT doc, term FROM word_places WHERE doc IN {IDS} ORDER BY doc, offset",
            {"ids": json_list(map(_place, rows))},
        ):
            held[place].append(term)
        self._connection.executemany(
            "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)",
            [(place, " ".join(terms)) for place, terms in held.items()],
        )
        # A deletion only marks the words: merging the index is what drops them.
        self._query("INSERT INTO words (words) VALUES ('optimize')", {})

    def put_edges(self, edges: Iterable[Edge]) -> None:
        self._insert(
            "edges",
            (
                (source, type, target, "" if via == source else via, revision)
                for source, type, target, via, revision in edges
            ),
        )

    def put_verdicts(self, revision: int, verdicts: Mapping[str, Verdict]) -> None:
        self._query(
            f"UPDATE verdicts SET until = :revision WHERE claim IN {IDS} AND until IS NULL",
            {"revision": revision, "ids": json_list(verdicts)},
        )
        values = ", ".join(f":{name}" for name in VERDICT_COLUMNS)
        self._connection.executemany(
            f"INSERT INTO verdicts (claim, since, {VERDICT}) VALUES (:claim, :since, {values})",
            ({"claim": id, "since": revision, **v.to_columns()} for id, v in verdicts.items()),
        )

    def put_marks(
        self,
        standings: Iterable[tuple[str, Mapping[str, Standing]]],
        retractions: Iterable[tuple[Edge, bool]],
    ) -> None:
        """Nobody queries this store directly, so it keeps none."""

    def put_keys(self, revision: int, keys: Iterable[tuple[str, str]]) -> None:
        self._insert("keys", ((key, id, revision) for key, id in sorted(keys)))

    def put_fingerprints(self, fingerprints: Mapping[str, bytes]) -> None:
        self._connection.executemany("INSERT INTO fingerprints VALUES (?, ?)", fingerprints.items())

    def put_revision(self, revision: Revision, manifest: Sequence[str]) -> None:
        columns = (*HEADER_COLUMNS, "hash", "manifest")
        row = {"dataset": None, **header_of(revision), "hash": revision.hash}
        self._query(
            f"INSERT INTO revisions ({', '.join(columns)}) VALUES (:{', :'.join(columns)})",
            row | {"manifest": pack_manifest(manifest)},
        )

    def erase(self, ids: Collection[str]) -> None:
        named = {"ids": json_list(ids)}
        found = self._query(f"SELECT {STORED_RECORD} FROM records WHERE id IN {IDS}", named)
        rows = [read_stored_record(row) for row in found]
        self._drop_words(rows)
        self._connection.executemany(
            "UPDATE records SET fields = ?, salt = NULL, text_digest = ? WHERE id = ?",
            [
                (_json(row.fields), row.text_digest, row.id)
                for row in map(StoredRecord.erased, rows)
            ],
        )
        for table in ("keys", "fingerprints"):
            self._query(f"DELETE FROM {table} WHERE record IN {IDS}", named)
        self._query("INSERT INTO pending_scrub DEFAULT VALUES", {})


def _json(fields: Mapping[str, Any]) -> str:
    return to_json(fields).decode()
