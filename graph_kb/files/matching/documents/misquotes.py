"""Retracts misquotes that their table no longer has."""

from graph_kb.counting.evidence import locate
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.loading.facts import neighbours, standing_edges
from graph_kb.model.content import Evidence
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.imported import dataset_of


def retract_dropped_misquotes(context: ImportContext, document_matcher: DocumentMatcher) -> None:
    """Retract evidence whose row is gone, and whose quote is not in its document's new text.

    Otherwise the old misquote would cause that text to be refused.
    """
    view = context.view
    supplied = {
        c.versions[-1]: c
        for c in document_matcher.files.values()
        if c.writer and "text" in c.changes
    }
    quoting = neighbours(view, supplied, ["QUOTES"], "in")
    facts, places = context.facts(quoting), {}
    for evidence in (facts.get(id, Evidence) for id in quoting if not facts.is_retracted(id)):
        document = supplied[evidence.document or ""]
        text = document.changes["text"]
        units = document_matcher.units_of(document, document.versions[-1])
        is_ours = context.may_amend(facts.entries[evidence.id].actor)
        if is_ours and evidence.quote and not locate(evidence, text, units):
            places[evidence.id] = document.place
    cited = view.edges(places, CITATION_EDGES, "out")
    wanted = {e.source for e in standing_edges(view, cited) if e.via not in context.retracting}
    citations = view.entries([edge.via for edge in cited])
    in_tables = {edge.source for edge in cited if dataset_of(citations[edge.via].record)}
    for id in sorted(in_tables - wanted):
        reason = "Its table no longer has it, and its document does not say it."
        retraction = context.ids.of("retract")
        context.add(places[id], "retract", id=retraction, target=id, reason=reason, dropped=True)
