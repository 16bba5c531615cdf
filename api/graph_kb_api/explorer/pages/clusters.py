"""Contested claims, in the groups that shared evidence and contradictions make."""

from collections.abc import Sequence
from functools import partial

from starlette.responses import Response

from graph_kb import ClaimFilter, InputError
from graph_kb.results import Cluster, ClusterLink, ClusterOrder, misfit_table
from graph_kb_api.explorer.drawing import cluster_svg
from graph_kb_api.explorer.drawing.camps import camp_rows
from graph_kb_api.explorer.drawing.cluster import MOST_CLAIMS, cluster_scene
from graph_kb_api.explorer.drawing.svg import picture
from graph_kb_api.explorer.drawing.visible_graph import MAX_NODES
from graph_kb_api.explorer.page_request import PageRequest

_LISTED = 30
_PIVOTS = 3
_MOST_DRAWN = MAX_NODES // 2


def listing(request: PageRequest) -> Response:
    order = request.choice("sort", ClusterOrder) or ClusterOrder.SIZE
    snapshot, links = request.snapshot, _links(request)
    where = ClaimFilter(attributes=request.attributes, contested=True)
    narrowed = where if request.attributes else None
    total = snapshot.count_clusters(links, where=narrowed)
    cut = request.truncate("clusters", range(total), _LISTED)
    return request.render(
        "clusters.html",
        cut=cut,
        clusters=snapshot.clusters(links, where=narrowed, order=order, limit=len(cut.shown)),
        contested=snapshot.count_claims(where),
    )


def cluster(request: PageRequest) -> Response:
    found, most = _find(request), _most_claims(request)
    # "Back to now" and the like lead here when the claim is contested no longer.
    if found is None:
        return request.render("uncontested.html", claim=request.snapshot.claim(request.id))
    texts = {claim.id: claim.text for claim in found.claims}
    find_pivots = partial(request.snapshot.pivots, ClaimFilter(ids=texts))
    if request.text("format"):
        if request.text("table") == "pivots":
            return request.download_table(find_pivots(), "pivots")
        return request.download_table(misfit_table([found]), "misfits")
    scene = cluster_scene(request.snapshot, found, _links(request), most, request.link)
    return request.render(
        "cluster.html",
        cluster=found,
        rows=camp_rows(found),
        texts=texts,
        pivots=find_pivots(limit=_PIVOTS),
        picture=picture(scene),
        drawn=min(most, found.size),
        most_drawn=_MOST_DRAWN,
    )


def download(request: PageRequest) -> Response:
    if (found := _find(request)) is None:
        raise InputError(f"{request.id!r} is not contested here, so it has no cluster to draw.")
    drawn = cluster_svg(request.snapshot, found, _links(request), _most_claims(request))
    return request.download(drawn, "cluster", "svg")


def _links(request: PageRequest) -> Sequence[ClusterLink]:
    return [ClusterLink.CONTRADICTION, ClusterLink.EVIDENCE, *request.choices("by", ClusterLink)]


def _most_claims(request: PageRequest) -> int:
    return min(max(1, request.number("drawn", MOST_CLAIMS)), _MOST_DRAWN)


def _find(request: PageRequest) -> Cluster | None:
    """The cluster of the claim in the address, which stays valid when the cluster changes."""
    id = request.snapshot.claim(request.id).id
    return next(iter(request.snapshot.clusters(_links(request), of=id)), None)
