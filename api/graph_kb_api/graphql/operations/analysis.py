"""Root fields that answer an analyst's questions."""

from datetime import datetime
from functools import partial
from typing import cast

import strawberry

from graph_kb import results
from graph_kb.model import graph
from graph_kb.model.scalars import normal_id
from graph_kb.results import ClusterLink, ClusterOrder, Direction, SuggestionKind, TaskKind
from graph_kb_api.graphql.runtime.context import AsOf, Info, When
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.actions import Action
from graph_kb_api.graphql.types.changes import ClaimDiff, Impact, by_claim
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.clusters import Cluster
from graph_kb_api.graphql.types.evidence import Lineage, lineage_of
from graph_kb_api.graphql.types.fields import After, Cost, First, field, read
from graph_kb_api.graphql.types.likenesses import Likeness, page_of_likenesses
from graph_kb_api.graphql.types.nodes import Node
from graph_kb_api.graphql.types.paging import (
    Connection,
    each,
    fetched_page,
    page,
    page_of_ids,
    read_cursor,
    read_position,
)

_DISPUTES = (TaskKind.CHALLENGE, TaskKind.CONTRADICTION, TaskKind.APPEAL)


@strawberry.type(description="A typed edge of the graph.")
class Link:
    scope: strawberry.Private[Scope]
    edge: strawberry.Private[graph.Edge]

    type: enums.EdgeType = read("edge.type", "Read it as: `from` DERIVED_FROM `to`.")
    revision: int = read("edge.revision", "The revision that added it.")

    @field("Where the arrow starts.", name="from")
    async def start(self) -> Node:
        return cast(Node, await self.scope.node(self.edge.source))

    @field("Where the arrow ends.")
    async def to(self) -> Node:
        return cast(Node, await self.scope.node(self.edge.target))

    @field("The record that states it, such as a citation.")
    async def via(self) -> Node:
        return cast(Node, await self.scope.node(self.edge.via))


@strawberry.type(description="All that stands behind a claim, as records and typed edges.")
class Provenance:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.Provenance]

    @field("Its claims, evidence, algorithms, documents and sources.")
    def records(self, first: First = None, after: After = None) -> Connection[Node]:
        return page_of_ids(self.scope, self.found.nodes, first, after)

    @field("The edges between them.")
    def links(self, first: First = None, after: After = None) -> Connection[Link]:
        build = each(lambda edge: Link(scope=self.scope, edge=edge))
        return page(self.found.edges, lambda edge: edge[:], build, first, after)


@strawberry.type(description="Something that a curator should look at.")
class Task:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.Task]

    kind: TaskKind = read("found.kind", "Why.")
    detail: str = read("found.detail", "Why, in a sentence.")

    @field("The claim.")
    def claim(self) -> Claim:
        return Claim.of(self.scope, self.found.claim)

    @field("The open challenge or contradiction, where there is one.")
    async def dispute(self) -> Action | None:
        is_dispute = self.found.kind in _DISPUTES
        return cast(Action | None, await self.scope.node(self.found.record if is_dispute else None))

    @field("The challenge, contradiction, proposal or notice, where there is one.")
    async def record(self) -> Node | None:
        return cast(Node | None, await self.scope.node(self.found.record))

    @field("For LIKENESS: the likeness.")
    def likeness(self) -> Likeness | None:
        found = self.found.likeness
        return Likeness(scope=self.scope, found=found) if found else None


@strawberry.type(description="Two claims that look alike or at odds. It changes nothing.")
class Suggestion:
    scope: strawberry.Private[Scope]
    found: strawberry.Private[results.Suggestion]

    kind: SuggestionKind = read("found.kind", "What is alike, or unlike.")
    similarity: float = read("found.similarity", "The share of their words that is common.")

    @field("The two claims.")
    def claims(self) -> list[Claim]:
        return [Claim.of(self.scope, claim) for claim in (self.found.one, self.found.other)]


@strawberry.type
class AnalysisQuery:
    @field("The ancestors or descendants of a piece of evidence.")
    async def lineage(
        self,
        info: Info,
        id: strawberry.ID,
        direction: Direction = Direction.UPSTREAM,
        max_depth: int | None = None,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Lineage | None:
        scope = info.context.scope(as_of)
        return await lineage_of(scope, normal_id(id), direction, max_depth, first, after)

    @field("All that stands behind a claim.", Cost.HEAVY)
    def provenance(self, info: Info, claim: strawberry.ID, as_of: When = None) -> Provenance:
        scope = info.context.scope(as_of)
        return Provenance(scope=scope, found=scope.snapshot.provenance(claim))

    @field(
        "The fewest edges that join two records, whichever way each points, in order; "
        "null if none do.",
        Cost.HEAVY,
    )
    def path(
        self,
        info: Info,
        start: strawberry.ID,
        end: strawberry.ID,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Link] | None:
        scope = info.context.scope(as_of)
        edges = scope.snapshot.path(start, end)
        if edges is None:
            return None
        build = each(lambda step: Link(scope=scope, edge=edges[step]))
        return page(range(len(edges)), lambda step: (step,), build, first, after)

    @field(
        "Contested claims, grouped; by CONTRADICTION and EVIDENCE unless `linkBy` says "
        "otherwise. `minIndependent` applies to each side.",
        Cost.HEAVY,
    )
    def contested_clusters(
        self,
        info: Info,
        link_by: list[ClusterLink] | None = None,
        min_size: int | None = None,
        min_independent: int | None = None,
        order_by: ClusterOrder = ClusterOrder.SIZE,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Cluster]:
        scope = info.context.scope(as_of)
        links = [] if link_by is None else [link_by]
        size, lines = min_size or 1, min_independent or 0
        last = read_position(after, order_by)
        find = partial(scope.snapshot.clusters, *links, order=order_by, after=last)
        return fetched_page(
            lambda limit: find(limit=limit, min_size=size, min_independent=lines),
            lambda: scope.snapshot.count_clusters(*links, min_size=size, min_independent=lines),
            lambda cluster: (order_by, *cluster.position(order_by)),
            each(lambda cluster: Cluster(scope=scope, found=cluster)),
            first,
            after,
        )

    @field("What retracting these records would do. Writes nothing.", Cost.HEAVY)
    def impact(self, info: Info, ids: list[strawberry.ID], as_of: When = None) -> Impact:
        scope = info.context.scope(as_of)
        return Impact(found=scope.snapshot.impact(ids), old=scope, new=scope.without(ids))

    @field("The claims that read differently at two moments, by id.", Cost.HEAVY)
    def diff(
        self,
        info: Info,
        since: AsOf,
        until: AsOf | None = None,
        first: First = None,
        after: After = None,
    ) -> Connection[ClaimDiff]:
        old, new = info.context.scope(since), info.context.scope(until)
        changes = info.context.kb.diff(_when(old, since), _when(new, until))
        build = each(lambda change: ClaimDiff(change=change, old=old, new=new, scope=new))
        return page(changes, by_claim, build, first, after)

    @field(
        "What a curator should look at, most pressing first. Each task is on a claim; "
        "`proposals` also has the proposals that concern no open claim.",
        Cost.HEAVY,
    )
    def queue(
        self,
        info: Info,
        kinds: list[TaskKind] | None = None,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Task]:
        scope = info.context.scope(as_of)
        find = partial(scope.snapshot.queue, tuple(TaskKind) if kinds is None else kinds)
        last = None if after is None else read_cursor(after, int, int, str, str)
        return fetched_page(
            lambda limit: find(after=last, limit=limit),
            lambda: len(find()),
            results.task_position,
            each(lambda task: Task(scope=scope, found=task)),
            first,
            after,
        )

    @field(
        "The amendments and notices that await a curator, by id; those on no claim too.", Cost.HEAVY
    )
    def proposals(
        self, info: Info, first: First = None, after: After = None, as_of: When = None
    ) -> Connection[Node]:
        scope = info.context.scope(as_of)
        return page_of_ids(scope, (each.id for each in scope.snapshot.proposals()), first, after)

    @field("The open likenesses that change a count, the most consequential first.", Cost.HEAVY)
    def likenesses(
        self,
        info: Info,
        claim: strawberry.ID | None = None,
        kinds: list[results.LikenessKind] | None = None,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Likeness]:
        scope = info.context.scope(as_of)
        wanted = tuple(results.LikenessKind) if kinds is None else kinds
        found = scope.snapshot.likenesses(claim, kinds=wanted)
        return page_of_likenesses(scope, found, first, after)

    @field(
        "Pairs too loose to be disputed, for one claim or for all. It stops at 1,000 pairs.",
        Cost.HEAVY,
    )
    def suggestions(
        self,
        info: Info,
        claim: strawberry.ID | None = None,
        first: First = None,
        after: After = None,
        as_of: When = None,
    ) -> Connection[Suggestion]:
        scope = info.context.scope(as_of)
        build = each(lambda pair: Suggestion(scope=scope, found=pair))
        return page(
            scope.snapshot.suggestions(claim, limit=1000),
            results.suggestion_position,
            build,
            first,
            after,
        )


def _when(scope: Scope, asked: AsOf | None) -> int | datetime:
    """What to give `diff`: the revision if one was asked for, or else the snapshot's time."""
    by_number = asked is not None and asked.revision is not None
    return scope.snapshot.revision if by_number else scope.snapshot.time
