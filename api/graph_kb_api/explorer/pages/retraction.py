"""The page that previews a retraction, with the evidence that it would withdraw or taint."""

from collections.abc import Mapping
from dataclasses import dataclass

from starlette.responses import Response

from graph_kb import Citation, Snapshot
from graph_kb.model.graph import links_of
from graph_kb.results import Impact, RecordDetails
from graph_kb_api.explorer.page_request import PageRequest, Truncated
from graph_kb_api.explorer.passages import excerpt
from graph_kb_api.explorer.security import local_address

_LISTED = 10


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
