"""Root fields for writing answers from the knowledge base, and for checking them."""

from datetime import datetime
from enum import StrEnum, auto
from typing import cast

import strawberry

from graph_kb import Coherence, EpistemicState, QuoteState, Standing, Status, results
from graph_kb.results import SearchOrder, TraceLabel
from graph_kb_api.graphql.operations.records import ClaimFilter
from graph_kb_api.graphql.runtime.context import Info, When
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.documents import Document
from graph_kb_api.graphql.types.evidence import Evidence
from graph_kb_api.graphql.types.fields import After, Cost, First, field, read
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import (
    Connection,
    each,
    fetched_page,
    page,
    page_of_ids,
    read_cursor,
)

_MOST_HITS = 1_000
_USUAL_TYPES = ("claim", "evidence", "document")

strawberry.enum(SearchOrder, description=SearchOrder.__doc__)
strawberry.enum(TraceLabel, description=TraceLabel.__doc__)


@strawberry.enum(description="The types of record that have words to search.")
class SearchType(StrEnum):
    CLAIM = auto()
    EVIDENCE = auto()
    DOCUMENT = auto()
    SOURCE = auto()


@strawberry.type(description="A record that holds some of the words searched for.")
class Hit:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.Hit]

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

    @field("The record's type.")
    def type(self) -> SearchType:
        return SearchType(self.found.type)

    @field("The record.")
    async def record(self) -> Node:
        return cast(Node, await self.scope.node(self.found.id))


@strawberry.type(description="A live piece of evidence in a context pack.")
class ContextQuote:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.ContextQuote]

    text: str = read("found.text", "Its quote or description, cut to fit.")
    standing: Standing = read("found.standing", "Whether it counts.")
    quote_state: QuoteState | None = read("found.quote_state", "Null for a description.")
    written_by_ai: bool = read("found.written_by_ai", "Whether an AI wrote its citation.")

    @field("The whole record.")
    async def evidence(self) -> Evidence:
        return cast(Evidence, await self.scope.node(self.found.evidence))


@strawberry.type(description="A claim in a context pack.")
class ContextClaim:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.ContextClaim]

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

    @field("Quotes for it, counted ones first.")
    def supporting(self) -> list[ContextQuote]:
        return [ContextQuote(scope=self.scope, found=quote) for quote in self.found.supporting]

    @field("Quotes against it, counted ones first.")
    def refuting(self) -> list[ContextQuote]:
        return [ContextQuote(scope=self.scope, found=quote) for quote in self.found.refuting]

    @field("The whole claim.")
    async def claim(self) -> Claim:
        return cast(Claim, await self.scope.node(self.found.id))


@strawberry.type(description="What an answer to a question may rely on.")
class ContextPack:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.ContextPack]

    markdown: str = read("found.markdown", "The pack for a prompt, with stored text fenced.")
    sufficient: bool = read("found.sufficient", "False when there is not enough grounding.")
    truncated: bool = read("found.truncated", "Whether more was relevant than the budget holds.")
    left_out: int = read("found.left_out", "The relevant claims that a filter left out.")

    @field("The claims, most relevant first.")
    def claims(self, first: First = None, after: After = None) -> Connection[ContextClaim]:
        found = self.found.claims
        build = each(lambda place: ContextClaim(scope=self.scope, found=found[place]))
        return page(range(len(found)), lambda place: (place,), build, first, after)


@strawberry.type(description="Stored text that bears on a sentence.")
class Span:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.Span]

    text: str = read("found.text", "The words.")
    start: int | None = read("found.start", "Where they start in the document, if they are in it.")
    end: int | None = read("found.end", "Where they end, exclusive. Offsets count code points.")

    @field("The document, if there is one.")
    async def document(self) -> Document | None:
        return cast(Document | None, await self.scope.node(self.found.document))

    @field("The evidence that holds these words, or quotes some of them.")
    async def evidence(self, first: First = None, after: After = None) -> Connection[Evidence]:
        return page_of_ids(self.scope, self.found.evidence, first, after)


@strawberry.type(description="One sentence of an answer.")
class TracedSentence:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.TracedSentence]

    text: str = read("found.text", "The sentence.")
    start: int = read("found.start", "Where it starts in the answer, in code points.")
    end: int = read("found.end", "Where it ends, exclusive.")
    label: TraceLabel = read("found.label", "What the stored text says of it.")
    reason: str = read("found.reason", "Why, in a sentence.")

    @field("What says it, denies it or comes near it, as the label has it.")
    def spans(self) -> list[Span]:
        return [Span(scope=self.scope, found=span) for span in self.found.spans]

    @field("The stored claims that bear on the label.")
    async def claims(self) -> list[Claim]:
        return await self.scope.nodes(self.found.claims)


@strawberry.type(description="An answer, sentence by sentence.")
class Trace:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.Trace]

    grounded: bool = read("found.grounded", "Whether every sentence is grounded.")

    @field("The sentences, in order.")
    def sentences(self, first: First = None, after: After = None) -> Connection[TracedSentence]:
        build = each(lambda sentence: TracedSentence(scope=self.scope, found=sentence))
        return page(self.found.sentences, lambda sentence: (sentence.start,), build, first, after)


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
        info: Info,
        text: str,
        types: list[SearchType] | None = None,
        sources: list[strawberry.ID] | None = None,
        documents: list[strawberry.ID] | None = None,
        filter: ClaimFilter | None = None,
        include_withdrawn: bool = False,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Hit]:
        scope = info.context.scope(as_of)
        (last,) = (-1,) if after is None else read_cursor(after, int)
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

        return fetched_page(
            lambda limit: list(enumerate(best(start + limit)))[start:],
            lambda: len(best(_MOST_HITS)),
            lambda row: (row[0],),
            each(lambda row: Hit(scope=scope, found=row[1])),
            first,
            after,
        )

    @field(
        "Every record that has all the words; quote a phrase. With no words, it lists records. "
        "`since` and `before` bound a document's or evidence's own date.",
        Cost.INDEXED,
    )
    def search_all(
        self,
        info: Info,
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
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Hit]:
        scope = info.context.scope(as_of)
        (last,) = (-1,) if after is None else read_cursor(after, int)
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
        return fetched_page(rows, total, lambda row: (row[0],), build, first, after)

    @field("The open, fresh claims that bear on a question, in `budget` characters.", Cost.INDEXED)
    def context(
        self,
        info: Info,
        question: str,
        budget: int = 8_000,
        coherent_only: bool = False,
        include_conversations: bool = True,
        include_instructions: bool = False,
        as_of: When = None,
    ) -> ContextPack:
        scope = info.context.scope(as_of)
        pack = scope.snapshot.context(
            question,
            budget=budget,
            coherent_only=coherent_only,
            include_conversations=include_conversations,
            include_instructions=include_instructions,
        )
        return ContextPack(scope=scope, found=pack)

    @field("Label each sentence of an answer, by its wording alone.", Cost.INDEXED)
    def trace(
        self,
        info: Info,
        text: str,
        documents: list[strawberry.ID] | None = None,
        as_of: When = None,
    ) -> Trace:
        scope = info.context.scope(as_of)
        return Trace(scope=scope, found=scope.snapshot.trace(text, documents=documents))
