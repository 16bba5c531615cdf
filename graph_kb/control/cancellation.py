"""Lets a caller, such as a server, stop work whose answer nobody is waiting for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class WorkStoppedError(Exception):
    """The caller asked for the work to stop. A write is never committed after that."""


class WorkLimits(NamedTuple):
    """When to stop, and how many seconds a write may wait for the write lock."""

    should_stop: Callable[[], bool]
    lock_seconds: float | None = None


_limits: ContextVar[WorkLimits | None] = ContextVar("graph_kb_work_limits", default=None)


@contextmanager
def limited(limits: WorkLimits | None) -> Iterator[None]:
    """Apply limits to the work in this block, and to threads that are given its context."""
    token = _limits.set(limits)
    try:
        yield
    finally:
        _limits.reset(token)


def work_limits() -> WorkLimits | None:
    return _limits.get()


def stop_if_asked() -> None:
    """Call it before each read of a store, and in each round of a long loop."""
    if (limits := _limits.get()) and limits.should_stop():
        raise WorkStoppedError
