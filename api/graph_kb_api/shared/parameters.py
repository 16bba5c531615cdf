"""Lets commands and GraphQL fields declare a recurring group of parameters as one."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple


class MadeBy(NamedTuple):
    """In `Annotated[T, MadeBy(make)]`, the caller gives the arguments of `make`, not a `T`."""

    make: Callable[..., object]


def spelt_out(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as Typer or Strawberry must see it, with its groups written out at the end."""
    signature = inspect.signature(function)
    groups, plain, grouped = {}, [], list[inspect.Parameter]()
    for each in signature.parameters.values():
        match getattr(each.annotation, "__metadata__", ()):
            case [MadeBy(make)]:
                own = inspect.signature(make).parameters
                groups[each.name] = make, list(own)
                grouped += own.values()
            case _:
                plain.append(each)
    if not groups:
        return function

    @wraps(function)
    def call(*arguments: Any, **given: Any) -> Any:
        for group, (make, names) in groups.items():
            given[group] = make(**{name: given.pop(name) for name in names if name in given})
        return function(*arguments, **given)

    # As keywords, those with defaults may come before those without.
    listed = [p if p.name == "self" else p.replace(kind=p.KEYWORD_ONLY) for p in plain + grouped]
    vars(call)["__signature__"] = signature.replace(parameters=listed)
    call.__annotations__ = {each.name: each.annotation for each in listed}
    return call
