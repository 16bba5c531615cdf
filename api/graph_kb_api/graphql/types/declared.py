"""GraphQL fields made from those that the record classes declare with `about`."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from strawberry import ID

from graph_kb.model import content
from graph_kb.model.scalars import Id, Ids
from graph_kb_api.graphql.types import enums
from graph_kb_api.graphql.types.fields import read

_Class = TypeVar("_Class", bound=type)
_NAMED: Sequence[tuple[object, object]] = (
    (Id, ID),
    (Ids, list[ID]),
    (content.NoticeKind, enums.NoticeKind),
    (content.SourceKind, enums.SourceKind),
    (content.Stance, enums.Stance),
    (content.Tier, enums.Tier),
)


def described(record: Any) -> Iterator["dataclasses.Field[Any]"]:
    """The fields of a record class that users write."""
    return (each for each in dataclasses.fields(record) if "description" in each.metadata)


def graphql_type(annotation: Any, nested: Mapping[type, type]) -> Any:
    """The GraphQL type of a field's annotation. `nested` gives those of the classes within it."""
    for known, named in _NAMED:
        if annotation == known:
            return named
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None:
        return nested.get(annotation, annotation)
    inner = graphql_type(next(each for each in arguments if each is not NoneType), nested)
    if origin is Annotated:
        return inner
    return inner | None if origin in (Union, UnionType) else GenericAlias(list, inner)


def with_fields_of(record: type, *, but: str = "") -> Callable[[_Class], _Class]:
    """Gives a node each declared field of its record that it does not define itself."""

    def add(cls: _Class) -> _Class:
        for each in described(record):
            if not hasattr(cls, each.name) and each.name != but:
                cls.__annotations__[each.name] = graphql_type(each.type, {})
                setattr(cls, each.name, read(f"record.{each.name}", each.metadata["description"]))
        return cls

    return add
