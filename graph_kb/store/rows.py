"""Conversions between stored rows and the model, which every store shares."""

import dataclasses
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import StoreError
from graph_kb.model.digests import revision_from
from graph_kb.model.erasure import read_erased
from graph_kb.model.findings import Finding
from graph_kb.model.log import Revision
from graph_kb.model.records import RECORD_CLASSES, Record, parse_record
from graph_kb.model.verdict import Verdict
from graph_kb.model.versions import FORMAT_VERSION, RULES_VERSION

_T = TypeVar("_T")
_FIELDS = {
    type: frozenset(field.name for field in dataclasses.fields(cls))
    for type, cls in RECORD_CLASSES.items()
}


class DamagedError(StoreError):
    """The store answered, with something that the engine cannot have written."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"The store is damaged: {what}. Run `graph-kb verify`, or restore a backup."
        )
        self.what = what


def is_current(format: int, rules: int, name: object) -> bool:
    """Whether a store of this format, with a cache of these rules, can be used as it is."""
    for what, found, known in (("format", format, FORMAT_VERSION), ("rules", rules, RULES_VERSION)):
        if found > known:
            raise StoreError(
                f"{name} has {what} {found}, and this graph-kb reads up to {known}. "
                "Upgrade graph-kb to open it."
            )
    return (format, rules) == (FORMAT_VERSION, RULES_VERSION)


def not_upgraded(name: object) -> StoreError:
    return StoreError(f"{name} is from an earlier release. To write to it, run `graph-kb upgrade`.")


def known_fields(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a row's values that its type of record has fields for."""
    known = _FIELDS.get(str(stored.get("type")), frozenset())
    return {name: stored[name] for name in known & stored.keys()}


def read_record(id: str, fields: Mapping[str, Any], erased: bool) -> Record:
    stop_if_asked()
    try:
        return read_erased(fields) if erased else parse_record(fields)
    except (ValueError, KeyError, TypeError):
        raise DamagedError(f"the record {id!r} cannot be read") from None


def read_revision(header: Mapping[str, Any]) -> Revision:
    try:
        if not all(isinstance(value, str | int | None) for value in header.values()):
            raise TypeError
        return revision_from(header, header["hash"])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DamagedError(f"revision {header.get('number')} cannot be read") from None


def read_verdict(columns: Mapping[str, Any]) -> Verdict:
    stop_if_asked()
    try:
        return Verdict.from_columns(columns)
    except (ValueError, KeyError, TypeError):
        raise DamagedError("a verdict cannot be read") from None


def range_condition(prefix: str = "") -> str:
    """In SQL or Cypher, whether either count is a range."""
    counts = (f"{prefix}{side}_independent" for side in ("support", "refutation"))
    return "(" + " OR ".join(f"{count} < {count}_at_most" for count in counts) + ")"


def unchecked_condition(prefix: str = "") -> str:
    """In SQL or Cypher, whether either side has an unchecked stance."""
    return f"({prefix}support_unchecked + {prefix}refutation_unchecked > 0)"


def misfiled_verdict(claim: str) -> Finding:
    message = "The stored forms of its verdict disagree with one another."
    return Finding("VERDICT_MISMATCH", message, claim)


def chunks(items: Iterable[_T], size: int = 5_000) -> Iterator[list[_T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


class RevisionCache:
    """The headers that one view has read, since many entries share each."""

    def __init__(self, read: Callable[[set[int]], dict[int, Revision]]) -> None:
        self._read = read
        self._known: dict[int, Revision] = {}

    def add(self, revisions: Mapping[int, Revision]) -> None:
        self._known.update(revisions)

    def including(self, numbers: set[int]) -> Mapping[int, Revision]:
        if unknown := numbers - self._known.keys():
            self._known.update(self._read(unknown))
            if lost := unknown - self._known.keys():
                raise DamagedError(f"revision {min(lost)} is missing")
        return self._known


def pack_manifest(ids: Sequence[str]) -> bytes:
    return zlib.compress(json.dumps(list(ids), separators=(",", ":")).encode(), 1)


def unpack_manifest(packed: bytes) -> list[str]:
    try:
        return list(map(str, json.loads(zlib.decompress(packed))))
    except (zlib.error, ValueError, TypeError):
        raise DamagedError("a revision's list of records cannot be read") from None
