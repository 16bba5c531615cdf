"""The Node interface: the fields that every record has."""

from collections.abc import Sequence
from typing import Any, cast

import strawberry

from graph_kb.model.graph import EdgeType, Heading
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import enums, refs
from graph_kb_api.graphql.types.fields import JSON, After, First, about, field, read
from graph_kb_api.graphql.types.paging import Connection, page_in_order, page_of_ids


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

    @field("What a person would call it: its name, title or text.")
    async def label(self) -> str:
        return (await self.scope.details(self.record.id)).label

    @field("The revision that added it.")
    async def added_in(self) -> refs.Revision:
        from graph_kb_api.graphql.types.log import Revision

        return Revision(
            scope=self.scope, header=(await self.scope.details(self.record.id)).revision
        )

    @field("Who wrote it.")
    async def actor(self) -> Actor:
        return cast(Actor, (await self.scope.details(self.record.id)).actor)

    @field("Whether an amendment changes how it reads.")
    async def amended(self) -> bool:
        return (await self.scope.details(self.record.id)).amended

    @field("Whether it is itself retracted. See also `withdrawnBy`.")
    async def retracted(self) -> bool:
        return (await self.scope.details(self.record.id)).retracted

    @field("Whether its free text was erased.")
    async def redacted(self) -> bool:
        return (await self.scope.details(self.record.id)).redacted

    @field("The retracted record that withdraws it: itself, or its document, source or algorithm.")
    async def withdrawn_by(self) -> "Node | None":
        cause = (await self.scope.details(self.record.id)).withdrawn_by
        return cast(Node | None, await self.scope.node(cause))

    @field("Whether an AI wrote it, here or in the store that it was exported from.")
    async def written_by_ai(self) -> bool:
        return (await self.scope.details(self.record.id)).written_by_ai

    @field("The edited form that has taken its place.")
    async def successor(self) -> "Node | None":
        successor = (await self.scope.details(self.record.id)).successor
        return cast(Node | None, await self.scope.node(successor))

    @field("Its earlier forms, the nearest first.")
    async def predecessors(self, first: First = None, after: After = None) -> "Connection[Node]":
        ids = (await self.scope.details(self.record.id)).predecessors
        return page_in_order(self.scope, ids, first, after)

    @field("The actions on it, retracted ones too, oldest first.")
    async def actions(self, first: First = None, after: After = None) -> Connection[refs.Action]:
        entries = (await self.scope.details(self.record.id)).actions
        return page_in_order(self.scope, (entry.record.id for entry in entries), first, after)

    async def linked(
        self, heading: Heading, type: EdgeType, first: int | None, after: str | None
    ) -> Connection[Any]:
        """The records at the far end of its edges of one type."""
        ids = await self.scope.neighbours(self.record.id, heading, type)
        return page_of_ids(self.scope, ids, first, after)

    async def stating(
        self, heading: Heading, types: Sequence[EdgeType], first: int | None, after: str | None
    ) -> Connection[Any]:
        """The records that state its edges of these types, retracted ones too."""
        edges = await self.scope.edges(self.record.id, heading, *types, retracted=True)
        return page_of_ids(self.scope, {edge.via for edge in edges}, first, after)
