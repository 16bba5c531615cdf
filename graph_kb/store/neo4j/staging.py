"""Writes a batch that is too large for one transaction, in several, before it is published.

Staged rows carry a revision's number above the head, so no view sees them. The transaction that
holds the write lock publishes them all at once, by adding the revision's node. If it never does,
the next writer deletes them.

A writer can lose the lock without knowing it. So each staging transaction first locks the writer's
own `KBStaging` node, and a writer that takes over deletes that node before anything else.
"""

from collections.abc import Callable
from typing import TypeVar
from uuid import uuid4

from graph_kb.errors import StoreError
from graph_kb.model.graph import EDGE_TYPES
from graph_kb.store.neo4j.database import Database, Query, commit, query_in
from graph_kb.store.neo4j.view import type_names
from graph_kb.store.rows import chunks

_T = TypeVar("_T")

IS_STAGING = "EXISTS { MATCH (:KBStaging) }"

_OWN = "MATCH (s:KBStaging {token: $token})"
_STAGED_EDGES = f"""MATCH (:KBRecord)-[e:{type_names(EDGE_TYPES)}]->(:KBRecord)
    WHERE e.revision > $head RETURN elementId(e)"""
# Fingerprints come first, since only their records tell their revision.
_STAGED_NODES = (
    """MATCH (f:KBFingerprint) WITH f
    MATCH (n:KBRecord {id: f.record}) USING INDEX SEEK n:KBRecord(id)
    WHERE n.revision > $head RETURN elementId(f)""",
    "MATCH (v:KBVerdict) WHERE v.since > $head RETURN elementId(v)",
    "MATCH (k:KBClaimKey) WHERE k.revision > $head RETURN elementId(k)",
    "MATCH (w:KBWords) WHERE w.revision > $head RETURN elementId(w)",
    "MATCH (n:KBRecord) WHERE n.revision > $head RETURN elementId(n)",
)
_DELETE_EDGES = "UNWIND $ids AS id MATCH ()-[e]->() WHERE elementId(e) = id DELETE e"
_DELETE_NODES = "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id DETACH DELETE n"


class Staging:
    """One writer's staging. `locked` runs a statement in the transaction that holds the lock."""

    def __init__(self, database: Database, locked: Query, head: int) -> None:
        self._database, self._locked, self._head = database, locked, head
        self._token = {"token": uuid4().hex}
        self.begun = False

    def begin(self) -> None:
        if self.begun:
            return
        self._database.update("MERGE (:KBStaging {token: $token})", self._token)
        # This fails if the lock was lost. If it was not, every later writer will see the node.
        self._locked("RETURN 1", {})
        self.begun = True

    def run(self, work: Callable[[Query], _T]) -> _T:
        """Do some work in a transaction of its own, and commit it."""
        self.begin()
        # An idle connection might be closed, and the lock lost with it.
        self._locked("RETURN 1", {})
        with self._database.transaction() as transaction:
            query = query_in(transaction)
            # Twice, since the node may be deleted while the first statement waits for its lock.
            query(f"{_OWN} SET s.token = $token", self._token)
            if not query(f"{_OWN} RETURN 1", self._token):
                raise StoreError(
                    f"Another writer took over {self._database.url}, and nothing was written. "
                    "Write the batch again."
                )
            result = work(query)
            commit(transaction)
        return result

    def publish(self) -> None:
        """Call it last in the locked transaction."""
        if self.begun:
            self._locked(f"{_OWN} DELETE s", self._token)

    def clear(self) -> None:
        """Delete all that was staged and never published, by this writer or by another."""
        others = "MATCH (s:KBStaging) WHERE s.token <> $token DELETE s"
        self.run(lambda query: query(others, self._token))
        self._delete(_STAGED_EDGES, _DELETE_EDGES)
        for staged in _STAGED_NODES:
            self._delete(staged, _DELETE_NODES)
        self.run(lambda query: query(f"{_OWN} DELETE s", self._token))
        self.begun = False

    def empty_cache(self) -> None:
        for label in ("KBVerdict", "KBClaimKey", "KBFingerprint", "KBWords"):
            self._delete(f"MATCH (n:{label}) RETURN elementId(n)", _DELETE_NODES)

    def _delete(self, staged: str, delete: str) -> None:
        found = [id for (id,) in self._database.update(staged, {"head": self._head})]
        for ids in chunks(found, 10_000):

            def delete_some(query: Query, ids: list[str] = ids) -> None:
                query(delete, {"ids": ids})

            self.run(delete_some)
