"""Questions across claims: their groups, what was published, and what would settle most."""

from starlette.responses import Response

from graph_kb import ClaimFilter
from graph_kb_api.explorer.page_request import PageRequest

_PIVOTS, _MOST_PIVOTS = 10, 200


def groups(request: PageRequest) -> Response:
    found = request.snapshot.group_claims(request.text("by"), _where(request))
    if request.text("format"):
        return request.download_table(found, "groups")
    return request.render("groups.html", found=found)


def published(request: PageRequest) -> Response:
    since, until = request.text("since") or None, request.text("until") or None
    if not (since or until or request.text("format")):
        return request.render("published.html", found=None)
    found = request.snapshot.published(since, until, _where(request))
    if request.text("format"):
        return request.download_table(found, "published")
    return request.render("published.html", found=found)


def pivots(request: PageRequest) -> Response:
    limit = min(max(1, request.number("pivots", _PIVOTS)), _MOST_PIVOTS)
    found = request.snapshot.pivots(_where(request), limit=limit)
    if request.text("format"):
        return request.download_table(found, "pivots")
    has_more = len(found.pivots) == limit < _MOST_PIVOTS
    return request.render("pivots.html", found=found, has_more=has_more)


def _where(request: PageRequest) -> ClaimFilter:
    return ClaimFilter(attributes=request.attributes)
