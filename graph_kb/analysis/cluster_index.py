"""Keeps an open store's clusters between reads, and redoes only those that a write reached."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import methodcaller
from weakref import WeakKeyDictionary

from graph_kb.analysis.clusters import Cluster, ClusterOutline, find_clusters, outline_lone_claims
from graph_kb.loading.context import ReadContext
from graph_kb.loading.reach import reach_of
from graph_kb.loading.recent import ids_written
from graph_kb.model.log import Revision
from graph_kb.model.selection import DEFAULT_LINKS, ClusterLink, ClusterOrder
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import Store


@dataclass(frozen=True)
class ClusterIndex:
    """The clusters of one revision, by claim and in ranked order.

    Threads share one, so it never changes. Its claims may name an earlier revision.
    """

    links: frozenset[ClusterLink]
    _by_id: dict[str, ClusterOutline] = field(default_factory=dict)
    # The id of the cluster that each claim is in, and of the one that each base lies under.
    _owners: dict[object, str] = field(default_factory=dict)
    _rankings: dict[ClusterOrder, list[ClusterOutline]] = field(default_factory=dict)

    def select(
        self,
        order: ClusterOrder,
        of: Iterable[str] | None,
        min_size: int,
        min_independent: int,
        after: tuple[int, str] | None = None,
    ) -> Iterator[ClusterOutline]:
        position = methodcaller("position", order)
        if of is None and order not in self._rankings:
            self._rankings[order] = sorted(self._by_id.values(), key=position)
        ranked = self._rankings[order] if of is None else sorted(self.holding(of), key=position)
        return (
            each
            for each in ranked[bisect_right(ranked, after, key=position) if after else 0 :]
            if len(each.claims) >= min_size
            and min(side.independent for side in each.sides) >= min_independent
        )

    def holding(self, keys: Iterable[object]) -> list[ClusterOutline]:
        return [
            self._by_id[id] for id in {self._owners[key] for key in keys if key in self._owners}
        ]

    def replacing(
        self, old: Collection[ClusterOutline], new: Collection[ClusterOutline]
    ) -> "ClusterIndex":
        if not old and not new:
            return self
        by_id, owners = dict(self._by_id), dict(self._owners)
        for outline in old:
            for key in by_id.pop(outline.id).keys:
                del owners[key]
        for outline in new:
            by_id[outline.id] = outline
            owners.update(dict.fromkeys(outline.keys, outline.id))
        return ClusterIndex(self.links, by_id, owners)


@dataclass(frozen=True)
class _Kept:
    head: Revision
    revision: int
    index: ClusterIndex


_kept: WeakKeyDictionary[Store, dict[frozenset[ClusterLink], _Kept]] = WeakKeyDictionary()


def cluster_index(context: ReadContext, links: frozenset[ClusterLink]) -> ClusterIndex:
    """The index for a read: the cached one, updated for later writes, or else a new one.

    Contested claims never go stale, so the clock does not matter.
    """
    head = context.store.log.head()
    if head is None or isinstance(context.view, Overlay):
        return _afresh(context, links, is_head=False)
    by_links = _kept.setdefault(context.store, {})
    kept = by_links.get(links)
    if kept and (kept.head, kept.revision) == (head, context.view.revision):
        return kept.index
    if kept and (reached := _reached_since(kept, context, head)) is not None:
        index = _redone(kept.index, context, reached)
    else:
        index = _afresh(context, links, is_head=context.view.revision == head.number)
    by_links[links] = _Kept(head, context.view.revision, index)
    return index


def whole_clusters(
    context: ReadContext, index: ClusterIndex, outlines: Sequence[ClusterOutline]
) -> list[Cluster]:
    by_id = {outline.id: outline for outline in outlines}
    if lone := [id for id, outline in by_id.items() if not outline.whole]:
        for found in find_clusters(context, index.links, lone):
            by_id[found.id].whole = found.whole
    return [_as_read_at(context, outline.whole) for outline in outlines if outline.whole]


def _as_read_at(context: ReadContext, cluster: Cluster) -> Cluster:
    revision = context.view.revision
    if cluster.claims[0].revision == revision:
        return cluster
    return replace(cluster, claims=[replace(claim, revision=revision) for claim in cluster.claims])


def _afresh(context: ReadContext, links: frozenset[ClusterLink], *, is_head: bool) -> ClusterIndex:
    # Outlines use stored counts, which in the past may rest on text that has since been redacted.
    if not is_head or not links.issubset(DEFAULT_LINKS):
        return ClusterIndex(links).replacing((), find_clusters(context, links))
    lone, others = outline_lone_claims(context)
    return _redone(ClusterIndex(links).replacing((), lone), context, others)


def _reached_since(kept: _Kept, context: ReadContext, head: Revision) -> set[str] | None:
    """The claims that writes since the cached index may have changed; None if any may have.

    It looks up to the head even for a read of the past, since a redaction changes the past.
    """
    view, after = context.store.view(head.number), min(kept.revision, context.view.revision)
    if (ids := ids_written(context.store.log, kept.head, after, head)) is None:
        return None
    records = [entry.record for entry in view.entries(ids).values()]
    # What an erased identifier once reached can no longer be traced.
    has_redaction = any(record.type == "redact" for record in records)
    return None if has_redaction else reach_of(view, records).claims


def _redone(index: ClusterIndex, context: ReadContext, reached: set[str]) -> ClusterIndex:
    """The index with the clusters of these claims worked out again, split or merged as needed."""
    keys: set[object] = set(reached)
    while True:
        old = index.holding(keys)
        new = find_clusters(context, index.links, reached.union(*(each.claims for each in old)))
        keys.update(key for outline in new for key in outline.keys)
        if len(index.holding(keys)) == len(old):
            return index.replacing(old, new)
