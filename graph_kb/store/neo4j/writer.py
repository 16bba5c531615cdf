"""One write: its rows are gathered, and sent in as few statements as their size allows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from graph_kb.errors import refusal
from graph_kb.model.digests import StoredRecord, header_of
from graph_kb.model.findings import Finding
from graph_kb.model.graph import Edge
from graph_kb.model.log import Revision
from graph_kb.model.verdict import Standing, Verdict
from graph_kb.store.neo4j.cache import CachingView
from graph_kb.store.neo4j.changes import Changes
from graph_kb.store.neo4j.database import Query
from graph_kb.store.neo4j.log import Headers
from graph_kb.store.neo4j.nodes import FOREVER, properties_of, stored_record_of
from graph_kb.store.neo4j.schema import EACH_RECORD, violations
from graph_kb.store.neo4j.staging import Staging
from graph_kb.store.neo4j.view import EACH_FINGERPRINT, Neo4jView
from graph_kb.store.protocol import View
from graph_kb.store.rows import chunks, pack_manifest

# A batch that weighs more is staged, this much in each transaction. See `Changes.weight`.
MOST_WEIGHT = 20_000


class Neo4jWriter:
    """`query` runs in the transaction that holds the write lock. Call `finish` before it commits.

    Only new nodes and edges may be staged. What changes a published node waits for `finish`.
    """

    def __init__(self, query: Query, head: Revision | None, staging: Staging) -> None:
        self._query, self._head, self._staging = query, head, staging
        self._headers = Headers(query)
        self._changes = Changes()
        self._may_stage = True
        self._new: set[str] = set()
        self._depths: dict[str, int] = {}
        # The evidence that the integrity queries must check, and that which was given a parent.
        self._touched: set[str] = set()
        self._amended: set[str] = set()
        self._later_verdicts: list[tuple[str, int, Verdict]] = []
        self._later_standings: list[tuple[str, Mapping[str, Standing]]] = []
        self._later_retractions: list[tuple[Edge, bool]] = []
        self._later_revisions: list[dict[str, Any]] = []
        self._later_erasures: list[str] = []
        self.written: list[Revision] = []

    @property
    def erases(self) -> bool:
        return bool(self._later_erasures)

    def head(self) -> Revision | None:
        return self._head

    def view(self, revision: int) -> View:
        if not self.written:
            return CachingView(self._query, self._headers.revisions, revision)
        # Rows that go into this transaction could not be seen by one that stages.
        self._may_stage = self._staging.begun
        self._send()
        own = {each.number: each for each in self.written}
        return Neo4jView(
            self._query, lambda numbers: self._headers.revisions(numbers) | own, revision
        )

    def put_records(self, rows: Iterable[StoredRecord]) -> None:
        for row in rows:
            self._changes.add_record(row)
            self._new.add(row.id)
            if "derivation" in row.fields:
                self._touched.add(row.id)
            self._send_if_full()

    def put_edges(self, edges: Iterable[Edge]) -> None:
        written_parents = []
        for edge in edges:
            self._changes.edges.append(edge)
            if edge.type == "DERIVED_FROM" and edge.via == edge.source:
                written_parents.append(edge)
            elif edge.type == "DERIVED_FROM":
                self._amended.add(edge.source)
            self._send_if_full()
        self._deepen(written_parents)

    def _deepen(self, edges: Collection[Edge]) -> None:
        """Set the depths of some evidence, given all its parent edges."""
        children = {edge.source for edge in edges}
        above = {edge.target for edge in edges} - children
        known = {id: self._depths[id] for id in above if id in self._depths}
        for ids in chunks(above - self._new - known.keys(), 20_000):
            statement = f"{EACH_RECORD} WHERE n.depth > 0 RETURN n.id, n.depth"
            known.update(self._query(statement, {"ids": ids}))
        for id, depth in _depths_of(edges, known).items():
            self._depths[id] = depth
            self._changes.set_properties(id, {"depth": depth})
            self._send_if_full()
        self._touched |= children

    def put_verdicts(self, revision: int, verdicts: Mapping[str, Verdict]) -> None:
        for claim, verdict in verdicts.items():
            if claim in self._new:
                self._changes.add_verdict(claim, revision, verdict)
                self._send_if_full()
            else:
                self._later_verdicts.append((claim, revision, verdict))

    def put_marks(
        self,
        standings: Iterable[tuple[str, Mapping[str, Standing]]],
        retractions: Iterable[tuple[Edge, bool]],
    ) -> None:
        for claim, own in standings:
            if claim in self._new:
                self._changes.add_standings(claim, own)
                self._send_if_full()
            else:
                self._later_standings.append((claim, own))
        self._later_retractions += retractions

    def put_keys(self, revision: int, keys: Iterable[tuple[str, str]]) -> None:
        for key, id in keys:
            self._changes.keys.append((key, id, revision))
            self._send_if_full()

    def put_fingerprints(self, fingerprints: Mapping[str, bytes]) -> None:
        for id, runs in fingerprints.items():
            self._changes.add_fingerprint(id, runs)
            self._send_if_full()

    def put_revision(self, revision: Revision, manifest: Sequence[str]) -> None:
        node = {**header_of(revision), "hash": revision.hash, "manifest": pack_manifest(manifest)}
        self._later_revisions.append(node)
        self.written.append(revision)

    def erase(self, ids: Collection[str]) -> None:
        self._later_erasures += ids

    def finish(self) -> None:
        """Send the rest, and have the database itself check the lineage that was touched."""
        if self._staging.begun:
            self._send()
        self._may_stage = False
        for claim, revision, verdict in self._later_verdicts:
            self._changes.add_verdict(claim, revision, verdict)
            self._send_if_full()
        for claim, own in self._later_standings:
            self._changes.add_standings(claim, own)
            self._send_if_full()
        self._changes.retractions += self._later_retractions
        for node in self._later_revisions:
            self._changes.revisions.append(node)
            self._send_if_full()
        self._send()
        self._deepen_amended()
        self._erase()
        if findings := list(violations(self._query, self._touched)):
            self._refuse(findings)
        self._staging.publish()

    def _send_if_full(self) -> None:
        if self._changes.weight >= MOST_WEIGHT:
            self._send()

    def _send(self) -> None:
        changes, self._changes = self._changes, Changes()
        if not changes.weight:
            return
        if not (
            self._staging.run(changes.write) if self._may_stage else changes.write(self._query)
        ):
            self._refuse_dangling(changes.edges)

    def _deepen_amended(self) -> None:
        """An amendment can deepen stored evidence, and with it all that is derived from that."""
        view = Neo4jView(self._query, self._headers.revisions, FOREVER)
        moved = self._amended.union(
            e.source for e in view.walk(self._amended, "DERIVED_FROM", "in")
        )
        self._deepen(view.edges(moved, ["DERIVED_FROM"], "out"))
        self._send()

    def _erase(self) -> None:
        if not self.erases:
            return
        named = {"ids": self._later_erasures}
        for (node,) in self._query(f"{EACH_RECORD} RETURN properties(n)", named):
            row = stored_record_of(node)
            # Setting a property to null removes it.
            emptied = dict.fromkeys(properties_of(row))
            self._changes.set_properties(row.id, emptied | properties_of(row.erased()))
        self._send()
        self._query("MATCH (k:KBClaimKey) WHERE k.claim IN $ids DELETE k", named)
        self._query(f"{EACH_FINGERPRINT} DELETE f", named)
        self._query("MATCH (w:KBWords) WHERE w.record IN $ids DELETE w", named)
        self._query("MATCH (h:KBHead) SET h.erasures = coalesce(h.erasures, 0) + 1", {})

    def _refuse_dangling(self, edges: list[Edge]) -> None:
        ends = {id for edge in edges for id in (edge.source, edge.target)}
        found = self._query(f"{EACH_RECORD} RETURN n.id", {"ids": list(ends)})
        lost = ends.difference(id for (id,) in found)
        self._refuse(
            [
                Finding(
                    "MISSING_PARENT" if edge.type == "DERIVED_FROM" else "MISSING_REFERENCE",
                    f"Its {edge.type} edge names {id!r}, which is not stored.",
                    edge.via,
                )
                for edge in edges
                for id in lost & {edge.source, edge.target}
            ]
        )

    def _refuse(self, findings: list[Finding]) -> None:
        raise refusal(findings, self._head.number if self._head else 0)


def _depths_of(edges: Collection[Edge], known: Mapping[str, int]) -> dict[str, int]:
    """The children's depths, given all their parent edges. Those on or under a cycle get none.

    Each node's `depth` is kept above its parents', which makes the cycle query linear.
    """
    waiting = Counter(edge.source for edge in edges)
    children = defaultdict(list)
    for edge in edges:
        children[edge.target].append(edge.source)
    depths = {id: known.get(id, 0) for id in children if id not in waiting}
    settled = list(depths)
    for parent in settled:
        for child in children.get(parent, ()):
            depths[child] = max(depths.get(child, 0), depths[parent] + 1)
            waiting[child] -= 1
            if not waiting[child]:
                settled.append(child)
    return {id: depths[id] for id, unsettled in waiting.items() if not unsettled}


class Neo4jCacheWriter:
    """Replaces all that is derived from the log. It is as large as the store, so it is staged."""

    def __init__(self, staging: Staging) -> None:
        self._staging, self._changes = staging, Changes()
        self._newest: dict[str, Verdict] = {}

    def _room(self) -> Changes:
        if self._changes.weight >= MOST_WEIGHT:
            self._staging.run(self._changes.write)
            self._changes = Changes()
        return self._changes

    def put_words(self, rows: Iterable[StoredRecord]) -> None:
        for row in rows:
            self._room().add_words(row)

    def put_verdicts(self, revision: int, verdicts: Mapping[str, Verdict]) -> None:
        for claim, verdict in verdicts.items():
            self._room().add_verdict(claim, revision, verdict, show=False)
        self._newest.update(verdicts)

    def put_marks(
        self,
        standings: Iterable[tuple[str, Mapping[str, Standing]]],
        retractions: Iterable[tuple[Edge, bool]],
    ) -> None:
        for claim, own in standings:
            self._room().add_standings(claim, own)
        for retraction in retractions:
            self._room().retractions.append(retraction)

    def put_keys(self, revision: int, keys: Iterable[tuple[str, str]]) -> None:
        for key, id in keys:
            self._room().keys.append((key, id, revision))

    def put_fingerprints(self, fingerprints: Mapping[str, bytes]) -> None:
        for id, runs in fingerprints.items():
            self._room().add_fingerprint(id, runs)

    def finish(self) -> None:
        """Claims' nodes change last, so that after a kill they still tell the earlier counts."""
        for claim, verdict in self._newest.items():
            self._room().set_properties(claim, verdict.to_columns())
        self._staging.run(self._changes.write)
        self._staging.publish()
