"""Root fields for writing answers from the knowledge base, and for checking them."""

from datetime import datetime
from enum import StrEnum, auto

import strawberry

from graph_kb import Coherence, EpistemicState, QuoteState, Standing, Status, results
from graph_kb.results import Entailment, SearchOrder, TraceLabel
from graph_kb_api.graphql.operations.records import ClaimFilter
from graph_kb_api.graphql.runtime.context import Info, ScopeAsOf, When
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.documents import Document
from graph_kb_api.graphql.types.evidence import Evidence
from graph_kb_api.graphql.types.fields import Cost, about, field, read, record_at, records_at
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Found, Paged, each, page_at, read_cursor

_MOST_HITS = 1_000
_USUAL_TYPES = ("claim", "evidence", "document")

strawberry.enum(Entailment, description=Entailment.__doc__)
strawberry.enum(SearchOrder, description=SearchOrder.__doc__)
strawberry.enum(TraceLabel, description=TraceLabel.__doc__)


@strawberry.enum(description="The types of record that have words to search.")
class SearchType(StrEnum):
    CLAIM = auto()
    EVIDENCE = auto()
    DOCUMENT = auto()
    SOURCE = auto()


@strawberry.type(description="A record that holds some of the words searched for.")
class Hit(Found[results.Hit]):
    id: strawberry.ID = read("found.id", "The record's id.")
    score: float = read(
        "found.score", "The share of the words that it holds; rare ones weigh more."
    )
    snippet: str = read("found.snippet", "The best-matching part of its text, word for word.")
    start: int | None = read("found.start", "Where that starts in a document's text.")
    end: int | None = read("found.end", "Where it ends, exclusive. Offsets count code points.")
    withdrawn: bool = read("found.withdrawn", "Whether it, or what it comes from, is retracted.")
    outdated: bool = read("found.outdated", "Whether a newer version has replaced its text.")
    instruction_like: bool = read("found.instruction_like", "Whether it addresses a model.")
    record: Node = record_at("found.id", "The record.")

    @field("The record's type.")
    def type(self) -> SearchType:
        return SearchType(self.found.type)


@strawberry.type(description="A live piece of evidence in a context pack.")
class ContextQuote(Found[results.ContextQuote]):
    text: str = read("found.text", "Its quote or description, cut to fit.")
    standing: Standing = read("found.standing", "Whether it counts.")
    quote_state: QuoteState | None = read("found.quote_state", "Null for a description.")
    written_by_ai: bool = read("found.written_by_ai", "Whether an AI wrote its citation.")
    evidence: Evidence = record_at("found.evidence", "The whole record.")


@strawberry.type(description="A claim in a context pack.")
class ContextClaim(Found[results.ContextClaim]):
    id: strawberry.ID = read("found.id", "The claim's id.")
    text: str = read("found.text", "The statement, after its marks, such as [DISPUTED].")
    status: Status = read("found.status", "Where it is in the workflow.")
    epistemic_state: EpistemicState = read("found.epistemic_state", "What it has earned.")
    coherence: Coherence = read("found.coherence", "Whether others may build on it.")
    independent_count: int = read("found.support.independent", "The independent lines for it.")
    independent_at_most: int = read(
        "found.support.independent_at_most", "Those, if every open likeness were a coincidence."
    )
    last_supported_at: datetime = read("found.last_supported_at", "Its newest support's date.")
    support_date: results.SupportDate = read("found.support_date", "What that is the date of.")
    age_days: int = read("found.age_days", "The days since then.")
    disputes: list[str] = read("found.disputes", "Open challenges and contradictions, in words.")
    not_shown: int = read("found.not_shown", "The live quotes and disputes that are left out.")
    claim: Claim = record_at("found.id", "The whole claim.")

    @field("Quotes for it, counted ones first.")
    def supporting(self) -> list[ContextQuote]:
        return [ContextQuote(scope=self.scope, found=quote) for quote in self.found.supporting]

    @field("Quotes against it, counted ones first.")
    def refuting(self) -> list[ContextQuote]:
        return [ContextQuote(scope=self.scope, found=quote) for quote in self.found.refuting]


@strawberry.type(description="What an answer to a question may rely on.")
class ContextPack(Found[results.ContextPack]):
    markdown: str = read("found.markdown", "The pack for a prompt, with stored text fenced.")
    sufficient: bool = read("found.sufficient", "False when there is not enough grounding.")
    truncated: bool = read("found.truncated", "Whether more was relevant than the budget holds.")
    left_out: int = read("found.left_out", "The relevant claims that a filter left out.")

    @field("The claims, most relevant first.")
    def claims(self, page: Paged) -> Connection[ContextClaim]:
        return page.in_order(self.found.claims, ContextClaim.each(self.scope))


@strawberry.type(description="Stored text that bears on a sentence.")
class Span(Found[results.Span]):
    text: str = read("found.text", "The words.")
    start: int | None = read("found.start", "Where they start in the document, if they are in it.")
    end: int | None = read("found.end", "Where they end, exclusive. Offsets count code points.")
    document: Document | None = record_at("found.document", "The document, if there is one.")
    evidence: Connection[Evidence] = page_at(
        "found.evidence", "The evidence that holds these words, or quotes some of them."
    )


@strawberry.type(description="A model's opinion of a sentence. It changes no label.")
class Advice:
    label: Entailment = about("What the model takes the closest passages to say of it.")
    score: float = about("The model's probability for that.")
    model: str = about("The model's name.")


@strawberry.type(description="One sentence of an answer.")
class TracedSentence(Found[results.TracedSentence]):
    text: str = read("found.text", "The sentence.")
    start: int = read("found.start", "Where it starts in the answer, in code points.")
    end: int = read("found.end", "Where it ends, exclusive.")
    label: TraceLabel = read("found.label", "What the stored text says of it.")
    reason: str = read("found.reason", "Why, in a sentence.")
    claims: list[Claim] = records_at("found.claims", "The stored claims that bear on the label.")
    missing: list[str] = read("found.missing", "Its key words that the closest passages lack.")
    advice: Advice | None = read("found.advice", "A model's opinion of the closest passages.")

    @field("What says it, denies it or comes near it, as the label has it.")
    def spans(self) -> list[Span]:
        return [Span(scope=self.scope, found=span) for span in self.found.spans]

    @field("If it is not grounded, the few passages that together hold the most of its key words.")
    def closest(self) -> list[Span]:
        return [Span(scope=self.scope, found=span) for span in self.found.closest]


@strawberry.type(description="An answer, sentence by sentence.")
class Trace(Found[results.Trace]):
    grounded: bool = read("found.grounded", "Whether every sentence is grounded.")

    @field("The sentences, in order.")
    def sentences(self, page: Paged) -> Connection[TracedSentence]:
        return page.of(
            self.found.sentences,
            lambda sentence: (sentence.start,),
            TracedSentence.each(self.scope),
        )


@strawberry.type
class GroundingQuery:
    @field(
        f"The records that hold the words, best first; {_MOST_HITS:,} at most. The "
        "words are never query syntax. `sources` and `documents` keep only evidence and "
        "documents, and `filter` only claims.",
        Cost.INDEXED,
    )
    def search(
        self,
        page: Paged,
        scope: ScopeAsOf,
        text: str,
        types: list[SearchType] | None = None,
        sources: list[strawberry.ID] | None = None,
        documents: list[strawberry.ID] | None = None,
        filter: ClaimFilter | None = None,
        include_withdrawn: bool = False,
    ) -> Connection[Hit]:
        (last,) = (-1,) if page.after is None else read_cursor(page.after, int)
        start = max(last + 1, 0)

        def best(limit: int) -> list[results.Hit]:
            return scope.snapshot.search(
                text,
                types=_USUAL_TYPES if types is None else [type.value for type in types],
                limit=min(limit, _MOST_HITS),
                sources=sources,
                documents=documents,
                where=filter.for_engine() if filter else None,
                include_withdrawn=include_withdrawn,
            )

        return page.fetched(
            lambda limit: list(enumerate(best(start + limit)))[start:],
            lambda: len(best(_MOST_HITS)),
            lambda row: (row[0],),
            each(lambda row: Hit(scope=scope, found=row[1])),
        )

    @field(
        "Every record that has all the words; quote a phrase. With no words, it lists records. "
        "`since` and `before` bound a document's or evidence's own date.",
        Cost.INDEXED,
    )
    def search_all(
        self,
        page: Paged,
        scope: ScopeAsOf,
        text: str = "",
        types: list[SearchType] | None = None,
        sources: list[strawberry.ID] | None = None,
        documents: list[strawberry.ID] | None = None,
        filter: ClaimFilter | None = None,
        kinds: list[str] | None = None,
        since: datetime | None = None,
        before: datetime | None = None,
        include_withdrawn: bool = False,
        order: SearchOrder = SearchOrder.RELEVANCE,
    ) -> Connection[Hit]:
        (last,) = (-1,) if page.after is None else read_cursor(page.after, int)
        start = max(last + 1, 0)
        totals: list[int] = []

        def rows(limit: int) -> list[tuple[int, results.Hit]]:
            matches = scope.snapshot.search_all(
                text,
                types=[type.value for type in (SearchType if types is None else types)],
                sources=sources,
                documents=documents,
                where=filter.for_engine() if filter else None,
                kinds=kinds,
                since=since,
                before=before,
                include_withdrawn=include_withdrawn,
                order=order,
                offset=start,
                limit=limit,
            )
            totals.append(matches.total)
            return list(enumerate(matches.hits, start))

        def total() -> int:
            if not totals:
                rows(0)
            return totals[0]

        build = each(lambda row: Hit(scope=scope, found=row[1]))
        return page.fetched(rows, total, lambda row: (row[0],), build)

    @field("The open, fresh claims that bear on a question, in `budget` characters.", Cost.INDEXED)
    def context(
        self,
        scope: ScopeAsOf,
        question: str,
        budget: int = 8_000,
        coherent_only: bool = False,
        include_conversations: bool = True,
        include_instructions: bool = False,
    ) -> ContextPack:
        pack = scope.snapshot.context(
            question,
            budget=budget,
            coherent_only=coherent_only,
            include_conversations=include_conversations,
            include_instructions=include_instructions,
        )
        return ContextPack(scope=scope, found=pack)

    @field(
        "Label each sentence of an answer, by its wording alone. With `advise`, a server that was "
        "started with an entailment model also gives that model's opinions.",
        Cost.HEAVY,
    )
    def trace(
        self,
        info: Info,
        text: str,
        documents: list[strawberry.ID] | None = None,
        advise: bool = False,
        as_of: When = None,
    ) -> Trace:
        scope = info.context.scope(as_of)
        model = info.context.settings.model if advise else None
        traced = scope.snapshot.trace(text, documents=documents, model=model)
        return Trace(scope=scope, found=traced)
