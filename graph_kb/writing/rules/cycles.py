"""Nothing may be derived from itself, and no claim may rest on itself."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from graph_kb.model.findings import Finding
from graph_kb.model.graph import Edge
from graph_kb.presentation.labels import is_hashed

_LONGEST_SPELLED = 24


def _without_acyclic_arcs(arcs: Collection[tuple[str, str]]) -> list[tuple[str, str]]:
    """The arcs left after peeling off every node that nothing points to: none, without a cycle."""
    following = defaultdict(list)
    for start, end in arcs:
        following[start].append(end)
    pointed_at = Counter(end for _, end in arcs)
    loose = [id for id in following if id not in pointed_at]
    for id in loose:
        for end in following.pop(id, ()):
            pointed_at[end] -= 1
            if not pointed_at[end]:
                loose.append(end)
    return [(start, end) for start, ends in following.items() for end in ends]


def cycles_among(
    arcs: Iterable[tuple[str, str]], preferred: Collection[tuple[str, str]] = ()
) -> Iterator[list[str]]:
    """One shortest cycle from each component, starting with a preferred arc where it has one."""
    tangled = _without_acyclic_arcs(list(arcs))
    if not tangled:
        return
    import networkx  # Only a refused batch pays for this import.

    graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(tangled))
    for component in sorted(networkx.strongly_connected_components(graph), key=min):
        inside = [(start, end) for start in component for end in graph[start] if end in component]
        if inside:
            start, end = min(inside, key=lambda arc: (arc not in preferred, arc))
            yield [start, *networkx.shortest_path(graph, end, start)]


def spell_out(cycle: Sequence[str]) -> str:
    if any(map(is_hashed, cycle)):
        return "a record would come from itself, by way of others"
    if len(cycle) > _LONGEST_SPELLED:
        half = _LONGEST_SPELLED // 2
        cycle = [*cycle[:half], f"… {len(cycle) - 2 * half:,} more …", *cycle[-half:]]
    return " → ".join(cycle)


def check_derivation_cycles(edges: Collection[Edge], revision: int) -> Iterator[Finding]:
    """Reports each cycle among DERIVED_FROM edges, blaming an edge that `revision` added."""
    new = {(e.source, e.target): e.via for e in edges if e.revision == revision}
    arcs = ((edge.source, edge.target) for edge in edges if edge.source != edge.target)
    for cycle in cycles_among(arcs, new):
        yield Finding(
            "DERIVATION_CYCLE",
            f"Parents form a cycle: {spell_out(cycle)}; remove one of these parents.",
            new.get((cycle[0], cycle[1]), cycle[0]),
        )


def check_circular_support(edges: Collection[Edge], revision: int) -> Iterator[Finding]:
    """Reports each claim that would rest on itself through parents, premises and citations."""

    def arc(edge: Edge) -> tuple[str, str]:
        is_citation = edge.type in ("SUPPORTS", "REFUTES")
        return (edge.target, edge.source) if is_citation else (edge.source, edge.target)

    if not any(edge.type == "RELIES_ON" for edge in edges):
        return
    blamed = {arc(e): e.via for e in edges if e.revision == revision and e.via != e.source}
    for cycle in cycles_among(map(arc, edges), blamed):
        yield Finding(
            "CIRCULAR_SUPPORT",
            f"A claim would rest on itself: {spell_out(cycle)}; leave this record out, "
            "or cite evidence that does not assume the claim.",
            blamed.get((cycle[0], cycle[1]), cycle[0]),
        )
