"""Writing a claim, finding evidence for it, and deciding on one passage at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast
from urllib.parse import parse_qsl, urlencode, urlsplit

from starlette.responses import Response

from graph_kb import (
    Citation,
    ClaimFilter,
    ClaimOrder,
    Document,
    InputError,
    KnowledgeBase,
    NotFoundError,
    Status,
)
from graph_kb.model.actions import Dismissal, Reinstate
from graph_kb.model.content import Stance
from graph_kb.results import MOST_PASSAGES, AssessedClaim, Outcome, RecordDetails
from graph_kb_api.explorer.page_request import PageRequest, Value, is_number
from graph_kb_api.explorer.pages.claims import NOT_ARCHIVED
from graph_kb_api.explorer.passages import in_context
from graph_kb_api.explorer.security import local_address

_PROPOSED = 10
_CONTEXT = 220
_CHOICES = 4
_JUDGING = ("citation:", "dismissal:", "reinstate:")
# A form has no more fields than this.
_MOST_JUDGED = 1_000
# What an address says of the last decision, and of the passage that it shows.
_PASSING = ("last", "note", "quote", "start", "end", "part")


@dataclass(frozen=True)
class PassageDecision:
    """A citation or a dismissal, with its passage, and its claim before and after it."""

    details: RecordDetails
    passage: str
    before: AssessedClaim | None
    claim: AssessedClaim
    # How many were made together, of which `details` is the first.
    count: int


def new_claim(request: PageRequest) -> Response:
    return request.render("new_claim.html", documents=request.kb.count("document"))


def write_claim(request: PageRequest) -> Response:
    claim = request.writer().add_claim(request.field("text"))
    return request.redirect(request.address("/find", id=claim.id))


def find(request: PageRequest) -> Response:
    snapshot = request.snapshot
    details = snapshot.resolve(request.id, "claim")
    if onward := request.onward(details):
        return onward
    limit = min(max(1, request.number("limit", _PROPOSED)), MOST_PASSAGES)
    model = request.http.app.state.settings.model
    found = () if details.redacted else snapshot.find_evidence(details.id, limit=limit, model=model)
    documents = snapshot.records({each.document for each in found})
    texts = {id: cast(Document, each.record).text or "" for id, each in documents.items()}
    has_more = len(found) == limit < MOST_PASSAGES
    return request.render(
        "find.html",
        claim=snapshot.claim(details.id),
        found=[(p, in_context(texts[p.document], p.start, p.end, _CONTEXT)) for p in found],
        records=documents | snapshot.records({s for d in documents.values() for s in d.sources}),
        passage_clues=lambda p: snapshot.attributions(p.document, p.start, p.end),
        is_redacted=details.redacted,
        more=request.here(limit=limit + _PROPOSED, last=None, note=None) if has_more else None,
        stored=snapshot.count("document"),
        decision=last_decision(request),
    )


def cite_documents(request: PageRequest) -> Response:
    """The form that cites whole documents, which `decide` answers."""
    documents = request.kb.records(request.texts("id")).values()
    ticked = [each for each in documents if each.type == "document"]
    return request.render(
        "cite_documents.html",
        documents=ticked,
        choices=claim_choices(request, " ".join(each.label for each in ticked[:_CHOICES])),
        back=local_address(request.text("back"), request.address("/documents")),
    )


def choices(request: PageRequest) -> Response:
    """The claims to cite a passage on, as a fragment that the form reloads while one types."""
    typed = request.text("q")
    return request.render("parts/choices.html", choices=claim_choices(request, typed), typed=typed)


def attributions(request: PageRequest) -> Response:
    """What a passage may rest on, as a fragment that the form loads for each selection."""
    start, end = request.number("start", 0), request.number("end", 0)
    clues = request.snapshot.attributions(request.id, start, end)
    return request.render("parts/attributions.html", clues=clues)


def claim_choices(request: PageRequest, words: str) -> Sequence[AssessedClaim]:
    """The claim that is being worked on, then those nearest to some words."""
    snapshot = request.snapshot
    claims = [*snapshot.claims(ClaimFilter(ids=request.texts("claim")))]
    hits = snapshot.search(words, types="claim", where=NOT_ARCHIVED, limit=_CHOICES)
    claims += (hit.claim for hit in hits if hit.claim)
    if not request.text("q"):
        claims += snapshot.claims(NOT_ARCHIVED, order=ClaimOrder.MOST_CITED, limit=_CHOICES)
    return list({claim.id: claim for claim in claims}.values())[:_CHOICES]


def decide(request: PageRequest) -> Response:
    """Cite a passage or documents, dismiss a passage, or undo, and go back to say what that did."""
    kb = request.writer()
    if request.field("decision") == "undo":
        written = request.field("revision")
        changes = kb.undo_citing(int(written) if is_number(written) else 0).changes
        is_claim_gone = any(each.after.status is Status.ARCHIVED for each in changes)
        if is_claim_gone:
            return _go_back(request, note="archived", claim=None)
        return _go_back(request, note="undone")
    outcome = _judge(kb, request)
    if not outcome.report.inserted:
        span = {name: request.field(name) for name in ("start", "end") if request.field("show")}
        return _go_back(request, note="unchanged", **span)
    revision = outcome.report.revision
    has_rival = any(finding.code == "ALREADY_CITED" for finding in outcome.report.findings)
    shown: dict[str, Value] = {"last": revision, "note": "rival" if has_rival else None}
    judged = next(iter(_judged_in(request, revision)), None)
    if not judged:
        shown["note"] = "traced"
    if request.field("show") and judged and isinstance(judged.record, Citation):
        shown |= {"claim": judged.record.claim, "quote": judged.record.evidence}
    return _go_back(request, **shown)


def _judge(kb: KnowledgeBase, request: PageRequest) -> Outcome:
    offsets = request.field("start"), request.field("end")
    wholes = [id for id in request.form.getlist("whole") if isinstance(id, str)]
    if not (wholes or all(map(is_number, offsets))):
        raise InputError("No passage is selected. Select some of the text.")
    if not (claim := request.field("claim") or request.field("text").strip()):
        raise InputError("No claim is chosen. Choose one or write a new one.")
    document, stance = request.field("document"), cast(Stance, request.field("decision"))
    try:
        if wholes:
            return kb.cite_documents(claim, wholes, stance)
        start, end = map(int, offsets)
        if request.field("decision") == "dismiss":
            return kb.dismiss(claim, document, start, end)
        chosen = request.field("rests_on")
        names = [chosen.partition(":")[2], request.field("rests_on_name").strip()]
        rests_on, is_own = [name for name in names if name], chosen == "own"
        return kb.cite(claim, document, start, end, stance, rests_on=rests_on, own_reporting=is_own)
    except NotFoundError:
        if request.field("claim") or not kb.records(wholes or [document]):
            raise
        # The engine took what was typed for an id.
        raise InputError(f"{claim!r} is no stored claim. Write the claim as a sentence.") from None


def _go_back(request: PageRequest, **shown: Value) -> Response:
    back = urlsplit(local_address(request.field("back"), request.address("/")))
    added = {name: value for name, value in shown.items() if value}
    kept = [(k, v) for k, v in parse_qsl(back.query) if k not in (*_PASSING, *shown)]
    fragment = "#quote" if request.field("show") else ""
    return request.redirect(f"{back.path}?{urlencode([*kept, *added.items()], safe=':')}{fragment}")


def last_decision(request: PageRequest) -> PassageDecision | None:
    """The decision in the revision that the address names, while it stands."""
    revision = request.number("last", 0)
    made = _judged_in(request, revision) if revision and not request.at else []
    if not made or (judged := made[0]).retracted:
        return None
    record, snapshot = cast(Citation | Dismissal, judged.record), request.snapshot
    before = next(iter(request.kb.at(revision - 1).claims(ClaimFilter(ids=[record.claim]))), None)
    if isinstance(record, Citation):
        passage = snapshot.record(record.evidence).label
    else:
        text = cast(Document, snapshot.record(record.document).record).text or ""
        passage = text[record.start : record.end]
    return PassageDecision(judged, passage, before, snapshot.claim(record.claim), len(made))


def _judged_in(request: PageRequest, revision: int) -> list[RecordDetails]:
    kb = request.kb
    # An import's citations have other ids, so none of those is read.
    ids = [id for id in kb.added_in([revision]).get(revision, []) if id.startswith(_JUDGING)]
    added = kb.records(ids[:_MOST_JUDGED]).values()
    # To cite again what a curator had retracted reinstates it.
    again = kb.records(e.record.target for e in added if isinstance(e.record, Reinstate)).values()
    return [each for each in (*added, *again) if isinstance(each.record, Citation | Dismissal)]
