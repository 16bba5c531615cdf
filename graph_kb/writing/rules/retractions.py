"""A retraction of what is already retracted is recorded, and its writer is told."""

from collections.abc import Iterator

from graph_kb.model.actions import Retract
from graph_kb.model.findings import Finding
from graph_kb.model.imported import dataset_of
from graph_kb.writing.rules.batch import Batch


def warn_of_repeats(batch: Batch) -> Iterator[Finding]:
    for retraction in batch.records(Retract):
        switches = batch.facts.actions_on(retraction.target, "retract", "reinstate", "redact")
        earlier = [each for each in switches if each.record.id not in batch.new]
        is_repeat = earlier and earlier[-1].record.type != "reinstate"
        if is_repeat and not dataset_of(retraction):
            who, revision = earlier[-1].actor.name, earlier[-1].revision
            message = (
                f"{retraction.target!r} was already retracted, by {who} in revision "
                f"{revision.number}; this adds only your reason to the log."
            )
            yield Finding("ALREADY_RETRACTED", message, retraction.id, severity="warning")
