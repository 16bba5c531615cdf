"""Ids for actions: random ones, or under an idempotency key, the same ones on every try."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import uuid4

from graph_kb.model.content import stable_id

_key: ContextVar[str | None] = ContextVar("graph_kb_idempotency_key", default=None)


@contextmanager
def idempotent(actor: str, key: str | None) -> Iterator[None]:
    """An action that this actor has written before with this key is found stored, and skipped."""
    token = _key.set(json.dumps([actor, key]) if key else None)
    try:
        yield
    finally:
        _key.reset(token)


def action_id(type: str, content: object) -> str:
    if key := _key.get():
        return stable_id(f"{type}:", key, json.dumps(content, sort_keys=True, default=str))
    return f"{type}:{uuid4().hex}"
