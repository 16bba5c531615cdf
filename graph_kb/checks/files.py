"""Reads the files that checks take, and writes their reports as canonical JSON."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from graph_kb.errors import InputError
from graph_kb.model.digests import canonical_json

_T = TypeVar("_T")


def read_document(path: Path, format: str, parse: Callable[[str], _T]) -> _T:
    try:
        return parse(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid {format} ({error}); fix it.") from None


def digest(value: object) -> str:
    return sha256(canonical_json(value)).hexdigest()


def report_bytes(schema: str, body: Mapping[str, Any]) -> bytes:
    return canonical_json({"schema": schema, "library": version("graph-kb"), **body}) + b"\n"
