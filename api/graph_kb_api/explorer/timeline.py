"""The latest steps in the life of a claim or a record: decisions, and what else changed it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graph_kb import Snapshot
from graph_kb.model.actions import Action, Amend, Retract, Succession
from graph_kb.model.imported import dataset_of
from graph_kb.model.records import Record
from graph_kb.results import ClaimChange, DecisionGroup, Entry, Event, RecordDetails, Revision

LISTED_OF_A_GROUP = 100


@dataclass(frozen=True)
class HistoryStep:
    """One revision: what people decided in it, what else it wrote, and how a claim moved."""

    revision: Revision
    group: DecisionGroup | None
    causes: Sequence[Entry]
    change: ClaimChange | None

    @property
    def edited_rows(self) -> int:
        """An edit of a row replaces its citation, and often its evidence or its claim too."""
        edits, cited = (
            self._edits(),
            {e.record.id for e in self.causes if e.record.type == "citation"},
        )
        return len({each.successor for each in edits} & cited) or min(1, len(edits))

    @property
    def other_records(self) -> list[Record]:
        """What the revision wrote, besides the records that carry out the edits of rows."""
        edits = self._edits()
        old, new = {each.target for each in edits}, {each.successor for each in edits}

        def is_of_an_edit(record: Record) -> bool:
            match record:
                case Succession():
                    return bool(dataset_of(record))
                case Retract():
                    return record.target in old
                case Amend() if record.changes().keys() == {"parents"}:
                    return new.issuperset(record.parents)
            return record.id in new

        return [each.record for each in self.causes if not is_of_an_edit(each.record)]

    def _edits(self) -> list[Succession]:
        records = (each.record for each in self.causes)
        return [each for each in records if isinstance(each, Succession) and dataset_of(each)]


def latest_steps(
    snapshot: Snapshot,
    id: str,
    most: int,
    events: Iterable[Event] = (),
    actions: Iterable[Entry] = (),
) -> list[HistoryStep]:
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
        HistoryStep(revisions[number], groups.get(number), causes[number], changes.get(number))
        for number in sorted(revisions, reverse=True)[:most]
    ]


def decision_text(snapshot: Snapshot, details: RecordDetails) -> str | None:
    """What a record decides, in words, if it is a decision."""
    groups = snapshot.decisions(details.id, before=details.revision.number + 1, limit=1)
    made = (each for group in groups for each in group.decisions)
    return next((each.text for each in made if each.id == details.id), None)
