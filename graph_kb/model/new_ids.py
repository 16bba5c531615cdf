"""The ids that an import gives its records. They say nothing of content."""

import re
import secrets
from itertools import count

_GENERATED = re.compile(r"(?:source|document|evidence|claim):(?:[0-9a-f]{28}|[0-9a-f]{32})")
_MADE_UP = re.compile(r"(?:[a-z_]+:)+[0-9a-f]{28,32}|row:[0-9a-f-]{16,28}:[0-9a-f]{20}")
_DATASET, MEMBER_PREFIX = "dataset:", "row:"


class NewIds:
    """Makes ids for one revision.

    They sort in the order in which they were made, so the same files give the same witness in two
    stores. They end at random, so those two stores' records can be put together.
    """

    def __init__(self, revision: int) -> None:
        self._revision, self._numbers = revision, count()
        self._made: set[str] = set()

    def of(self, type: str) -> str:
        self._made.add(id := f"{type}:{self._serial()}{secrets.token_hex(8)}")
        return id

    def has_made(self, id: str) -> bool:
        return id in self._made

    def in_dataset(self, dataset: str) -> str:
        return f"{members_prefix(dataset)}{self._serial()}{secrets.token_hex(4)}"

    def _serial(self) -> str:
        return f"{self._revision:06x}{next(self._numbers):06x}"


def members_prefix(dataset: str) -> str:
    """A data set's records have ids that start alike, so that one range of the store holds them."""
    return f"{MEMBER_PREFIX}{dataset.removeprefix(_DATASET)}:"


def is_chosen(id: str) -> bool:
    """Whether it has none of the forms of the ids that the engine makes up, and so may be words."""
    return not _MADE_UP.fullmatch(id)


def is_generated(id: str) -> bool:
    """Whether an import chose this id for a piece of content, and no user did."""
    return bool(_GENERATED.fullmatch(id))
