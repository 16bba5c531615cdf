"""How a long operation reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

# Told the stage of a long write, how much of it is done, and its total where that is known.
Progress: TypeAlias = Callable[[str, int, int | None], None]


def no_progress(stage: str, done: int, total: int | None) -> None:
    """The listener of callers who do not watch."""
