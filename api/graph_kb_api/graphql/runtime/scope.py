"""One revision as the resolvers read it, with the loaders that batch their store calls.

An operation runs on a worker thread, in an event loop of its own, so resolvers may block.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar, cast

from strawberry.dataloader import DataLoader

from graph_kb import KnowledgeBase, Snapshot
from graph_kb.model.graph import Edge, EdgeType, Heading
from graph_kb.model.scalars import normal_id
from graph_kb.results import Explanation
from graph_kb_api.graphql.runtime.limits import budget

_K = TypeVar("_K", bound=Hashable)
_V = TypeVar("_V")


class Scopes:
    """The moments that one operation reads. Each is opened once, and only if it is needed."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._opened: dict[int | datetime | str, Scope] = {}

    def at(self, moment: int | datetime | str) -> "Scope":
        if moment not in self._opened:
            self._opened[moment] = Scope(self, lambda: self._kb.at(moment))
        return self._opened[moment]


class Scope:
    def __init__(self, scopes: Scopes, open: Callable[[], Snapshot]) -> None:
        self.scopes = scopes
        self._open = open
        self._loaders: dict[Hashable, DataLoader[Any, Any]] = {}
        self._answers: dict[Hashable, Any] = {}
        self._snapshot: Snapshot | None = None

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot, opened on first use. It raises once the operation's budget is spent."""
        budget.get().spend()
        # Not a cached_property: in Python 3.11 all instances share its lock, and opening is slow.
        if self._snapshot is None:
            self._snapshot = self._open()
        return self._snapshot

    def without(self, ids: Sequence[str]) -> "Scope":
        return Scope(self.scopes, lambda: self.snapshot.without(ids))

    def loader(
        self, fetch: Callable[..., Mapping[_K, _V]], *arguments: Hashable
    ) -> DataLoader[_K, _V]:
        """Batches keys into `fetch(snapshot, keys, *arguments)`. A key left out loads as None."""
        name = (fetch, *arguments)
        if name not in self._loaders:

            async def load(keys: list[_K]) -> list[_V | None]:
                found = fetch(self.snapshot, keys, *arguments)
                return [found.get(key) for key in keys]

            self._loaders[name] = DataLoader(load)
        return self._loaders[name]

    def answer(self, ask: Callable[..., _V], *arguments: Hashable) -> _V:
        """`ask(snapshot, *arguments)`, worked out once however often it is selected."""
        if (key := (ask, *arguments)) not in self._answers:
            self._answers[key] = ask(self.snapshot, *arguments)
        return cast(_V, self._answers[key])

    def explanation(self, claim: str) -> Awaitable[Explanation]:
        return self.loader(Snapshot.explanations).load(claim)

    def edges(
        self, id: str, heading: Heading, *types: EdgeType, retracted: bool = False
    ) -> Awaitable[list[Edge]]:
        return self.loader(_edges, types, heading, retracted).load(id)

    async def neighbours(self, id: str, heading: Heading, *types: EdgeType) -> set[str]:
        return {edge.far(heading) for edge in await self.edges(id, heading, *types)}

    async def node(self, id: str | None, of: type | None = None) -> Any:
        """The schema's object for a record; None unless there is one, of the class `of`."""
        node = await self.loader(_nodes, self).load(normal_id(id)) if id else None
        return node if of is None or isinstance(node, of) else None

    async def nodes(self, ids: Iterable[str]) -> list[Any]:
        return await self.loader(_nodes, self).load_many(ids)


def _edges(
    snapshot: Snapshot, ids: list[str], types: Sequence[EdgeType], heading: Heading, retracted: bool
) -> dict[str, list[Edge]]:
    found = defaultdict(list)
    for edge in snapshot.edges(ids, types, heading, retracted=retracted):
        found[edge.near(heading)].append(edge)
    return {id: found[id] for id in ids}


def _nodes(snapshot: Snapshot, ids: list[str], scope: Scope) -> dict[str, Any]:
    # `node_classes` imports every type, and every type imports this module.
    from graph_kb_api.graphql.types.node_classes import build_nodes

    details = snapshot.records(ids)
    scope.loader(Snapshot.records).prime_many(details)
    return build_nodes(scope, details)
