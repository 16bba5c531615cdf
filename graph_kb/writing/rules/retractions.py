"""A retraction of what is already retracted is recorded, and its writer is told."""

from collections.abc import Iterator

from graph_kb.model.actions import Retract
from graph_kb.model.findings import Finding
from graph_kb.model.imported import dataset_of
from graph_kb.model.retractions import standing_retractions
from graph_kb.writing.rules.batch import Batch


def warn_of_repeats(batch: Batch) -> Iterator[Finding]:
    for retraction in batch.records(Retract):
        actions = batch.facts.actions_on(retraction.target)
        standing = standing_retractions(a for a in actions if a.record.id not in batch.new)
        # A data set may clear its mark, so a retraction by hand is no repeat of one.
        earlier = [each for each in standing if not dataset_of(each.record)]
        if earlier and not dataset_of(retraction):
            who, revision = earlier[-1].actor.name, earlier[-1].revision
            message = (
                f"{retraction.target!r} was already retracted, by {who} in revision "
                f"{revision.number}; this adds only your reason to the log."
            )
            yield Finding("ALREADY_RETRACTED", message, retraction.id, severity="warning")
