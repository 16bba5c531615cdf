"""The open likenesses, each with its two sides, and a form that answers them."""

import json
from collections.abc import Sequence

from starlette.responses import Response

from graph_kb import ClaimFilter, InputError, Snapshot
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.model.policy import LikenessKind
from graph_kb.results import Likeness, Settlement
from graph_kb_api.explorer.likeness_sides import sides_of
from graph_kb_api.explorer.page_request import PageRequest

PAGE_SIZE = 20
_ANSWER = "answer:"
_MEANINGS = {"same": True, "distinct": False}


def listing(request: PageRequest) -> Response:
    snapshot = request.snapshot
    found = _listed(request, snapshot)
    paging = request.paging(len(found), PAGE_SIZE)
    shown = paging.of(found)
    chosen = request.text("claim")
    named = {id for each in shown for id in each.claims}
    return request.render(
        "likenesses.html",
        claim=snapshot.claim(chosen) if chosen else None,
        claims={each.id: each for each in snapshot.claims(ClaimFilter(ids=named))},
        pairs=list(zip(shown, map(_field_name, shown), sides_of(snapshot, shown), strict=True)),
        paging=paging,
        total=len(found),
        rules={kind: rule_of(kind) for kind in LikenessKind},
    )


def answers(request: PageRequest) -> list[Settlement]:
    """The form's answers. `rest` answers the others that were listed at the revision `seen`."""
    given = {}
    for name, value in request.http.query_params.items():
        if name.startswith(_ANSWER) and value:
            answer = _answer(name, value)
            given[answer.one, answer.other] = answer
    if rest := request.text("rest"):
        for each in _listed(request, request.kb.at(request.number("seen", 0))):
            given.setdefault(each.members, each.settled(same=_is_same(rest)))
    if not given:
        raise InputError("No likeness is answered. Go back, and answer one or more.")
    return list(given.values())


def _listed(request: PageRequest, snapshot: Snapshot) -> Sequence[Likeness]:
    return snapshot.likenesses(
        request.text("claim") or None,
        kinds=request.choices("kind", LikenessKind) or tuple(LikenessKind),
        all_open=bool(request.text("all")),
    )


def _field_name(likeness: Likeness) -> str:
    return _ANSWER + json.dumps([likeness.kind, *likeness.members], separators=(",", ":"))


def _answer(name: str, value: str) -> Settlement:
    try:
        kind, one, other = map(str, json.loads(name.removeprefix(_ANSWER)))
        return Settlement(LikenessKind(kind), one, other, _is_same(value))
    except (ValueError, TypeError, RecursionError):
        raise InputError("An answer names no likeness; start again from their page.") from None


def _is_same(answer: str) -> bool:
    if answer not in _MEANINGS:
        raise InputError(f"An answer is one of {', '.join(_MEANINGS)}.")
    return _MEANINGS[answer]
