"""Lets the subscriptions that one write wakes do each piece of work once between them."""

import asyncio
import contextvars
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Any, TypeVar

from graph_kb_api.graphql.runtime.context import Context
from graph_kb_api.shared.workers import READERS, in_pool

_T = TypeVar("_T")
_running: dict[Hashable, asyncio.Task[Any]] = {}
_callers = Counter[asyncio.Task[Any]]()


async def shared(key: Hashable, work: Callable[[], Coroutine[Any, Any, _T]]) -> _T:
    """Do the work, or wait for the same work if it is under way. It ends with its last caller."""
    key = asyncio.get_running_loop(), key
    if key not in _running or _running[key].done():
        # In a context of its own, so that it does not stop when its first caller's client leaves.
        _running[key] = asyncio.create_task(work(), context=contextvars.Context())
    task = _running[key]
    _callers[task] += 1
    try:
        result: _T = await asyncio.shield(task)
        return result
    finally:
        _callers[task] -= 1
        if not _callers[task]:
            del _callers[task]
            task.cancel()
            if _running.get(key) is task:
                del _running[key]


async def readmit(context: Context, occasion: Hashable) -> None:
    """Raises if the caller may no longer read. Its checks on the same `occasion` run once."""
    key = "readmit", context.gate, context.caller, occasion
    await shared(key, partial(in_pool, READERS, context.readmit))
