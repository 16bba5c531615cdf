"""The sources under a claim, with those that are probably one taken together."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations, islice
from typing import NamedTuple, TypeVar

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.analysis.questions.subsets import ClaimReports
from graph_kb.counting.conflicts import lines_resting_on
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.model.policy import LikenessKind

_K = TypeVar("_K", bound=Hashable)
_MOST_ALIKE_SETS = 20_000


class Authors(NamedTuple):
    """Sets of sources that may each be one person or body.

    Likeness is not transitive, so "Family G" is in one set with Gina and in another with Gus.
    """

    sets: Sequence[tuple[str, ...]]
    # The numbers of the sets that each source is in.
    of_source: dict[str, list[int]]
    # Whether every largest set of alike names is there.
    complete: bool

    def on(self, reports: ClaimReports, evidence: str) -> list[int]:
        """The sets that one record is attributed to, without its ancestors."""
        sources = reports.resolver.lineage(evidence).reading.all_sources
        return [number for source in sources for number in self.of_source[source]]


def authors_under(reports: ClaimReports, evidence: Iterable[str]) -> Authors:
    import networkx

    resolver = reports.resolver
    records = list(ancestors_first(evidence, reports.facts.parents))
    sources = {id for each in records for id in resolver.lineage(each).reading.all_sources}
    merged: dict[str, list[str]] = defaultdict(list)
    for source in sorted(sources):
        merged[resolver.identities.group_of(source)].append(source)
    alike: networkx.Graph[str] = networkx.Graph()
    finder = LikenessFinder(resolver, reports.assessor.independence.origins)
    for each in finder.among(records):
        if each.match.kind is LikenessKind.NAME:
            alike.add_edges_from(combinations((id for _, id in each.origins if id in merged), 2))
    cliques = list(islice(networkx.find_cliques(alike), _MOST_ALIKE_SETS))
    groups = cliques + [[group] for group in merged.keys() - set().union(*cliques)]
    sets = sorted(tuple(sorted(id for group in each for id in merged[group])) for each in groups)
    of_source: dict[str, list[int]] = defaultdict(list)
    for number, members in enumerate(sets):
        for source in members:
            of_source[source].append(number)
    return Authors(sets, of_source, len(cliques) < _MOST_ALIKE_SETS)


def resting_on(
    reports: ClaimReports, evidence: Sequence[str], carried: Callable[[str], Iterable[_K]]
) -> dict[_K, int]:
    """For each thing that a record of these lineages carries, the evidence above it, as bits."""
    found: dict[_K, int] = defaultdict(int)
    for id, resting in lines_resting_on(evidence, reports.facts.parents):
        for key in carried(id):
            found[key] |= resting
    return found
