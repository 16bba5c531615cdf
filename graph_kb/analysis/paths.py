"""The shortest chain of edges between two records, whichever way each edge points."""

from collections import defaultdict
from collections.abc import Collection

from graph_kb.loading.facts import standing_edges
from graph_kb.model.actions import Action
from graph_kb.model.graph import EDGE_TYPES, HEADINGS, Edge, EdgeType
from graph_kb.model.log import Entry
from graph_kb.store.protocol import View

_STEPS_BEFORE_READING_AHEAD = 16


def shortest_path(view: View, start: Entry, end: Entry) -> list[Edge] | None:
    """The fewest edges between two records, found by searching from both ends.

    The path passes through an algorithm or an action only where that is one of its ends.
    """
    ends = (start.record, end.record)
    types = set(EDGE_TYPES)
    if not any(record.type == "algorithm" for record in ends):
        types.remove("DERIVED_BY")
    if not any(isinstance(record, Action) for record in ends):
        types.remove("TARGETS")
    adjacency = _Adjacency(view, types)
    trails: list[dict[str, Edge | None]] = [{record.id: None} for record in ends]
    frontiers = [[record.id] for record in ends]
    while all(frontiers):
        side = len(frontiers[1]) < len(frontiers[0])
        if met := [id for id in frontiers[side] if id in trails[not side]]:
            return _back(trails[0], met[0])[::-1] + _back(trails[1], met[0])
        reached = []
        for edge, far in adjacency.leaving(frontiers[side]):
            if far not in trails[side]:
                trails[side][far] = edge
                reached.append(far)
        frontiers[side] = reached
    return None


def _back(trail: dict[str, Edge | None], id: str) -> list[Edge]:
    edges = []
    while edge := trail[id]:
        edges.append(edge)
        id = edge.source if edge.target == id else edge.target
    return edges


class _Adjacency:
    def __init__(self, view: View, types: Collection[EdgeType]) -> None:
        self._view, self._types = view, types
        self._loaded: set[str] = set()
        self._links: dict[str, list[tuple[Edge, str]]] = defaultdict(list)
        self._steps = 0

    def leaving(self, ids: list[str]) -> list[tuple[Edge, str]]:
        self._steps += 1
        if missing := set(ids) - self._loaded:
            self._load(missing)
        return [link for id in ids for link in sorted(self._links[id])]

    def _load(self, ids: set[str]) -> None:
        view = self._view
        if self._steps > _STEPS_BEFORE_READING_AHEAD:
            # This deep, the search is following a chain: fetch it whole, not a link at a time.
            chain = [*view.walk(ids, "DERIVED_FROM", "out"), *view.walk(ids, "DERIVED_FROM", "in")]
            ids = ids.union(*((edge.source, edge.target) for edge in chain)) - self._loaded
        self._loaded |= ids
        for heading in HEADINGS:
            for edge in standing_edges(view, view.edges(ids, self._types, heading)):
                self._links[edge.near(heading)].append((edge, edge.far(heading)))
