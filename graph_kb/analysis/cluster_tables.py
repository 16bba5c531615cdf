"""Clusters as tables: of their claims, and of their misfits."""

from collections.abc import Iterator, Sequence

from graph_kb.analysis.clusters import Anchor, Cluster
from graph_kb.presentation.table import Table, table_of

_COUNTS = ("citations", "live", "independent", "exact")
_CAMP_COUNTS = ("reports", "independent", "independent_at_most", "exact")
_ANCHORS = ("evidence", "document", "source")
# Programs read these by position, so a new one goes at the end.
_COLUMNS = (
    *("cluster", "size", "claim", "text", "status", "epistemic_state", "coherence"),
    *(f"{side}_{name}" for side in ("support", "refutation") for name in _COUNTS),
    *(f"top_{kind}" for kind in _ANCHORS),
    *(f"top_{kind}_{part}" for kind in _ANCHORS for part in ("name", "stance")),
    *("title", "camp", *(f"camp_{camp}_{name}" for camp in "ab" for name in _CAMP_COUNTS)),
    *("cluster_misfits", "camps_exact"),
)


def cluster_table(clusters: Sequence[Cluster]) -> Table:
    """One row a claim."""
    rows = (row for number, each in enumerate(clusters, 1) for row in _rows(number, each))
    return table_of("clusters", _COLUMNS, rows)


def _rows(number: int, cluster: Cluster) -> Iterator[Sequence[object]]:
    anchors = cluster.evidence, cluster.documents, cluster.sources
    camp_of = {claim: camp.name for camp in cluster.camps for claim in camp.claims}
    for c in cluster.claims:
        yield (
            *(number, cluster.size, c.id, c.text, c.status, c.epistemic_state, c.coherence),
            *(getattr(side, name) for side in (c.support, c.refutation) for name in _COUNTS),
            *(each[0].id if each else None for each in anchors),
            *(cell for each in anchors for cell in _top(each, c.id)),
            *(cluster.title, camp_of[c.id]),
            *(getattr(camp.counts, name) for camp in cluster.camps for name in _CAMP_COUNTS),
            *(len(cluster.misfits), cluster.camps_exact),
        )


def _top(anchors: Sequence[Anchor], claim: str) -> tuple[str | None, list[str]]:
    """The first anchor's name, and the sides of this claim that rest on it."""
    if not anchors:
        return None, []
    sides = {"supports": anchors[0].supports, "refutes": anchors[0].refutes}
    return anchors[0].label, [side for side in sides if claim in sides[side]]


def misfit_table(clusters: Sequence[Cluster]) -> Table:
    """One row for each citation or contradiction that goes against its cluster's camps."""
    columns = ("cited", "relation", "text", "reason", "title", "camps_exact")
    rows = (
        (
            *(m.other_label, m.relation, texts[m.claim], m.reason, each.title, each.camps_exact),
            *(m.id, m.other, m.claim),
        )
        for each in clusters
        for texts in [{claim.id: claim.text for claim in each.claims}]
        for m in each.misfits
    )
    return table_of("misfits", (*columns, "record", "other", "claim"), rows)
