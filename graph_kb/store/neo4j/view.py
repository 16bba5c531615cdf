"""Reads of the graph and its verdicts at one revision.

Index hints are spelled out, since a plan made while the database was small is kept as it grows.
Without SEEK, a hint would let that plan scan the whole index for each id.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

from graph_kb.model.graph import EDGE_TYPES, Edge, EdgeType, Heading
from graph_kb.model.log import Entry, Revision
from graph_kb.model.scalars import format_time
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Verdict
from graph_kb.store.neo4j.database import Query, distinct, sendable
from graph_kb.store.neo4j.nodes import FOREVER, entry_of, sort_key
from graph_kb.store.neo4j.schema import EACH_RECORD
from graph_kb.store.rows import (
    RevisionCache,
    chunks,
    range_condition,
    read_verdict,
    unchecked_condition,
)

EACH_VERDICT = """UNWIND $ids AS wanted
    MATCH (v:KBVerdict {claim: wanted}) USING INDEX SEEK v:KBVerdict(claim)"""
EACH_FINGERPRINT = """UNWIND $ids AS wanted
    MATCH (f:KBFingerprint {record: wanted}) USING INDEX SEEK f:KBFingerprint(record)"""

# Cypher searches once from each start, so starts that share a chain would each walk all of it.
# A wider frontier than this moves one hop at a time instead.
_WIDEST_SEARCH = 32

CURRENT = "v.since <= $revision AND v.until > $revision"
_STATE = """CASE WHEN $now >= v.stale_at THEN 'stale'
    WHEN $now < v.authoritative_until THEN 'authoritative' ELSE v.earned_state END"""
OF_TYPE = """MATCH (n:KBRecord) USING INDEX SEEK n:KBRecord(type, id)
    WHERE n.type = $type AND n.id > $after AND n.revision <= $revision"""


def type_names(types: Collection[EdgeType]) -> str:
    """Relationship types cannot be parameters, so they are taken from the model's own table."""
    return "|".join(type for type in EDGE_TYPES if type in types)


def _arrow(inside: str, heading: Heading) -> str:
    return f"-[{inside}]->" if heading == "out" else f"<-[{inside}]-"


def _edges_at(node: str, types: Collection[EdgeType], heading: Heading) -> str:
    source, target = (node, "far") if heading == "out" else ("far", node)
    return f"""MATCH ({node}){_arrow(f"e:{type_names(types)}", heading)}(far)
        WHERE e.revision <= $revision AND {node}:KBRecord AND 'KBRecord' IN labels(far)
        RETURN {source}.id, type(e), {target}.id, e.via, e.revision"""


def search_from(type: EdgeType, heading: Heading) -> str:
    """Plans as a pruning breadth-first search, which visits each node once."""
    return f"""{EACH_RECORD} WITH n
        MATCH path = (n){_arrow(f":{type_names([type])}*0..", heading)}(near)
        WHERE all(step IN relationships(path) WHERE step.revision <= $revision)
        WITH DISTINCT near {_edges_at("near", [type], heading)}"""


class Neo4jView:
    def __init__(
        self, query: Query, revisions: Callable[[set[int]], dict[int, Revision]], revision: int
    ) -> None:
        self._query = query
        self._revisions = RevisionCache(revisions)
        self.revision = revision

    def _rows(self, statement: str, **parameters: Any) -> list[Any]:
        if not self.revision:
            return []
        return self._query(statement, {"revision": self.revision, **parameters})

    def _rows_for(self, ids: Collection[str], statement: str) -> list[Any]:
        pages = (self._rows(statement, ids=chunk) for chunk in chunks(distinct(ids), 20_000))
        return [row for page in pages for row in page]

    def preload(self, ids: Collection[str], *, lineages: bool = False) -> None:
        """This view keeps nothing. `CachingView` does."""

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        statement = f"{EACH_RECORD} WHERE n.revision <= $revision RETURN properties(n)"
        nodes = [node for (node,) in self._rows_for(ids, statement)]
        revisions = self._revisions.including({node["revision"] for node in nodes})
        return {node["id"]: entry_of(node, revisions[node["revision"]]) for node in nodes}

    def edges(
        self, ids: Collection[str], types: Collection[EdgeType], heading: Heading
    ) -> list[Edge]:
        if not types:
            return []
        statement = f"{EACH_RECORD} WITH n {_edges_at('n', types, heading)}"
        return list(map(Edge._make, self._rows_for(ids, statement)))

    def walk(self, ids: Collection[str], type: EdgeType, heading: Heading) -> list[Edge]:
        found: set[Edge] = set()
        frontier, seen = set(ids), set(ids)
        while len(frontier) > _WIDEST_SEARCH:
            step = self.edges(frontier, [type], heading)
            found.update(step)
            frontier = {edge.far(heading) for edge in step} - seen
            seen |= frontier
        return list(
            found.union(map(Edge._make, self._rows_for(frontier, search_from(type, heading))))
        )

    def ids(self, types: Collection[str], after: str = "", limit: int | None = None) -> list[str]:
        statement = f"{OF_TYPE} RETURN n.id ORDER BY n.type, n.id {_limit(limit)}"
        pages = (
            self._rows(statement, type=type, after=sendable(after), limit=limit)
            for type in distinct(types)
        )
        return sorted(id for page in pages for (id,) in page)[:limit]

    def count(self, types: Collection[str]) -> int:
        statement = f"UNWIND $types AS type {OF_TYPE.replace('$type', 'type')} RETURN count(n)"
        return sum(count for (count,) in self._rows(statement, types=distinct(types), after=""))

    def verdicts(self, claims: Collection[str]) -> dict[str, Verdict]:
        rows = self._rows_for(claims, f"{EACH_VERDICT} WHERE {CURRENT} RETURN properties(v)")
        return {node["claim"]: read_verdict(node) for (node,) in rows}

    def find_claims(
        self,
        where: ClaimFilter,
        now: datetime,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> dict[str, Verdict]:
        if where.ids is not None and not where.ids:
            return {}
        match, parameters = _matching(where, now)
        rank = " + ".join(f"{weight} * v.{name}" for name, weight in order.weights.items())
        if after:
            past = "v.sort_key > $key"
            match += (
                f" AND ({rank} > $rank OR {rank} = $rank AND {past})" if rank else f" AND {past}"
            )
            parameters |= {"rank": after[0], "key": sort_key(after[1])}
        key = f"{rank}, v.sort_key" if rank else "v.sort_key"
        statement = f"{match} WITH v ORDER BY {key} {_limit(limit)} RETURN properties(v)"
        rows = self._rows(statement, limit=limit, **parameters)
        return {node["claim"]: read_verdict(node) for (node,) in rows}

    def count_claims(self, where: ClaimFilter, now: datetime) -> int:
        match, parameters = _matching(where, now)
        return sum(count for (count,) in self._rows(f"{match} RETURN count(v)", **parameters))

    def records_by_key(self, keys: Collection[str]) -> dict[str, list[str]]:
        # The label and the property are from format 1, when only claims had keys.
        statement = """UNWIND $ids AS wanted
            MATCH (k:KBClaimKey {key: wanted}) USING INDEX SEEK k:KBClaimKey(key)
            WHERE k.revision <= $revision RETURN k.key, k.claim"""
        found = defaultdict(list)
        for key, id in self._rows_for(keys, statement):
            found[key].append(id)
        return dict(found)

    def fingerprints(self, ids: Collection[str]) -> dict[str, bytes]:
        return dict(self._rows_for(ids, f"{EACH_FINGERPRINT} RETURN f.record, f.runs"))


def _limit(limit: int | None) -> str:
    return "" if limit is None or limit >= FOREVER else "LIMIT $limit"


def _matching(where: ClaimFilter, now: datetime) -> tuple[str, dict[str, Any]]:
    parameters: dict[str, Any] = {"now": format_time(now)}
    if where.ids is None:
        match = """MATCH (v:KBVerdict) USING INDEX SEEK v:KBVerdict(sort_key)
            WHERE v.sort_key > '' AND"""
    else:
        match, parameters["ids"] = f"{EACH_VERDICT} WHERE", distinct(where.ids)
    conditions = [CURRENT]
    status = "CASE WHEN v.lapsed THEN 'active' ELSE v.status END"
    choices = {
        f"{_STATE} IN": where.epistemic_state,
        f"{status if where.lapsed_as_active else 'v.status'} IN": where.status,
        "v.coherence IN": where.coherence,
        "v.balance IN": where.balance,
        "v.effective_kind IN": where.kind,
    }
    tests = {
        **{test: None if among is None else distinct(among) for test, among in choices.items()},
        "v.succeeded =": None if where.include_succeeded else False,
        "v.contested =": where.contested,
        f"{range_condition('v.')} =": where.has_range,
        f"{unchecked_condition('v.')} =": where.has_unchecked,
        "v.support_independent >=": where.min_independent,
        "v.support_independent <=": where.max_independent,
    }
    for number, (test, value) in enumerate(tests.items()):
        if value is not None:
            conditions.append(f"{test} $value{number}")
            parameters[f"value{number}"] = value
    return f"{match} {' AND '.join(conditions)}", parameters
