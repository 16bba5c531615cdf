"""Times as pages show them, precise enough to type back into "As of"."""

from collections.abc import Iterable
from datetime import datetime

from graph_kb import Snapshot
from graph_kb.model.log import Revision


def times_of(present: Snapshot, revisions: Iterable[Revision]) -> dict[int, str]:
    """Each revision's time, with digits enough that typing it in finds that revision."""
    times = {revision.number: revision.time for revision in revisions}
    unread = {number + 1 for number in times} - times.keys()
    later = times | {n: each.time for n, each in present.revisions(unread).items()}
    return {number: moment(time, unlike=later.get(number + 1)) for number, time in times.items()}


def moment(time: datetime, unlike: datetime | None = None) -> str:
    """A time to the second, or finer if that is needed to tell it from another."""
    is_close = unlike is not None and unlike.replace(microsecond=0) == time.replace(microsecond=0)
    digits = time.replace(tzinfo=None).isoformat(" ", "microseconds" if is_close else "seconds")
    return f"{digits} UTC"
