"""Root fields that answer an analyst's questions."""

from datetime import datetime
from functools import partial
from typing import cast

import strawberry

from graph_kb import results
from graph_kb.model import graph
from graph_kb.model.scalars import normal_id
from graph_kb.results import ClusterLink, ClusterOrder, Direction, SuggestionKind, TaskKind
from graph_kb_api.graphql.operations.records import ClaimFilter
from graph_kb_api.graphql.runtime.context import AsOf, Info, ScopeAsOf, When
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.actions import Action
from graph_kb_api.graphql.types.changes import ClaimDiff, Impact, by_claim
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.clusters import Cluster
from graph_kb_api.graphql.types.disputes import ClaimGroup, Pivot, Pivots, Published
from graph_kb_api.graphql.types.evidence import Lineage, lineage_of
from graph_kb_api.graphql.types.fields import Cost, field, read, record_at
from graph_kb_api.graphql.types.likenesses import Likeness, page_of_likenesses
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import (
    Connection,
    First,
    Found,
    Paged,
    each,
    page_at,
    page_size,
    read_cursor,
    read_position,
)

_DISPUTES = (TaskKind.CHALLENGE, TaskKind.CONTRADICTION, TaskKind.APPEAL)


@strawberry.type(description="A typed edge of the graph.")
class Link(Found[graph.Edge]):
    type: enums.EdgeType = read("found.type", "Read it as: `from` DERIVED_FROM `to`.")
    revision: int = read("found.revision", "The revision that added it.")
    start: Node = record_at("found.source", "Where the arrow starts.", name="from")
    to: Node = record_at("found.target", "Where the arrow ends.")
    via: Node = record_at("found.via", "The record that states it, such as a citation.")


@strawberry.type(description="All that stands behind a claim, as records and typed edges.")
class Provenance(Found[results.Provenance]):
    records: Connection[Node] = page_at(
        "found.nodes", "Its claims, evidence, algorithms, documents and sources."
    )

    @field("The edges between them.")
    def links(self, page: Paged) -> Connection[Link]:
        return page.of(self.found.edges, lambda edge: edge[:], Link.each(self.scope))


@strawberry.type(description="Something that a curator should look at.")
class Task(Found[results.Task]):
    kind: TaskKind = read("found.kind", "Why.")
    detail: str = read("found.detail", "Why, in a sentence.")
    record: Node | None = record_at(
        "found.record", "The challenge, contradiction, proposal or notice, where there is one."
    )

    @field("The claim.")
    def claim(self) -> Claim:
        return Claim.of(self.scope, self.found.claim)

    @field("The open challenge or contradiction, where there is one.")
    async def dispute(self) -> Action | None:
        is_dispute = self.found.kind in _DISPUTES
        return cast(Action | None, await self.scope.node(self.found.record if is_dispute else None))

    @field("For LIKENESS: the likeness.")
    def likeness(self) -> Likeness | None:
        found = self.found.likeness
        return Likeness(scope=self.scope, found=found) if found else None

    @field("For PIVOT: what the disputes turn on.")
    def pivot(self) -> Pivot | None:
        return Pivot(scope=self.scope, found=self.found.pivot) if self.found.pivot else None


@strawberry.type(description="Two claims that look alike or at odds. It changes nothing.")
class Suggestion(Found[results.Suggestion]):
    kind: SuggestionKind = read("found.kind", "What is alike, or unlike.")
    similarity: float = read(
        "found.similarity", "The share of their words that is common, or a model's cosine."
    )
    model: str | None = read("found.model", "The model that proposed it, if one did.")
    score: float | None = read("found.score", "That model's probability for it.")

    @field("The two claims.")
    def claims(self) -> list[Claim]:
        return [Claim.of(self.scope, claim) for claim in (self.found.one, self.found.other)]


@strawberry.type
class AnalysisQuery:
    @field("The ancestors or descendants of a piece of evidence.")
    async def lineage(
        self,
        page: Paged,
        scope: ScopeAsOf,
        id: strawberry.ID,
        direction: Direction = Direction.UPSTREAM,
        max_depth: int | None = None,
    ) -> Lineage | None:
        return await lineage_of(scope, normal_id(id), direction, max_depth, page)

    @field("All that stands behind a claim.", Cost.HEAVY)
    def provenance(self, scope: ScopeAsOf, claim: strawberry.ID) -> Provenance:
        return Provenance(scope=scope, found=scope.snapshot.provenance(claim))

    @field(
        "The fewest edges that join two records, whichever way each points, in order; "
        "null if none do.",
        Cost.HEAVY,
    )
    def path(
        self, page: Paged, scope: ScopeAsOf, start: strawberry.ID, end: strawberry.ID
    ) -> Connection[Link] | None:
        edges = scope.snapshot.path(start, end)
        return None if edges is None else page.in_order(edges, Link.each(scope))

    @field(
        "Contested claims, grouped; by CONTRADICTION and EVIDENCE unless `linkBy` says "
        "otherwise. `minIndependent` applies to each camp. `filter` keeps those "
        "with a matching claim.",
        Cost.HEAVY,
    )
    def contested_clusters(
        self,
        page: Paged,
        scope: ScopeAsOf,
        link_by: list[ClusterLink] | None = None,
        min_size: int | None = None,
        min_independent: int | None = None,
        order_by: ClusterOrder = ClusterOrder.SIZE,
        filter: ClaimFilter | None = None,
    ) -> Connection[Cluster]:
        links = [] if link_by is None else [link_by]
        size, lines = min_size or 1, min_independent or 0
        last = read_position(page.after, order_by)
        where = filter.for_engine() if filter else None
        find = partial(scope.snapshot.clusters, *links, where=where, order=order_by, after=last)
        return page.fetched(
            lambda limit: find(limit=limit, min_size=size, min_independent=lines),
            lambda: scope.snapshot.count_clusters(
                *links, where=where, min_size=size, min_independent=lines
            ),
            lambda cluster: (order_by, *cluster.position(order_by)),
            Cluster.each(scope),
        )

    @field(
        "What would settle most among the contested claims that match: the `first` few sources, "
        "documents and open doubts that they turn on, and the close disputes.",
        Cost.HEAVY,
    )
    def pivots(
        self, scope: ScopeAsOf, filter: ClaimFilter | None = None, first: First = None
    ) -> Pivots:
        where = (filter or ClaimFilter()).for_engine()
        return Pivots(scope=scope, found=scope.snapshot.pivots(where, limit=page_size(first)))

    @field("The matching claims by each value of an attribute, most disputes first.", Cost.HEAVY)
    def claim_groups(
        self, page: Paged, scope: ScopeAsOf, by: str, filter: ClaimFilter | None = None
    ) -> Connection[ClaimGroup]:
        found = scope.snapshot.group_claims(by, (filter or ClaimFilter()).for_engine())
        return page.in_order(found.groups, ClaimGroup.each(scope))

    @field(
        "The reports whose own dates lie between two ISO 8601 dates or times. Both ends are "
        'included, so an `until` of "2014-10-26" takes in all of that day, in UTC.',
        Cost.HEAVY,
    )
    def published(
        self,
        scope: ScopeAsOf,
        since: str | None = None,
        until: str | None = None,
        filter: ClaimFilter | None = None,
    ) -> Published:
        where = (filter or ClaimFilter()).for_engine()
        return Published(scope=scope, found=scope.snapshot.published(since, until, where))

    @field("What retracting these records would do. Writes nothing.", Cost.HEAVY)
    def impact(self, scope: ScopeAsOf, ids: list[strawberry.ID]) -> Impact:
        return Impact(found=scope.snapshot.impact(ids), old=scope, scope=scope.without(ids))

    @field("The claims that read differently at two moments, by id.", Cost.HEAVY)
    def diff(
        self, page: Paged, info: Info, since: AsOf, until: AsOf | None = None
    ) -> Connection[ClaimDiff]:
        old, new = info.context.scope(since), info.context.scope(until)
        changes = info.context.kb.diff(_when(old, since), _when(new, until))
        build = each(lambda change: ClaimDiff(change=change, old=old, new=new, scope=new))
        return page.of(changes, by_claim, build)

    @field(
        "What a curator should look at, most pressing first. Each task is on a claim; "
        "`proposals` also has the proposals that concern no open claim.",
        Cost.HEAVY,
    )
    def queue(
        self, page: Paged, scope: ScopeAsOf, kinds: list[TaskKind] | None = None
    ) -> Connection[Task]:
        find = partial(scope.snapshot.queue, tuple(TaskKind) if kinds is None else kinds)
        last = None if page.after is None else read_cursor(page.after, int, int, str, str)
        return page.fetched(
            lambda limit: find(after=last, limit=limit),
            lambda: len(find()),
            results.task_position,
            Task.each(scope),
        )

    @field("What is proposed and awaits a curator, by id; what bears on no claim too.", Cost.HEAVY)
    def proposals(self, page: Paged, scope: ScopeAsOf) -> Connection[Node]:
        return page.of_ids(scope, (each.id for each in scope.snapshot.proposals()))

    @field("The open likenesses that change a count, the most consequential first.", Cost.HEAVY)
    def likenesses(
        self,
        page: Paged,
        scope: ScopeAsOf,
        claim: strawberry.ID | None = None,
        kinds: list[results.LikenessKind] | None = None,
    ) -> Connection[Likeness]:
        wanted = tuple(results.LikenessKind) if kinds is None else kinds
        found = scope.snapshot.likenesses(claim, kinds=wanted)
        return page_of_likenesses(scope, found, page)

    @field(
        "Pairs too loose to be disputed, for one claim or for all. It stops at `limit` pairs. With "
        "`byMeaning`, a server that was started with an entailment model adds its proposals.",
        Cost.HEAVY,
    )
    def suggestions(
        self,
        page: Paged,
        info: Info,
        claim: strawberry.ID | None = None,
        kind: SuggestionKind | None = None,
        by_meaning: bool = False,
        limit: int = 1000,
        as_of: When = None,
    ) -> Connection[Suggestion]:
        scope = info.context.scope(as_of)
        comparer = info.context.settings.comparer if by_meaning else None
        found = scope.snapshot.suggestions(claim, limit=limit, kind=kind, comparer=comparer)
        return page.of(found, results.suggestion_position, Suggestion.each(scope))


def _when(scope: Scope, asked: AsOf | None) -> int | datetime:
    """What to give `diff`: the revision if one was asked for, or else the snapshot's time."""
    by_number = asked is not None and asked.revision is not None
    return scope.snapshot.revision if by_number else scope.snapshot.time
