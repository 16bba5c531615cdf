"""Contested claims, grouped by what ties them together."""

from collections.abc import Sequence

import strawberry

from graph_kb import results
from graph_kb_api.graphql.types import refs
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


@strawberry.type(description="A source, and how many of a camp's reports rest on it.")
class CampSource(Found[results.CampSource]):
    source: refs.Source = record_at("found.id", "The source.")
    report_count: int = read("found.reports", "The camp's reports that rest on it.")


@strawberry.type(
    description="Claims that stand together, and the evidence for them or against the others."
)
class Camp(Found[results.Camp]):
    name: str = read("found.name", "A or B. Camp A has the claim that the cluster is titled by.")
    claims: Connection[Claim] = page_at("found.claims", "The claims that it holds; perhaps none.")
    report_count: int = read("found.counts.reports", "Its distinct pieces of live evidence.")
    independent_count: int = read(
        "found.counts.independent", "Its lines, without evidence that fits the other camp as well."
    )
    independent_at_most: int = read("found.counts.independent_at_most", "The upper figure.")
    exact: bool = read("found.counts.exact", "If false, `independentCount` is a lower bound.")

    @field("Its evidence, by id.")
    def evidence(self, page: Paged) -> Connection[refs.Evidence]:
        return page.of_ids(self.scope, (each.id for each in self.found.reports))

    @field("The few sources that most of its reports rest on.")
    def top_sources(self) -> list[CampSource]:
        return CampSource.each(self.scope)(self.found.sources)


@strawberry.type(description="A citation or a contradiction that goes against the camps.")
class Misfit(Found[results.Misfit]):
    record: Node = record_at("found.id", "The citation or the contradiction.")
    claim: Claim = record_at("found.claim", "The claim that it is on.")
    relation: str = read("found.relation", "supports, refutes or contradicts.")
    other: Node = record_at("found.other", "The cited evidence, or the contradicting claim.")
    reason: str = read("found.reason", "Why it does not fit.")


@strawberry.type(description="Contested claims that are tied together; perhaps only one.")
class Cluster(Found[results.Cluster]):
    size: int = read("found.size", "The number of its claims.")
    title: str = read("found.title", "The text of its most connected claim.")
    camps_exact: bool = read("found.camps_exact", "If false, another split may have fewer misfits.")
    notes: list[str] = read("found.notes", "What the camps leave open.")

    @field("The two camps that the fewest citations and contradictions go against.")
    def camps(self) -> list[Camp]:
        return Camp.each(self.scope)(self.found.camps)

    @field("The number of citations and contradictions that go against the camps.")
    def misfit_count(self) -> int:
        return len(self.found.misfits)

    @field("Those citations and contradictions, by id. They are often mislabelled.")
    def misfits(self, page: Paged) -> Connection[Misfit]:
        return page.of(self.found.misfits, lambda each: (each.id,), Misfit.each(self.scope))

    @field("Its claims, by id.")
    def claims(self, page: Paged) -> Connection[Claim]:
        build = each(lambda claim: Claim.of(self.scope, claim))
        return page.of(self.found.claims, lambda claim: (claim.id,), build)

    @field("The evidence for any of its claims, which may point opposite ways. Prefer `camps`.")
    def support(self) -> Tally:
        return Tally(counts=self.found.support)

    @field("The evidence against any of its claims. Prefer `camps`.")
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
