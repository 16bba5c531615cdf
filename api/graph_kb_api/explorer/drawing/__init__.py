"""Pictures of provenance, as SVG."""

from collections.abc import Collection

from graph_kb import Snapshot
from graph_kb.results import Cluster, ClusterLink, Direction
from graph_kb_api.explorer.drawing.cluster import MOST_CLAIMS, cluster_scene
from graph_kb_api.explorer.drawing.provenance import View, provenance_scene
from graph_kb_api.explorer.drawing.svg import standalone_svg
from graph_kb_api.explorer.drawing.visible_graph import MAX_NODES

__all__ = ["cluster_svg", "lineage_svg"]


def lineage_svg(
    snapshot: Snapshot,
    id: str,
    direction: Direction = Direction.UPSTREAM,
    max_depth: int | None = None,
) -> str:
    """A record's lineage as an SVG file. What lies past the depth or size limit is counted."""
    view = View(Direction(direction), MAX_NODES if max_depth is None else max_depth)
    return standalone_svg(provenance_scene(snapshot, id, view), snapshot)


def cluster_svg(
    snapshot: Snapshot, cluster: Cluster, links: Collection[ClusterLink], most: int = MOST_CLAIMS
) -> str:
    """A cluster's claims and the evidence that they share, as an SVG file."""
    return standalone_svg(cluster_scene(snapshot, cluster, links, most), snapshot)
