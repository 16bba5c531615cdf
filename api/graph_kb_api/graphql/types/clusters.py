"""Contested claims, grouped by what ties them together."""

from collections.abc import Sequence

import strawberry

from graph_kb import results
from graph_kb_api.graphql.types.actions import Contradiction
from graph_kb_api.graphql.types.citations import Tally
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.fields import field, read, record_at
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Found, Paged, each, page_at


@strawberry.type(description="A root, document or source that some of a cluster rests on.")
class Anchor(Found[results.Anchor]):
    label: str = read("found.label", "Its name, title or text.")
    node: Node = record_at("found.id", "The record.")
    claims: Connection[Claim] = page_at("found.claims", "The cluster's claims that rest on it.")
    supports: Connection[Claim] = page_at(
        "found.supports", "Those of them whose support rests on it."
    )
    refutes: Connection[Claim] = page_at(
        "found.refutes", "Those of them whose opposition rests on it."
    )


@strawberry.type(description="Contested claims that are tied together; perhaps only one.")
class Cluster(Found[results.Cluster]):
    size: int = read("found.size", "The number of its claims.")

    @field("Its claims, by id.")
    def claims(self, page: Paged) -> Connection[Claim]:
        build = each(lambda claim: Claim.of(self.scope, claim))
        return page.of(self.found.claims, lambda claim: (claim.id,), build)

    @field("The evidence for its claims. A shared line counts once.")
    def support(self) -> Tally:
        return Tally(counts=self.found.support)

    @field("The evidence against its claims. A shared line counts once.")
    def refutation(self) -> Tally:
        return Tally(counts=self.found.refutation)

    @field("The open contradictions among its claims.")
    def contradictions(self, page: Paged) -> Connection[Contradiction]:
        return page.of_ids(self.scope, (c.id for c in self.found.contradictions))

    @field("The few roots that most of its claims rest on.")
    def top_evidence(self) -> list[Anchor]:
        return self._anchors(self.found.evidence)

    @field("The few documents that most of its claims rest on.")
    def top_documents(self) -> list[Anchor]:
        return self._anchors(self.found.documents)

    @field("The few sources that most of its claims rest on.")
    def top_sources(self) -> list[Anchor]:
        return self._anchors(self.found.sources)

    def _anchors(self, found: Sequence[results.Anchor]) -> list[Anchor]:
        return [Anchor(scope=self.scope, found=anchor) for anchor in found]
