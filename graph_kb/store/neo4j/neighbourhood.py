"""One statement that reads some records with nearly all that bears on them.

It saves round trips and nothing else: what it leaves out is read later, by the view's own
statements. So its limits and depths cannot change an answer.
"""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from graph_kb.model.graph import CITATION_EDGES, EDGE_TYPES, Edge, EdgeType, Heading
from graph_kb.model.log import Entry, Revision
from graph_kb.model.verdict import Verdict
from graph_kb.store.neo4j.database import Query, distinct
from graph_kb.store.neo4j.log import EACH_REVISION, HEADER
from graph_kb.store.neo4j.nodes import entry_of
from graph_kb.store.neo4j.schema import EACH_RECORD
from graph_kb.store.neo4j.view import CURRENT, OF_TYPE, type_names
from graph_kb.store.rows import DamagedError, read_revision, read_verdict

_MOST_RECORDS = 5_000
_MOST_CITATIONS = 1_000
_MOST_DEPENDENTS = 200

_NAMING: tuple[EdgeType, ...] = (
    *("QUOTES", "ATTRIBUTED_TO", "RESTS_ON", "DERIVED_BY"),
    *("RELIES_ON", "REPLACES", "TURN_OF", "TARGETS"),
)
# The edges into a record, in the groups that are read together or not at all.
_ACTING: tuple[EdgeType, ...] = ("TARGETS", "REPLACES")
_DEPENDING = tuple(type for type in EDGE_TYPES if type not in (*_ACTING, *CITATION_EDGES))
_GROUPS: tuple[tuple[Heading, tuple[EdgeType, ...]], ...] = (
    ("out", EDGE_TYPES),
    ("in", _ACTING),
    ("in", CITATION_EDGES),
    ("in", _DEPENDING),
)


class EdgeSet(NamedTuple):
    """All the edges of some types that leave or enter one record."""

    id: str
    heading: Heading
    types: tuple[EdgeType, ...]
    edges: list[Edge]


class Neighbourhood(NamedTuple):
    """What the statement found. Every change of policy is among the entries."""

    entries: dict[str, Entry]
    edge_sets: list[EdgeSet]
    verdicts: dict[str, Verdict]
    revisions: dict[int, Revision]


def _edges(pattern: str) -> str:
    return f"""[{pattern} WHERE e.revision <= $revision AND 'KBRecord' IN labels(far)
        | [type(e), far.id, e.via, e.revision]]"""


def _edges_in(types: Collection[EdgeType], most: str) -> str:
    """Null where there are too many. Neo4j knows their number without reading them."""
    names = type_names(types)
    return f"""CASE WHEN COUNT {{ (n)<-[:{names}]-() }} <= {most}
        THEN {_edges(f"(n)<-[e:{names}]-(far)")} END"""


@cache
def _statement(lineages: bool) -> str:
    upwards = type_names((*_NAMING, "DERIVED_FROM") if lineages else _NAMING)
    citing = type_names(CITATION_EDGES)
    return f"""
    CALL () {{ {EACH_RECORD} WHERE n.revision <= $revision RETURN collect(n) AS asked }}
    CALL () {{ {OF_TYPE} RETURN collect(n) AS policies }}
    CALL (asked) {{
        UNWIND asked AS n WITH n WHERE COUNT {{ (n)<-[:{citing}]-() }} <= $citations
        MATCH (n)<-[e:{citing}]-(evidence) WHERE e.revision <= $revision
        WITH evidence, e.via AS via
        MATCH (citation:KBRecord {{id: via}}) USING INDEX SEEK citation:KBRecord(id)
        RETURN collect(DISTINCT evidence) + collect(citation) AS cited }}
    CALL (asked, cited) {{
        UNWIND asked + cited AS n MATCH (n)-[:{upwards}*0..12]->(named)
        WITH DISTINCT named LIMIT {_MOST_RECORDS} RETURN collect(named) AS named }}
    CALL (named) {{
        UNWIND named AS n MATCH (n)<-[:{type_names(_ACTING)}*1..3]-(action)
        WITH DISTINCT action LIMIT {_MOST_RECORDS} RETURN collect(action) AS actions }}
    CALL (actions) {{
        UNWIND actions AS n MATCH (n)-[:{type_names(_NAMING)}]->(other)
        WITH DISTINCT other LIMIT {_MOST_RECORDS} RETURN collect(other) AS others }}
    CALL (asked, policies, named, actions, others) {{
        UNWIND asked + policies + named + actions + others AS n WITH DISTINCT asked, n
        WHERE 'KBRecord' IN labels(n) AND n.revision <= $revision
        WITH n, n IN asked AS was_asked
        RETURN collect(DISTINCT n.revision) AS numbers,
            collect(CASE n.type WHEN 'claim' THEN n.id END) AS claims,
            collect([
                properties(n),
                {_edges(f"(n)-[e:{type_names(EDGE_TYPES)}]->(far)")},
                {_edges_in(_ACTING, str(_MOST_RECORDS))},
                {_edges_in(CITATION_EDGES, "CASE WHEN was_asked THEN $citations ELSE 0 END")},
                {_edges_in(_DEPENDING, f"CASE WHEN was_asked THEN {_MOST_DEPENDENTS} ELSE 0 END")}
            ]) AS records }}
    CALL (claims) {{
        UNWIND claims AS wanted
        MATCH (v:KBVerdict {{claim: wanted}}) USING INDEX SEEK v:KBVerdict(claim)
        WHERE {CURRENT} RETURN collect(properties(v)) AS verdicts }}
    CALL (numbers) {{
        {EACH_REVISION.replace("$numbers", "numbers + [$revision]")}
        RETURN collect({HEADER}) AS headers }}
    RETURN records, verdicts, headers"""


def read_neighbourhood(
    query: Query, revision: int, ids: Collection[str], *, lineages: bool
) -> Neighbourhood:
    """With `lineages`, also their ancestors, and what is cited on the claims among them."""
    parameters = {
        "ids": distinct(ids),
        "revision": revision,
        "citations": _MOST_CITATIONS if lineages else 0,
        "type": "policy",
        "after": "",
    }
    ((records, verdicts, headers),) = query(_statement(lineages), parameters)
    revisions = {header["number"]: read_revision(header) for header in headers}
    found = Neighbourhood({}, [], {v["claim"]: read_verdict(v) for v in verdicts}, revisions)
    for node, *groups in records:
        if node["revision"] not in revisions:
            raise DamagedError(f"revision {node['revision']} is missing")
        id = node["id"]
        found.entries[id] = entry_of(node, revisions[node["revision"]])
        for (heading, types), rows in zip(_GROUPS, groups, strict=True):
            if rows is not None:
                found.edge_sets.append(EdgeSet(id, heading, types, _as_edges(id, heading, rows)))
    return found


def _as_edges(id: str, heading: Heading, rows: list[Any]) -> list[Edge]:
    if heading == "out":
        return [Edge(id, type, far, via, revision) for type, far, via, revision in rows]
    return [Edge(far, type, id, via, revision) for type, far, via, revision in rows]
