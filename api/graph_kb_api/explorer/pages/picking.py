"""The records that a picker offers, so that nobody has to type an id."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from starlette.responses import Response

from graph_kb import Snapshot
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.results import RecordDetails
from graph_kb_api.explorer.page_request import PageRequest

_OFFERED = 12
_CONSIDERED = 200


class Option(NamedTuple):
    details: RecordDetails
    # For evidence, the title of its document.
    title: str | None


def listing(request: PageRequest) -> Response:
    """The options, as a fragment that a picker reloads while one types."""
    subject, typed = request.kb.record(request.id), request.text("q")
    return request.render("parts/options.html", options=options_for(request, subject, typed))


def options_for(request: PageRequest, subject: RecordDetails, typed: str) -> Sequence[Option]:
    """Other records of the subject's type: those picked, then those that match or are near."""
    snapshot, picked = request.kb.at(), request.texts("picked")
    if typed:
        ids = _matching(snapshot, subject.type, typed)
    elif subject.type == "evidence":
        ids = _on_the_same_claims(snapshot, subject.id)
    else:
        ids = []
    records = snapshot.records([*picked, *ids[:_CONSIDERED]])
    known = {subject.id, *subject.parents, *subject.copies, *subject.versions, *picked}
    found = [records[id] for id in dict.fromkeys(ids) if id in records and id not in known]
    found = [each for each in found if not each.successor]
    if not typed:
        found.sort(key=lambda each: (each.date is None, each.date or 0))
    shown = [*(records[id] for id in picked if id in records), *found[:_OFFERED]]
    documents = snapshot.records(filter(None, map(_document_of, shown)))
    titles = {id: getattr(each.record, "title", None) for id, each in documents.items()}
    return [Option(each, titles.get(_document_of(each))) for each in shown]


def _document_of(details: RecordDetails) -> str:
    return getattr(details.record, "document", None) or ""


def _matching(snapshot: Snapshot, type: str, typed: str) -> list[str]:
    """Evidence is also found by its document and by its sources."""

    def named(type: str) -> Iterable[str]:
        yield from (each.id for each in snapshot.lookup(typed, type)[:_OFFERED])
        yield from (h.id for h in snapshot.search_all(typed, types=type, limit=_OFFERED + 1).hits)

    ids = list(named(type))
    if type == "evidence":
        sources = set(named("source"))
        written = {edge.source for edge in snapshot.edges(sources, ["ATTRIBUTED_TO"], "in")}
        quotes = snapshot.edges(written.union(named("document")), ["QUOTES"], "in")
        others = snapshot.records(sorted(written)[:_CONSIDERED]).values()
        ids += [edge.source for edge in quotes] + [e.id for e in others if e.type == "evidence"]
    return ids


def _on_the_same_claims(snapshot: Snapshot, evidence: str) -> list[str]:
    claims = {edge.target for edge in snapshot.edges(evidence, CITATION_EDGES, "out")}
    return [edge.source for edge in snapshot.edges(claims, CITATION_EDGES, "in")]
