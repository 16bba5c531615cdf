"""Which of a record's retractions still hold."""

from collections.abc import Iterable

from graph_kb.model.imported import dataset_of
from graph_kb.model.log import Entry


def standing_retractions(actions: Iterable[Entry]) -> list[Entry]:
    """The retractions and redactions among these actions that no later one undoes. Oldest first.

    A curator's reinstatement undoes every retraction before it, and a data set's only its own.
    """
    standing: list[Entry] = []
    for action in actions:
        if action.record.type in ("retract", "redact"):
            standing.append(action)
        elif action.record.type == "reinstate":
            dataset = dataset_of(action.record)
            standing = [e for e in standing if dataset and dataset_of(e.record) != dataset]
    return standing
