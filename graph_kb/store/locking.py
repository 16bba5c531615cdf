"""Waiting for the write lock: first among a process's threads, then among processes."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from graph_kb.control.cancellation import stop_if_asked, work_limits
from graph_kb.errors import BusyError

POLL_SECONDS = 0.1


class LockWait:
    """One write's wait. It ends at the caller's limit, or else after `default_seconds`."""

    def __init__(self, default_seconds: float = math.inf) -> None:
        limits = work_limits()
        self._deadline = time.monotonic() + ((limits and limits.lock_seconds) or default_seconds)

    def check(self) -> None:
        """Raise if the wait should end."""
        stop_if_asked()
        if time.monotonic() > self._deadline:
            raise BusyError(
                "Another write has held the store for too long, and nothing was written. "
                "Try again when that has finished."
            )

    @contextmanager
    def holding(self, turn: threading.Lock) -> Iterator[None]:
        while not turn.acquire(timeout=POLL_SECONDS):
            self.check()
        try:
            yield
        finally:
            turn.release()
