"""Turns into proposals what a contributor's document would add to someone else's work.

Copies of one work share their authors, studies and the like. So a second copy with a stored DOI
changes the first as an amendment would, and that takes a curator.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from graph_kb.algorithms.graphs import Partition
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.keys import joining_identifiers
from graph_kb.loading.facts import gather, identified_by
from graph_kb.model.actions import Amend
from graph_kb.model.actors import Actor
from graph_kb.model.content import Document, stable_id
from graph_kb.model.findings import Finding
from graph_kb.model.policy import Policy
from graph_kb.presentation.messages import with_id
from graph_kb.store.protocol import View
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.kinds import is_first_hand, is_secondary, says_secondary
from graph_kb.writing.intake import Intake

# The fields that hold for every copy of a work.
_SHARED = (
    "sources",
    "context",
    "studies",
    "cites",
    "rests_on",
    "kind",
    "title",
    "identifiers",
    "uri",
)


def hold_back(view: View, intake: Intake, actor: Actor) -> None:
    """Rewrite the batch, so that it changes no work that someone else stored first."""
    if actor.is_at_least("curator") or not view.revision:
        return
    given = [r for r in intake.records.values() if isinstance(r, Document | Amend)]
    stored = view.entries([id for r in given for id in (r.id, _proposal_id(r))])
    # A batch that is sent again is rewritten as it was the first time.
    for record in (each for each in given if each.id in stored):
        earlier = stored.get(_proposal_id(record), stored[record.id]).record
        if isinstance(earlier, Amend) and earlier.proposed:
            intake.records[record.id] = _without(record, earlier.changes())
    new = [r for r in given if r.id not in stored and not getattr(r, "proposed", False)]
    for record, work, added in _additions(view, new, actor):
        intake.records[record.id] = _without(record, added)
        id = record.id
        if isinstance(record, Document):
            id, reason = _proposal_id(record), "Given with another copy of the work."
            proposal = Amend(id=id, target=record.id, proposed=True, reason=reason, **added)
            intake.records[id] = proposal
        message = (
            f"It would change the {' and '.join(f'`{name}`' for name in added)} of "
            f"{with_id('another copy', work)}, which is the same work and someone else's. That is "
            f"{with_id('proposed', id)}, and bears on no count until a curator accepts it."
        )
        intake.report([Finding("PROPOSED", message, record.id, severity="warning")])


def _proposal_id(record: Document | Amend) -> str:
    return stable_id("proposal:", record.id)


def _without(record: Document | Amend, added: Mapping[str, Any]) -> Document | Amend:
    if isinstance(record, Amend):
        return replace(record, proposed=True)
    kept: dict[str, Any] = {
        name: None if isinstance(values, str) else sorted({*getattr(record, name)} - {*values})
        for name, values in added.items()
        if name in _SHARED
    }
    return replace(record, **kept)


def _additions(
    view: View, records: Sequence[Document | Amend], actor: Actor
) -> Iterator[tuple[Document | Amend, str, dict[str, Any]]]:
    """Each record that adds to someone else's work, that work's first copy, and what it adds."""
    named = identified_by(view, {each for r in records for each in joining_identifiers(r)})
    named |= {_subject(r) for r in records} - {r.id for r in records}
    facts = Facts(gather(view, named, ancestors=False), Policy())
    identities = Identities(facts)
    in_order = sorted(facts.entries, key=lambda id: facts.entries[id].order)
    stored = [facts.record(id) for id in in_order if facts.record(id).type == "document"]
    works: Partition[object] = Partition()
    for record in (*records, *stored):
        id = _subject(record) if isinstance(record, Document | Amend) else record.id
        group = identities.group_of(id) if id in facts.entries else id
        works.join_all([record.id, id, group, *((each,) for each in joining_identifiers(record))])
    firsts = {identities.group_of(each.id): each.id for each in reversed(stored)}.values()
    theirs = {
        works.find(id): id
        for id in sorted(firsts, key=lambda id: facts.entries[id].order, reverse=True)
        if not facts.entries[id].actor.is_same_as(actor)
    }
    for record in records:
        subject = facts.entries.get(_subject(record))
        work = theirs.get(works.find(record.id))
        # Other rules judge a change to the very record that someone else wrote.
        if work is None or (subject and not subject.actor.is_same_as(actor)):
            continue
        copies = identities.documents(work)
        brought = identities.documents(subject.record.id) if subject else []
        if any(_added(each, copies) for each in brought):
            # Its earlier form has more than the work, so it is the link that must wait.
            copies = brought
        if added := _added(record, copies):
            yield record, work, added


def _subject(record: Document | Amend) -> str:
    return record.target if isinstance(record, Amend) else record.replaces or record.id


def _added(record: Document | Amend, copies: Sequence[Document]) -> dict[str, Any]:
    """Its values that bear on counts, and that none of these copies has."""
    known = {meaning for each in copies for name in _SHARED for meaning in _meanings(each, name)}
    known |= {("identifiers", id) for each in copies for id in joining_identifiers(each)}
    if any(names_a_work(id) for each in copies for id in joining_identifiers(each)):
        known.add(("kind", is_first_hand))
    added: dict[str, Any] = {}
    for name in _SHARED:
        if new := [value for key, value in _meanings(record, name).items() if key not in known]:
            added[name] = new[0] if isinstance(getattr(record, name), str) else new
    return added


def _meanings(record: Document | Amend, name: str) -> dict[object, str]:
    """A field's values, by what each means for a count."""
    given = getattr(record, name) or ()
    values = [given] if isinstance(given, str) else given
    if name in ("identifiers", "uri"):
        normal = {normal_identifier(value) or "": value for value in values}
        return {("identifiers", id): value for id, value in normal.items() if names_a_work(id)}
    if name == "kind":
        tests = (is_secondary, is_first_hand)
        return {(name, test): value for value in values for test in tests if test(value)}
    if name == "title":
        return {("kind", is_secondary): given} if given and says_secondary(None, given) else {}
    return {(name, value): value for value in values}
