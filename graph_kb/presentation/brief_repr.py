"""A `repr()` for results that hold long texts or many records."""

import dataclasses
from collections.abc import Collection
from datetime import datetime
from enum import Enum
from typing import Any

_LONGEST_TEXT = 60
_LONGEST_LIST = 120


def brief_repr(self: Any) -> str:
    """A dataclass's fields: texts cut short, long lists by their size, records by their id."""
    names = (f.name for f in dataclasses.fields(self) if f.repr and not f.name.startswith("_"))
    shown = ", ".join(f"{name}={_brief(getattr(self, name))}" for name in names)
    return f"{type(self).__name__}({shown})"


def _brief(value: Any) -> str:
    if isinstance(value, Enum):
        return repr(value.value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, str):
        return repr(value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}…")
    if dataclasses.is_dataclass(value):
        known_by = next(filter(None, (getattr(value, n, None) for n in ("id", "number"))), None)
        return f"<{type(value).__name__}{f' {_brief(known_by)}' if known_by else ''}>"
    if isinstance(value, Collection) and not hasattr(value, "_fields"):
        is_small = len(value) <= 5 and all(isinstance(each, str | int) for each in value)
        if is_small and len(whole := repr(value)) <= _LONGEST_LIST:
            return whole
        return f"<{len(value):,} item{'' if len(value) == 1 else 's'}>"
    return repr(value)
