"""Reads of the revisions, and of what each wrote."""

from collections.abc import Collection, Generator, Iterator
from datetime import datetime
from typing import Any

from graph_kb.model.digests import StoredRecord
from graph_kb.model.findings import Finding
from graph_kb.model.graph import EDGE_TYPES, NODE_LABELS, Edge
from graph_kb.model.log import Revision
from graph_kb.model.scalars import format_time
from graph_kb.model.verdict import VERDICT_COLUMNS, VerdictVersion
from graph_kb.store.neo4j.database import Database, Query, distinct
from graph_kb.store.neo4j.nodes import FOREVER, stored_record_of
from graph_kb.store.neo4j.staging import IS_STAGING
from graph_kb.store.neo4j.view import EACH_VERDICT, type_names
from graph_kb.store.rows import (
    DamagedError,
    misfiled_verdict,
    read_revision,
    read_verdict,
    unpack_manifest,
)

EACH_REVISION = """UNWIND $numbers AS wanted
    MATCH (r:KBRevision {number: wanted}) USING INDEX SEEK r:KBRevision(number)"""
_REVISIONS = """MATCH (r:KBRevision) USING INDEX SEEK r:KBRevision(number)
    WHERE r.number > 0"""
HEADER = "r {.number, .time, .actor, .actor_kind, .role, .dataset, .rules, .previous, .hash}"
NEWEST = f"""COLLECT {{ {_REVISIONS} WITH r, r.number AS number ORDER BY number DESC LIMIT 1
    RETURN [number, {HEADER}] }}"""
_ERASURES = "coalesce(COLLECT { MATCH (h:KBHead) RETURN h.erasures }[0], 0)"

_MISLABELLED = """MATCH (n:KBRecord)
    WHERE [label IN labels(n) WHERE label IN $all] <> [$labels[toStringOrNull(n.type)]]
    RETURN n.id"""
_MISLINKED = """MATCH (r:KBRevision)
    WHERE COLLECT { MATCH (r)-[:FOLLOWS]->(before:KBRevision) RETURN before.number }
        <> CASE r.number WHEN 1 THEN [] ELSE [toIntegerOrNull(r.number) - 1] END
    RETURN r.number"""
_MISFILED = """MATCH (v:KBVerdict) WITH v ORDER BY v.since
    WITH v.claim AS claim, collect(v) AS versions
    OPTIONAL MATCH (c:KBRecord {id: claim}) USING INDEX SEEK c:KBRecord(id)
    WITH claim, versions, c
    WHERE (
        any(i IN range(0, size(versions) - 1) WHERE
            coalesce(versions[i].until, 0) <> coalesce(versions[i + 1].since, $forever))
        OR any(v IN versions WHERE coalesce(v.balance, '') <> CASE
            WHEN v.support_independent > 0 AND v.refutation_independent > 0 THEN 'mixed'
            WHEN v.support_independent > 0 THEN 'supported'
            WHEN v.refutation_independent > 0 THEN 'refuted' ELSE 'none' END)
        OR c IS NOT NULL AND any(name IN $columns WHERE
            coalesce(c[name], '') <> coalesce(versions[-1][name], '')))
    RETURN claim"""


class Headers:
    """Reads revision headers, inside a transaction or out of one."""

    def __init__(self, query: Query) -> None:
        self._query = query
        # How many writes had erased text, when the head was last read.
        self.erasures = 0

    def head(self) -> Revision | None:
        ((header, self.erasures),) = self._query(f"RETURN {NEWEST}, {_ERASURES}", {})
        return self.head_from(header)

    def head_from(self, newest: list[Any]) -> Revision | None:
        """The head, from the value of `NEWEST`."""
        if not newest:
            return None
        number, header = newest[0]
        try:
            return read_revision(header)
        except DamagedError:
            # The statement may have caught a commit half applied. The next one waits for it.
            return self.revisions([number]).get(number)

    def revisions(self, numbers: Collection[int]) -> dict[int, Revision]:
        if not numbers:
            return {}
        rows = self._query(f"{EACH_REVISION} RETURN {HEADER}", {"numbers": list(numbers)})
        return {header["number"]: read_revision(header) for (header,) in rows}


class Neo4jLog(Headers):
    def __init__(self, database: Database) -> None:
        super().__init__(database.query)
        self._database = database

    def erasure_mark(self) -> object:
        """As it was when the head was last read, which is also when this store's views forget."""
        return self.erasures

    def revision_at(self, time: datetime) -> int:
        rows = self._query(
            """MATCH (r:KBRevision) USING INDEX SEEK r:KBRevision(time) WHERE r.time <= $time
            RETURN r.number ORDER BY r.time DESC LIMIT 1""",
            {"time": format_time(time)},
        )
        return int(rows[0][0]) if rows else 0

    def manifests(self, numbers: Collection[int]) -> dict[int, list[str]]:
        statement = f"{EACH_REVISION} RETURN r.number, r.manifest"
        rows = self._query(statement, {"numbers": list(numbers)})
        return {number: unpack_manifest(manifest) for number, manifest in rows}

    def _versions(self, match: str, **parameters: Any) -> list[VerdictVersion]:
        rows = self._query(
            f"{match} WITH v ORDER BY v.since, v.sort_key RETURN v.claim, v.since, properties(v)",
            parameters,
        )
        return [VerdictVersion(claim, since, read_verdict(node)) for claim, since, node in rows]

    def verdict_history(self, claims: Collection[str], until: int) -> list[VerdictVersion]:
        match = f"{EACH_VERDICT} WHERE v.since <= $last"
        return self._versions(match, ids=distinct(claims), last=until)

    def verdict_changes(self, after: int, until: int) -> list[VerdictVersion]:
        match = """MATCH (v:KBVerdict) USING INDEX SEEK v:KBVerdict(since)
            WHERE v.since > $after AND v.since <= $last"""
        return self._versions(match, after=after, last=until)

    def shown_verdicts(self) -> dict[str, dict[str, Any]]:
        columns = ", ".join(f".{name}" for name in VERDICT_COLUMNS)
        statement = f"MATCH (n:KBRecord {{type: 'claim'}}) RETURN n.id, n {{{columns}}}"
        return {
            id: {name: value for name, value in shown.items() if value is not None}
            for id, shown in self._database.stream(statement)
        }

    def scan_records(self) -> Generator[StoredRecord, None, None]:
        statement = "MATCH (n:KBRecord) WITH n ORDER BY n.revision, n.position RETURN properties(n)"
        for (properties,) in self._database.stream(statement):
            yield stored_record_of(properties)

    def scan_edges(self) -> Iterator[Edge]:
        statement = f"""MATCH (a:KBRecord)-[e:{type_names(EDGE_TYPES)}]->(b:KBRecord)
            RETURN a.id, type(e), b.id, coalesce(e.via, ''), e.revision"""
        for source, kind, target, via, revision in self._database.stream(statement):
            number = revision if type(revision) is int else 0
            yield Edge(str(source), kind, str(target), str(via), number)

    def revision_numbers(self) -> list[int]:
        return [
            number
            for (number,) in self._query(f"{_REVISIONS} RETURN r.number ORDER BY r.number", {})
        ]

    def is_staging(self) -> bool:
        return bool(self._query(f"RETURN {IS_STAGING}", {})[0][0])

    def faults(self) -> Iterator[Finding]:
        labels = {"labels": NODE_LABELS, "all": distinct(NODE_LABELS.values())}
        for id in self._lasting(_MISLABELLED, **labels):
            yield Finding("RECORD_CHANGED", "Its labels do not match its type.", str(id))
        for number in self._lasting(_MISLINKED):
            message = f"Revision {number} does not have one FOLLOWS edge, to the one before it."
            yield Finding("REVISION_CHANGED", message)
        verdicts = {"forever": FOREVER, "columns": list(VERDICT_COLUMNS)}
        for claim in self._lasting(_MISFILED, **verdicts):
            yield misfiled_verdict(str(claim))

    def _lasting(self, statement: str, **parameters: Any) -> list[Any]:
        """What a query finds each time. Once, it may only have crossed a commit."""
        found = [value for (value,) in self._query(statement, parameters)]
        for _ in range(3):
            if found:
                again = {str(value) for (value,) in self._query(statement, parameters)}
                found = [value for value in found if str(value) in again]
        return found
