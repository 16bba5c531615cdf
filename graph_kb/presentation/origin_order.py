"""The order in which a reader is told of shared origins."""

from collections.abc import Iterable
from typing import Protocol, TypeVar


class _Origin(Protocol):
    @property
    def kind(self) -> str: ...


_T = TypeVar("_T", bound=_Origin)


def studies_first(origins: Iterable[_T]) -> list[_T]:
    """One study or context explains why reports share authors, so it is named before them."""
    return sorted(origins, key=lambda origin: origin.kind not in ("study", "context"))
