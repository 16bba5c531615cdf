"""What depends on a record: the evidence that its retraction would withdraw or taint."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.analysis.usage import past_evidence
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import gather, neighbours, standing_edges, versions_of
from graph_kb.model.content import Evidence
from graph_kb.model.graph import COUNTED_EDGES, SOURCE_EDGES
from graph_kb.presentation.brief_repr import brief_repr


@dataclass(frozen=True, slots=True)
class Dependents:
    """The ids of the evidence that rests on a record, and of the claims that this bears on."""

    evidence: Sequence[str]
    claims: Sequence[str]

    __repr__ = brief_repr


def dependents_of(context: ReadContext, id: str) -> Dependents:
    """The evidence that comes from a record, all that derives from it, and the claims cited."""
    view = context.view
    nearby = {id} | neighbours(view, [id], SOURCE_EDGES, "in")
    # A work's versions and copies come with it.
    nearby |= {
        each
        for each, entry in gather(view, nearby, ancestors=False).items()
        if entry.record.type == "document"
    }
    nearby |= neighbours(view, versions_of(view, [id]), ["TURN_OF"], "in")
    nearby |= neighbours(view, nearby, ["QUOTES", "DERIVED_BY"], "in")
    # Edges alone find too much: a chat is attributed to all its speakers, and a quote to one.
    resolver = EvidenceResolver(context.facts(nearby))
    direct = [
        each
        for each in nearby
        if isinstance(resolver.facts.record(each), Evidence) and id in _rests_on(resolver, each)
    ]
    children = defaultdict(list)
    for edge in standing_edges(view, view.walk(direct, "DERIVED_FROM", "in")):
        children[edge.target].append(edge.source)
    evidence = set(ancestors_first(direct, lambda parent: children.get(parent, ())))
    cited = standing_edges(view, view.edges(evidence, COUNTED_EDGES, "out"))
    return Dependents(
        sorted(evidence - past_evidence(context, evidence) - {id}),
        sorted({edge.target for edge in cited}),
    )


def count_dependents(context: ReadContext, evidence: Sequence[str]) -> dict[str, int]:
    """For each record that any of this evidence rests on, how many of those given rest on it."""
    resolver = context.resolver(evidence, ancestors=True)
    facts = resolver.facts
    known = [
        id for id in evidence if id in facts.entries and isinstance(facts.record(id), Evidence)
    ]
    # One bit for each id given, passed from children to parents, so that the graph is walked once.
    resting: dict[str, int] = defaultdict(int)
    for place, id in enumerate(known):
        resting[id] |= 1 << place
    for id in reversed(list(ancestors_first(known, facts.parents))):
        for basis in (*facts.parents(id), *_rests_on(resolver, id)):
            resting[basis] |= resting[id]
    return {id: bits.bit_count() for id, bits in resting.items()}


def _rests_on(resolver: EvidenceResolver, evidence: str) -> set[str]:
    """The records whose retraction withdraws a piece of evidence, itself included."""
    reading = resolver.reading(evidence)
    found = {evidence, *reading.all_sources}
    if reading.work:
        found.update(version.id for version in reading.work.versions)
        found.update(reading.work.conversation)
    if algorithm := reading.record.algorithm:
        found.add(algorithm)
    return found
