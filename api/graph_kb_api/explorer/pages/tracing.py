"""The page on which a claim's second-hand reports are traced to what they rest on."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from starlette.responses import Response

from graph_kb import InputError, KnowledgeBase, Snapshot
from graph_kb.model.content import Stance
from graph_kb.results import Basis, ClaimChange, Explanation, Outcome, Tracing
from graph_kb_api.explorer.page_request import PageRequest, is_number
from graph_kb_api.explorer.pages.amending import named_records

_STANCES: dict[str, Stance] = {"for": "supports", "against": "refutes"}
_WOULD_ADD = (
    "That would add an independent line, so nothing was written. Someone may have traced this "
    "claim meanwhile; reload the page, and say whether it is a separate line."
)


class KnownOrigin(NamedTuple):
    """A source or a document that a side's reports rest on already."""

    id: str
    name: str
    kind: str


def listing(request: PageRequest) -> Response:
    snapshot = request.snapshot
    details = snapshot.resolve(request.id, "claim")
    if onward := request.onward(details):
        return onward
    tracing, claim = snapshot.tracing(details.id), snapshot.claim(details.id)
    explained = snapshot.explain(claim.id)
    is_only_against = {each.stance for each in tracing.untraced} == {"refutes"}
    side = request.text("side") or ("against" if is_only_against else "for")
    if side not in _STANCES:
        raise InputError(f"side takes one of {', '.join(_STANCES)}; fix the address.")
    stance, last = _STANCES[side], 0 if request.at else request.number("last", 0)
    decided = [each for each in tracing.decisions if each.revision == last]
    decisions = request.truncate(
        "decisions", [d for d in tracing.decisions if d.stance == stance], 10
    )
    named = {id for each in decisions.shown for id in (*each.reports[:12], *each.undo[:1])}
    records = snapshot.records(named | {id for each in decided for id in each.undo[:1]})
    records |= snapshot.records({id for each in records.values() for id in each.sources})
    return request.render(
        "trace.html",
        claim=claim,
        side=side,
        untraced=[each for each in tracing.untraced if each.stance == stance],
        proposals=[each for each in tracing.proposals if each.stance == stance],
        sourceless=_sourceless(explained, tracing),
        is_all_traced=not tracing.untraced,
        lines=_lines(snapshot, explained, tracing, stance),
        decisions=decisions,
        records=records,
        decided=decided,
        before=request.kb.at(last - 1).claim(claim.id)
        if decided and details.revision.number < last
        else claim,
    )


def _sourceless(explained: Explanation, tracing: Tracing) -> dict[str, int]:
    """By side, the reports to trace that are in no count, since they name no source."""
    listed = {each.id for each in tracing.untraced}
    return {
        name: sum(c.standing == "unattributed" and c.cause in listed for c in side.citations)
        for name, side in (("for", explained.support), ("against", explained.refutation))
    }


def _lines(
    snapshot: Snapshot, explained: Explanation, tracing: Tracing, stance: Stance
) -> Sequence[KnownOrigin]:
    """The traced origins, and then the documents of the counted reports that have none."""
    origins = [each for each in tracing.origins if each.stance == stance]
    side = explained.support if stance == "supports" else explained.refutation
    counted = (
        c.citation.evidence for c in side.citations if c.standing == "counted" and not c.untraced
    )
    others = set(counted).difference(*(each.reports for each in origins))
    quoted = (getattr(each.record, "document", None) for each in snapshot.records(others).values())
    documents = sorted(
        snapshot.records(filter(None, quoted)).values(), key=lambda d: (d.label, d.id)
    )
    return [
        *(KnownOrigin(each.id, each.name, "source") for each in origins),
        *(KnownOrigin(each.id, each.label, "document") for each in documents),
    ]


def decide(request: PageRequest) -> Response:
    """Record what the ticked reports rest on, or undo a decision, and go back to say so."""
    kb, shown = request.writer(), {"id": request.field("claim"), "side": request.field("side")}
    if request.field("basis") == "undo":
        kb.retract(_to_undo(request, kb), "Undone while tracing.")
        shown["note"] = "undone"
    else:
        basis = _basis(request)
        if request.field("basis") == "proposal":
            _refuse_a_new_line(kb.trace_reports(basis, dry_run=True), shown["id"])
        report = kb.trace_reports(basis).report
        shown |= {"last": str(report.revision)} if report.inserted else {"note": "unchanged"}
    return request.redirect(request.address("/trace", **shown))


def _basis(request: PageRequest) -> Basis:
    if not (reports := _ids(request, "reports")):
        raise InputError("No report is ticked. Tick those that rest on it.")
    kind, _, id = request.field("basis").partition(":")
    name, reason = request.field("name").strip(), request.field("reason").strip() or None
    match kind:
        case "proposal" | "separate":
            own, document = bool(request.field("own")), request.field("document") or None
            return Basis(reports, [name] if name else [], own, document, reason)
        case "name" if name:
            return Basis(reports, [name], reason=reason)
        case "name":
            raise InputError("The name is blank. Type the person, body or outlet they rest on.")
        case "own":
            return Basis(reports, own=True, reason=reason)
        case "source":
            return Basis(reports, [id], reason=reason)
        case "document":
            if not (reference := id or request.field("stored").strip()):
                raise InputError("No document is named. Type its title, DOI, address or id.")
            (found,) = named_records(request, [reference], "document", besides="")
            return Basis(reports, document=found.id, reason=reason)
    raise InputError("The form does not say what the reports rest on; use one of its buttons.")


def _refuse_a_new_line(trial: Outcome, claim: str) -> None:
    """Plain "Accept" is offered only where it adds no line. The page may be out of date."""
    if any(_adds_line(change) for change in trial.changes if change.after.id == claim):
        raise InputError(_WOULD_ADD)


def _adds_line(change: ClaimChange) -> bool:
    return change.before is not None and any(
        getattr(change.after, side).independent > getattr(change.before, side).independent
        for side in ("support", "refutation")
    )


def _to_undo(request: PageRequest, kb: KnowledgeBase) -> list[str]:
    revision = request.field("revision")
    ids = kb.tracings_in(int(revision)) if is_number(revision) else _ids(request, "undo")
    if not ids:
        raise InputError("There is nothing left to undo; reload the page.")
    return ids


def _ids(request: PageRequest, name: str) -> list[str]:
    """Each value is a JSON list, so that one tick can stand for any number of records."""
    try:
        lists = [json.loads(str(value)) for value in request.form.getlist(name)]
    except (ValueError, RecursionError):
        lists = [None]
    if not all(isinstance(ids, list) and all(isinstance(i, str) for i in ids) for ids in lists):
        raise InputError("The form names no records that can be read; reload the page.")
    return list(dict.fromkeys(id for ids in lists for id in ids))
