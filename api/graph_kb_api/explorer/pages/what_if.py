"""The page that shows how all claims would change without some sources or documents."""

from starlette.responses import Response

from graph_kb.model.log import Entry
from graph_kb.model.retractions import standing_retractions
from graph_kb.results import RecordDetails
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages.retraction import affected_by

_OFFERED = 20
_TYPES = ("source", "document")


def what_if(request: PageRequest) -> Response:
    recorded, what_if = request.recorded, request.what_if
    # Refuses an id that cannot be retracted, even where nothing is left to try.
    _ = request.snapshot
    found = _candidates(request)
    impact = recorded.impact(what_if.ids) if what_if.tried else None
    return request.render(
        "what_if.html",
        ticked=[*recorded.records(request.without).values(), *what_if.later],
        retractions=[(each, _retraction_of(each)) for each in what_if.retracted],
        offered=request.truncate("offered", found, _OFFERED),
        impact=impact,
        affected=impact and affected_by(request, impact),
    )


def _retraction_of(details: RecordDetails) -> Entry | None:
    ending = standing_retractions(details.actions)
    return ending[-1] if ending else None


def _candidates(request: PageRequest) -> list[RecordDetails]:
    """The record with the typed id, then sources, then documents."""
    recorded, text = request.recorded, request.text("q")
    enough = max(_OFFERED, request.number("offered", 0)) + 1
    ids = [text] if text else []
    for type in _TYPES:
        if text:
            ids += (hit.id for hit in recorded.search_all(text, types=type, limit=enough).hits)
        else:
            ids += recorded.ids(type, limit=enough)
    records = recorded.records(ids)
    found = (records[id] for id in dict.fromkeys(ids) if id in records)
    return [each for each in found if each.type in _TYPES and not each.retracted]
