"""Decisions that are previewed before they are written.

The address holds the decision. GET shows what it would change, and POST, with a reason, writes it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, cast

from starlette.responses import Response

from graph_kb import InputError, KnowledgeBase, RefusedError
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.model.actions import SettableStatus
from graph_kb.results import Outcome
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages import amending, likenesses
from graph_kb_api.explorer.pages.curation import go_back, reason_given
from graph_kb_api.explorer.security import local_address
from graph_kb_api.shared.wording import plural

_PREVIEW = "A preview"
_ONE_WORK = (
    " Merged documents are one work, with the authors of all: retracting any of those authors"
    " withdraws the quotes from every one."
)


class _Write(Protocol):
    def __call__(self, reason: str, *, dry_run: bool = False) -> Outcome: ...


@dataclass(frozen=True)
class _Decision:
    # Such as "Merge 2 sources". It is the page's question, and its button.
    name: str
    items: Sequence[str]
    write: _Write
    note: str
    # Why the decision is only proposed, if it is.
    barrier: str | None = None


def preview(request: PageRequest) -> Response:
    try:
        decision = _decision(request)
        changes = decision.write(_PREVIEW, dry_run=True).changes
    except (InputError, RefusedError) as error:
        if request.text("action") not in ("amend", "merge"):
            raise
        return amending.form(request, error)
    return request.render(
        "decide.html",
        decision=decision,
        changes=changes,
        back=local_address(request.text("back"), request.address("/queue")),
    )


def write(request: PageRequest) -> Response:
    outcome = _decision(request).write(reason_given(request))
    return go_back(request, request.address("/queue"), outcome)


def _decision(request: PageRequest) -> _Decision:
    if not (read := _READERS.get(request.text("action"))):
        raise InputError(f"The action is one of {', '.join(_READERS)}.")
    return read(request, request.writer())


def _settle(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    answers = likenesses.answers(request)
    named = kb.records(id for each in answers for id in (each.one, each.other))
    items = [
        f"{'One origin' if each.same else 'Different'}: "
        + " and ".join(
            f"“{named[id].label[:120] if id in named else id}”" for id in (each.one, each.other)
        )
        for each in answers
    ]
    documents = {id for id, each in named.items() if each.type == "document"}
    name = f"Settle {plural(len(answers), 'likeness', 'likenesses')}"
    note = "Each answer is a record of its own, which a curator can retract."
    if any(each.same for each in answers):
        note += (
            " Two records that are each merged with a third become one too, even if they were"
            " called different. So a count can fall below its range."
        )
    merged = (each for each in answers if each.same and rule_of(each.kind).merges == "document")
    if any({each.one, each.other} <= documents for each in merged):
        note += _ONE_WORK
    return _Decision(name, items, partial(kb.settle, answers), note)


def _amend(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    target = kb.record(request.id)
    learnt, items = amending.read_form(request, target)

    def amend(reason: str, *, dry_run: bool = False, proposed: bool = False) -> Outcome:
        return kb.amend(target.id, reason, dry_run=dry_run, proposed=proposed, **learnt)

    try:
        amend(_PREVIEW, dry_run=True)
    except RefusedError as refusal:
        barrier = next((f.message for f in refusal.report.findings if f.code == "FORBIDDEN"), None)
        if barrier is None:
            raise
        note = "It waits in the queue, and changes nothing until a curator accepts it."
        propose = partial(amend, proposed=True)
        return _Decision("Propose the amendment", items, propose, note, barrier.partition(";")[0])
    note = "The record as first written stays in the log."
    return _Decision(f"Amend this {target.type}", items, amend, note)


def _merge(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    target = kb.record(request.id)
    others = amending.named_records(request, request.lines("with"), target.type, besides=target.id)
    if not others:
        raise InputError(f"Name the {target.type} to merge this one with.")
    note = "They will count as one origin. Retracting the merge parts them again."
    members = {each.id: each.label for each in (target, *others)}
    return _Decision(
        f"Merge {plural(len(members), target.type)}",
        [f"“{label[:200]}” ({id})" for id, label in members.items()],
        partial(kb.same_origin, list(members)),
        note + (_ONE_WORK if target.type == "document" else ""),
    )


def _transition(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    claim, status = kb.claim(request.id), cast(SettableStatus, request.text("status"))
    items = [f"“{claim.text[:300]}” is {claim.status} now."]
    successor: str | None = None
    if reference := request.text("superseded_by"):
        if status != "superseded":
            raise InputError("Only a superseded claim has a successor; leave “Replaced by” empty.")
        other = kb.resolve(reference, "claim")
        successor = other.id
        items.append(f"It is replaced by “{other.label[:300]}”.")
    move = partial(kb.transition, claim.id, status, superseded_by=successor)
    return _Decision(f"Make this claim {status}", items, move, "A curator can change it again.")


def _on_proposals(request: PageRequest, kb: KnowledgeBase, *, accept: bool) -> _Decision:
    ids, waiting = request.texts("id"), {each.id: each.detail for each in kb.proposals()}
    if not ids:
        raise InputError("No proposal is ticked. Go back, and tick one or more.")
    if gone := [id for id in ids if id not in waiting]:
        raise InputError(
            f"{gone[0]!r} is not a waiting proposal. Someone may have decided it; reload the queue."
        )
    return _Decision(
        f"{'Accept' if accept else 'Decline'} {plural(len(ids), 'proposal')}",
        [waiting[id] for id in ids],
        partial(kb.accept if accept else kb.retract, ids),
        "What is accepted is in force at once." if accept else "What is declined stays in the log.",
    )


def _on_stances(request: PageRequest, kb: KnowledgeBase, *, accept: bool) -> _Decision:
    if not (ids := request.texts("id")):
        raise InputError("No stance is ticked. Go back, and tick one or more.")
    claims = {getattr(each.record, "claim", None) for each in kb.records(ids).values()}
    waiting = {each.id: each.detail for id in filter(None, claims) for each in kb.unchecked(id)}
    if not waiting.keys() >= set(ids):
        raise InputError("One of these stances has been decided already; reload the queue.")
    return _Decision(
        f"{'Accept' if accept else 'Decline'} {plural(len(ids), 'stance')}",
        [waiting[id] for id in ids],
        partial(kb.accept if accept else kb.retract, ids),
        "Each then counts as if you had cited it." if accept else "Each citation is retracted.",
    )


_READERS: dict[str, Callable[[PageRequest, KnowledgeBase], _Decision]] = {
    "settle": _settle,
    "amend": _amend,
    "merge": _merge,
    "transition": _transition,
    "accept": partial(_on_proposals, accept=True),
    "decline": partial(_on_proposals, accept=False),
    "accept-stances": partial(_on_stances, accept=True),
    "decline-stances": partial(_on_stances, accept=False),
}
