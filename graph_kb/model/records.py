"""Any record, and the way between records and plain JSON values."""

import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias, get_args

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from graph_kb.model import actions, content, datasets
from graph_kb.model.policy import Policy

Record: TypeAlias = (
    content.Source
    | content.Document
    | content.Evidence
    | content.Claim
    | content.Citation
    | content.Reference
    | content.Notice
    | content.Algorithm
    | datasets.Dataset
    | datasets.DatasetRow
    | actions.Challenge
    | actions.Contradiction
    | actions.Confirm
    | actions.Review
    | actions.Transition
    | actions.SameOrigin
    | actions.Distinct
    | actions.Dismissal
    | actions.Acceptance
    | actions.Succession
    | actions.Transfer
    | actions.Amend
    | actions.Retract
    | actions.Reinstate
    | actions.Redact
    | actions.PolicyChange
)
RECORD_CLASSES: dict[str, type[Record]] = {
    cls.__dataclass_fields__["type"].default: cls for cls in get_args(Record)
}
ACTION_TYPES = tuple(
    name for name, cls in RECORD_CLASSES.items() if issubclass(cls, actions.Action)
)

MAX_FIELDS = 1_000
MAX_PROBLEMS = 20

_NESTED_CLASSES = {
    "extractor": content.Extractor,
    "units": content.Unit,
    "producer": content.Producer,
    "derivation": content.Derivation,
    "algorithm": content.Method,
}
_NESTED_OBJECTS = frozenset({*_NESTED_CLASSES, "values", "half_life_days"})
_UNKNOWN_FIELD = ("unexpected_keyword_argument", "extra_forbidden")


class Located(NamedTuple):
    """A record, its stored entry, or JSON values that should be one, and where it was read."""

    value: object
    file: str
    line: int | None = None


class InvalidRecordError(ValueError):
    """A value is not a record. Each problem names its field and the fix."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("; ".join(problems))
        self.problems = problems


@cache
def record_adapter() -> TypeAdapter[Record]:
    return TypeAdapter(Annotated[Record, Field(discriminator="type")])


def to_fields(record: Record) -> dict[str, Any]:
    """A record as JSON values, without defaults or nulls."""
    fields = record_adapter().serializer.to_python(record, mode="json", exclude_defaults=True)
    return {"type": record.type, **fields}


def parse_record(fields: object) -> Record:
    """Validate JSON values as a record. A null stands for a field that was left out."""
    validate = record_adapter().validator.validate_python
    if isinstance(fields, dict) and _is_overfull(fields):
        raise InvalidRecordError([f"an object has over {MAX_FIELDS:,} fields; remove some"])
    try:
        record: Record = validate(fields)
    except ValidationError as error:
        details = error.errors(include_url=False)
        if faults := [detail for detail in details if not _is_null_field(detail)]:
            raise InvalidRecordError(
                [_describe(fault) for fault in faults[:MAX_PROBLEMS]]
            ) from None
        return parse_record(_without_nulls(fields))
    return record


def _is_overfull(fields: dict[str, Any]) -> bool:
    """Whether a record, or an object in it, has too many fields to report each unknown one."""
    objects = [fields]
    for each in objects:
        if len(each) > MAX_FIELDS:
            return True
        for name in each:
            if name in _NESTED_OBJECTS:
                if isinstance(inner := each[name], dict):
                    objects.append(inner)
                elif isinstance(inner, list):
                    objects += [value for value in inner if isinstance(value, dict)]
    return False


def _is_null_field(detail: ErrorDetails) -> bool:
    path = detail["loc"][1:]
    is_field = bool(path) and isinstance(path[-1], str) and path[0] not in ("values", "attributes")
    known = detail["type"] not in _UNKNOWN_FIELD
    return detail["input"] is None and known and (is_field or path == ("attributes",))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value


def _describe(detail: ErrorDetails) -> str:
    kind, path = detail["type"], detail["loc"][1:]
    if not detail["loc"]:
        return _describe_type(detail["input"])
    field = "`" + ".".join(str(part)[:60] for part in path) + "`"
    if kind in _UNKNOWN_FIELD:
        return f"{field} is not a field; {suggest(str(path[-1]), _field_names(detail['loc']))}"
    if kind == "missing":
        return f"{field} is missing; add it"
    if kind == "string_unicode" or "surrogates not allowed" in detail["msg"]:
        return f"{field} is not valid Unicode; remove the lone surrogate"
    if kind == "tuple_type":
        return f"{field} must be a list; put it in [ ]"
    if kind in ("dataclass_type", "dict_type"):
        return f"{field} must be an object; put its fields in {{ }}"
    problem = detail["msg"].removeprefix("Value error, ")
    problem = problem.removeprefix("Input ").removeprefix("String ")
    return f"{field} {problem}" if path else problem


def _describe_type(fields: object) -> str:
    if not isinstance(fields, Mapping):
        return 'a record is a JSON object; write it like {"type": "claim", "id": …, "text": …}'
    known = [name for name in RECORD_CLASSES if name != "algorithm"]
    if "type" not in fields:
        return f"`type` is missing; add one of {', '.join(known)}"
    given = str(fields["type"])[:60]
    return f"{given!r} is not a record type; {suggest(given, known)}"


def _field_names(location: tuple[int | str, ...]) -> list[str]:
    names = [part for part in location[:-1] if isinstance(part, str)]
    if names[-1] == "values":
        return list(Policy.model_fields)
    owner = RECORD_CLASSES[names[0]] if len(names) == 1 else _NESTED_CLASSES[names[-1]]
    return [field.name for field in dataclasses.fields(owner)]


def suggest(given: str, known: Iterable[str]) -> str:
    """Name the nearest known word, or else all of them."""
    known = list(known)
    nearest = difflib.get_close_matches(given.lower(), known, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"use one of {', '.join(known)}"
