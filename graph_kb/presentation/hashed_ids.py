"""Tells an id that is a digest from one that a person chose."""

import re

_HASHED = re.compile(r"[0-9a-f]{16}$")


def is_hashed(id: str) -> bool:
    """Whether an id is a digest, which tells a reader nothing."""
    return bool(_HASHED.search(id))
