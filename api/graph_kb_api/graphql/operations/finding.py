"""The root field that proposes passages as evidence on a claim."""

import strawberry

from graph_kb import results
from graph_kb_api.graphql.runtime.context import Info, When
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.citations import Origin
from graph_kb_api.graphql.types.documents import Document
from graph_kb_api.graphql.types.evidence import Evidence
from graph_kb_api.graphql.types.fields import Cost, about, field, read, record_at
from graph_kb_api.graphql.types.paging import Connection, Found, Paged


@strawberry.type(description="What one side of a claim would gain if a person cited a passage.")
class LineEffect(Found[results.LineEffect]):
    adds_line: bool = read("found.adds_line", "Whether its independent count would rise.")
    independent_count: int = read("found.counts.independent", "That count afterwards.")
    independent_at_most: int = read(
        "found.counts.independent_at_most", "That, if every open likeness were a coincidence."
    )
    reason: str = read("found.reason", "Why, in a sentence.")
    overlaps: Evidence | None = record_at(
        "found.overlaps", "The counted evidence that it would be one line with."
    )

    @field("What it shares with that evidence.")
    def shared_origins(self, page: Paged) -> Connection[Origin]:
        return page.in_order(self.found.shared_origins, Origin.each(self.scope))


@strawberry.type(description="A model's reading of a passage. It is never stored or counted.")
class SuggestedStance:
    stance: enums.Stance = about("What the model takes the passage to say of the claim.")
    score: float = about("The model's probability for that.")
    model: str = about("The model's name.")


@strawberry.type(description="A passage that may bear on a claim. `cite` or `dismiss` it.")
class FoundPassage(Found[results.FoundPassage]):
    effect: str = read("found.effect", "In words, whether citing it would add a line, or why not.")
    quote: str = read("found.quote", "Its document's text from `start` to `end`.")
    start: int = read("found.start", "Where it starts, in code points.")
    end: int = read("found.end", "Where it ends, exclusive.")
    place: str | None = read("found.place", "Its page, slide or message.")
    score: float = read("found.score", "How well it matches, from 0 to 1. This is not support.")
    instruction_like: bool = read("found.instruction_like", "Whether it addresses a model.")
    suggestion: SuggestedStance | None = read(
        "found.suggestion", "Null unless the server was started with an entailment model."
    )
    document: Document = record_at("found.document", "The document that has it.")

    @field("What citing it for the claim would do.")
    def support(self) -> LineEffect:
        return LineEffect(scope=self.scope, found=self.found.support)

    @field("What citing it against the claim would do.")
    def refutation(self) -> LineEffect:
        return LineEffect(scope=self.scope, found=self.found.refutation)


@strawberry.type
class FindingQuery:
    @field(
        "The `limit` stored passages that best match a claim, without those that are cited on it "
        "or dismissed for it. `claim` is an id, or a text of several words.",
        Cost.HEAVY,
    )
    def find_evidence(
        self,
        page: Paged,
        info: Info,
        claim: str,
        limit: int = 25,
        documents: list[strawberry.ID] | None = None,
        as_of: When = None,
    ) -> Connection[FoundPassage]:
        scope = info.context.scope(as_of)
        found = scope.snapshot.find_evidence(
            claim, limit=limit, documents=documents, model=info.context.settings.model
        )
        return page.in_order(found, FoundPassage.each(scope))
