"""Gathers from a view what the pure functions need, with one call for each set of ids."""

from collections.abc import Collection, Iterable
from functools import cache

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.keys import identifier_key, joining_identifiers, notice_key, titles_of
from graph_kb.counting.workflow import DECIDING
from graph_kb.model.actions import Amend, PolicyChange, Succession
from graph_kb.model.content import Document
from graph_kb.model.graph import (
    CITATION_EDGES,
    COUNTED_EDGES,
    SOURCE_EDGES,
    Edge,
    EdgeType,
    Heading,
    links_of,
    targets_of,
)
from graph_kb.model.log import Entry
from graph_kb.model.permissions import is_proposal
from graph_kb.model.policy import Policy
from graph_kb.store.protocol import View
from graph_kb.text.kinds import says_secondary

# Fields that lead away from a record without bearing on it. Following them could load everything.
_SIDEWAYS = ("claims", "superseded_by")
# Made on first use, since building the model slows every command's start.
_default_policy = cache(Policy)
_PROPOSABLE_EDGES = (*SOURCE_EDGES, "DERIVED_FROM", "SUPERSEDES")
_DECISIONS = (*DECIDING, "retract", "reinstate")


def load_policy(view: View) -> tuple[Policy, int]:
    """The policy in force, and its version: the revision that last changed it."""
    entries = sorted(view.entries(view.ids(["policy"])).values(), key=lambda entry: entry.order)
    changes = [e.record.values for e in entries if isinstance(e.record, PolicyChange)]
    policy = _default_policy().changed(changes)
    return policy, entries[-1].revision.number if entries else 0


def gather(view: View, ids: Iterable[str], *, ancestors: bool) -> dict[str, Entry]:
    """Records with all that bears on them.

    That is the actions on them, what they name, their versions and aliases, the records that
    share an identifier with them, and the notices that have their titles. With `ancestors`, it is
    also what they derive from, and the earlier turns of their conversations.
    """
    skipped = _SIDEWAYS if ancestors else (*_SIDEWAYS, "parents")
    entries: dict[str, Entry] = {}
    pending = set(ids)
    view.preload(pending, lineages=ancestors)
    asked: set[str] = set()
    looked_up: set[str] = set()
    keys: set[str] = set()
    rivals: set[str] = set()
    read_until: dict[str, int] = {}
    while pending:
        if ancestors:
            pending.update(edge.target for edge in view.walk(pending, "DERIVED_FROM", "out"))
        pending -= asked
        asked |= pending
        found = view.entries(pending)
        entries |= found
        inbound = view.edges(found, ("TARGETS", "REPLACES"), "in")
        pending = {edge.source for edge in inbound}
        versioned = {edge.target for edge in inbound if edge.type == "REPLACES"}
        for entry in found.values():
            record = entry.record
            for link, id in links_of(record):
                (rivals if link.field in skipped else pending).add(id)
            if isinstance(record, Document) and record.replaces:
                versioned.add(record.id)
            if record.type in ("source", "document", "amend"):
                keys.update(map(identifier_key, joining_identifiers(record)))
                keys.update(map(notice_key, titles_of(record)))
        if ancestors:
            pending |= _earlier_turns(view, found.values(), read_until)
        pending = (pending | versions_of(view, versioned)) - asked
        # Keys wait until nothing else is left to read, so that one look-up serves them all.
        if not pending and keys - looked_up:
            pending = filed_under(view, keys - looked_up) - asked
            looked_up |= keys
            view.preload(pending)
    return _with_decisions(view, rivals - asked) | entries


def _earlier_turns(view: View, entries: Iterable[Entry], read_until: dict[str, int]) -> set[str]:
    """The turns before these in their conversations. `read_until` notes how far each is read."""
    further = set()
    for entry in entries:
        conversation = entry.record.turn_of if isinstance(entry.record, Document) else None
        if conversation and read_until.get(conversation, 0) < entry.revision.number:
            read_until[conversation] = entry.revision.number
            further.add(conversation)
    if not further:
        return set()
    until = {form: read_until[id] for id in further for form in versions_of(view, [id])}
    edges = view.edges(until, ["TURN_OF"], "in")
    return {edge.source for edge in edges if edge.revision <= until[edge.target]}


def identified_by(view: View, identifiers: Iterable[str]) -> set[str]:
    """The records and amendments that list one of these identifiers, even if since removed."""
    return filed_under(view, map(identifier_key, identifiers))


def filed_under(view: View, keys: Iterable[str]) -> set[str]:
    """The records that have any of these look-up keys."""
    return {id for ids in view.records_by_key(set(keys)).values() for id in ids}


def actions_on(view: View, ids: Collection[str]) -> dict[str, Entry]:
    """The actions that target these records, retracted ones too."""
    return view.entries(neighbours(view, ids, ["TARGETS"], "in"))


def amended_ids(view: View, ids: Collection[str]) -> set[str]:
    """These ids, with each amendment's replaced by its target's. Indexes list both kinds."""
    records = (entry.record for entry in view.entries(ids).values())
    return {record.target if isinstance(record, Amend) else record.id for record in records}


def _with_decisions(view: View, ids: set[str]) -> dict[str, Entry]:
    """Records with just enough to tell whether each is retracted or, for a claim, closed."""
    view.preload(ids)
    entries = view.entries(ids)
    pending = set(ids)
    while pending:
        actions = view.entries(neighbours(view, pending, ["TARGETS"], "in") - entries.keys())
        deciding = {id: entry for id, entry in actions.items() if entry.record.type in _DECISIONS}
        # Decisions pass on from a record's earlier forms, unless the succession is retracted.
        successions = [e.record for e in deciding.values() if isinstance(e.record, Succession)]
        forms = {id for each in successions for id in targets_of(each)} - entries.keys()
        entries |= deciding | view.entries(forms)
        proposals = {id for id, entry in deciding.items() if is_proposal(entry.record)}
        pending = forms | proposals | {succession.id for succession in successions}
    return entries


def versions_of(view: View, documents: Collection[str]) -> set[str]:
    """These records, and every other version of the documents among them."""
    edges = [*view.walk(documents, "REPLACES", "out"), *view.walk(documents, "REPLACES", "in")]
    return {*documents, *(edge.source for edge in edges), *(edge.target for edge in edges)}


def facts_of_claims(
    view: View, claims: Collection[str], policy: Policy, *, neutral: bool = False
) -> Facts:
    """Enough to assess these claims."""
    view.preload(claims, lineages=True)
    cited = view.edges(claims, CITATION_EDGES if neutral else COUNTED_EDGES, "in")
    entries = gather(view, [*claims, *_citations_and_evidence(cited)], ancestors=True)
    records = (entry.record for entry in entries.values())
    earlier = {r.target for r in records if isinstance(r, Succession)}.difference(claims)
    refuting = view.edges(earlier, ["REFUTES"], "in")
    entries |= gather(view, _citations_and_evidence(refuting), ancestors=True)
    return Facts(_with_cited_works(view, entries, policy), policy, view.fingerprints)


def facts_of_citations(
    view: View, claims: Collection[str], citations: Collection[str], policy: Policy
) -> Facts:
    """Enough to count just these citations, and to judge these claims by counts that are known."""
    entries = gather(view, claims, ancestors=False) | gather(view, citations, ancestors=True)
    return Facts(_with_cited_works(view, entries, policy), policy, view.fingerprints)


def _citations_and_evidence(edges: Collection[Edge]) -> list[str]:
    return [*(edge.via for edge in edges), *(edge.source for edge in edges)]


def _with_cited_works(view: View, entries: dict[str, Entry], policy: Policy) -> dict[str, Entry]:
    """Add what the secondary documents cite, and what the secondary ones among those cite."""
    latest = entries
    followed: set[str] = set()
    while any(_may_be_secondary(entry) for entry in latest.values()):
        identities = Identities(Facts(latest, policy))
        documents = (id for id, entry in latest.items() if isinstance(entry.record, Document))
        citing = set(filter(identities.is_secondary, documents)) - followed
        followed |= citing
        cited = identified_by(view, set().union(*map(identities.cited_identifiers, citing)))
        references = (edge.via for edge in view.edges(citing, ["CITES"], "out"))
        latest = gather(view, cited.union(references) - entries.keys(), ancestors=False)
        entries |= latest
    return entries


def _may_be_secondary(entry: Entry) -> bool:
    record = entry.record
    return isinstance(record, Document | Amend) and says_secondary(record.kind, record.title)


def standing_edges(view: View, edges: list[Edge]) -> list[Edge]:
    """Without the edges that a retracted or merely proposed record states."""
    stated = [edge for edge in edges if edge.via != edge.source]
    doubtful = {edge.target for edge in view.edges({e.via for e in stated}, ["TARGETS"], "in")}
    doubtful |= {edge.via for edge in stated if edge.type in _PROPOSABLE_EDGES}
    if not doubtful:
        return edges
    retracted = out_of_force(view, doubtful)
    return [edge for edge in edges if edge.via == edge.source or edge.via not in retracted]


def out_of_force(view: View, ids: Collection[str]) -> set[str]:
    """Those of these records that are retracted, or proposed and not yet accepted."""
    facts = Facts(_with_decisions(view, set(ids)), Policy())
    return {id for id in ids if id in facts.entries and facts.is_retracted(id)}


def neighbours(
    view: View, ids: Collection[str], types: Collection[EdgeType], heading: Heading
) -> set[str]:
    """The records at the other end of these records' edges."""
    return {edge.far(heading) for edge in view.edges(ids, types, heading)}
