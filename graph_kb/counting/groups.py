"""Studies and teams as connected groups, which hold across stances, unlike a count's witness."""

from collections import defaultdict
from collections.abc import Collection

from graph_kb.algorithms.graphs import Partition, ancestors_first
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.origins import CountUnit, Origin, Origins
from graph_kb.model.policy import LikenessKind


def connected_groups(
    resolver: EvidenceResolver, evidence: Collection[str], unit: CountUnit
) -> dict[str, frozenset[str]]:
    """For each piece of evidence, the groups that it is in, each named by one of its records.

    A first-hand report is in one: a study, or with `lines` a team. A review or a story joins no
    groups, or one review would make a single study of a whole field. It is in each that it rests
    on. Papers that only may be one study, by a likeness, are one team, and not one study.
    """
    facts, origins = resolver.facts, Origins(resolver, unit)
    records = list(ancestors_first(sorted(evidence), facts.parents))
    roots = [id for id in records if not facts.parents(id)]
    alike = [
        each.origins
        for each in LikenessFinder(resolver, origins).among(roots)
        if unit == "lines" or each.match.kind is LikenessKind.RETELLING
    ]

    def joined(ids: list[str]) -> tuple[dict[str, frozenset[str]], dict[Origin, str]]:
        same: Partition[str] = Partition()
        carrier: dict[Origin, str] = {}
        whole = {o for id in ids if not origins.names_its_own_study(id) for o in origins.of(id)}
        for id in ids:
            own = {o for o in origins.of(id) if o in whole or _joins_studies(origins, o)}
            same.join_all([id, *(carrier.setdefault(origin, id) for origin in own)])
        for each in alike:
            if carriers := [carrier[origin] for origin in each if origin in carrier]:
                same.join_all(carriers)
        return {id: frozenset([min(group)]) for group in same.groups(ids) for id in group}, carrier

    second_hand = {id for id in roots if resolver.is_second_hand(resolver.lineage(id).reading)}
    groups, carrier = joined([id for id in roots if id not in second_hand])
    near: dict[Origin, set[str]] = defaultdict(set)
    for each in (*alike, *((origin,) for origin in carrier)):
        reached = {group for o in each if o in carrier for group in groups[carrier[o]]}
        for origin in each:
            near[origin] |= reached
    for id in second_hand:
        groups[id] = frozenset().union(*(near.get(origin, ()) for origin in origins.of(id)))
    groups |= joined(sorted(id for id in second_hand if not groups[id]))[0]
    for id in records:
        if parents := facts.parents(id):
            groups[id] = frozenset().union(*(groups[parent] for parent in parents))
    return {id: groups[id] for id in evidence}


def _joins_studies(origins: Origins, origin: Origin) -> bool:
    """A paper does not join the studies that its rows name, but a curator's tie does."""
    return origin[0] == "context" or not origins.is_of_a_whole_paper(origin)
