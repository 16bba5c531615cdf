"""The Claim type, with its states and counts."""

from collections.abc import Awaitable, Sequence
from typing import Annotated, Any, Self, cast

import strawberry

from graph_kb import ClaimFilter, Snapshot, results
from graph_kb.model import content
from graph_kb.results import AssessedClaim
from graph_kb_api.graphql.runtime.context import AsOf, moment_of
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums, questions, refs
from graph_kb_api.graphql.types.citations import Corroboration, Mention
from graph_kb_api.graphql.types.declared import with_fields_of
from graph_kb_api.graphql.types.fields import Cost, about, field, load, read
from graph_kb_api.graphql.types.likenesses import Likeness, page_of_likenesses
from graph_kb_api.graphql.types.nodes import Node, page_of_edge_records, page_of_neighbours
from graph_kb_api.graphql.types.paging import (
    Connection,
    First,
    Found,
    Paged,
    each,
    page_at,
    page_size,
)
from graph_kb_api.graphql.types.verdicts import Verdict, VerdictFields

_YEAR = results.Scale.YEAR
_Attribute = Annotated[
    str, strawberry.argument(description="Of the citation, evidence or document; or `kind`.")
]
_Count = Annotated[
    enums.CountUnit, strawberry.argument(description="What the `independent` figures count.")
]


@strawberry.type(description="Why each of a claim's three states reads as it does.")
class Reasons:
    status: str = about("Why it has its status.")
    epistemic_state: str = about("Why it has its epistemic state.")
    coherence: str = about("Why it has its coherence.")


@strawberry.type(description="A statement, with its verdict. It is never stored as true.")
@with_fields_of(content.Claim)
class Claim(VerdictFields, Node):
    reasons: Reasons = load("explanation.reasons", "The reason for each state.")
    mentions: Connection[Mention] = page_of_edge_records(
        "in", ["MENTIONS"], "Its neutral citations."
    )
    disputes: Connection[refs.Action] = page_at(
        "explanation.disputes", "Its open challenges and contradictions."
    )
    premise_of: Connection[refs.Evidence] = page_of_neighbours(
        "in", "RELIES_ON", "The evidence that takes it as a premise."
    )
    supersedes: Connection[refs.Claim] = page_of_neighbours(
        "out", "SUPERSEDES", "The claims that it was named as superseding."
    )
    superseded_by: Connection[refs.Claim] = page_of_neighbours(
        "in", "SUPERSEDES", "The claims that were named as superseding it."
    )

    @classmethod
    def of(cls, scope: Scope, claim: AssessedClaim) -> Self:
        return cls(scope=scope, record=claim.record, verdict=claim)

    @property
    def explanation(self) -> Awaitable[results.Explanation]:
        return self.scope.explanation(self.verdict.id)

    @field("The evidence for it.")
    def support(self) -> Corroboration:
        return self._side(supporting=True)

    @field("The evidence against it.")
    def refutation(self) -> Corroboration:
        return self._side(supporting=False)

    @field("The studies and teams that have reports on both sides, in words. Null without any.")
    async def on_both_sides(self) -> str | None:
        return (
            await self.scope.loader(Snapshot.studies_of).load(self.verdict.id)
        ).both_sides or None

    def _side(self, *, supporting: bool) -> Corroboration:
        counts = self.verdict.support if supporting else self.verdict.refutation
        return Corroboration(
            scope=self.scope, claim=self.verdict.id, counts=counts, supporting=supporting
        )

    @field("Its states and counts at an earlier moment, safe to cache; null if it did not exist.")
    async def verdict_at(self, as_of: AsOf) -> Verdict | None:
        found = await moment_of(self.scope, as_of).loader(claims_by_id).load(self.verdict.id)
        return Verdict(verdict=found) if found else None

    @field("The open claims that contradict it, or say the same with another figure or date.")
    async def conflicts(self, page: Paged) -> "Connection[Conflict]":
        found = await self.scope.loader(Snapshot.conflicts).load(self.verdict.id)
        return page.in_order(found, Conflict.each(self.scope))

    @field("The open likenesses between its lines, the most consequential first.", Cost.UNBATCHED)
    def likenesses(self, page: Paged) -> Connection[Likeness]:
        found = self.scope.answer(_likenesses, self.verdict.id)
        return page_of_likenesses(self.scope, found, page)

    @field(
        "Its counts at the end of each year that has a report, in order. See also `chronology`.",
        Cost.QUESTION,
    )
    def timeline(self, count: _Count = enums.CountUnit.LINES) -> list[questions.Year]:
        return _rows(self.scope.answer(_timeline, self.verdict.id, count, _YEAR).years)

    @field("Its counts over time, at a `scale` that by default suits its dates.", Cost.QUESTION)
    def chronology(
        self, count: _Count = enums.CountUnit.LINES, scale: results.Scale | None = None
    ) -> questions.Chronology:
        found = self.scope.answer(_timeline, self.verdict.id, count, scale)
        return cast(questions.Chronology, found)

    @field("Its reports that have no date, and so are in no year of the `timeline`.", Cost.QUESTION)
    def undated(self, count: _Count = enums.CountUnit.LINES) -> questions.Subgroup:
        timeline = self.scope.answer(_timeline, self.verdict.id, count, _YEAR)
        return cast(questions.Subgroup, timeline.undated)

    @field(
        "Its counts within each value of an attribute, the largest subgroup first.", Cost.QUESTION
    )
    def breakdown(
        self, by: _Attribute, count: _Count = enums.CountUnit.LINES
    ) -> list[questions.Subgroup]:
        return _rows(self.scope.answer(_breakdown, self.verdict.id, by, count).subgroups)

    @field(
        "The sources and studies behind the most reports, and its counts without each.",
        Cost.QUESTION,
    )
    def influence(self, first: First = None) -> list[questions.InfluentialOrigin]:
        found = self.scope.snapshot.influence(self.verdict.id, limit=page_size(first)).origins
        return _rows([questions.InfluentialOrigin(scope=self.scope, found=one) for one in found])

    @field("The fewest sources whose retraction would end its support, or its lead.", Cost.QUESTION)
    def fragility(self) -> questions.Fragility:
        found = self.scope.answer(Snapshot.fragility, self.verdict.id)
        return questions.Fragility(
            to_none=questions.Removal(scope=self.scope, found=found.to_none),
            to_tie=questions.Removal(scope=self.scope, found=found.to_tie),
            notes=list(found.notes),
        )

    @field(
        "How far its reviews include the same studies; null if it cites no review.", Cost.QUESTION
    )
    def overlap(self) -> questions.Overlap | None:
        found = self.scope.answer(Snapshot.overlap, self.verdict.id)
        return questions.Overlap(scope=self.scope, found=found) if found.reviews else None

    @field(
        "Its documents by stance, and the references between them that each stance receives.",
        Cost.QUESTION,
    )
    def citation_flow(self) -> list[questions.StanceFlow]:
        return _rows(self.scope.answer(Snapshot.citation_flow, self.verdict.id).stances)

    @field("Its cluster under the default links; null unless contested.")
    async def cluster(self) -> refs.Cluster | None:
        from graph_kb_api.graphql.types.clusters import Cluster

        if not self.verdict.contested:
            return None
        found = await self.scope.loader(_clusters_by_claim).load(self.verdict.id)
        return Cluster(scope=self.scope, found=found) if found else None

    @field("Each revision that changed it or acted on it, oldest first.")
    async def history(self, page: Paged) -> Connection[refs.ClaimEvent]:
        from graph_kb_api.graphql.types.changes import ClaimEvent

        events = await self.scope.loader(Snapshot.histories).load(self.verdict.id)
        build = each(lambda event: ClaimEvent.of(self.scope, event))
        return page.of(events, lambda event: (event.revision.number,), build)


def claims_by_id(snapshot: Snapshot, ids: list[str]) -> dict[str, AssessedClaim]:
    return {claim.id: claim for claim in snapshot.claims(ClaimFilter(ids=ids))}


def _rows(found: Sequence[object]) -> list[Any]:
    """The engine's results, which have the attributes of the schema's types."""
    return list(found)


def _clusters_by_claim(snapshot: Snapshot, claims: list[str]) -> dict[str, results.Cluster]:
    return {claim.id: found for found in snapshot.clusters(of=claims) for claim in found.claims}


def _timeline(
    snapshot: Snapshot, claim: str, count: enums.CountUnit, scale: results.Scale | None
) -> results.Timeline:
    return snapshot.timeline(claim, count=count.value, scale=scale)


def _breakdown(
    snapshot: Snapshot, claim: str, by: str, count: enums.CountUnit
) -> results.Breakdown:
    return snapshot.breakdown(claim, by, count=count.value)


def _likenesses(snapshot: Snapshot, claim: str) -> list[results.Likeness]:
    return snapshot.likenesses(claim, all_open=True)


@strawberry.type(description="An open claim that is at odds with another.")
class Conflict(Found[results.Conflict]):
    kind: enums.ConflictKind = read("found.kind", "How the two are at odds.")

    @field("The other claim.")
    def claim(self) -> Claim:
        return Claim.of(self.scope, self.found.claim)
