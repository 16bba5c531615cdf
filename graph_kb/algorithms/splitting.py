"""The split of a graph's nodes into two sides that the fewest of its ties go against.

A tie asks its ends to be on one side, or on opposite ones. The problem is NP-hard, so a graph that
is too tangled gets the best split that a local search finds. Every limit is in steps, so every
machine gives the same answer.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeAlias

from graph_kb.algorithms.graphs import Partition
from graph_kb.control.cancellation import stop_if_asked

# Eliminating a node takes a table with a cell for each way of placing its neighbours.
_MOST_NEIGHBOURS = 18
_MOST_CELLS = 50_000_000
_SWEEPS = 20
_MOST_STEPS_OF_PROOF = 1_000_000

# For each node and neighbour: the ties that want them together, less those that want them apart.
_Graph: TypeAlias = dict[str, dict[str, int]]


class Tie(NamedTuple):
    """Two different nodes. `sign` is 1 if they belong together, and -1 if apart."""

    one: str
    other: str
    sign: int


class Split(NamedTuple):
    """Each node's side, 1 or -1. Unless it is `exact`, fewer ties may go against another split."""

    sides: dict[str, int]
    # The groups of nodes that could change sides together, since no tie holds them to the rest.
    parts: list[list[str]]
    exact: bool


def split(nodes: Iterable[str], ties: Iterable[Tie]) -> Split:
    """Place these nodes, which must include the ends of every tie."""
    graph: _Graph = {node: {} for node in nodes}
    for one, other, sign in ties:
        graph[one][other] = graph[other][one] = graph[one].get(other, 0) + sign
    partition: Partition[str] = Partition()
    for node, near in graph.items():
        graph[node] = {other: weight for other, weight in near.items() if weight}
        partition.join_all([node, *graph[node]])
    parts, leaves = partition.groups(graph), _take_leaves(graph)
    sides: dict[str, int] = {}
    exact = True
    for core in partition.groups(graph):
        found, is_best = _split_connected({node: graph[node] for node in core})
        sides |= found
        exact = exact and is_best
    for leaf, near in reversed(leaves):
        sides[leaf] = -1 if _pull(near, sides) < 0 else 1
    return Split(sides, parts, exact)


def _pull(near: Mapping[str, int], sides: Mapping[str, int]) -> int:
    """How much better a node with these neighbours fits on side 1 than on side -1."""
    return sum(weight * sides[other] for other, weight in near.items())


def _take_leaves(graph: _Graph) -> list[tuple[str, dict[str, int]]]:
    """Remove nodes that have one neighbour or none, until none is left. They can always fit."""
    taken, waiting = [], list(graph)
    while waiting:
        if (node := waiting.pop()) in graph and len(graph[node]) < 2:
            taken.append((node, near := graph.pop(node)))
            for other in near:
                del graph[other][node]
                waiting.append(other)
    return taken


def _split_connected(graph: _Graph) -> tuple[dict[str, int], bool]:
    sides = _greedy(graph)
    if not _broken(graph, sides):
        return sides, True
    if order := _elimination_order(graph):
        return _by_elimination(graph, order), True
    _improve(graph, sides)
    return sides, _is_proven(graph, sides)


def _broken(graph: _Graph, sides: Mapping[str, int]) -> list[tuple[str, str]]:
    return [
        (one, other)
        for one, near in graph.items()
        for other, weight in near.items()
        if one < other and weight * sides[one] * sides[other] < 0
    ]


def _greedy(graph: _Graph) -> dict[str, int]:
    """Place next the node that those already placed pull hardest."""
    sides: dict[str, int] = {}
    pulls: dict[str, int] = defaultdict(int)
    waiting = [(0, max(graph, key=lambda node: len(graph[node])))]
    while waiting:
        priority, node = heapq.heappop(waiting)
        if node not in sides and priority == -abs(pulls[node]):
            stop_if_asked()
            sides[node] = -1 if pulls[node] < 0 else 1
            for other, weight in graph[node].items():
                pulls[other] += weight * sides[node]
                heapq.heappush(waiting, (-abs(pulls[other]), other))
    return sides


def _elimination_order(graph: _Graph) -> dict[str, list[str]] | None:
    """Each node in turn, with the later ones that its best side depends on; None if too costly."""
    left = {node: set(near) for node, near in graph.items()}
    waiting = sorted((len(near), node) for node, near in left.items())
    scopes: dict[str, set[str]] = {}
    while waiting:
        size, node = heapq.heappop(waiting)
        if node in left and size == len(left[node]):
            stop_if_asked()
            if size > _MOST_NEIGHBOURS:
                return None
            near = scopes[node] = left.pop(node)
            for other in near:
                left[other] |= near
                left[other] -= {node, other}
                heapq.heappush(waiting, (len(left[other]), other))
    place = {node: number for number, node in enumerate(scopes)}
    order = {node: sorted(near, key=place.__getitem__) for node, near in scopes.items() if near}
    # A node's table is built, and then added to that of its first neighbour.
    cells = sum(len(n) * 2 ** len(n) + 2 ** len(scopes[n[0]]) for n in order.values())
    return {node: order.get(node, []) for node in scopes} if cells <= _MOST_CELLS else None


def _by_elimination(graph: _Graph, order: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The best split, by dynamic programming. In a table, index 0 is side 1."""
    import numpy

    together = numpy.array([[1, -1], [-1, 1]], dtype=numpy.int32)
    scores: dict[str, Any] = {}
    choices = {}

    def add(table: Any, nodes: Sequence[str]) -> None:
        axes = [nodes[0], *order[nodes[0]]]
        if nodes[0] not in scores:
            scores[nodes[0]] = numpy.zeros([2] * len(axes), dtype=numpy.int32)
        scores[nodes[0]] += table.reshape([2 if node in nodes else 1 for node in axes])

    for node, later in order.items():
        stop_if_asked()
        for other in (each for each in later if each in graph[node]):
            add(graph[node][other] * together, [node, other])
        first, second = scores.pop(node)
        choices[node] = second > first
        if later:
            add(numpy.maximum(first, second), later)
    sides: dict[str, int] = {}
    for node, later in reversed(list(order.items())):
        sides[node] = -1 if choices[node][tuple(int(sides[each] < 0) for each in later)] else 1
    return sides


def _improve(graph: _Graph, sides: dict[str, int]) -> None:
    """Move single nodes while that loses nothing. A move that gains nothing may open others."""
    random = Random(0)
    for _ in range(_SWEEPS):
        for node, near in graph.items():
            stop_if_asked()
            pull = _pull(near, sides) or random.choice((1, -1))
            sides[node] = 1 if pull > 0 else -1


def _is_proven(graph: _Graph, sides: Mapping[str, int]) -> bool:
    """Whether each broken tie closes a cycle of kept ones, and no two cycles share a tie.

    Any split breaks a tie of every such cycle, so none is better.
    """
    spare = {
        one: {other: max(0, weight * sides[one] * sides[other]) for other, weight in near.items()}
        for one, near in graph.items()
    }
    steps = 0
    for start, end in _broken(graph, sides):
        for _ in range(abs(graph[start][end])):
            reached_from, queue = {start: start}, [start]
            for node in queue:
                stop_if_asked()
                steps += len(spare[node])
                new = [n for n, ties in spare[node].items() if ties and n not in reached_from]
                reached_from |= dict.fromkeys(new, node)
                queue += new
                if end in reached_from:
                    break
            if end not in reached_from or steps > _MOST_STEPS_OF_PROOF:
                return False
            node = end
            while node != start:
                node, later = reached_from[node], node
                spare[node][later] = spare[later][node] = spare[node][later] - 1
    return True
