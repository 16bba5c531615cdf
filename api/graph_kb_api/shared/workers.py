"""Thread pools. Each kind of work has its own, so that no kind can hold up the others."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from graph_kb.control.cancellation import WorkLimits, limited, work_limits

_T = TypeVar("_T")
READERS = ThreadPoolExecutor(16, "graph-kb-read")
WRITERS = ThreadPoolExecutor(8, "graph-kb-write")
# For work that goes through much of the store. More threads would only slow the other requests.
ANALYSES = ThreadPoolExecutor(2, "graph-kb-analysis")


class OutOfTimeError(Exception):
    """A read went on past the server's limit."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"The request took over {seconds:g} seconds; ask for less at a time.")


async def in_pool(pool: ThreadPoolExecutor, work: Callable[..., _T], *arguments: object) -> _T:
    """The work stops when this call is cancelled, or when the request's own limits say so."""
    request, cancelled = work_limits() or WorkLimits(lambda: False), threading.Event()
    queued = time.monotonic()

    def run() -> _T:
        # Waiting for a thread counts as waiting for the lock.
        seconds = request.lock_seconds and max(
            request.lock_seconds + queued - time.monotonic(), 0.1
        )
        with limited(WorkLimits(lambda: cancelled.is_set() or request.should_stop(), seconds)):
            return work(*arguments)

    try:
        return await asyncio.wrap_future(pool.submit(contextvars.copy_context().run, run))
    finally:
        cancelled.set()


async def in_time(
    seconds: float, pool: ThreadPoolExecutor, work: Callable[..., _T], *arguments: object
) -> _T:
    """`in_pool`, which raises `OutOfTimeError` and stops the work after so many seconds."""
    try:
        # Python 3.11's `wait_for` ignores a cancellation that comes just as the work ends, which
        # would keep a closed socket's subscription running.
        async with asyncio.timeout(seconds):
            return await in_pool(pool, work, *arguments)
    except TimeoutError:
        raise OutOfTimeError(seconds) from None
