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
from graph_kb.model.actions import Challenge, SettableStatus
from graph_kb.results import Outcome
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages import amending, likenesses
from graph_kb_api.explorer.pages.curation import go_back, reason_given
from graph_kb_api.explorer.security import local_address, with_parameters
from graph_kb_api.shared.wording import plural

_PREVIEW = "A preview"
_CHOSEN = ("ticked", "status", "superseded_by")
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
    # The page of its form, if that is not the page to go back to.
    form: str | None = None


def preview(request: PageRequest) -> Response:
    try:
        decision = _decision(request)
        changes = _checked(decision.write(_PREVIEW, dry_run=True)).changes
    except (InputError, RefusedError) as error:
        if request.text("action") not in ("amend", "merge"):
            raise
        return amending.form(request, error)
    back = local_address(request.text("back"), request.address("/queue"))
    cancel = decision.form or with_parameters(back, _filled_in(request))
    return request.render(
        "decide.html", decision=decision, changes=changes, back=back, cancel=cancel
    )


def _filled_in(request: PageRequest) -> dict[str, list[str]]:
    """What was chosen on the form, which shows it again from its page's address after Cancel."""
    names = (n for n in request.http.query_params if likenesses.is_answer(n) or n in _CHOSEN)
    return {name: request.texts(name) for name in names}


def _checked(outcome: Outcome) -> Outcome:
    # A form that is sent again inserts nothing, but names the actions of its first try.
    if not (outcome.report.inserted or outcome.actions):
        raise InputError("This is already decided in just this way, so nothing was written.")
    return outcome


def write(request: PageRequest) -> Response:
    outcome = _checked(_decision(request).write(reason_given(request)))
    return go_back(request, request.address("/queue"), outcome)


def _decision(request: PageRequest) -> _Decision:
    if not (read := _READERS.get(request.text("action"))):
        raise InputError(f"The action is one of {', '.join(_READERS)}.")
    return read(request, request.decider())


def _settle(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    answers = likenesses.answers(request)
    named = kb.records(id for each in answers for id in each.members[:2])
    items = [
        f"{'One origin' if each.same else 'Different'}: "
        + " and ".join(
            f"“{named[id].label[:120] if id in named else id}”" for id in (each.one, each.other)
        )
        + (f", with the other {len(each.rest):,} of their group" if each.rest else "")
        for each in answers
    ]
    documents = {id for id, each in named.items() if each.type == "document"}
    name = f"Settle {plural(len(answers), 'likeness', 'likenesses')}"
    note = "Each answer can be undone, under Decisions."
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
        why = barrier.partition(";")[0]
        return _Decision("Propose the amendment", items, propose, note, why, _amending(request))
    note = "The record as first written stays in the log."
    return _Decision(f"Amend this {target.type}", items, amend, note, form=_amending(request))


def _amending(request: PageRequest) -> str:
    return request.address("/amend", **request.query())


def _merge(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    target = kb.record(request.id)
    named = request.texts("picked") or request.lines("with")
    others = amending.named_records(request, named, target.type, besides=target.id)
    if not others:
        raise InputError(f"Name the {target.type} to merge this one with.")
    note = "They will count as one origin. Undo, under Decisions, parts them again."
    members = {each.id: each.label for each in (target, *others)}
    return _Decision(
        f"Merge {plural(len(members), target.type)}",
        [f"“{label[:200]}”" for label in members.values()],
        partial(kb.same_origin, list(members)),
        note + (_ONE_WORK if target.type == "document" else ""),
        form=_amending(request),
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


def _ticked(request: PageRequest) -> list[str]:
    return [*request.texts("id"), *request.texts("ticked")]


def _on_proposals(request: PageRequest, kb: KnowledgeBase, *, accept: bool) -> _Decision:
    ids, waiting = _ticked(request), {each.id: each.detail for each in kb.proposals()}
    if not ids:
        raise InputError("No proposal is ticked. Tick one or more.")
    if not waiting.keys() >= set(ids):
        raise InputError("One of these proposals is already decided; reload the queue.")
    return _Decision(
        f"{'Accept' if accept else 'Decline'} {plural(len(ids), 'proposal')}",
        [waiting[id] for id in ids],
        partial(kb.accept if accept else kb.retract, ids),
        "What is accepted is in force at once." if accept else "What is declined stays in the log.",
    )


def _on_stances(request: PageRequest, kb: KnowledgeBase, *, accept: bool) -> _Decision:
    if not (ids := _ticked(request)):
        raise InputError("No stance is ticked. Tick one or more.")
    claims = {getattr(each.record, "claim", None) for each in kb.records(ids).values()}
    waiting = {each.id: each.detail for id in filter(None, claims) for each in kb.unchecked(id)}
    if not waiting.keys() >= set(ids):
        raise InputError("One of these stances is already decided; reload the queue.")
    return _Decision(
        f"{'Accept' if accept else 'Decline'} {plural(len(ids), 'stance')}",
        [waiting[id] for id in ids],
        partial(kb.accept if accept else kb.retract, ids),
        "Each then counts as if you had cited it." if accept else "Each citation is retracted.",
    )


def _undo(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    """Undo a revision's decisions: all, those on the record `id`, or the one with that id."""
    revision = request.number("revision", 0)
    groups = kb.decisions(request.text("id") or None, before=revision + 1, limit=1)
    made = [each for g in groups if g.revision.number == revision for each in g.decisions]
    if not made:
        raise InputError("This address names no decision; choose one under Decisions.")
    # If none is the caller's to undo, the engine says why.
    chosen = [each for each in made if each.may_be_undone_by(kb.actor)] or made
    notes = ["The log keeps both steps.", *(each.caveat for each in chosen if each.caveat)]
    return _Decision(
        f"Undo {plural(len(chosen), 'decision') if len(made) > 1 else 'this decision'}",
        [each.text for each in chosen],
        partial(kb.undo, [each.id for each in chosen]),
        " ".join(dict.fromkeys(notes)),
    )


def _reinstate(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    target = kb.record(request.id)
    if not target.retracted:
        raise InputError("This is already decided: it is not retracted, so nothing was written.")
    groups = kb.decisions(target.id, limit=1, each=1)
    is_proposal = getattr(target.record, "proposed", False)
    return _Decision(
        "Accept this proposal" if is_proposal else "Reinstate this",
        [f"The last decision on it: {g.decisions[0].text}" for g in groups] or [target.label],
        partial(kb.reinstate, target.id),
        "It is then in force. What happened meanwhile, such as a change of status, is not undone.",
    )


def _uphold(request: PageRequest, kb: KnowledgeBase) -> _Decision:
    challenge = kb.record(request.id)
    if not isinstance(challenge.record, Challenge):
        raise InputError("Only a challenge or an appeal can be upheld; choose one in the queue.")
    uphold = partial(kb.uphold, challenge.id)
    claim = kb.claim(challenge.record.claim)
    while successor := kb.record(claim.id).successor:
        claim = kb.claim(successor)
    return _Decision(
        f"Uphold this {'appeal' if claim.closed else 'challenge'}",
        [f"{challenge.actor.name}, on “{claim.text[:200]}”: {challenge.record.reason}"],
        uphold,
        "The claim is opened again." if claim.closed else "The claim is rejected.",
    )


_READERS: dict[str, Callable[[PageRequest, KnowledgeBase], _Decision]] = {
    "settle": _settle,
    "amend": _amend,
    "merge": _merge,
    "transition": _transition,
    "undo": _undo,
    "reinstate": _reinstate,
    "uphold": _uphold,
    "accept": partial(_on_proposals, accept=True),
    "decline": partial(_on_proposals, accept=False),
    "accept-stances": partial(_on_stances, accept=True),
    "decline-stances": partial(_on_stances, accept=False),
}
