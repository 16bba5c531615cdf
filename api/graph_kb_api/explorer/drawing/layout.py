"""Layered layout, by Graphviz. It sees made-up names and sizes, and never a user's text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]

_POINTS_AN_INCH = 72
# Graphviz keeps its state in globals.
_ONE_AT_A_TIME = Lock()
# Limits on its searches for fewer crossings and shorter edges, which large graphs need.
_HURRIED = {"nslimit": 1, "nslimit1": 1, "mclimit": 0.3}


class Link(NamedTuple):
    """Two boxes, by position. Unless it is `level`, the end lies right of the start."""

    start: int
    end: int
    level: bool = False


@dataclass(frozen=True)
class Layout:
    """`curves` has each link's cubic Bézier points, or none where links were not routed."""

    width: float
    height: float
    centres: Sequence[Point]
    curves: Sequence[Sequence[Point]]


@lru_cache(maxsize=32)
def lay_out(sizes: tuple[Point, ...], links: tuple[Link, ...], *, routed: bool) -> Layout:
    import pygraphviz

    options = {"nodesep": 0.2, "ranksep": 0.62} if routed else {"nodesep": 0.06, "ranksep": 0.9}
    if not routed:
        options |= _HURRIED
    with _ONE_AT_A_TIME:
        graph = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR", **options)
        try:
            graph.graph_attr["splines"] = "spline" if routed else "none"
            graph.node_attr.update(shape="box", fixedsize="true", label="")
            graph.edge_attr.update(dir="none")
            for number, size in enumerate(sizes):
                width, height = (side / _POINTS_AN_INCH for side in size)
                graph.add_node(number, width=width, height=height)
            for number, link in enumerate(links):
                constraint = "false" if link.level else "true"
                graph.add_edge(link.start, link.end, key=f"e{number}", constraint=constraint)
            graph.layout("dot")
            _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
            nodes = [graph.get_node(number) for number in range(len(sizes))]
            edges = [graph.get_edge(*link[:2], key=f"e{n}") for n, link in enumerate(links)]
            centres = [_points(node.attr["pos"], height)[0] for node in nodes]
            curves = [_points(edge.attr["pos"] or "", height) for edge in edges]
        finally:
            graph.close()
    return Layout(width, height, centres, curves)


def _points(text: str, height: float) -> list[Point]:
    """Graphviz measures up from the bottom, and SVG down from the top."""
    pairs = (pair.split(",") for pair in text.partition(";")[0].split())
    return [(float(x), height - float(y)) for x, y in pairs]
