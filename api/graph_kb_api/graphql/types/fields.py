"""Shorthand for declaring fields and arguments."""

from collections.abc import Callable
from enum import Enum
from operator import attrgetter
from typing import Annotated, Any, TypeVar, cast

import strawberry
from graphql import GraphQLField
from strawberry.scalars import JSON

First = Annotated[int | None, strawberry.argument(description="The size of the page.")]
After = Annotated[str | None, strawberry.argument(description="The page before's `endCursor`.")]

__all__ = ["JSON", "After", "Cost", "First", "about", "cost_of", "field", "read"]

_Method = TypeVar("_Method")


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


def field(
    description: str, cost: Cost = Cost.BATCHED, **options: Any
) -> Callable[[_Method], _Method]:
    """Makes a method a field. Unlike Strawberry's own decorator, it keeps the method's type."""
    return cast(Callable[[_Method], _Method], about(description, metadata={Cost: cost}, **options))
