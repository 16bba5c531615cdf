"""Pairs of claims that look alike or at odds, and a curator's decision on each."""

import time
from collections.abc import Callable
from functools import partial

from starlette.responses import Response

from graph_kb import InputError
from graph_kb.control.cancellation import (
    WorkLimits,
    WorkStoppedError,
    limited,
    stop_if_asked,
    work_limits,
)
from graph_kb.results import Suggestion, SuggestionKind
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages.curation import go_back, reason_given

_SHOWN = 20
# The share of a request's time that the models may take. The rest is for the page without them.
_MODELS_SHARE = 2 / 3


def listing(request: PageRequest) -> Response:
    snapshot, settings = request.snapshot, request.http.app.state.settings
    deadline = time.monotonic() + _MODELS_SHARE * settings.request_seconds
    named = request.text("claim")
    claim = snapshot.claim(snapshot.resolve(named, "claim").id) if named else None
    suggest = partial(
        snapshot.suggestions,
        claim.id if claim else None,
        limit=max(_SHOWN, request.number("pairs", 0)) + 1,
        kind=request.choice("kind", SuggestionKind),
    )
    comparer = None if request.text("by") == "wording" else settings.comparer
    found = _before(deadline, partial(suggest, comparer=comparer)) if comparer else suggest()
    return request.render(
        "suggestions.html",
        claim=claim,
        cut=request.truncate("pairs", suggest() if found is None else found, _SHOWN),
        is_unfinished=found is None,
        kinds=SuggestionKind,
        has_model=bool(settings.model_name),
    )


def _before(deadline: float, suggest: Callable[[], list[Suggestion]]) -> list[Suggestion] | None:
    """The suggestions, or None if the time runs out. The comparer keeps what it has done."""
    outer = work_limits() or WorkLimits(lambda: False)
    try:
        with limited(WorkLimits(lambda: outer.should_stop() or time.monotonic() > deadline)):
            return suggest()
    except WorkStoppedError:
        stop_if_asked()
        return None


def decide(request: PageRequest) -> Response:
    kb, reason = request.decider(), reason_given(request)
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
