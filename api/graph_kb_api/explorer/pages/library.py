"""The lists of documents and sources, and the search over everything."""

from typing import Any

from starlette.responses import Response

from graph_kb import InputError
from graph_kb.results import SearchOrder
from graph_kb_api.explorer.page_request import PageRequest, search_page
from graph_kb_api.explorer.pages.citing import last_decision
from graph_kb_api.explorer.passages import stretches

PAGE_SIZE = 30

_TYPES = ("claim", "document", "evidence", "source")
_DATED = (SearchOrder.NEWEST, SearchOrder.OLDEST)


def documents(request: PageRequest) -> Response:
    return _listing(request, "document")


def sources(request: PageRequest) -> Response:
    return _listing(request, "source")


def search(request: PageRequest) -> Response:
    type = request.text("type")
    if type and type not in _TYPES:
        raise InputError(f"type takes one of {', '.join(_TYPES)}; fix the address.")
    if not request.text("q"):
        return request.render("search.html", matches=None, type=type)
    return _listing(request, type, "search.html")


def _listing(request: PageRequest, type: str, template: str = "library.html") -> Response:
    snapshot, text = request.snapshot, request.text("q")
    orders = [
        *([SearchOrder.RELEVANCE] if text else []),
        SearchOrder.TITLE,
        *(_DATED if type not in ("source", "claim") else ()),
        SearchOrder.LAST_ADDED,
    ]
    first, last = _year(request, "from"), _year(request, "to")
    filters: dict[str, Any] = {
        "sources": request.texts("source") or None,
        "kinds": request.texts("kind") or None,
        "since": f"{first:04}-01-01" if first else None,
        "before": f"{last + 1:04}-01-01" if last else None,
        "include_withdrawn": bool(request.text("withdrawn")),
    }
    order = request.choice("sort", SearchOrder) or orders[0]
    matches, paging = search_page(
        request, PAGE_SIZE, text, types=type or _TYPES, order=order, **filters
    )
    totals, withdrawn_matches = dict(matches.totals), 0
    if not (matches.total or filters["include_withdrawn"]):
        wider: dict[str, Any] = filters | {"include_withdrawn": True}
        withdrawn_matches = snapshot.search_all(text, types=type or _TYPES, limit=0, **wider).total
    if template == "search.html" and type:
        others = [each for each in _TYPES if each != type]
        totals |= snapshot.search_all(text, types=others, limit=0, **filters).totals
    records = snapshot.records([*(hit.id for hit in matches.hits), *request.texts("source")])
    named = {id for each in records.values() for id in each.sources}
    named.update(getattr(each.record, "document", None) or "" for each in records.values())
    may_tick = template == "library.html" and type == "document" and request.may("contributor")
    return request.render(
        template,
        type=type,
        matches=matches,
        paging=paging,
        totals=totals,
        withdrawn_matches=withdrawn_matches,
        orders=orders,
        records=snapshot.records(named) | records,
        usage=snapshot.usage(hit.id for hit in matches.hits),
        may_tick=may_tick,
        sourceless=len(snapshot.documents_without_source()) if may_tick and not text else 0,
        decision=last_decision(request) if may_tick else None,
        stored=snapshot.count(type) if type else None,
        marked=lambda hit: stretches(hit.snippet, {str(span): span for span in hit.marks}),
    )


def _year(request: PageRequest, name: str) -> int:
    if (year := request.number(name, 0)) > 9998:
        raise InputError(f"{year} is not a year; give one such as 2019.")
    return year
