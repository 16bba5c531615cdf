"""Finds the large cliques of a graph, so that their edges need not be listed one by one."""

from collections.abc import Iterator, Sequence

from graph_kb.algorithms.packing import members
from graph_kb.control.cancellation import stop_if_asked


def take_cliques(wanted: list[int], neighbours: Sequence[int], least: int) -> Iterator[int]:
    """Cliques of at least `least` vertices, found greedily. Their edges are removed from `wanted`.

    Both lists have each vertex's neighbours as bits, and `wanted` is a part of `neighbours`. A
    clique is taken only if it removes `least - 1` wanted edges or more.
    """
    for vertex in range(len(wanted)):
        stop_if_asked()
        untried = wanted[vertex] if neighbours[vertex].bit_count() >= least - 1 else 0
        while untried:
            clique, candidates = 1 << vertex, neighbours[vertex]
            while candidates:
                preferred = candidates & untried or candidates
                bit = preferred & -preferred
                clique |= bit
                candidates &= neighbours[bit.bit_length() - 1]
            untried &= ~clique
            ends = sum((wanted[each] & clique).bit_count() for each in members(clique))
            if clique.bit_count() >= least and ends >= 2 * (least - 1):
                for each in members(clique):
                    wanted[each] &= ~clique
                yield clique
