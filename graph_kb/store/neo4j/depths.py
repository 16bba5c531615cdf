"""Keeps each evidence node's `depth` above its parents', which makes the cycle query linear."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from graph_kb.model.graph import Edge


def depths_of(edges: Collection[Edge], known: Mapping[str, int]) -> dict[str, int]:
    """The children's depths, given all their parent edges. Those on or under a cycle get none."""
    waiting = Counter(edge.source for edge in edges)
    children = defaultdict(list)
    for edge in edges:
        children[edge.target].append(edge.source)
    depths = {id: known.get(id, 0) for id in children if id not in waiting}
    settled = list(depths)
    for parent in settled:
        for child in children.get(parent, ()):
            depths[child] = max(depths.get(child, 0), depths[parent] + 1)
            waiting[child] -= 1
            if not waiting[child]:
                settled.append(child)
    return {id: depths[id] for id, unsettled in waiting.items() if not unsettled}
