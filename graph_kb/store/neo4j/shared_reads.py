"""Lets the threads that send the same read at the same time share one round trip."""

import threading
from collections.abc import Callable, Hashable
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

# After waiting this long for another thread's statement, a thread sends its own.
_PATIENCE_SECONDS = 1.0


class _Queue:
    """The threads that want one read, and its latest answer."""

    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.sent_at = -1
        self.rows: list[Any] = []


class SharedReads:
    """Every request of a busy server reads its token and the newest revision.

    A thread takes another's answer only if that statement was sent after it asked itself. So no
    answer is older than one of its own could be, and none is kept once nobody waits.
    """

    def __init__(self) -> None:
        self._lock, self._ticks = threading.Lock(), count()
        self._queues: WeakValueDictionary[Hashable, _Queue] = WeakValueDictionary()

    def read(self, key: Hashable, send: Callable[[], list[Any]]) -> list[Any]:
        """The rows that `send` gives. Callers with an equal `key` must not change them."""
        with self._lock:
            queue, asked_at = self._queues.setdefault(key, _Queue()), next(self._ticks)
        if not queue.turn.acquire(timeout=_PATIENCE_SECONDS):
            return send()
        try:
            if queue.sent_at < asked_at:
                with self._lock:
                    now = next(self._ticks)
                queue.rows, queue.sent_at = send(), now
            return queue.rows
        finally:
            queue.turn.release()
