"""The amendments, notices and transitions that await a curator, and the claims they bear on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.algorithms.graphs import distances
from graph_kb.analysis.decisions.wording import changes_in_words
from graph_kb.analysis.details import describe_notice, mention
from graph_kb.analysis.title_notices import describe_match, title_matches
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import CONCERN_KEY, PROPOSED_KEY, identifiers_of
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import identified_by, standing_edges
from graph_kb.model.actions import Amend, Transition
from graph_kb.model.content import Citation, Notice
from graph_kb.model.findings import excerpt
from graph_kb.model.graph import COUNTED_EDGES, SOURCE_EDGES
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.store.protocol import View


@dataclass(frozen=True, slots=True)
class Proposal:
    """An amendment, a notice or a transition that a curator should accept, or else retract."""

    id: str
    type: str
    # Who proposes what, and why.
    detail: str
    # The claims whose evidence it concerns.
    claims: Sequence[str]


def pending_proposals(context: ReadContext) -> list[Proposal]:
    """Those that concern the most claims first."""
    resolver, ids = _filed_under(context, PROPOSED_KEY)
    facts = resolver.facts
    subjects = {id: _subjects(resolver, id) for id in ids if facts.is_pending(id)}
    subjects = {id: met for id, met in subjects.items() if met or not _waits_for_a_work(facts, id)}
    claims = _claims_concerned(context.view, facts, subjects)
    found = [
        Proposal(id, facts.record(id).type, _describe(facts, id, subjects[id]), claims[id])
        for id in subjects
    ]
    resolver, subjects = title_matches(context)
    claims = _claims_concerned(context.view, resolver.facts, subjects)
    found += (
        Proposal(id, "notice", describe_match(resolver, id, met), claims[id])
        for id, met in subjects.items()
    )
    return sorted(found, key=lambda each: (-len(each.claims), each.id))


def _waits_for_a_work(facts: Facts, id: str) -> bool:
    """Whether it is a curator's notice, which needs no decision until its work is stored."""
    entry = facts.entries[id]
    return entry.record.type == "notice" and entry.actor.is_at_least("curator")


def open_concerns(context: ReadContext) -> list[tuple[str, str, list[str]]]:
    """The id, words and claims of each expression of concern on a work that still stands."""
    resolver, ids = _filed_under(context, CONCERN_KEY)
    facts = resolver.facts
    subjects = {
        id: standing
        for id in ids
        if not facts.is_retracted(id)
        and (standing := [d for d in _subjects(resolver, id) if not resolver.work(d).retracted])
    }
    claims = _claims_concerned(context.view, facts, subjects)
    return [(id, _on_its_work(facts, id, subjects[id]), claims[id]) for id in subjects]


def _filed_under(context: ReadContext, key: str) -> tuple[EvidenceResolver, list[str]]:
    """The records under a key, with the facts on them and on the works that they name."""
    view = context.view
    entries = view.entries(view.records_by_key([key]).get(key, ()))
    notices = (entry.record for entry in entries.values() if isinstance(entry.record, Notice))
    named = identified_by(view, {each for notice in notices for each in identifiers_of(notice)})
    facts = context.facts([*entries, *named])
    return EvidenceResolver(facts), sorted(entries)


def _subjects(resolver: EvidenceResolver, id: str) -> list[str]:
    """The stored records that an amendment or a notice is about, with their copies."""
    record, identities = resolver.facts.record(id), resolver.identities
    if isinstance(record, Transition):
        return [record.claim]
    if isinstance(record, Amend):
        return list(identities.members(record.target))
    named = (each for found in identifiers_of(record) for each in identities.documents_with(found))
    return sorted({document.id for each in named for document in identities.documents(each)})


def _claims_concerned(
    view: View, facts: Facts, subjects: dict[str, list[str]]
) -> dict[str, list[str]]:
    """For each list of records, the claims on which they, or what derives from them, are cited."""
    ids = {id for each in subjects.values() for id in each}
    edges = view.edges(ids, (*SOURCE_EDGES, "TURN_OF"), "in")
    edges += view.edges(ids.union(edge.source for edge in edges), ["QUOTES"], "in")
    edges += view.walk(ids.union(edge.source for edge in edges), "DERIVED_FROM", "in")
    resting, cited = defaultdict(list), defaultdict(list)
    for edge in edges:
        resting[edge.target].append(edge.source)
    citing = view.edges(ids.union(edge.source for edge in edges), COUNTED_EDGES, "out")
    for edge in standing_edges(view, citing):
        cited[edge.source].append(edge.target)
    for record in map(facts.record, ids):
        if record.type in ("claim", "citation"):
            cited[record.id].append(record.claim if isinstance(record, Citation) else record.id)
    return {
        id: sorted({claim for each in distances(own, resting.__getitem__) for claim in cited[each]})
        for id, own in subjects.items()
    }


def _describe(facts: Facts, id: str, subjects: Sequence[str]) -> str:
    record, who = facts.record(id), facts.entries[id].actor.name
    if isinstance(record, Transition):
        by = record.superseded_by
        outcome = record.status + (f" by {quoted(label_of(facts.record(by)))}" if by else "")
        claim = quoted(label_of(facts.record(record.claim)))
        return f"{who} proposes that {claim} be {outcome}. Reason: {record.reason}"
    if not isinstance(record, Amend):
        return f"{who} proposes a notice. {_on_its_work(facts, id, subjects)}"
    target, changes = mention(facts, record.target), changes_in_words(facts, record)
    return f"{who} proposes for {target}{changes}. Reason: {record.reason}"


def _on_its_work(facts: Facts, id: str, documents: Sequence[str]) -> str:
    notice = facts.get(id, Notice)
    named = notice.title or notice.identifiers[0]
    work = excerpt(label_of(facts.record(documents[0]))) if documents else named
    return f"On {work}: {describe_notice(notice, pending=False)}"
