"""Reports that rest on an outlet whose own report is untraced or withdrawn, and so are untraced."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.likeness.names import AlikeNames
from graph_kb.counting.likeness.rule import Candidates


def resting_on_untraced(
    resolver: EvidenceResolver, eligible: Collection[str], untraced: Mapping[str, str]
) -> dict[str, str]:
    """Each such eligible record, with the root that holds the doubt. `untraced` has the roots."""
    facts, group_of = resolver.facts, resolver.identities.group_of
    readings = {id: resolver.lineage(id).reading for id in ancestors_first(eligible, facts.parents)}
    if not any(each.rests_on for each in readings.values()):
        return {}
    readings |= {id: resolver.lineage(id).reading for id in {*untraced, *untraced.values()}}
    sources = {group_of(id) for each in readings.values() for id in each.all_sources}
    among = Candidates(sources, (), list(readings.values()))
    others = AlikeNames(facts, resolver.identities).by_group(among)
    alike = {id: {id, *others[id]} for id in sources}
    # For each outlet and each record, the records that have their story from it.
    followers: dict[str, list[str]] = defaultdict(list)
    for id, reading in sorted(readings.items()):
        own = {each for source in reading.sources for each in alike[group_of(source)]}
        for basis in (*(set(map(group_of, reading.rests_on)) - own), *facts.parents(id)):
            followers[basis].append(id)
    roots = {root: root for root in untraced.values()} | dict(untraced)
    waiting = sorted(roots)
    for id in waiting:
        outlets = sorted({each for s in readings[id].sources for each in alike[group_of(s)]})
        for follower in (f for basis in (id, *outlets) for f in followers.pop(basis, ())):
            if follower not in roots:
                roots[follower] = roots[id]
                waiting.append(follower)
    return {id: roots[id] for id in eligible if id in roots}
