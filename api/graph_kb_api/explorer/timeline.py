"""The latest steps in the life of a claim or a record: decisions, and what else changed it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graph_kb import Snapshot
from graph_kb.model.actions import Action
from graph_kb.results import ClaimChange, DecisionGroup, Entry, Event, RecordDetails, Revision

LISTED_OF_A_GROUP = 100


@dataclass(frozen=True)
class Step:
    """One revision: what people decided in it, what else it wrote, and how a claim moved."""

    revision: Revision
    group: DecisionGroup | None
    causes: Sequence[Entry]
    change: ClaimChange | None


def latest_steps(
    snapshot: Snapshot,
    id: str,
    most: int,
    events: Iterable[Event] = (),
    actions: Iterable[Entry] = (),
) -> list[Step]:
    """Newest first, from a claim's `events` or a record's `actions`, and the decisions on it."""
    decided = snapshot.decisions(id, limit=most, each=LISTED_OF_A_GROUP)
    groups = {group.revision.number: group for group in decided}
    revisions = {number: group.revision for number, group in groups.items()}
    causes: dict[int, list[Entry]] = defaultdict(list)
    changes = {}
    for event in events:
        number = event.revision.number
        revisions[number], changes[number] = event.revision, event.change
        causes[number] += event.change.causes
    for entry in actions:
        revisions[entry.revision.number] = entry.revision
        causes[entry.revision.number].append(entry)
    for number in groups:
        causes[number] = [each for each in causes[number] if not isinstance(each.record, Action)]
    return [
        Step(revisions[number], groups.get(number), causes[number], changes.get(number))
        for number in sorted(revisions, reverse=True)[:most]
    ]


def decision_text(snapshot: Snapshot, details: RecordDetails) -> str | None:
    """What a record decides, in words, if it is a decision."""
    groups = snapshot.decisions(details.id, before=details.revision.number + 1, limit=1)
    made = (each for group in groups for each in group.decisions)
    return next((each.text for each in made if each.id == details.id), None)
