"""Ids for actions: random ones, or under an idempotency key, the same ones on every try."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import uuid4

from graph_kb.model.content import stable_id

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


def action_id(type: str, targets: object) -> str:
    """It depends on no free text, so a redaction leaves nothing that confirms a guess."""
    if not (request := _request.get()):
        return f"{type}:{uuid4().hex}"
    key, made = request
    made[kind := json.dumps([type, targets], default=str)] += 1
    return stable_id(f"{type}:", key, kind, str(made[kind]))
