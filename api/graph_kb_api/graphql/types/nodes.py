"""The Node interface: the fields that every record has."""

from collections.abc import Awaitable, Sequence
from typing import Any

import strawberry

from graph_kb import Snapshot
from graph_kb.model.graph import EdgeType, Heading
from graph_kb.results import RecordDetails
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums, refs
from graph_kb_api.graphql.types.fields import JSON, about, field, load, read, record_at
from graph_kb_api.graphql.types.paging import Connection, Paged


@strawberry.type(description="Who writes. It comes from the caller's token, never from a record.")
class Actor:
    name: str = about(
        "`policy` is the engine itself; `local` is whoever opened the store or started its server."
    )
    kind: enums.ActorKind = about("A human, a service or an AI.")
    role: enums.Role = about("What it may write.")


@strawberry.interface(description="A record, as amended. All records share one namespace of ids.")
class Node:
    scope: strawberry.Private[Scope]
    record: strawberry.Private[Any]

    id: strawberry.ID = read("record.id", "Case-sensitive, and never reused.")
    attributes: JSON = read("record.attributes", "A flat map of scalars that no rule reads.")
    label: str = load("details.label", "What a person would call it: its name, title or text.")
    actor: Actor = load("details.actor", "Who wrote it.")
    amended: bool = load("details.amended", "Whether an amendment changes how it reads.")
    retracted: bool = load(
        "details.retracted", "Whether it is itself retracted. See also `withdrawnBy`."
    )
    redacted: bool = load("details.redacted", "Whether its free text was erased.")
    withdrawn_by: "Node | None" = record_at(
        "details.withdrawn_by",
        "The retracted record that withdraws it: itself, or its document, source or algorithm.",
    )
    written_by_ai: bool = load(
        "details.written_by_ai",
        "Whether an AI wrote it, here or in the store that it was exported from.",
    )
    successor: "Node | None" = record_at(
        "details.successor", "The edited form that has taken its place."
    )

    @field("The revision that added it.")
    async def added_in(self) -> refs.Revision:
        from graph_kb_api.graphql.types.log import Revision

        return Revision(scope=self.scope, header=(await self.details).revision)

    @field("Its earlier forms, the nearest first.")
    async def predecessors(self, page: Paged) -> "Connection[Node]":
        ids = (await self.details).predecessors
        return page.in_order(ids, self.scope.nodes)

    @field("The actions on it, retracted ones too, oldest first.")
    async def actions(self, page: Paged) -> Connection[refs.Action]:
        entries = (await self.details).actions
        return page.in_order((entry.record.id for entry in entries), self.scope.nodes)

    @property
    def details(self) -> Awaitable[RecordDetails]:
        return self.scope.loader(Snapshot.records).load(self.record.id)


def page_of_neighbours(heading: Heading, type: EdgeType, description: str) -> Any:
    """A field for the records at the far end of a node's edges of one type."""

    async def resolve(root: Node, page: Paged) -> Any:
        return page.of_ids(root.scope, await root.scope.neighbours(root.record.id, heading, type))

    return field(description)(resolve)


def page_of_edge_records(heading: Heading, types: Sequence[EdgeType], description: str) -> Any:
    """A field for the records that state a node's edges of these types, retracted ones too."""

    async def resolve(root: Node, page: Paged) -> Any:
        edges = await root.scope.edges(root.record.id, heading, *types, retracted=True)
        return page.of_ids(root.scope, {edge.via for edge in edges})

    return field(description)(resolve)
