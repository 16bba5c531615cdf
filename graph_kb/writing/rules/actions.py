"""The rules on successions, on distinct claims and on repeated retractions."""

from collections.abc import Iterable, Iterator

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.model.actions import Distinct, Retract, Succession
from graph_kb.model.findings import Finding
from graph_kb.model.imported import dataset_of
from graph_kb.model.retractions import standing_retractions
from graph_kb.presentation.labels import as_given, label_of, quoted
from graph_kb.presentation.messages import with_id
from graph_kb.writing.rules.batch import Batch


def check_successions(batch: Batch) -> Iterator[Finding]:
    for succession in batch.records(Succession):
        old, new = (batch.facts.record(id) for id in (succession.target, succession.successor))
        if old.type != new.type:
            yield Finding(
                "MISSING_REFERENCE",
                f"{old.id!r} is of type {old.type}, and {new.id!r} of type {new.type}; "
                "a record is succeeded by one of its own type.",
                succession.id,
            )


def check_distinct_claims(batch: Batch) -> Iterator[Finding]:
    for distinct in batch.records(Distinct):
        claims = sum(batch.facts.record(id).type == "claim" for id in distinct.members)
        if claims == 1 or (claims and distinct.group):
            message = "A claim can be distinct only from another claim; name two claims."
            yield Finding("MISSING_REFERENCE", message, distinct.id)


def check_retired_claims(facts: Facts, successions: Iterable[Succession]) -> Iterator[Finding]:
    """Refuses a contributor's retirement of a claim that someone else cites."""
    for succession in successions:
        actor = facts.entries[succession.id].actor
        citations = (c.id for c in facts.citations_of(succession.target))
        writers = (facts.entries[id].actor for id in citations if not facts.is_retracted(id))
        if not all(map(actor.is_same_as, writers)):
            yield Finding(
                "FORBIDDEN",
                "Only a curator may retire a claim that someone else cites; set `keep`.",
                succession.id,
            )


def warn_of_repeats(batch: Batch) -> Iterator[Finding]:
    for retraction in batch.records(Retract):
        actions = batch.facts.actions_on(retraction.target)
        standing = standing_retractions(a for a in actions if a.record.id not in batch.new)
        # A data set may clear its mark, so a retraction by hand is no repeat of one.
        earlier = [each for each in standing if not dataset_of(each.record)]
        if earlier and not dataset_of(retraction):
            who, revision = earlier[-1].actor.name, earlier[-1].revision
            message = (
                f"{as_given(batch.facts.record(retraction.target))} was already retracted, by "
                f"{who} on {revision.time:%Y-%m-%d}; this adds only your reason to the log."
            )
            yield Finding("ALREADY_RETRACTED", message, retraction.id, severity="warning")


def warn_of_other_names(batch: Batch) -> Iterator[Finding]:
    """Retracting one record of a source leaves the others, which is how a duplicate is removed."""
    facts = batch.facts
    retractions = [r for r in batch.records(Retract) if facts.record(r.target).type == "source"]
    identities = Identities(facts) if retractions else None
    for retraction in retractions:
        members = identities.members(retraction.target) if identities else ()
        if standing := [id for id in members if not facts.is_retracted(id)]:
            names = ", ".join(
                with_id(quoted(label_of(facts.record(id))), id) for id in standing[:5]
            )
            message = f"The same source is also recorded as {names}, which stands; retract it too."
            yield Finding("OTHER_NAME_STANDS", message, retraction.id, severity="warning")
