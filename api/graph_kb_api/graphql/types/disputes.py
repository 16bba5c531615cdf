"""Answers across claims: what disputes turn on, groups by an attribute, and what was published."""

from datetime import datetime

import strawberry

from graph_kb import results
from graph_kb.results import Lead, PivotKind
from graph_kb_api.graphql.types import enums, refs
from graph_kb_api.graphql.types.fields import field, read, record_at, records_at
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import Connection, Found, Paged, page_at
from graph_kb_api.graphql.types.questions import SubsetCount

_NOTES = "What was left out, and which figures are bounds."


@strawberry.type(description="A dispute that would end, or change its lead.")
class TurnedDispute(Found[results.TurnedDispute]):
    claim: refs.Claim = record_at("found.claim", "The claim, as it is now.")
    support_after: SubsetCount = read("found.support_after", "What would be for it.")
    refutation_after: SubsetCount = read("found.refutation_after", "What would be against it.")
    ends: bool = read("found.ends", "Whether it would be contested no longer.")
    lead_after: Lead = read("found.lead_after", "The side that would lead.")
    change: str = read("found.change", "The same, in words.")


@strawberry.type(description="A source, a document or an open doubt that disputes turn on.")
class Pivot(Found[results.Pivot]):
    kind: PivotKind = read("found.kind", "What it is.")
    label: str = read("found.label", "Its name.")
    supposing: str = read("found.supposing", 'The step, such as "it is retracted".')
    effect: str = read("found.effect", "What the step would change, in a sentence.")
    records: list[Node] = records_at(
        "found.records",
        "It and any under the very same reports, a likeness's members, or the untraced reports.",
    )

    @field("The disputes that the step would turn, by id.")
    def turns(self, page: Paged) -> Connection[TurnedDispute]:
        return page.of(self.found.turns, lambda turn: (turn.claim,), TurnedDispute.each(self.scope))


@strawberry.type(description="A contested claim that is a tie, or that has one denier.")
class CloseDispute(Found[results.CloseDispute]):
    claim: refs.Claim = record_at("found.claim", "The claim.")
    detail: str = read("found.detail", "Why, in a sentence.")
    denier: Node | None = record_at("found.denier", "What its opposition rests on; null for a tie.")


@strawberry.type(description="What would settle most among some contested claims.")
class Pivots(Found[results.Pivots]):
    dispute_count: int = read("found.dispute_count", "The contested claims that were looked at.")
    notes: list[str] = read("found.notes", _NOTES)

    @field("What turns the most disputes comes first.")
    def pivots(self) -> list[Pivot]:
        return Pivot.each(self.scope)(self.found.pivots)

    @field("The disputes whose sides are known to have as many lines, by id.")
    def ties(self, page: Paged) -> Connection[CloseDispute]:
        return page.of(self.found.ties, _by_claim, CloseDispute.each(self.scope))

    @field("The disputes whose opposition all rests on one source, document or report, by id.")
    def one_denier(self, page: Paged) -> Connection[CloseDispute]:
        return page.of(self.found.one_denier, _by_claim, CloseDispute.each(self.scope))


def _by_claim(dispute: results.CloseDispute) -> tuple[str]:
    return (dispute.claim,)


@strawberry.type(description="The claims that have one value of an attribute.")
class ClaimGroup(Found[results.ClaimGroup]):
    value: str | None = read("found.value", "Null for the claims that have none.")
    claims: Connection[refs.Claim] = page_at("found.claims", "The claims.")
    dispute_count: int = read("found.disputes", "Those that are contested.")
    cluster_count: int = read("found.clusters", "The clusters that those are in.")
    for_leads: int = read("found.for_leads", "The disputes in which the side for leads.")
    against_leads: int = read("found.against_leads", "Those in which the side against leads.")
    level: int = read("found.level", "Those whose sides are known to have as many lines.")
    too_open: int = read("found.too_open", "Those whose ranges overlap, so that no lead is known.")


@strawberry.type(description="A citation, with the date of its evidence.")
class DatedReport(Found[results.DatedReport]):
    date: datetime = read("found.date", "When it was observed, or else published.")
    stance: enums.Stance = read("found.stance", "Its stance.")
    evidence: refs.Evidence = record_at("found.evidence", "The evidence.")


@strawberry.type(description="The reports on one claim between two dates.")
class PublishedOn(Found[results.PublishedOn]):
    claim: refs.Claim = record_at("found.claim", "The claim.")
    support: SubsetCount = read("found.support", "Those for.")
    refutation: SubsetCount = read("found.refutation", "Those against.")
    lead_before: Lead = read("found.lead_before", "Among all its dated reports before the first.")
    lead_after: Lead = read("found.lead_after", "Among all its dated reports up to the last.")

    @field("The reports, oldest first.")
    def reports(self, page: Paged) -> Connection[DatedReport]:
        build = DatedReport.each(self.scope)
        return page.of(self.found.reports, lambda r: (r.date.isoformat(), r.citation), build)


@strawberry.type(description="What was published between two dates, whenever it was imported.")
class Published(Found[results.Published]):
    report_count: int = read("found.report_count", "The reports, on all claims.")
    notes: list[str] = read("found.notes", _NOTES)

    @field("The claims that have any, the most reported first.")
    def claims(self, page: Paged) -> Connection[PublishedOn]:
        build = PublishedOn.each(self.scope)
        return page.of(self.found.claims, lambda each: (-len(each.reports), each.claim), build)
