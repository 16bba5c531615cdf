"""The log of decisions: of the store, of a claim or of a record."""

from starlette.responses import Response

from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.timeline import LISTED_OF_A_GROUP

_GROUPS = 20


def listing(request: PageRequest) -> Response:
    """A page of groups; or, with `revision`, the one group that was written then."""
    snapshot = request.recorded
    subject = snapshot.resolve(request.id) if request.text("id") else None
    if subject and (onward := request.onward(subject)):
        return onward
    about = subject.id if subject else None
    if revision := request.number("revision", 0):
        each = max(LISTED_OF_A_GROUP, request.number("listed", 0))
        found = snapshot.decisions(about, before=revision + 1, limit=1, each=each)
        groups = [group for group in found if group.revision.number == revision]
    else:
        before = request.number("before", 0) or None
        groups = snapshot.decisions(about, before=before, limit=_GROUPS + 1, each=LISTED_OF_A_GROUP)
    older = request.here(before=groups[-2].revision.number) if len(groups) > _GROUPS else None
    return request.render("decisions.html", subject=subject, groups=groups[:_GROUPS], older=older)
