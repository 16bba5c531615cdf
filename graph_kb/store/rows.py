"""Conversions between stored rows and the model, which every store shares."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from graph_kb.errors import StoreError
from graph_kb.model.digests import read_erased
from graph_kb.model.records import Record, parse_record


def damaged(what: str) -> StoreError:
    return StoreError(f"The store is damaged: {what}. Run `graph-kb verify`, or restore a backup.")


def read_record(id: str, fields: Mapping[str, Any], erased: bool) -> Record:
    try:
        return read_erased(fields) if erased else parse_record(fields)
    except (ValueError, KeyError, TypeError):
        raise damaged(f"the record {id!r} cannot be read") from None


def pack_manifest(ids: Sequence[str]) -> bytes:
    return zlib.compress(json.dumps(list(ids), separators=(",", ":")).encode(), 1)


def unpack_manifest(packed: bytes) -> list[str]:
    try:
        return list(json.loads(zlib.decompress(packed)))
    except (zlib.error, ValueError, TypeError):
        raise damaged("a revision's list of records cannot be read") from None
