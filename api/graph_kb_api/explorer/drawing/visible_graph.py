"""The part of the graph that is on show. It reads only the edges of what it shows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graph_kb import Snapshot
from graph_kb.model.graph import CITATION_EDGES, EdgeType, Heading
from graph_kb.results import Direction
from graph_kb_api.explorer.unshown import unshown

MAX_NODES = 400
_LONGEST_PATH = 4
_WIDEST_SEARCH = 200

# Stored from the record to what it rests on; a citation is stored the other way round.
_UPSTREAM: tuple[EdgeType, ...] = (
    *("DERIVED_FROM", "RELIES_ON", "RESTS_ON", "QUOTES", "REPLACES", "ATTRIBUTED_TO", "DERIVED_BY"),
    "TURN_OF",
)
_ORDER = {type: rank for rank, type in enumerate((*CITATION_EDGES, *_UPSTREAM))}
LINEAGE: tuple[EdgeType, ...] = ("DERIVED_FROM", "RELIES_ON", "SUPPORTS", "REFUTES")


class Flow(NamedTuple):
    """An edge, turned to run from the origin towards the claim."""

    start: str
    end: str
    type: EdgeType
    via: str


class VisibleGraph:
    """The records shown around one focus. Each expands only away from the focus."""

    def __init__(self, snapshot: Snapshot, focus: str, directions: Sequence[Direction]) -> None:
        self._snapshot = snapshot
        self._flows: dict[tuple[str, Direction], list[Flow]] = {}
        self.shown: dict[str, Sequence[Direction]] = {focus: directions}
        self.is_capped = False

    def show(self, found: Iterable[tuple[str, Direction]]) -> list[str]:
        """Add records, up to the size limit. Returns the new ones."""
        added = []
        for id, direction in found:
            if id in self.shown:
                continue
            if len(self.shown) >= MAX_NODES:
                self.is_capped = True
                break
            self.shown[id] = [direction]
            added.append(id)
        return added

    def hidden(
        self, ids: Sequence[str], types: Iterable[EdgeType] = _ORDER
    ) -> list[tuple[str, Direction]]:
        """The neighbours of these shown records that are not shown, lineage first."""
        wanted, found = set(types), {}
        for direction in Direction:
            expandable = [id for id in ids if direction in self.shown[id]]
            for flow in self._load(expandable, direction):
                far = flow.start if direction is Direction.UPSTREAM else flow.end
                if flow.type in wanted and far not in self.shown:
                    found[far] = direction
        return list(found.items())

    def flows(self) -> list[Flow]:
        """Every edge between shown records."""
        self.hidden(list(self.shown))
        known = (flow for flows in self._flows.values() for flow in flows)
        return sorted({f for f in known if f.start in self.shown and f.end in self.shown})

    def path_to(self, id: str, origin: str) -> list[str] | None:
        """The records on the way from one record up to an origin, or None if that is far."""
        paths = {id: [id]}
        frontier = [id]
        for _ in range(_LONGEST_PATH):
            if origin in paths or len(frontier) > _WIDEST_SEARCH:
                break
            flows, frontier = self._load(frontier, Direction.UPSTREAM), []
            for flow in flows:
                if flow.start not in paths:
                    paths[flow.start] = [*paths[flow.end], flow.start]
                    frontier.append(flow.start)
        return paths.get(origin)

    def _load(self, ids: Sequence[str], direction: Direction) -> list[Flow]:
        if missing := [id for id in ids if (id, direction) not in self._flows]:
            is_up = direction is Direction.UPSTREAM
            along: Heading = "out" if is_up else "in"
            against: Heading = "in" if is_up else "out"
            resting = self._snapshot.edges(missing, _UPSTREAM, along)
            citing = self._snapshot.edges(missing, CITATION_EDGES, against)
            flows = [Flow(edge.target, edge.source, edge.type, edge.via) for edge in resting]
            flows += [Flow(edge.source, edge.target, edge.type, edge.via) for edge in citing]
            left_out = unshown(self._snapshot, {f.start if is_up else f.end for f in flows})
            flows = [f for f in flows if (f.start if is_up else f.end) not in left_out]
            self._flows.update({(id, direction): [] for id in missing})
            for flow in sorted(flows, key=lambda flow: (_ORDER[flow.type], flow)):
                self._flows[flow.end if is_up else flow.start, direction].append(flow)
        return [flow for id in ids for flow in self._flows[id, direction]]
