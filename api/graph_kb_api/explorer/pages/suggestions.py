"""Pairs of claims that look alike or at odds, and a curator's decision on each."""

from starlette.responses import Response

from graph_kb import InputError
from graph_kb.results import SuggestionKind
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages.curation import go_back, reason_given

_SHOWN = 20


def listing(request: PageRequest) -> Response:
    snapshot, settings = request.snapshot, request.http.app.state.settings
    named = request.text("claim")
    claim = snapshot.claim(snapshot.resolve(named, "claim").id) if named else None
    found = snapshot.suggestions(
        claim.id if claim else None,
        limit=max(_SHOWN, request.number("pairs", 0)) + 1,
        kind=request.choice("kind", SuggestionKind),
        comparer=None if request.text("by") == "wording" else settings.comparer,
    )
    return request.render(
        "suggestions.html",
        claim=claim,
        cut=request.truncate("pairs", found, _SHOWN),
        kinds=SuggestionKind,
        has_model=bool(settings.model_name),
    )


def decide(request: PageRequest) -> Response:
    kb, reason = request.writer(), reason_given(request)
    one, other = request.field("one"), request.field("other")
    match request.field("decision"):
        case "contradict":
            outcome = kb.contradict(one, other, reason)
        case "keep_one":
            outcome = kb.transition(other, "superseded", reason, superseded_by=one)
        case "keep_other":
            outcome = kb.transition(one, "superseded", reason, superseded_by=other)
        case "dismiss":
            outcome = kb.distinct(one, other, reason)
        case _:
            raise InputError("The decision is one of contradict, keep_one, keep_other, dismiss.")
    return go_back(request, request.address("/suggestions"), outcome)
