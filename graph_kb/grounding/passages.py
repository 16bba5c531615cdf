"""Collects the stored sentences that bear on an answer, and marks those that cannot ground it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.evidence import EvidenceResolver, LineageSummary
from graph_kb.grounding.search import MAX_WORDS, candidates
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import neighbours
from graph_kb.model.content import Document, Evidence, Method, Unit, sources_of_units
from graph_kb.model.graph import COUNTED_EDGES
from graph_kb.model.imported import is_excerpt
from graph_kb.text.instructions import instruction_in
from graph_kb.text.prose import Sentence, read_sentences
from graph_kb.text.terms import key_terms, key_words

# The algorithm of a recorded answer, and of an excerpt that it rests on.
TRACE = Method(name="graph-kb-trace", version="1")
_CANDIDATES = {"claim": 100, "evidence": 200, "document": 30}
_NOTICE_PENDING = "has a retraction notice that awaits a curator"

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Span:
    """A piece of stored text that a traced sentence rests on.

    `start` and `end` are offsets into the document's text, or None if it is not in that text.
    """

    text: str
    document: str | None = None
    start: int | None = None
    end: int | None = None
    # The evidence that holds these words, or quotes some of them.
    evidence: Sequence[str] = ()


class Passage(NamedTuple):
    """One sentence of a record. If it has an `exclusion_reason`, it cannot ground an answer."""

    text: str
    record: str
    span: Span | None = None
    claim: AssessedClaim | None = None
    exclusion_reason: str | None = None
    # The stems of its words that are also key words of the answer.
    terms: frozenset[str] = frozenset()


class PassageIndex:
    """The stored sentences that may bear on an answer, indexed by their words."""

    def __init__(
        self, context: ReadContext, sentences: Sequence[str], scope: Collection[str] | None
    ):
        ids = (
            _found_by_search(context, sentences)
            if scope is None
            else _found_in_documents(context, scope)
        )
        view = context.view
        # A quote is judged by its document's whole sentence, and that sentence by the state of its
        # quotes, so each needs the other loaded.
        documents = ids | neighbours(view, ids, ["QUOTES"], "out")
        maybe_amended = {edge.target for edge in view.edges(documents, ["TARGETS"], "in")}
        with_text = [
            id
            for id, entry in view.entries(documents).items()
            if isinstance(entry.record, Document) and (entry.record.text or id in maybe_amended)
        ]
        ids = {*ids, *with_text, *neighbours(view, with_text, ["QUOTES"], "in")}
        self._resolver = EvidenceResolver(context.facts(ids, ancestors=True))
        self._facts = self._resolver.facts
        self._wanted = frozenset(term for each in sentences for term in key_terms(each))
        self._passages: list[Passage] = []
        self._passages_by_term: dict[str, list[int]] = defaultdict(list)
        by_type: dict[str, list[str]] = defaultdict(list)
        for id in sorted(ids):
            if not self._facts.entries[id].erased:
                by_type[self._facts.entries[id].record.type].append(id)
        self._quotes: dict[str, list[LineageSummary]] = defaultdict(list)
        for id in by_type["evidence"]:
            self._add_evidence(self._resolver.lineage(id))
        for id in sorted({*by_type["document"], *self._quotes}):
            self._add_document(self._facts.get(id, Document))
        for id, claim in sorted(read_claims(context, by_type["claim"]).items()):
            for sentence in () if claim.succeeded else read_sentences(claim.text):
                self._add(sentence, id, claim=claim)

    def sharing(self, terms: Collection[str], least: float) -> Iterator[tuple[float, Passage]]:
        """The passages that hold at least this share of the terms: most first, then shortest."""
        counts = Counter(index for term in terms for index in self._passages_by_term.get(term, ()))
        order = sorted(
            (-count, len(self._passages[index].text), index)
            for index, count in counts.items()
            if count >= least * len(terms)
        )
        return ((-count / len(terms), self._passages[index]) for count, _, index in order)

    def excluded_if_echo(self, passage: Passage) -> Passage:
        """Marks a person's sentence that repeats an assistant. That is too slow to ask of all."""
        span = passage.span
        if not span or not span.document or span.start is None or span.end is None:
            return passage
        if passage.exclusion_reason or not self._resolver.echoed_turn(
            span.document, (span.start, span.end)
        ):
            return passage
        return passage._replace(exclusion_reason="repeats an assistant")

    def _add(
        self,
        sentence: Sentence,
        record: str,
        span: Span | None = None,
        reason: str | None = None,
        claim: AssessedClaim | None = None,
    ) -> None:
        stop_if_asked()
        reason = reason or _why_sentence_is_excluded(sentence)
        if not reason and instruction_in(sentence.text):
            reason = "reads as an instruction to a model"
        terms = self._wanted.intersection(sentence.terms)
        for term in terms:
            self._passages_by_term[term].append(len(self._passages))
        self._passages.append(Passage(sentence.text, record, span, claim, reason, terms))

    def _add_evidence(self, lineage: LineageSummary) -> None:
        record, excluded = lineage.reading.record, exclusion_reason_of(lineage)
        texts = []
        if self._facts.successor(record.id):
            excluded = excluded or "was replaced by an edited form"
        if lineage.reading.span and record.document:
            self._quotes[record.document].append(lineage)
        elif record.quote:
            texts.append((record.quote, excluded))
        if record.text:
            by_ai = self._facts.written_by_ai(record.id)
            texts.append((record.text, excluded or ("is AI-written" if by_ai else None)))
        is_unverified = self._facts.policy.require_verified_quotes and lineage.unverified_root
        unverified = "rests on no verified quote" if is_unverified else None
        for text, reason in texts:
            for sentence in read_sentences(text):
                span = Span(sentence.text, record.document, evidence=(record.id,))
                self._add(sentence, record.id, span, reason or unverified)

    def _add_document(self, document: Document) -> None:
        sentences = read_sentences(document.text or "")
        placed = ((*q.reading.span, q) for q in self._quotes[document.id] if q.reading.span)
        quotes = _by_sentence(sentences, placed)
        units = _by_sentence(sentences, ((unit.start, unit.end, unit) for unit in document.units))
        for index, sentence in enumerate(sentences):
            if self._wanted.isdisjoint(sentence.terms):
                continue
            usable = [q.reading.record for q in quotes[index] if not exclusion_reason_of(q)]
            evidence = tuple(each.id for each in usable if not is_excerpt(each))
            reason = self._why_document_is_excluded(document, units[index])
            reason = reason or _why_sentence_is_excluded(sentence)
            if not reason and not evidence:
                reason = next(filter(None, map(exclusion_reason_of, quotes[index])), None)
            span = Span(sentence.text, document.id, sentence.start, sentence.end, evidence)
            self._add(sentence, document.id, span, reason)

    def _why_document_is_excluded(self, document: Document, units: Sequence[Unit]) -> str | None:
        work, facts = self._resolver.work(document.id), self._facts
        sources = work.rests_on.union(sources_of_units(units) or work.pooled_sources)
        if work.retracted or any(map(facts.is_retracted, sources)):
            return "is retracted"
        if work.pending_notice:
            return _NOTICE_PENDING
        if work.versions[-1].id != document.id:
            return "is outdated"
        supplier = facts.text_entry(document.id)
        if (supplier and facts.written_by_ai(supplier.record.id)) or any(
            map(self._resolver.is_ai_source, [*sources, work.versions[0].id])
        ):
            return "is AI-written"
        return None


def _why_sentence_is_excluded(sentence: Sentence) -> str | None:
    return "does not assert it" if sentence.is_doubted else None


def exclusion_reason_of(lineage: LineageSummary) -> str | None:
    """Why a piece of evidence cannot ground an answer, or None if it can."""
    reading = lineage.reading
    if reading.withdrawn_by:
        return "is retracted"
    if reading.outdated:
        return "is outdated"
    if lineage.withdrawn_ancestor or lineage.outdated_ancestor or lineage.inadmissible_premise:
        return "is derived from something withdrawn"
    if lineage.pending_notice:
        return _NOTICE_PENDING
    if lineage.misquote:
        return "rests on a misquote"
    if lineage.ai_record:
        return "is AI-written"
    return "is itself a recorded answer" if is_answer(reading.record) else None


def is_answer(record: Evidence) -> bool:
    """Whether this evidence is an answer that `record_answer` stored."""
    return record.algorithm == TRACE.id and record.quote is None


def _found_by_search(context: ReadContext, sentences: Sequence[str]) -> set[str]:
    found: set[str] = set()
    for sentence in set(sentences):
        # Long words tend to be the rare ones.
        words = sorted(key_words(sentence), key=len, reverse=True)[:MAX_WORDS]
        for type, limit in _CANDIDATES.items():
            found |= candidates(context, words, [type], limit)[0]
    return found


def _found_in_documents(context: ReadContext, documents: Collection[str]) -> set[str]:
    quotes = neighbours(context.view, documents, ["QUOTES"], "in")
    return {*documents, *quotes, *neighbours(context.view, quotes, COUNTED_EDGES, "out")}


def _by_sentence(
    sentences: Sequence[Sentence], placed: Iterable[tuple[int, int, _T]]
) -> dict[int, list[_T]]:
    """For each sentence's index, the items whose spans overlap it."""
    found: dict[int, list[_T]] = defaultdict(list)
    for start, end, item in placed:
        first = bisect_right(sentences, start, key=lambda sentence: sentence.end)
        for index in range(first, bisect_left(sentences, end, key=lambda each: each.start)):
            found[index].append(item)
    return found
