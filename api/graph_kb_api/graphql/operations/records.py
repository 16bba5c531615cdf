"""Root fields that look records up, and list them."""

from collections.abc import Sequence
from typing import Any, cast

import strawberry

import graph_kb
from graph_kb import Balance, ClaimOrder, Coherence, EpistemicState, Status
from graph_kb.model.records import ACTION_TYPES
from graph_kb.model.scalars import normal_id
from graph_kb_api.graphql.runtime.context import Info, ScopeAsOf
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.actions import Action
from graph_kb_api.graphql.types.claims import Claim, claims_by_id
from graph_kb_api.graphql.types.documents import Document, Notice, Source
from graph_kb_api.graphql.types.evidence import Algorithm, Evidence
from graph_kb_api.graphql.types.fields import Cost, about, field
from graph_kb_api.graphql.types.log import Policy, Revision, revision_in
from graph_kb_api.graphql.types.nodes import Actor, Node
from graph_kb_api.graphql.types.paging import (
    Connection,
    Page,
    Paged,
    each,
    read_cursor,
    read_position,
)


@strawberry.input(description="An attribute of a claim, or else of any of its reports.")
class AttributeCondition:
    name: str = about("Such as `event`. Case and spacing do not matter, here or in the value.")
    value: str = about("A number or a flag is written as in JSON.")


@strawberry.input(description="Every condition given must hold. A list matches any of its items.")
class ClaimFilter:
    ids: list[strawberry.ID] | None = about("Only these claims.", default=None)
    status: list[Status] | None = about("With one of these statuses.", default=None)
    epistemic_state: list[EpistemicState] | None = about("In one of these states.", default=None)
    coherence: list[Coherence] | None = about("With one of these coherences.", default=None)
    balance: list[Balance] | None = about("With one of these balances.", default=None)
    kind: list[str] | None = about("Of one of these kinds.", default=None)
    contested: bool | None = about("Contested, or not.", default=None)
    min_independent: int | None = about("With at least this many lines for it.", default=None)
    max_independent: int | None = about("With at most this many lines for it.", default=None)
    include_succeeded: bool = about("Also those that an edited form replaced.", default=False)
    attributes: list[AttributeCondition] | None = about(
        "With one of the given values of each attribute named. It reads every claim's reports.",
        default=None,
    )

    def for_engine(self) -> graph_kb.ClaimFilter:
        conditions = dict(vars(self))
        if self.ids:
            conditions["ids"] = [normal_id(id) for id in self.ids]
        conditions["attributes"] = [(each.name, each.value) for each in self.attributes or ()]
        return graph_kb.ClaimFilter(**conditions)


def _lookup(cls: type[Node], description: str) -> Any:
    async def resolve(scope: ScopeAsOf, id: strawberry.ID) -> Any:
        return await scope.node(id, cls)

    return field(description, graphql_type=cls | None)(resolve)


def _listing(type: str, cls: Any, description: str) -> Any:
    def resolve(page: Paged, scope: ScopeAsOf) -> Any:
        return _stored(scope, [type], page)

    return field(description, graphql_type=Connection[cls])(resolve)


def _stored(scope: Scope, types: Sequence[str], page: Page) -> Connection[Any]:
    (last,) = ("",) if page.after is None else read_cursor(page.after, str)
    return page.fetched(
        lambda limit: scope.snapshot.ids(*types, after=last, limit=limit),
        lambda: scope.snapshot.count(*types),
        lambda id: (id,),
        scope.nodes,
    )


@strawberry.type
class RecordQuery:
    node = _lookup(Node, "Any record; null if there is none with this id.")
    evidence = _lookup(Evidence, "A piece of evidence.")
    document = _lookup(Document, "One version of a document.")
    source = _lookup(Source, "A source.")
    algorithm = _lookup(Algorithm, "An algorithm. Its id is `algorithm:NAME@VERSION`.")
    action = _lookup(Action, "An action.")
    all_evidence = _listing("evidence", Evidence, "All evidence, by id.")
    documents = _listing("document", Document, "All documents, by id.")
    sources = _listing("source", Source, "All sources, by id.")
    notices = _listing("notice", Notice, "All notices, by id.")
    algorithms = _listing("algorithm", Algorithm, "All algorithms, by id.")

    @field("A claim, with its states and counts.")
    async def claim(self, scope: ScopeAsOf, id: strawberry.ID) -> Claim | None:
        found = await scope.loader(claims_by_id).load(normal_id(id))
        return Claim.of(scope, found) if found else None

    @field(
        "The records that a reference may mean. It is tried as an id; an identifier, such as a "
        "DOI or an ORCID; a row's key; an exact title, name or claim; and the start of an id.",
        Cost.INDEXED,
    )
    def lookup(self, page: Paged, scope: ScopeAsOf, reference: str) -> Connection[Node]:
        ids = (each.id for each in scope.snapshot.lookup(reference))
        return page.of_ids(scope, ids)

    @field("Actions, by id. `revisions` has them in order of time.")
    def actions(
        self, page: Paged, scope: ScopeAsOf, types: list[enums.ActionType] | None = None
    ) -> Connection[Action]:
        names = ACTION_TYPES if types is None else [type.value for type in types]
        return _stored(scope, names, page)

    @field("The claims that match a filter.")
    def claims(
        self,
        page: Paged,
        scope: ScopeAsOf,
        filter: ClaimFilter | None = None,
        order_by: ClaimOrder = ClaimOrder.ID,
    ) -> Connection[Claim]:
        where = (filter or ClaimFilter()).for_engine()
        last = read_position(page.after, order_by)
        return page.fetched(
            lambda limit: scope.snapshot.claims(where, order=order_by, after=last, limit=limit),
            lambda: scope.snapshot.count_claims(where),
            lambda claim: (order_by, *claim.position(order_by)),
            each(lambda claim: Claim.of(scope, claim)),
        )


@strawberry.type
class LogQuery:
    @field("The revision that this whole request reads; 0 if none yet.")
    def revision(self, scope: ScopeAsOf) -> int:
        return scope.snapshot.revision

    @field("Whether the store is an earlier release's, and could not be upgraded on opening.")
    def needs_upgrade(self, scope: ScopeAsOf) -> bool:
        return scope.snapshot.needs_upgrade

    @field("One revision; null if there is none with this number.")
    async def revision_by_number(self, info: Info, number: int) -> Revision | None:
        return await revision_in(info.context.scope(), number)

    @field("The log.")
    def revisions(
        self, page: Paged, scope: ScopeAsOf, newest_first: bool = True
    ) -> Connection[Revision]:
        newest = scope.snapshot.revision
        last = None if page.after is None else read_cursor(page.after, int)[0]
        if newest_first:
            numbers = range(newest if last is None else min(last - 1, newest), 0, -1)
        else:
            numbers = range(max(last or 0, 0) + 1, newest + 1)

        def build(wanted: Sequence[int]) -> list[Revision]:
            headers = scope.snapshot.revisions(wanted)
            return [Revision(scope=scope, header=headers[number]) for number in wanted]

        return page.fetched(lambda limit: numbers[:limit], lambda: newest, lambda n: (n,), build)

    @field("The policy in force.")
    def policy(self, scope: ScopeAsOf) -> Policy:
        snapshot = scope.snapshot
        return Policy(values=snapshot.policy, version=snapshot.policy_version)

    @field("Who you write as; null if you are anonymous.")
    def viewer(self, info: Info) -> Actor | None:
        return cast(Actor | None, info.context.caller.actor)
