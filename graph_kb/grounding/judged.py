"""The passages that someone has already cited on a claim, or dismissed for it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from graph_kb.counting.evidence import EvidenceResolver, find_in
from graph_kb.counting.keys import dismissal_key
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import filed_under, neighbours, versions_of
from graph_kb.model.actions import Dismissal
from graph_kb.model.content import Citation, Document
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.text.quotes import Span


class Judged(NamedTuple):
    """A citation or a dismissal, retracted or not, and where its passage lies."""

    record: Citation | Dismissal
    span: Span
    retracted: bool


class Judgements:
    """A claim's citations and dismissals of passages in any version of some documents."""

    def __init__(self, context: ReadContext, claim: str, documents: Collection[str]) -> None:
        view = context.view
        quotes = neighbours(view, versions_of(view, documents), ["QUOTES"], "in")
        cited = [
            edge for edge in view.edges([claim], CITATION_EDGES, "in") if edge.source in quotes
        ]
        ids = filed_under(view, [dismissal_key(claim)]) | {edge.via for edge in cited}
        self.facts = context.facts(ids)
        self._resolver = EvidenceResolver(self.facts)
        self._by_work: dict[str, list[Citation | Dismissal]] = {}
        for record in map(self.facts.record, sorted(ids)):
            if isinstance(record, Citation | Dismissal):
                for version in self.facts.versions(self._quoted(record)[0]):
                    self._by_work.setdefault(version, []).append(record)

    def of(self, document: Document) -> Iterator[Judged]:
        """The citations and dismissals whose passages are in this version of a document."""
        for record in self._by_work.get(document.id, ()):
            version, span = self._quoted(record)
            if span and version != document.id:
                words = (self.facts.get(version, Document).text or "")[span[0] : span[1]]
                span = find_in(words, document.text or "", document.units) if words else None
            if span:
                yield Judged(record, span, self.facts.is_retracted(record.id))

    def _quoted(self, record: Citation | Dismissal) -> tuple[str, Span | None]:
        if isinstance(record, Dismissal):
            return record.document, (record.start, record.end)
        reading = self._resolver.reading(record.evidence)
        return reading.record.document or "", reading.span
