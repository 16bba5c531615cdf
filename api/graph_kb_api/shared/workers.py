"""Thread pools. Each kind of work has its own, so that no kind can hold up the others."""

import asyncio
import contextvars
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from graph_kb.control.cancellation import (
    WorkLimits,
    WorkStoppedError,
    limited,
    stop_if_asked,
    work_limits,
)

_T = TypeVar("_T")
_NO_LIMITS = WorkLimits(lambda: False)
READERS = ThreadPoolExecutor(16, "graph-kb-read")
WRITERS = ThreadPoolExecutor(8, "graph-kb-write")
# For work that goes through much of the store. More threads would only slow the other requests.
ANALYSES = ThreadPoolExecutor(2, "graph-kb-analysis")
# When the reads of a process that is shutting down are stopped, by the monotonic clock.
_reads_end = math.inf


class OutOfTimeError(Exception):
    """A read went on past the server's limit."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"The request took over {seconds:g} seconds; ask for less at a time.")


class ShuttingDownError(Exception):
    """A read was stopped, because the server is."""


def end_reads_in(seconds: float) -> None:
    """Stop every read of this process that is still running after so many seconds."""
    global _reads_end
    _reads_end = min(_reads_end, time.monotonic() + seconds)


async def in_pool(pool: ThreadPoolExecutor, work: Callable[..., _T], *arguments: object) -> _T:
    """The work stops when this call is cancelled, or when the request's own limits say so."""
    request, cancelled = work_limits() or _NO_LIMITS, threading.Event()
    queued = time.monotonic()

    def run() -> _T:
        # Waiting for a thread counts as waiting for the lock.
        seconds = request.lock_seconds and max(
            request.lock_seconds + queued - time.monotonic(), 0.1
        )
        with limited(WorkLimits(lambda: cancelled.is_set() or request.should_stop(), seconds)):
            stop_if_asked()
            return work(*arguments)

    try:
        return await asyncio.wrap_future(pool.submit(contextvars.copy_context().run, run))
    finally:
        cancelled.set()


async def in_time(
    seconds: float, pool: ThreadPoolExecutor, work: Callable[..., _T], *arguments: object
) -> _T:
    """Runs a read in a pool, and stops it after so many seconds, or when the server shuts down."""
    request = work_limits() or _NO_LIMITS
    limits = request._replace(should_stop=lambda: request.should_stop() or _is_past_end())
    try:
        # Python 3.11's `wait_for` ignores a cancellation that comes just as the work ends, which
        # would keep a closed socket's subscription running.
        async with asyncio.timeout(seconds):
            with limited(limits):
                return await in_pool(pool, work, *arguments)
    except TimeoutError:
        raise OutOfTimeError(seconds) from None
    except WorkStoppedError:
        if _is_past_end():
            raise ShuttingDownError from None
        raise


def _is_past_end() -> bool:
    return time.monotonic() > _reads_end
