"""The page of any record but a claim. A document's has its text, its quotes and its copies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from starlette.responses import Response

from graph_kb import Citation, ClaimFilter, ClaimOrder, Document, Snapshot
from graph_kb.model.graph import CITATION_EDGES, EdgeType, Heading, is_retractable, links_of
from graph_kb.model.records import to_fields
from graph_kb.results import (
    AssessedClaim,
    DocumentCopy,
    ExplainedCitation,
    Quotation,
    RecordDetails,
    Usage,
)
from graph_kb.text.sentences import sentence_spans
from graph_kb_api.explorer.drawing.provenance import DRAWN_TYPES
from graph_kb_api.explorer.page_request import PageRequest, Truncated
from graph_kb_api.explorer.pages.citing import PassageDecision, claim_choices, last_decision
from graph_kb_api.explorer.pages.graph import provenance_picture
from graph_kb_api.explorer.passages import Excerpt, Stretch, excerpt, in_context, stretches
from graph_kb_api.explorer.unshown import unshown

_LISTED, _TURNS_SHOWN = 10, 50
_SHOWN_ELSEWHERE = ("type", "id", "text", "quote", "units", "attributes", "derivation", "sources")
_BOOKKEEPING = (
    "handle",
    "fingerprint",
    "dataset",
    "copy_of",
    "checksum",
    "reader",
    "gave",
    "dropped",
)

_RELATIONS: dict[str, Sequence[tuple[str, EdgeType, Heading]]] = {
    "source": [("Attributed to it", "ATTRIBUTED_TO", "in"), ("Resting on it", "RESTS_ON", "in")],
    "algorithm": [("Derived by it", "DERIVED_BY", "in")],
    "document": [
        ("Cited by", "CITES", "in"),
        ("Its bibliography names", "CITES", "out"),
    ],
    "evidence": [
        ("Derived from", "DERIVED_FROM", "out"),
        ("Derived by", "DERIVED_BY", "out"),
        ("Assumes", "RELIES_ON", "out"),
        ("Derived from it", "DERIVED_FROM", "in"),
    ],
}
_TEXT_SHOWN = 60_000
_QUOTES_SHOWN, _COPIES_SHOWN, _PASSAGES_SHOWN = 40, 5, 4
# The key of a passage that the address asks for by its offsets. No record has an empty id.
_ASKED_FOR = ""
_STANDINGS_SHOWN = 5


@dataclass(frozen=True)
class _Relation:
    heading: str
    name: str
    cut: Truncated[str]


def record(request: PageRequest) -> Response:
    snapshot = request.snapshot
    details = snapshot.resolve(request.id)
    if details.type == "claim":
        kept = {name: request.text(name) for name in ("done", "earlier")}
        return request.redirect(request.url("/claim", id=details.id, **kept))
    if onward := request.onward(details):
        return onward
    usage = snapshot.usage(details.id).get(details.id)
    relations = list(_relations(request, details, usage))
    named = {link.field: id for link, id in links_of(details.record)}
    related = (id for relation in relations for id in relation.cut.shown)
    others = (
        *details.sources,
        *details.versions,
        *details.aliases,
        *details.copies,
        details.withdrawn_by or "",
    )
    records = snapshot.records({*related, *others, *(id for _, id in links_of(details.record))})
    is_conversation = isinstance(details.record, Document) and details.record.text is None
    dependents = snapshot.dependents(details.id)
    claims = snapshot.claims(ClaimFilter(ids=dependents.claims), order=ClaimOrder.MOST_CITED)
    return request.render(
        "record.html",
        details=details,
        usage=usage,
        fields={
            k: v
            for k, v in to_fields(details.record).items()
            if k not in _SHOWN_ELSEWHERE + _BOOKKEEPING
        },
        linked_fields=named.keys(),
        records=records,
        relations=relations,
        standings=standings_of(request, details),
        dependent_evidence=len(dependents.evidence),
        claims=request.truncate("claims", [each for each in claims if not each.succeeded], _LISTED),
        excerpt=excerpt(details, records),
        document=document_view(request, details) if details.type == "document" else None,
        picture=provenance_picture(request, details.id) if details.type in DRAWN_TYPES else None,
        turns=request.truncate("turns", snapshot.turns(details.id), _TURNS_SHOWN)
        if is_conversation
        else None,
        is_retractable=is_retractable(details.record) and not details.redacted,
    )


def _relations(
    request: PageRequest, details: RecordDetails, usage: Usage | None
) -> Iterator[_Relation]:
    for title, type, heading in _RELATIONS.get(details.type, ()):
        if (type, heading) == ("CITES", "in"):
            ids = [each.id for each in request.snapshot.after_retraction(details.id).citers]
        else:
            edges = request.snapshot.edges([details.id], [type], heading)
            ids = list(dict.fromkeys(edge.far(heading) for edge in edges))
            left_out = unshown(request.snapshot, ids)
            ids = [id for id in ids if id not in left_out]
        if usage and details.type == "source":
            ids = sorted(set(ids).intersection(usage.ids))
        if ids:
            name = f"{type.lower()}_{heading}"
            yield _Relation(title, name, request.truncate(name, ids, _LISTED))


@dataclass(frozen=True)
class _Text:
    stretches: Sequence[Stretch]
    part: int
    parts: int
    # The key of the passage to show, and where it starts.
    chosen: str | None
    chosen_at: int | None

    @property
    def sentences(self) -> list[tuple[int, int]]:
        return list(sentence_spans("".join(each.text for each in self.stretches)))


@dataclass(frozen=True)
class _Comparison:
    copy: DocumentCopy
    # How much of this document's text the copy has too, from 0 to 1.
    share: float
    passages: Truncated[tuple[Excerpt, Excerpt]]


@dataclass(frozen=True)
class DocumentView:
    text: _Text | None
    quotes: Truncated[Quotation]
    claims: Mapping[str, AssessedClaim]
    copies: Truncated[DocumentCopy]
    comparisons: Sequence[_Comparison]
    choices: Sequence[AssessedClaim]
    decision: PassageDecision | None


def document_view(request: PageRequest, details: RecordDetails) -> DocumentView:
    snapshot, text = request.snapshot, cast(Document, details.record).text or ""
    found = snapshot.annotations(details.id)
    quotes = request.truncate("quotes", found.quotes, _QUOTES_SHOWN)
    copies = request.truncate("copies", found.copies, _COPIES_SHOWN)
    cited = {citation.claim for quote in quotes.shown for citation in quote.citations}
    may_cite = text and request.may("contributor")
    return DocumentView(
        text=_text(request, text, found.quotes) if text else None,
        quotes=quotes,
        claims={claim.id: claim for claim in snapshot.claims(ClaimFilter(ids=cited))},
        copies=copies,
        comparisons=[_compare(request, text, *each) for each in enumerate(copies.shown, 1)],
        choices=claim_choices(request, f"{details.label} {text[:400]}") if may_cite else (),
        decision=last_decision(request),
    )


def _text(request: PageRequest, text: str, quotes: Sequence[Quotation]) -> _Text:
    """One part of the text: the one asked for, or the one that holds the chosen passage."""
    spans = {quote.evidence.id: quote.span for quote in quotes if quote.span}
    start, end = request.number("start", 0), request.number("end", 0)
    if start < end:
        spans[_ASKED_FOR] = start, end
    chosen = request.text("quote") if request.text("quote") in spans else None
    at = None if chosen is None else spans[chosen][0]
    parts = -(-len(text) // _TEXT_SHOWN)
    part = min(max(1, request.number("part", (at or 0) // _TEXT_SHOWN + 1)), parts)
    first, last = (part - 1) * _TEXT_SHOWN, min(part * _TEXT_SHOWN, len(text))
    return _Text(list(stretches(text, spans, first, last)), part, parts, chosen, at)


def _compare(request: PageRequest, text: str, number: int, copy: DocumentCopy) -> _Comparison:
    other, spans = cast(Document, copy.document.record).text or "", copy.passages()
    pairs = [(in_context(text, *ours), in_context(other, *theirs)) for ours, theirs in spans]
    shared = sum(end - start for (start, end), _ in spans)
    cut = request.truncate(f"copy_{number}", pairs, _PASSAGES_SHOWN)
    return _Comparison(copy, min(1, shared / max(1, len(text.strip()))), cut)


@dataclass(frozen=True)
class ReportStanding:
    claim: AssessedClaim
    citation: Citation
    # None for a neutral report.
    explained: ExplainedCitation | None
    # The reports that add no line because they share an origin with this one.
    echoes: int = 0


def standings_of(
    request: PageRequest, details: RecordDetails
) -> tuple[list[ReportStanding], Truncated[str]] | None:
    """How a citation, or each citation of some evidence, counts; and the claims shown."""
    record, snapshot = details.record, request.snapshot
    if isinstance(record, Citation):
        cited = {record.id: record.claim}
    elif details.type == "evidence":
        edges = snapshot.edges(details.id, CITATION_EDGES, "out", retracted=True)
        cited = {edge.via: edge.target for edge in edges}
    else:
        return None
    cut = request.truncate(
        "standings", _with_successors(snapshot, set(cited.values())), _STANDINGS_SHOWN
    )
    found = []
    for explanation in snapshot.explanations(cut.shown).values():
        claim = explanation.claim
        sides = (explanation.support, explanation.refutation)
        sided = [each for side in sides for each in (*side.citations, *side.taken_back)]
        for each in (each for each in sided if each.citation.id in cited):
            echoes = sum(other.overlaps == each.citation for other in sided)
            found.append(ReportStanding(claim, each.citation, each, echoes))
        found += (ReportStanding(claim, c, None) for c in explanation.mentions if c.id in cited)
    present = {each.citation.id for each in found if not each.claim.succeeded}
    return [s for s in found if not (s.claim.succeeded and s.citation.id in present)], cut


def _with_successors(snapshot: Snapshot, claims: set[str]) -> list[str]:
    """These claims and their edited forms, against which a report counts too."""
    seen = set(claims)
    while claims:
        claims = {each.successor for each in snapshot.records(claims).values() if each.successor}
        claims -= seen
        seen |= claims
    return sorted(seen)
