"""The field types that records are built from, and their limits."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from math import isfinite
from typing import Annotated, Any, TypeAlias

from pydantic import (
    AfterValidator,
    FailFast,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
)

MAX_ID_BYTES = 512
MAX_ALGORITHM_BYTES = 64
MAX_LABEL_LENGTH = 10_000
MAX_PASSAGE_LENGTH = 1_000_000
MAX_DOCUMENT_LENGTH = 50_000_000
MAX_ATTRIBUTES = 1_000
_MAX_INTEGER = 2**63 - 1

Scalar: TypeAlias = str | int | float | bool


def normal_id(value: str) -> str:
    """The form in which an id is stored and looked up."""
    return value if value.isascii() else unicodedata.normalize("NFC", value)


def id_list(ids: str | Iterable[str]) -> list[str]:
    """One id or several, in their stored form."""
    return list(dict.fromkeys(map(normal_id, [ids] if isinstance(ids, str) else ids)))


def _name_of_at_most(limit: int) -> AfterValidator:
    def check(value: str) -> str:
        if not (is_ascii := value.isascii()):
            value = normal_id(value)
        if len(value if is_ascii else value.encode()) > limit:
            raise ValueError(f"is over {limit} bytes; shorten it")
        if "\0" in value:
            raise ValueError("holds a NUL character; remove it")
        return value

    return AfterValidator(check)


def _sorted_set(values: tuple[str, ...]) -> tuple[str, ...]:
    return values if len(values) < 2 else tuple(sorted(set(values)))


def _not_blank(value: str) -> str:
    if value.isspace():
        raise ValueError("is blank; write something in it")
    return value


_YEAR_OR_MONTH = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?")


def parse_time(value: object) -> datetime:
    """Read ISO 8601. A year, a month or a date means its start; no zone means UTC."""
    try:
        if isinstance(value, datetime):
            time = value
        elif isinstance(value, date):
            time = datetime(value.year, value.month, value.day, tzinfo=UTC)
        elif not isinstance(value, str):
            raise ValueError
        elif short := _YEAR_OR_MONTH.fullmatch(value):
            time = datetime(int(short[1]), int(short[2] or 1), 1, tzinfo=UTC)
        else:
            time = datetime.fromisoformat(value)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(
            'is not an ISO 8601 time; write it like "2024", "2024-03-09" or "2024-03-09T14:30:00Z"'
        ) from None


def format_time(time: datetime) -> str:
    """The one stored spelling of a time. Its width is fixed, so it sorts as text."""
    return time.astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z"


def _flat(attributes: dict[str, Any]) -> dict[str, Scalar]:
    flat: dict[str, Scalar] = {}
    for key, value in attributes.items():
        if isinstance(value, str):
            if len(value.encode()) > MAX_PASSAGE_LENGTH:
                raise ValueError(f"has over {MAX_PASSAGE_LENGTH:,} bytes in {key!r}; shorten it")
        elif isinstance(value, float) and isfinite(value):
            # 1.0 and 1 are one JSON number, and must hash alike.
            value = int(value) if value.is_integer() and abs(value) <= 2**53 else value
        elif value is None:
            continue
        elif not isinstance(value, int) or abs(value) > _MAX_INTEGER:
            raise ValueError(f"must be flat: make {key!r} text, a 64-bit number, true or false")
        flat[key] = value
    return flat


def checked_as(annotation: Any) -> GetPydanticSchema:
    """Validate as a concrete type, while type checkers let callers pass the abstract one."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(annotation))


def _text(longest: int, shortest: int = 0) -> StringConstraints:
    return StringConstraints(strict=True, min_length=shortest, max_length=longest)


Id = Annotated[str, _text(MAX_LABEL_LENGTH, 1), _name_of_at_most(MAX_ID_BYTES)]
Ids = Annotated[
    Sequence[str],
    checked_as(Annotated[tuple[Id, ...], FailFast()]),
    AfterValidator(_sorted_set),
]
AlgorithmPart = Annotated[str, _text(MAX_LABEL_LENGTH, 1), _name_of_at_most(MAX_ALGORITHM_BYTES)]
Label = Annotated[str, _text(MAX_LABEL_LENGTH)]
Labels = Annotated[
    Sequence[str],
    checked_as(Annotated[tuple[Annotated[str, _text(MAX_LABEL_LENGTH, 1)], ...], FailFast()]),
    AfterValidator(_sorted_set),
]
Passage = Annotated[str, _text(MAX_PASSAGE_LENGTH, 1), AfterValidator(_not_blank)]
FullText = Annotated[str, _text(MAX_DOCUMENT_LENGTH)]
Offset = Annotated[int, Field(strict=True, ge=0, le=_MAX_INTEGER)]
Flag = Annotated[bool, Field(strict=True)]
Fraction = Annotated[
    float, Field(strict=True, ge=0, le=1, allow_inf_nan=False), AfterValidator(abs)
]
Time = Annotated[
    datetime,
    PlainValidator(parse_time, json_schema_input_type=str),
    PlainSerializer(format_time, return_type=str),
]
Attributes = Annotated[
    Mapping[str, Scalar],
    checked_as(Annotated[dict[Label, Any], Field(max_length=MAX_ATTRIBUTES)]),
    AfterValidator(_flat),
]
