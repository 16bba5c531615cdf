"""Ancestors and descendants of evidence. Sets are walked, never paths."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from operator import attrgetter

from graph_kb.algorithms.graphs import ancestors_first, distances
from graph_kb.loading.facts import standing_edges
from graph_kb.model.graph import COUNTED_EDGES, Heading
from graph_kb.store.protocol import View


class Direction(StrEnum):
    """Towards the parents, or towards the children."""

    UPSTREAM = auto()
    DOWNSTREAM = auto()


@dataclass(frozen=True)
class Lineage:
    """The ancestors or descendants of `start`.

    `depths` has each record within reach once, nearest first, then by id; not the start.
    """

    start: str
    direction: Direction
    depths: Mapping[str, int]
    truncated: bool
    _next: Mapping[str, Sequence[str]] = field(repr=False)

    def __len__(self) -> int:
        return len(self.depths)

    def next_from(self, id: str) -> list[str]:
        """The records one step further in this direction."""
        return sorted(self._next.get(id, ()))

    @property
    def roots(self) -> list[str]:
        """Those with no parents."""
        upstream = self.direction is Direction.UPSTREAM
        return [id for id in self.depths if id not in self._next] if upstream else []

    @property
    def path_count(self) -> int:
        """Distinct paths of one step or more from the start, whatever the depth limit."""
        paths: dict[str, int] = {}
        for id in ancestors_first([self.start], lambda id: self._next.get(id, ())):
            paths[id] = sum(1 + paths[following] for following in self._next.get(id, ()))
        return paths[self.start]


def trace_lineages(
    view: View, ids: Collection[str], direction: Direction, max_depth: int | None
) -> dict[str, Lineage]:
    heading: Heading = "out" if direction is Direction.UPSTREAM else "in"
    starts = [id for id, entry in view.entries(ids).items() if entry.record.type == "evidence"]
    following: dict[str, list[str]] = defaultdict(list)
    edges = standing_edges(view, view.walk(starts, "DERIVED_FROM", heading))
    ends = attrgetter("source", "target") if heading == "out" else attrgetter("target", "source")
    # An amendment may state a parent again, and that is still one step.
    for near, far in set(map(ends, edges)):
        following[near].append(far)
    return {start: _lineage(start, direction, following, max_depth) for start in starts}


def trace_claim(view: View, claim: str, max_depth: int | None) -> Lineage:
    """A claim, then its reports' roots, and then what derives from those, down to the reports."""
    reports = {
        edge.source for edge in standing_edges(view, view.edges([claim], COUNTED_EDGES, "in"))
    }
    parents: dict[str, set[str]] = defaultdict(set)
    for edge in standing_edges(view, view.walk(reports, "DERIVED_FROM", "out")):
        parents[edge.source].add(edge.target)
    following: dict[str, list[str]] = defaultdict(list)
    for id in distances(reports, lambda id: parents.get(id, ())):
        for parent in parents.get(id, [claim]):
            following[parent].append(id)
    return _lineage(claim, Direction.DOWNSTREAM, following, max_depth)


def _lineage(
    start: str, direction: Direction, following: Mapping[str, Sequence[str]], max_depth: int | None
) -> Lineage:
    reached = distances([start], lambda id: following.get(id, ()))
    ranked = sorted(zip(reached.values(), reached, strict=True))[1:]
    depths = {id: depth for depth, id in ranked if max_depth is None or depth <= max_depth}
    return Lineage(start, direction, depths, len(depths) < len(ranked), following)
