"""A document's quotes, and the other documents that share its text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.analysis.usage import past_evidence
from graph_kb.counting.evidence import EvidenceResolver, find_in, locate
from graph_kb.counting.likeness.copies import Copies
from graph_kb.counting.likeness.rule import Candidates
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import amended_ids, neighbours, standing_edges
from graph_kb.model.content import Citation, Document, Evidence
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.text.fingerprints import shared_passages
from graph_kb.text.quotes import Span
from graph_kb.text.terms import key_words

# Copies are looked for among the texts that best match the longest words of a text's opening.
_OPENING, _WORDS_SEARCHED, _TEXTS_COMPARED = 20_000, 32, 25


@dataclass(frozen=True, slots=True)
class Quotation:
    """Evidence from a document. `span` is None if this version's text does not have its quote."""

    evidence: RecordDetails
    span: Span | None
    # It was taken from an earlier version.
    carried_over: bool
    # Those that are not retracted.
    citations: Sequence[Citation]

    __repr__ = brief_repr


@dataclass(frozen=True, slots=True)
class DocumentCopy:
    """Another document that is the same work, or that has much of the same wording."""

    document: RecordDetails
    same_work: bool
    _original: str = field(repr=False)
    _run_words: int = field(repr=False)

    __repr__ = brief_repr

    def passages(self) -> list[tuple[Span, Span]]:
        """The wording that the two share, as a span of the original and a span of this copy."""
        text = cast(Document, self.document.record).text or ""
        return list(shared_passages(self._original, text, self._run_words))


@dataclass(frozen=True, slots=True)
class Annotations:
    """A document's quotes, in the order of its text, and its copies."""

    quotes: Sequence[Quotation]
    copies: Sequence[DocumentCopy]

    __repr__ = brief_repr


def annotations_of(context: ReadContext, document: str) -> Annotations:
    id = context.require(document, "document").record.id
    details = read_details(context, [id])[id]
    quotes = sorted(_quotes(context, details), key=lambda q: (not q.span, q.span, q.evidence.id))
    return Annotations(quotes, _copies(context, details))


def _quotes(context: ReadContext, details: RecordDetails) -> Iterator[Quotation]:
    view, document = context.view, cast(Document, details.record)
    versions = details.versions[: details.versions.index(details.id) + 1]
    quoting = neighbours(view, versions, ["QUOTES"], "in")
    evidence = read_details(context, quoting - past_evidence(context, quoting))
    edges = standing_edges(view, view.edges(evidence, CITATION_EDGES, "out"))
    citations = defaultdict(list)
    for _, entry in sorted(view.entries({edge.via for edge in edges}).items()):
        if isinstance(entry.record, Citation):
            citations[entry.record.evidence].append(entry.record)
    for each in evidence.values():
        record, text = cast(Evidence, each.record), document.text
        is_carried, span = record.document != document.id, None
        if text and record.quote and not each.redacted:
            if is_carried:
                span = find_in(record.quote, text, document.units)
            else:
                span = locate(record, text, document.units)
        yield Quotation(each, span, is_carried, citations[each.id])


def _copies(context: ReadContext, details: RecordDetails) -> list[DocumentCopy]:
    text = cast(Document, details.record).text or ""
    same = {*details.copies, *details.aliases}
    ids = same.union(_alike(context, details.id, text)).difference(details.versions)
    copies = [
        DocumentCopy(each, each.id in same, text, context.policy.verbatim_words)
        for each in read_details(context, ids).values()
        if each.type == "document" and not (each.redacted or each.successor)
        if not each.outdated or each.versions[-1] not in ids
    ]
    return sorted(copies, key=lambda c: (not c.same_work, c.document.label, c.document.id))


def _alike(context: ReadContext, id: str, text: str) -> set[str]:
    """The documents that the count's own rule takes for copies of this one."""
    view, index = context.view, context.store.index
    words = sorted(key_words(text[:_OPENING]), key=len, reverse=True)[:_WORDS_SEARCHED]
    if not words:
        return set()
    found = index.search(words, ["document", "amend"], view.revision, _TEXTS_COMPARED)
    ids = {id, *amended_ids(view, found)}
    facts = context.facts(ids)
    identities = EvidenceResolver(facts).identities
    works = {identities.group_of(each) for each in ids if isinstance(facts.record(each), Document)}
    matches = Copies(facts, identities).matches(Candidates(works, works))
    pairs = ({one, other} for each in matches for one in each.ones for other in each.others)
    return {other for pair in pairs if id in pair for other in pair} - {id}
