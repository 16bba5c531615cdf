"""The key under which a write that is sent again gets the same ids, and so is written once."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# The key, and how many ids of each kind were made under it.
_request: ContextVar[tuple[str, Counter[str]] | None] = ContextVar("graph_kb_key", default=None)


@contextmanager
def idempotent(actor: str, key: str | None) -> Iterator[None]:
    """An action that this actor has written before with this key is found stored, and skipped."""
    token = _request.set((json.dumps([actor, key]), Counter()) if key else None)
    try:
        yield
    finally:
        _request.reset(token)


def next_id_parts(kind: str) -> tuple[str, ...] | None:
    """What the next id of a kind is made from, the same on every try; None if there is no key."""
    if not (request := _request.get()):
        return None
    key, made = request
    made[kind] += 1
    return key, kind, str(made[kind])
