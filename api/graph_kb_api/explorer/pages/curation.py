"""The curators' queue, and the forms that write."""

from typing import cast

from starlette.responses import Response

from graph_kb import InputError
from graph_kb.model.actions import ReviewOutcome
from graph_kb.results import Outcome, Task, TaskKind
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.security import local_address, with_parameters
from graph_kb_api.shared.retries import as_first_answered

_MOST_COUNTED = 100
_OF_ANY_CLAIM = (
    *(TaskKind.LOST_SUPPORT, TaskKind.UNTRACED, TaskKind.STALE, TaskKind.LINCHPIN),
    *(TaskKind.TIE, TaskKind.ONE_DENIER),
)


def queue(request: PageRequest) -> Response:
    tasks: list[Task] = []
    unfinished = set()
    # Unchecked stances are listed one by one, and not by claim.
    most_stances = max(_MOST_COUNTED, 2 * request.number(TaskKind.UNCHECKED, 0))
    stances = request.snapshot.unchecked(request.text("claim") or None, limit=most_stances)
    unfinished.update([TaskKind.UNCHECKED] if len(stances) == most_stances else [])
    for kind in (each for each in TaskKind if each is not TaskKind.UNCHECKED):
        # Any claim may have a task of these kinds, so those are counted only so far.
        most = max(_MOST_COUNTED, 2 * request.number(kind, 0)) if kind in _OF_ANY_CLAIM else None
        tasks += (found := request.snapshot.queue([kind], limit=most))
        unfinished.update([kind] if len(found) == most else [])
    return request.render(
        "queue.html",
        tasks=tasks,
        kinds=TaskKind,
        unfinished=unfinished,
        proposals=request.snapshot.proposals(),
        stances=stances,
        leading={task.record: task.claim for task in tasks},
    )


def act(request: PageRequest) -> Response:
    kb, target, reason = request.decider(), request.field("target"), reason_given(request)
    match request.field("action"):
        case "challenge":
            outcome = kb.challenge(target, reason)
        case "confirm":
            outcome = kb.confirm(target, reason)
        case "review":
            outcome = kb.review(target, cast(ReviewOutcome, request.field("coherence")), reason)
        case "retract":
            outcome = kb.retract(target, reason)
        case _:
            raise InputError("The action is one of challenge, confirm, review, retract.")
    return go_back(request, request.link(target), outcome)


def reason_given(request: PageRequest) -> str:
    if reason := request.field("reason").strip():
        return reason
    raise InputError("The reason is blank. Say why: it is kept in the log with the action.")


def go_back(
    request: PageRequest, otherwise: str, outcome: Outcome, *, named: bool = False
) -> Response:
    """Return to the page that the form came from, which says what was recorded.

    `named` says that the form named documents' sources and kinds.
    """
    back = local_address(request.field("back"), otherwise)
    said = ("done", "named") if named else ("done",)
    revision = str(as_first_answered(request.kb, outcome).report.revision)
    return request.redirect(with_parameters(back, {name: [revision] for name in said}))
