"""Keeps Python's garbage collector from slowing a large batch."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Collect garbage less often for the length of a block, or of a decorated call.

    A batch keeps nearly all that it makes, so the collector would search the same records again
    and again. It is not switched off, since other threads go on making garbage.
    """
    usual = gc.get_threshold()
    # Of blocks that overlap, only one that found the usual setting puts it back.
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    try:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *usual[1:])
        yield
    finally:
        gc.set_threshold(*usual)
