"""Canonical JSON, salted record digests and the hash chain. This is the stored format."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from graph_kb.model.actors import Actor
from graph_kb.model.erasure import split_free_text
from graph_kb.model.log import Entry, Revision
from graph_kb.model.records import to_fields
from graph_kb.model.scalars import format_time, parse_time

SALT_BYTES = 16

# `json.dumps` would make this anew for each value, which takes as long as encoding a record.
_encode = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    markers=None,
    default=json.JSONEncoder().default,
    encoder=json.encoder.encode_basestring,
    indent=None,
    key_separator=":",
    item_separator=",",
    sort_keys=True,
    skipkeys=False,
    allow_nan=False,
)


def canonical_json(value: object) -> bytes:
    return "".join(_encode(value, 0)).encode()


def digest_of_text(text: Mapping[str, Any], salt: bytes) -> bytes:
    return sha256(salt + canonical_json(text)).digest()


def digest_of_record(structure: Mapping[str, Any], text_digest: bytes) -> bytes:
    return sha256(canonical_json(structure) + text_digest).digest()


class StoredRecord(NamedTuple):
    """An entry as stored. It has a `salt`, or, once erased, the `text_digest` in its place."""

    id: str
    type: str
    revision: int
    position: int
    fields: dict[str, Any]
    salt: bytes | None
    text_digest: bytes | None
    digest: bytes

    def erased(self) -> "StoredRecord":
        """The same entry and digest, without its free text."""
        if self.salt is None:
            return self
        structure, text = split_free_text(self.fields)
        text_digest = digest_of_text(text, self.salt)
        return self._replace(fields=structure, salt=None, text_digest=text_digest)


def to_stored(entry: Entry, salt: bytes) -> StoredRecord:
    """An entry with its digest, ready to be stored."""
    record = entry.record
    fields = to_fields(record)
    structure, text = split_free_text(fields)
    digest = digest_of_record(structure, digest_of_text(text, salt))
    number = entry.revision.number
    return StoredRecord(record.id, record.type, number, entry.position, fields, salt, None, digest)


def header_of(revision: Revision) -> dict[str, Any]:
    """What a revision's hash covers besides its records."""
    header = {
        "number": revision.number,
        "time": format_time(revision.time),
        "actor": revision.actor.name,
        "actor_kind": revision.actor.kind,
        "role": revision.actor.role,
        "rules": revision.rules,
        "previous": revision.previous,
    }
    return header if revision.dataset is None else {**header, "dataset": revision.dataset}


def revision_from(header: Mapping[str, Any], hash: str) -> Revision:
    """The inverse of `header_of`."""
    return Revision(
        number=header["number"],
        time=parse_time(header["time"]),
        actor=Actor(header["actor"], header["actor_kind"], header["role"]),
        dataset=header.get("dataset"),
        rules=header["rules"],
        previous=header["previous"],
        hash=hash,
    )


def hash_of_revision(revision: Revision, digests: Iterable[bytes]) -> str:
    chain = sha256(canonical_json(header_of(revision)))
    for digest in digests:
        chain.update(digest)
    return chain.hexdigest()
