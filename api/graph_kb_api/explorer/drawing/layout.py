"""Layered layout, by Graphviz. It sees made-up names and sizes, and never a user's text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from graph_kb import InputError
from graph_kb_api.shared.wording import NO_GRAPHVIZ

if TYPE_CHECKING:
    import networkx

Point: TypeAlias = tuple[float, float]

_POINTS_AN_INCH = 72
# Graphviz keeps its state in globals.
_ONE_AT_A_TIME = Lock()
# Limits on its searches for fewer crossings and shorter edges, which large graphs need.
_HURRIED = {"nodesep": 0.09, "nslimit": 1, "nslimit1": 1, "mclimit": 0.3}


class NoGraphvizError(InputError):
    """pygraphviz is absent, as it is by default on a platform for which it has no wheel."""


class Link(NamedTuple):
    """A link between boxes, by index. Unless `level`, the end lies right of the start."""

    start: int
    end: int
    level: bool = False


@dataclass(frozen=True)
class Layout:
    """Where boxes and links go. `curves` has each link's cubic Bézier points, if it was routed."""

    width: float
    height: float
    centres: Sequence[Point]
    curves: Sequence[Sequence[Point]]


@lru_cache(maxsize=32)
def lay_out(
    sizes: tuple[Point, ...],
    links: tuple[Link, ...],
    column: tuple[int, ...],
    gap: float,
    *,
    routed: bool,
) -> Layout:
    """Place boxes in layers that are `gap` apart. The boxes in `column` share one layer."""
    try:
        import pygraphviz
    except ImportError:
        raise NoGraphvizError(NO_GRAPHVIZ) from None

    options = {"ranksep": gap / _POINTS_AN_INCH, **({"nodesep": 0.2} if routed else _HURRIED)}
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
            if column:
                graph.add_subgraph(column, rank="same")
            graph.layout("dot")
            _, _, width, height = map(float, graph.graph_attr["bb"].split(","))
            nodes = [graph.get_node(number) for number in range(len(sizes))]
            edges = [graph.get_edge(*link[:2], key=f"e{n}") for n, link in enumerate(links)]
            centres = [_points(node.attr["pos"], height)[0] for node in nodes]
            curves = [_points(edge.attr["pos"] or "", height) for edge in edges]
        finally:
            graph.close()
    return Layout(width, height, centres, curves)


def count_layers(links: Iterable[Link]) -> int:
    import networkx

    return int(networkx.dag_longest_path_length(networkx.condensation(_digraph(links)))) + 1


def backbone(links: Iterable[Link]) -> list[Link]:
    """The transitive reduction of the links, which gives the same layers with far less work."""
    import networkx

    graph = _digraph(links)
    if networkx.is_directed_acyclic_graph(graph):
        graph = networkx.transitive_reduction(graph)
    return sorted(Link(start, end) for start, end in graph.edges)


def _digraph(links: Iterable[Link]) -> "networkx.DiGraph[int]":
    import networkx

    return networkx.DiGraph([(link.start, link.end) for link in links if not link.level])


def _points(text: str, height: float) -> list[Point]:
    """Graphviz's coordinates as SVG's, whose y axis runs down from the top."""
    pairs = (pair.split(",") for pair in text.partition(";")[0].split())
    return [(float(x), height - float(y)) for x, y in pairs]
