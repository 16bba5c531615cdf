"""The list of claims: search, filters and sorting."""

from collections.abc import Sequence
from dataclasses import replace

from starlette.responses import Response

from graph_kb import Balance, ClaimFilter, ClaimOrder, Coherence, EpistemicState, Status
from graph_kb.results import AssessedClaim
from graph_kb_api.explorer.page_request import PageRequest, search_page

NOT_ARCHIVED = ClaimFilter(status=set(Status) - {Status.ARCHIVED})
PAGE_SIZE = 40

_FILTERS = (
    ("balance", "Evidence", Balance),
    ("state", "Epistemic state", EpistemicState),
    ("status", "Status", Status),
    ("coherence", "Coherence", Coherence),
)


def listing(request: PageRequest) -> Response:
    snapshot, text = request.snapshot, request.text("q")
    where = ClaimFilter(
        balance=request.choices("balance", Balance) or None,
        epistemic_state=request.choices("state", EpistemicState) or None,
        status=request.choices("status", Status) or None,
        coherence=request.choices("coherence", Coherence) or None,
        attributes=request.attributes,
    )
    order = request.choice("sort", ClaimOrder)
    # An id, typed whole, is no words to look for.
    if text and snapshot.count_claims(ClaimFilter(ids=[text])):
        where, text = replace(where, ids=[text]), ""
    claims: Sequence[AssessedClaim]
    if text:
        matches, paging = search_page(
            request, PAGE_SIZE, text, types="claim", where=where, order=order or "relevance"
        )
        claims = [hit.claim for hit in matches.hits if hit.claim]
    else:
        listed = where if where.status or where.ids else replace(where, status=NOT_ARCHIVED.status)
        paging = request.paging(snapshot.count_claims(listed), PAGE_SIZE)
        ranked = snapshot.claims(listed, order=order or ClaimOrder.MOST_CITED, limit=paging.end)
        claims = paging.of(ranked)
    return request.render(
        "claims.html",
        claims=claims,
        total=paging.total,
        stored={type: snapshot.count(type) for type in ("claim", "evidence", "document", "source")},
        archived=snapshot.count_claims(ClaimFilter(status=[Status.ARCHIVED])),
        paging=paging,
        tagged_disputed=_tagged_disputed(request, text, where),
        filters=_FILTERS,
        orders=ClaimOrder,
    )


def _tagged_disputed(request: PageRequest, text: str, where: ClaimFilter) -> int | None:
    """How many claims have the tag "disputed", if the filter in use is easily mistaken for it."""
    is_status = Status.DISPUTED in (where.status or ())
    is_coherence = Coherence.CONTESTED in (where.coherence or ())
    if not (is_status or is_coherence):
        return None
    tagged = replace(
        where,
        epistemic_state=[EpistemicState.DISPUTED],
        status=None if is_status else where.status,
        coherence=None if is_coherence else where.coherence,
    )
    if text:
        return request.snapshot.search_all(text, types="claim", where=tagged, limit=0).total
    return request.snapshot.count_claims(tagged)
