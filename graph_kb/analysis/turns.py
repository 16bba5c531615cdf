"""Reads a conversation as who said what, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from graph_kb.analysis.details import source_names
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import neighbours, versions_of
from graph_kb.model.content import Document


@dataclass(frozen=True, slots=True)
class Turn:
    """What one speaker said. Its text lies at `start` in `document`: its own, or a transcript."""

    document: str
    start: int
    text: str
    # The ids and the names of its speakers.
    sources: Sequence[str]
    source_names: Sequence[str]
    # Whether an AI said it, or supplied it.
    by_ai: bool
    time: datetime | None
    withdrawn: bool


def turns_of(context: ReadContext, id: str) -> list[Turn]:
    """A transcript's messages, and then the turns that were added. A turn gives just itself."""
    view, id = context.view, context.require(id, "document").record.id
    added = neighbours(view, versions_of(view, [id]), ["TURN_OF"], "in")
    resolver = EvidenceResolver(context.facts([id, *added]))
    facts = resolver.facts
    documents = [facts.versions(id)[-1], *(entry.record.id for entry in facts.turns_of(id))]
    return [turn for each in documents for turn in _turns_in(resolver, facts.get(each, Document))]


def _turns_in(resolver: EvidenceResolver, document: Document) -> Iterator[Turn]:
    facts, text = resolver.facts, document.text or ""
    if not (supplier := facts.text_entry(document.id)) or supplier.erased:
        return
    is_supplied_by_ai = facts.written_by_ai(supplier.record.id)
    is_withdrawn = bool(resolver.work(document.id).retracted)
    if facts.conversation_of(document.id):
        spoken = [(0, len(text), document.sources, document.published_at)]
    else:
        spoken = [(u.start, u.end, u.sources, u.time) for u in document.units if u.sources]
    for start, end, sources, time in spoken:
        yield Turn(
            document=document.id,
            start=start,
            text=text[start:end],
            sources=sources,
            source_names=source_names(facts, sources),
            by_ai=is_supplied_by_ai or any(map(resolver.is_ai_source, sources)),
            time=time,
            withdrawn=is_withdrawn or any(map(facts.is_retracted, sources)),
        )
