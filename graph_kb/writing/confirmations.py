"""How a confirmed likeness is recorded where its records cannot be merged: a shared study."""

from collections.abc import Collection

from graph_kb.model.actions import Amend
from graph_kb.model.content import stable_id
from graph_kb.model.records import Record
from graph_kb.text.studies import AUTHOR_CONFIRMATION, CONFIRMATION, is_confirmation


def confirmations_of(members: Collection[str]) -> tuple[str, str]:
    """The studies that tie these records: for one origin, and for one author in common."""
    digest = stable_id("", *sorted(members))[:12]
    return CONFIRMATION + digest, AUTHOR_CONFIRMATION + digest


def confirmation_in(record: Record) -> str | None:
    """The study with which an amendment ties its record to another, if that is all that it does."""
    if not (isinstance(record, Amend) and len(record.studies) == 1):
        return None
    is_tie = is_confirmation(record.studies[0]) and record.changes().keys() == {"studies"}
    return record.studies[0] if is_tie else None
