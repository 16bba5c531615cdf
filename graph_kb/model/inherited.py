"""How the copy of an action, made for a record's successor, names the action that it came from."""

from collections.abc import Iterable

from graph_kb.model.actions import Amend
from graph_kb.model.content import AUTO_PREFIX, EXPORTED_PREFIX
from graph_kb.model.imported import copied_from
from graph_kb.model.permissions import is_tracing
from graph_kb.model.records import Record


def original_of(record: Record) -> str:
    """The id of the original action if this is a copy for an edited form, or else its own."""
    # Its writer may retract a proposal or a data set's record, and the original would follow.
    is_revocable = getattr(record, "proposed", False) or getattr(record, "dataset", None)
    return (not is_revocable and copied_from(record)) or unexported(record.id)


def is_copy(record: Record) -> bool:
    return original_of(record) != unexported(record.id)


def tracings_among(records: Iterable[Record]) -> list[str]:
    """The ids of the amendments that trace a report, without their copies for edited forms."""
    return [each.id for each in records if is_tracing(each) and not is_copy(each)]


def is_own_reporting_of_another(amendment: Amend, old: Record, new: Record) -> bool:
    """Whether it says that `old` is its own reporting, and `new` is somebody else's report."""
    before, after = (set(getattr(each, "sources", ())) for each in (old, new))
    rests_on = set(amendment.rests_on)
    return amendment.changes().keys() == {"rests_on"} and rests_on <= before - after


def unexported(id: str) -> str:
    """One of the engine's own ids, as it was before an export renamed it."""
    is_renamed = id.startswith(EXPORTED_PREFIX + AUTO_PREFIX)
    return id.removeprefix(EXPORTED_PREFIX) if is_renamed else id
