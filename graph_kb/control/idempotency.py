"""The key under which a write that is sent again gets the same ids, and so is written once."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Attempt:
    """One try of a request, which may have been tried before under the same key."""

    key: str
    # How many ids of each kind were made under the key.
    made: Counter[str] = field(default_factory=Counter)
    # Whether a write found that an earlier try had stored its actions.
    is_repeat: bool = False


_attempt: ContextVar[Attempt | None] = ContextVar("graph_kb_key", default=None)


@contextmanager
def idempotent(actor: str, key: str | None) -> Iterator[Attempt]:
    """An action that this actor has written before with this key is found stored, and skipped."""
    attempt = Attempt(json.dumps([actor, key]))
    token = _attempt.set(attempt if key else None)
    try:
        yield attempt
    finally:
        _attempt.reset(token)


def next_id_parts(kind: str) -> tuple[str, ...] | None:
    """What the next id of a kind is made from, the same on every try; None if there is no key."""
    if not (attempt := _attempt.get()):
        return None
    attempt.made[kind] += 1
    return attempt.key, kind, str(attempt.made[kind])


def note_already_stored() -> None:
    """Say that a write found all of its records stored."""
    if (attempt := _attempt.get()) and attempt.made:
        attempt.is_repeat = True
