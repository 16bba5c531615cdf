"""Who may retract a record. Validation enforces this, and pages use it to offer the action."""

from collections.abc import Iterable

from graph_kb.model.actions import Amend, Transition
from graph_kb.model.actors import Actor
from graph_kb.model.content import Notice
from graph_kb.model.imported import dataset_of
from graph_kb.model.log import Entry
from graph_kb.model.records import Record

_RETRACTABLE_BY_WRITER = ("citation", "evidence", "challenge", "dismissal", "acceptance")
# What says which file a document's text came from. Whoever supplies the text may set these.
FILE_ATTRIBUTES = ("file", "fingerprint", "extractor")
_PROPOSABLE = (Amend, Notice, Transition)


def is_proposal(record: Record) -> bool:
    return isinstance(record, _PROPOSABLE) and record.proposed


def is_tracing(record: Record) -> bool:
    """Whether it is an amendment that says only what a report rests on."""
    return isinstance(record, Amend) and record.changes().keys() in (
        {"rests_on"},
        {"parents"},
        {"rests_on", "parents"},
    )


def retraction_barrier(
    actor: Actor, record: Record, writer: Actor, actions: Iterable[Entry]
) -> str | None:
    """Why `actor` may not retract a record, as the end of "Only a curator may …"; else None.

    `actions` are those that target the record, or one of its earlier forms.
    """
    if actor.is_at_least("curator"):
        return None
    # What a table says of a document is its writer's to take back, and so is a proposal.
    is_revocable = is_proposal(record) or (
        record.type in ("amend", "reference") and dataset_of(record) is not None
    )
    if record.type not in _RETRACTABLE_BY_WRITER and not is_revocable and not is_tracing(record):
        return "retract anything but a citation, evidence, a challenge or a dismissal"
    if not writer.is_same_as(actor):
        return "retract what someone else wrote"
    if any(action.record.type == "reinstate" for action in actions):
        return "retract what a curator has reinstated"
    return None
