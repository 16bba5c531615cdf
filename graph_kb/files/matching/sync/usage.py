"""Which of a sync's old records something else still uses."""

from collections.abc import Collection, Set

from graph_kb.loading.facts import standing_edges, versions_of
from graph_kb.model.graph import CITATION_EDGES, Edge
from graph_kb.store.protocol import View


def still_used(view: View, ids: Collection[str], leaving: Set[str]) -> set[str]:
    """The sources, documents, evidence and claims that are in use once `leaving` is retracted."""

    def remaining(edges: list[Edge]) -> list[Edge]:
        return standing_edges(view, [edge for edge in edges if edge.via not in leaving])

    naming = remaining(view.edges(versions_of(view, ids), ["ATTRIBUTED_TO", "QUOTES"], "in"))
    holders = {*ids, *(edge.source for edge in naming)}
    derived = view.walk(holders, "DERIVED_FROM", "in")
    family = holders.union(edge.source for edge in derived)
    citing = view.edges(family, CITATION_EDGES, "out")
    cited = {edge.source for edge in remaining(citing)}
    # Evidence is out of use when all its citations have gone, and nothing cited derives from it.
    parents = {edge.target for edge in view.walk(cited, "DERIVED_FROM", "out")}
    # What derives from an edited form goes over to its successor.
    unused = {edge.source for edge in citing} - cited - parents.difference(ids)
    used = cited | {edge.target for edge in naming if edge.source not in unused}
    used |= {edge.target for edge in remaining(view.edges(ids, CITATION_EDGES, "in"))}
    return used.intersection(ids)
