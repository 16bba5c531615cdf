"""The pages that show what retracting would do: for one record, and as a what-if for several."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from starlette.responses import Response

from graph_kb import Citation, ClaimOrder, Snapshot
from graph_kb.model.graph import COUNTED_EDGES, SOURCE_EDGES, links_of
from graph_kb.model.log import Entry
from graph_kb.model.retractions import standing_retractions
from graph_kb.results import Impact, RecordDetails
from graph_kb_api.explorer.page_request import PageRequest, Truncated
from graph_kb_api.explorer.passages import excerpt
from graph_kb_api.explorer.security import local_address

_LISTED = 10

_OFFERED = 20
_OFFERED_TYPES = ("source", "document")


def preview(request: PageRequest) -> Response:
    """Show what a retraction would do, or its refusal, before the caller writes a reason."""
    writer, snapshot = request.writer(), request.kb.at()
    details = snapshot.record(request.id)
    impact = None
    if not details.retracted:
        impact = writer.retract(details.id, "A preview", dry_run=True).impact
    evidence = details if details.type == "evidence" else None
    if isinstance(details.record, Citation):
        evidence = snapshot.record(details.record.evidence)
    records = _named_by(snapshot, [details, evidence or details])
    return request.render(
        "retract.html",
        details=details,
        evidence=evidence,
        excerpt=evidence and excerpt(evidence, records),
        records=records,
        concerned=[records[id] for _, id in links_of(details.record)],
        impact=impact,
        affected=impact and affected_by(request, impact),
        back=local_address(request.text("back"), request.address("/record", id=details.id)),
    )


def _named_by(snapshot: Snapshot, subjects: list[RecordDetails]) -> dict[str, RecordDetails]:
    linked = {id for each in subjects for _, id in links_of(each.record)}
    return snapshot.records(linked.union(*(each.sources for each in subjects)))


@dataclass(frozen=True)
class Affected:
    ids: Truncated[str]
    # The listed evidence, and its documents.
    records: Mapping[str, RecordDetails]


def affected_by(request: PageRequest, impact: Impact) -> Affected:
    ids = request.truncate("affected", [*impact.withdrawn, *impact.tainted], _LISTED)
    evidence = request.recorded.records(ids.shown)
    documents = filter(None, (getattr(each.record, "document", None) for each in evidence.values()))
    return Affected(ids, evidence | request.recorded.records(documents))


def what_if(request: PageRequest) -> Response:
    recorded, what_if = request.recorded, request.what_if
    # Refuses an id that cannot be retracted, even where nothing is left to try.
    _ = request.snapshot
    found = _candidates(request)
    impact = recorded.impact(what_if.ids) if what_if.tried else None
    is_curator = request.actor and request.actor.is_at_least("curator")
    return request.render(
        "what_if.html",
        ticked=[*recorded.records(request.without).values(), *what_if.later],
        retractions=[(each, _retraction_of(each)) for each in what_if.retracted],
        retractable=what_if.tried if is_curator and not request.at else [],
        offered=request.truncate("offered", found, _OFFERED),
        impact=impact,
        affected=impact and affected_by(request, impact),
    )


def _retraction_of(details: RecordDetails) -> Entry | None:
    ending = standing_retractions(details.actions)
    return ending[-1] if ending else None


def _candidates(request: PageRequest) -> list[RecordDetails]:
    """The record with the typed id, then sources, then documents.

    With nothing typed, what the most cited claims rest on comes first.
    """
    recorded, text = request.recorded, request.text("q")
    enough = max(_OFFERED, request.number("offered", 0)) + 1
    ids = [text] if text else _most_relied_on(recorded)[:enough]
    for type in _OFFERED_TYPES:
        if text:
            matches = recorded.search_all(text, types=type, limit=enough, include_withdrawn=True)
            ids += (hit.id for hit in matches.hits)
        else:
            ids += recorded.ids(type, limit=enough)
    records = recorded.records(ids)
    found = (records[id] for id in dict.fromkeys(ids) if id in records)
    # What is searched for is shown even if it is retracted, and marked so.
    current = (each for each in found if not (each.outdated or each.successor))
    return [
        each for each in current if each.type in _OFFERED_TYPES and (text or not each.retracted)
    ]


def _most_relied_on(snapshot: Snapshot) -> list[str]:
    """The sources, then the documents, of the most cited claims' reports, the most used first."""
    claims = [each.id for each in snapshot.claims(order=ClaimOrder.MOST_CITED, limit=_OFFERED)]
    reports = {edge.source for edge in snapshot.edges(claims, COUNTED_EDGES, "in")}
    documents = Counter(edge.target for edge in snapshot.edges(reports, ["QUOTES"]))
    sources = Counter(edge.target for edge in snapshot.edges({*reports, *documents}, SOURCE_EDGES))
    return [id for found in (sources, documents) for id, _ in found.most_common()]
