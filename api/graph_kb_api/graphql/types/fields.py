"""Shorthand for declaring fields and arguments."""

import inspect
from collections.abc import Callable
from enum import Enum
from operator import attrgetter
from typing import Any, TypeVar, cast

import strawberry
from graphql import GraphQLField
from strawberry.scalars import JSON

from graph_kb_api.shared.parameters import spelt_out

__all__ = ["JSON", "Cost", "about", "cost_of", "field", "load", "read", "record_at", "records_at"]

_Method = TypeVar("_Method", bound=Callable[..., Any])


class Cost(Enum):
    """What a field adds to a query's estimated cost, and whether it waits among the heavy ones."""

    BATCHED = 0, False
    # It reads the store once for each object that it is selected on.
    UNBATCHED = 2_000, False
    # A question about one claim or document, which is counted afresh.
    QUESTION = 2_000, True
    # It may read much of the store, but starts from an index.
    INDEXED = 5_000, False
    WRITE = INDEXED
    # It works through much of the store.
    HEAVY = 5_000, True

    def __init__(self, points: int, waits: bool) -> None:
        self.points, self.waits = points, waits


def cost_of(field: GraphQLField) -> Cost:
    """The cost that a field was declared with."""
    declared = field.extensions.get("strawberry-definition")
    return cast(Cost, declared.metadata.get(Cost, Cost.BATCHED)) if declared else Cost.BATCHED


def about(description: str, **options: Any) -> Any:
    """A field whose value is the attribute of the same name."""
    return strawberry.field(description=description, **options)


def read(path: str, description: str) -> Any:
    """A field whose value is at a dotted path from its object."""
    get = attrgetter(path)
    return strawberry.field(resolver=lambda root: get(root), description=description)


async def value_at(root: Any, path: str) -> Any:
    """The value at a dotted path, on which a loader's result is awaited."""
    for name in path.split("."):
        if inspect.isawaitable(root := getattr(root, name)):
            root = await root
    return root


def load(path: str, description: str) -> Any:
    """Like `read`, for a path that goes through a loader."""
    return about(description, resolver=lambda root: value_at(root, path))


def record_at(path: str, description: str, **options: Any) -> Any:
    """A field for the record whose id is at a path."""

    async def resolve(root: Any) -> Any:
        return await root.scope.node(await value_at(root, path))

    return about(description, resolver=resolve, **options)


def records_at(path: str, description: str) -> Any:
    """A field for the records whose ids are at a path."""

    async def resolve(root: Any) -> Any:
        return await root.scope.nodes(await value_at(root, path))

    return about(description, resolver=resolve)


def field(
    description: str, cost: Cost = Cost.BATCHED, **options: Any
) -> Callable[[_Method], _Method]:
    """Makes a method a field. Unlike Strawberry's own decorator, it keeps the method's type."""

    def declare(method: _Method) -> _Method:
        made = about(description, resolver=spelt_out(method), metadata={Cost: cost}, **options)
        return cast(_Method, made)

    return declare
