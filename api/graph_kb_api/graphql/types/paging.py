"""Relay connections. A cursor holds a sort key, not an offset, so writes never shift a page."""

import base64
import inspect
import json
from bisect import bisect_right
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeAlias, TypeVar

import jiter
import strawberry

from graph_kb import InputError
from graph_kb_api.graphql.runtime.limits import budget
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types.fields import about, field, value_at
from graph_kb_api.shared.parameters import MadeBy

_T = TypeVar("_T")
_Row = TypeVar("_Row")
First = Annotated[int | None, strawberry.argument(description="The size of the page.")]
After = Annotated[str | None, strawberry.argument(description="The page before's `endCursor`.")]
Key: TypeAlias = tuple[int | str, ...]
# Turns the rows of a page into the schema's objects, when a query asks for them.
Build: TypeAlias = Callable[[Sequence[_Row]], Awaitable[Sequence[Any]] | Sequence[Any]]


def page_size(first: int | None) -> int:
    """The rows in a page. `first` was checked against the limit before the operation began."""
    return budget.get().settings.default_page_size if first is None else first


def _cursor(key: Key) -> str:
    return base64.urlsafe_b64encode(json.dumps(key).encode()).decode()


def read_cursor(cursor: str, *shape: type) -> Any:
    """The key in a cursor, whose parts must have these types."""
    try:
        key = jiter.from_json(base64.urlsafe_b64decode(cursor))
    except ValueError:
        key = None
    fits = isinstance(key, list) and tuple(map(type, key)) == shape
    if not fits or any(isinstance(part, int) and abs(part) >= 2**62 for part in key):
        raise InputError("`after` is not a cursor of this list; pass an `endCursor` unchanged.")
    return tuple(key)


def read_position(cursor: str | None, order: str) -> tuple[int, str] | None:
    """The rank and id in a cursor. A cursor that was made for another order is refused."""
    if cursor is None:
        return None
    made_for, rank, id = read_cursor(cursor, str, int, str)
    if made_for != order:
        raise InputError("`after` is a cursor of another `orderBy`; start again without it.")
    return rank, id


@strawberry.type(description="Where a page lies in its list.")
class PageInfo:
    has_next_page: bool = about("Whether more follows.")
    has_previous_page: bool = about("Whether this page was asked for `after` another.")
    start_cursor: str | None = about("The first item's cursor.")
    end_cursor: str | None = about("Pass it as `after` to get the next page.")


@strawberry.type(description="An item, and its place in a list.")
class Edge(Generic[_T]):
    cursor: str = about("Pass it as `after` to go on from this item.")
    node: _T = about("The item.")


@strawberry.type(description="One page of a list.")
class Connection(Generic[_T]):
    rows: strawberry.Private[Sequence[Any]]
    key: strawberry.Private[Callable[[Any], Key]]
    build: strawberry.Private[Build[Any]]
    count: strawberry.Private[Callable[[], int]]
    has_next: strawberry.Private[Callable[[], bool]]
    has_previous: strawberry.Private[bool]

    @field("The items on all pages.")
    def total_count(self) -> int:
        return self.count()

    @field("The items on this page.")
    async def nodes(self) -> list[_T]:
        budget.get().spend(len(self.rows))
        built = self.build(self.rows)
        return list(await built if inspect.isawaitable(built) else built)

    @field("The items on this page, each with its cursor.")
    async def edges(self) -> list[Edge[_T]]:
        pairs = zip(self.rows, await self.nodes(), strict=True)
        return [Edge(cursor=_cursor(self.key(row)), node=item) for row, item in pairs]

    @field("The way to the next page.")
    def page_info(self) -> PageInfo:
        return PageInfo(
            has_next_page=self.has_next(),
            has_previous_page=self.has_previous,
            start_cursor=_cursor(self.key(self.rows[0])) if self.rows else None,
            end_cursor=_cursor(self.key(self.rows[-1])) if self.rows else None,
        )


@dataclass(frozen=True)
class Page:
    """The page that a query asks for. Each method cuts it from one kind of list."""

    first: First = None
    after: After = None

    def fetched(
        self,
        fetch: Callable[[int], Sequence[_Row]],
        count: Callable[[], int],
        key: Callable[[_Row], Key],
        build: Build[_Row],
    ) -> Connection[Any]:
        """A list that `fetch(limit)` gives from the cursor on."""
        size = page_size(self.first)
        # A query that wants only `totalCount` asks for no rows, and need not wait for one.
        rows = fetch(size + 1) if size else []
        return Connection(
            rows=rows[:size],
            key=key,
            build=build,
            count=count,
            has_next=lambda: len(rows if size else fetch(1)) > size,
            has_previous=self.after is not None,
        )

    def of(
        self, rows: Iterable[_Row], key: Callable[[_Row], Key], build: Build[_Row]
    ) -> Connection[Any]:
        """A list that is in memory, in order of `key`."""
        ordered, start = sorted(rows, key=key), 0
        if self.after is not None and ordered:
            last = read_cursor(self.after, *map(type, key(ordered[0])))
            start = bisect_right(ordered, last, key=key)
        return self.fetched(lambda size: ordered[start : start + size], ordered.__len__, key, build)

    def in_order(self, rows: Iterable[_Row], build: Build[_Row]) -> Connection[Any]:
        """A list in the order given. For one that only ever grows at its end."""
        numbered = enumerate(rows)
        return self.of(numbered, lambda row: row[:1], lambda page: build([row for _, row in page]))

    def of_ids(self, scope: Scope, ids: Iterable[str]) -> Connection[Any]:
        """Records, in order of id."""
        return self.of(ids, lambda id: (id,), scope.nodes)


# As a resolver's parameter, it stands for the arguments `first` and `after`.
Paged = Annotated[Page, MadeBy(Page)]


def each(make: Callable[[Any], Any]) -> Build[Any]:
    return lambda rows: [make(row) for row in rows]


def page_at(path: str, description: str) -> Any:
    """A field for the records whose ids are at a path, in order of id."""

    async def resolve(root: Any, page: Paged) -> Any:
        return page.of_ids(root.scope, await value_at(root, path))

    return field(description)(resolve)


@dataclass(kw_only=True)
class Found(Generic[_T]):
    """The base of a type that shows one of the engine's results, as read in a scope."""

    scope: strawberry.Private[Scope]
    found: strawberry.Private[_T]

    @classmethod
    def each(cls, scope: Scope) -> Callable[[Sequence[_T]], list[Self]]:
        return lambda rows: [cls(scope=scope, found=row) for row in rows]
