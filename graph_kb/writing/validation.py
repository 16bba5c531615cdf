"""Loads what each write rule reads, and runs them all."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from graph_kb.counting.facts import Facts
from graph_kb.counting.workflow import Workflows
from graph_kb.loading.facts import gather, neighbours
from graph_kb.loading.reach import erased_by
from graph_kb.model.actions import Amend, Retract, Succession
from graph_kb.model.content import Evidence
from graph_kb.model.erasure import without_free_text
from graph_kb.model.findings import Finding
from graph_kb.model.graph import CITATION_EDGES, COUNTED_EDGES, Edge, links_of
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy
from graph_kb.store.overlay import Overlay
from graph_kb.writing.own_claims import barrier_to_moving
from graph_kb.writing.rules import (
    actions,
    content,
    cycles,
    documents,
    lineage,
    references,
    roles,
)
from graph_kb.writing.rules.batch import Batch


def check_batch(
    overlay: Overlay, policy: Policy, unreadable: Collection[str] = ()
) -> Iterator[Finding]:
    """Every finding on the overlay's new entries, as read against its base."""
    new = _with_erased_marked(overlay)
    # One pass settles the links within the batch, which in a large import are nearly all.
    doubtful = [
        (entry.record, id)
        for entry in new.values()
        for link, id in links_of(entry.record)
        if id not in new or new[id].record.type not in link.names or entry.record.type == "amend"
    ]
    known = gather(overlay, {id for _, id in doubtful if id not in new}, ancestors=False) | new
    records = {record.id: record for record, _ in doubtful}.values()
    broken = set(unreadable) - known.keys()
    for finding in references.check_references(records, known, unreadable):
        broken.add(finding.record or "")
        yield finding
    version_conflicts = list(references.check_versions(new, known))
    yield from version_conflicts
    derivation_cycles = list(
        cycles.check_derivation_cycles(_parent_edges(overlay), overlay.revision)
    )
    yield from derivation_cycles
    if version_conflicts:
        return
    if broken:
        # The other rules still run, on the records whose references can be followed.
        unsound = references.resting_on(broken, new)
        new = {id: entry for id, entry in new.items() if id not in unsound}
        known = {id: entry for id, entry in known.items() if id not in unsound}
    known = gather(overlay, _parents_taken_back(new, known), ancestors=True) | known
    batch = Batch(new, Facts(known, policy))
    yield from roles.check_ownership(batch)
    yield from roles.check_acceptances(batch)
    yield from roles.check_redactions(batch)
    yield from actions.warn_of_repeats(batch)
    yield from actions.warn_of_other_names(batch)
    yield from content.check_identifiers(batch)
    yield from actions.check_successions(batch)
    yield from actions.check_distinct_claims(batch)
    yield from _check_retired_claims(overlay, batch)
    yield from lineage.check_derivations(batch)
    yield from lineage.check_premises(batch, _premises_before(overlay, policy))
    if not derivation_cycles:
        yield from cycles.check_circular_support(_support_edges(overlay), overlay.revision)
    yield from documents.check_turns(batch)
    yield from documents.check_texts(batch)
    yield from _check_quotes(overlay, batch)
    yield from documents.check_speakers(batch)
    yield from content.check_kinds(batch)
    yield from content.warn_of_hedges(batch)
    yield from content.warn_of_instructions(batch)


def _with_erased_marked(overlay: Overlay) -> dict[str, Entry]:
    """The new entries. Those that come erased, with their redaction, have no text to check."""
    new = overlay.new_entries
    redactions = [each for each in overlay.new_actions if each.type == "redact"]
    if not redactions:
        return new
    covered = (new[id] for id in erased_by(overlay, redactions) if id in new)
    erased = (entry for entry in covered if entry.record == without_free_text(entry.record))
    return new | {entry.record.id: replace(entry, erased=True) for entry in erased}


def _parent_edges(overlay: Overlay) -> list[Edge]:
    """The DERIVED_FROM edges to search for cycles.

    A cycle can pass through stored records only where an amendment gives one a new parent.
    """
    edges = overlay.new_edges["DERIVED_FROM"]
    new = overlay.new_entries
    if amended := {edge.source for edge in edges if edge.source not in new}:
        return [*edges, *overlay.walk(amended, "DERIVED_FROM", "out")]
    # Nor is there one within a batch in which every parent comes before its children.
    forward = (e.target in new and new[e.target].position > new[e.source].position for e in edges)
    return edges if any(forward) else []


def _support_edges(overlay: Overlay) -> set[Edge]:
    """Everything that would rest on the new citations and amended parents."""
    new = overlay.new_edges
    cited = {edge.target for type in COUNTED_EDGES for edge in new[type]}
    evidence = {edge.source for edge in new["DERIVED_FROM"] if edge.via != edge.source}
    edges: set[Edge] = set()
    seen: set[str] = set()
    while cited or evidence:
        seen |= cited
        relying = overlay.edges(cited, ["RELIES_ON"], "in")
        evidence = evidence.union(edge.source for edge in relying) - seen
        derived = overlay.walk(evidence, "DERIVED_FROM", "in")
        evidence = evidence.union(edge.source for edge in derived) - seen
        seen |= evidence
        citing = overlay.edges(evidence, COUNTED_EDGES, "out")
        edges.update(relying, derived, citing)
        cited, evidence = {edge.target for edge in citing} - seen, set()
    return edges


def _premises_before(overlay: Overlay, policy: Policy) -> Workflows:
    premises = {edge.target for edge in overlay.new_edges["RELIES_ON"]}
    return Workflows(Facts(gather(overlay.base, premises, ancestors=False), policy))


def _check_retired_claims(overlay: Overlay, batch: Batch) -> Iterator[Finding]:
    retiring = [
        each
        for each in batch.records(Succession)
        if not each.keep
        and not batch.new[each.id].actor.is_at_least("curator")
        and batch.facts.record(each.target).type == "claim"
    ]
    cited = overlay.edges([each.target for each in retiring], CITATION_EDGES, "in")
    stored = gather(overlay.base, [edge.via for edge in cited], ancestors=False)
    facts = (
        Facts({**stored, **batch.facts.entries}, batch.facts.policy) if retiring else batch.facts
    )
    yield from actions.check_retired_claims(facts, retiring)
    # A person's sheet may reword a claim that others have judged, and an AI may not.
    for each in retiring:
        actor = batch.new[each.id].actor
        is_checked = actor.kind == "ai" and each.target not in batch.new
        if is_checked and (barrier := barrier_to_moving(overlay.base, each.target, actor)):
            yield Finding("FORBIDDEN", f"{barrier}; propose a transition instead.", each.id)


def _parents_taken_back(new: Mapping[str, Entry], known: Mapping[str, Entry]) -> set[str]:
    """The parents in amendments that a contributor retracts. The roles depend on their state."""
    retracted = (
        known[entry.record.target].record
        for entry in new.values()
        if isinstance(entry.record, Retract) and not entry.actor.is_at_least("curator")
    )
    return {id for each in retracted if isinstance(each, Amend) for id in each.parents}


def _check_quotes(overlay: Overlay, batch: Batch) -> Iterator[Finding]:
    supplied = {a.target for _, a in batch.amendments_in_force() if a.text is not None}
    quoting = sorted(neighbours(overlay.base, supplied, ["QUOTES"], "in"))
    if quoting:
        more = gather(overlay.base, quoting, ancestors=False)
        batch = Batch(batch.new, Facts({**more, **batch.facts.entries}, batch.facts.policy))
    return documents.check_quotes(batch, [batch.facts.get(id, Evidence) for id in quoting])
