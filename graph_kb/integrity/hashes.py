"""Whether a stored row, or a revision, is still what was hashed."""

from collections.abc import Iterable, Iterator

from graph_kb.model.digests import StoredRecord, digest_of_record, digest_of_text, hash_of_revision
from graph_kb.model.erasure import split_free_text
from graph_kb.model.log import GENESIS_HASH, Revision
from graph_kb.model.records import Record
from graph_kb.model.versions import RULES_VERSION
from graph_kb.store.rows import DamagedError, read_record


def is_intact(row: StoredRecord) -> bool:
    try:
        structure, text = split_free_text(row.fields)
        if row.salt is not None and row.text_digest is None:
            text_digest = digest_of_text(text, row.salt)
        elif row.salt is None and row.text_digest is not None and not text:
            text_digest = row.text_digest
        else:
            return False
        is_filed_rightly = (row.id, row.type) == (structure["id"], structure["type"])
        return is_filed_rightly and digest_of_record(structure, text_digest) == row.digest
    except (KeyError, TypeError, ValueError):
        return False


def record_in(row: StoredRecord) -> Record | None:
    """The row's record, if it still holds one with its id."""
    try:
        record = read_record(row.id, row.fields, row.salt is None)
    except DamagedError:
        return None
    return record if record.id == row.id else None


def breaks_in_chain(
    revision: Revision, before: Revision | None, digests: Iterable[bytes] | None
) -> Iterator[str]:
    """Describes each way in which a revision fails to follow `before`, the last readable one.

    Without `digests`, its own hash is not checked.
    """
    name = f"Revision {revision.number}"
    number, hash = (before.number, before.hash) if before else (0, GENESIS_HASH)
    if revision.number == number + 1 and revision.previous != hash:
        yield f"{name} does not name the hash of the one before it."
    if before and revision.time <= before.time:
        yield f"{name} is dated no later than the one before it."
    if not (before.rules if before else 1) <= revision.rules <= RULES_VERSION:
        yield f"{name} names rules {revision.rules}, which cannot follow those before it."
    if digests is not None and hash_of_revision(revision, digests) != revision.hash:
        yield f"{name} does not match its hash: its header, its list or a digest was changed."
