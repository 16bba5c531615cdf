"""The state of a claim's tracing: what is untraced, what is proposed and what is decided."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.second_hand import is_second_hand, says_what_it_rests_on
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.actions import Amend
from graph_kb.model.content import Document, Evidence
from graph_kb.model.inherited import original_of, tracings_among
from graph_kb.model.log import Entry
from graph_kb.tracing.clues import ClueReader, ReportText
from graph_kb.tracing.links import links_of_reports
from graph_kb.tracing.proposals import Proposer
from graph_kb.tracing.reports import SideReports, sides_of
from graph_kb.tracing.results import OWN_REPORTING, Clue, TracedOrigin, Tracing, TracingDecision


def tracing_of(context: ReadContext, claim: str) -> Tracing:
    claim = context.require(claim, "claim").record.id
    resolver = EvidenceResolver(facts_of_claims(context.view, [claim], context.policy))
    sides, reader = sides_of(resolver, claim), ClueReader()
    origins = {side.stance: _origins(side) for side in sides}
    proposers = [
        Proposer(side, reader, origins[side.stance], links_of_reports(context, side))
        for side in sides
        if side.untraced
    ]
    return Tracing(
        claim,
        [report for each in proposers for report in each.untraced.values()],
        [proposal for each in proposers for proposal in each.proposals()],
        [origin for each in origins.values() for origin in each],
        [decision for side in sides for decision in _decisions(side)],
    )


def decisions_under(resolver: EvidenceResolver, claim: str) -> list[TracingDecision]:
    """The decisions alone, without the cost of reading each report for proposals."""
    return [decision for side in sides_of(resolver, claim) for decision in _decisions(side)]


def _origins(side: SideReports) -> list[TracedOrigin]:
    """Those with the most reports first."""
    resting, untraced = defaultdict(list), set(side.untraced)
    for id in (id for id in side.reports if id not in untraced):
        for source in side.reading(id).rests_on:
            resting[source].append(id)
    found = (TracedOrigin(id, side.name(id), side.stance, ids) for id, ids in resting.items())
    return sorted(found, key=lambda each: (-len(each.reports), each.name))


def _decisions(side: SideReports) -> list[TracingDecision]:
    """The newest first. Withdrawn reports are listed too, since a decision may be the cause."""
    facts = side.facts
    grouped: dict[tuple[int, bool, tuple[str, ...]], list[tuple[str, Entry]]] = defaultdict(list)
    targets: dict[str, list[str]] = {}
    for id in side.ever_cited:
        for entry in _statements(side, id):
            record = entry.record
            sources = getattr(record, "rests_on", ())
            parents = record.parents if isinstance(record, Amend) else ()
            own = side.reading(id).sources
            labels = [OWN_REPORTING if each in own else side.name(each) for each in sources]
            labels += [side.label(each) for each in parents if each in facts.entries]
            if labels:
                targets[record.id] = [*sources, *parents]
                first = facts.entries.get(original_of(record), entry)
                key = first.revision.number, facts.is_pending(record.id), (*dict.fromkeys(labels),)
                grouped[key].append((id, entry))
    return [
        TracingDecision(
            side.stance,
            list(dict.fromkeys(id for id, _ in found)),
            sorted({id for _, entry in found for id in targets[entry.record.id]}),
            labels,
            facts.entries.get(original_of(found[0][1].record), found[0][1]).actor,
            revision,
            sorted({original_of(e.record) for _, e in found if isinstance(e.record, Amend)}),
            proposed,
        )
        for (revision, proposed, labels), found in sorted(grouped.items(), key=lambda p: -p[0][0])
    ]


def _statements(side: SideReports, report: str) -> Iterator[Entry]:
    """A report, its document, and their amendments that are in force or proposed."""
    facts, work = side.facts, side.reading(report).work
    for id in (report, *(each.id for each in (work.copies if work else ()))):
        yield facts.entries[id]
        for entry in facts.actions_on(id, "amend"):
            amendment = cast(Amend, entry.record)
            if facts.stands_or_waits(amendment.id):
                yield entry


def standing_tracings(context: ReadContext, revision: int) -> list[str] | None:
    """A revision's tracings that are in force or proposed; None if it never had any."""
    is_stored = 0 < revision <= context.view.revision
    added = context.store.log.manifests([revision])[revision] if is_stored else []
    records = (entry.record for entry in context.view.entries(added).values())
    if not (ids := sorted(tracings_among(records))):
        return None
    facts = context.facts(ids)
    return [id for id in ids if facts.stands_or_waits(id)]


def clues_at(context: ReadContext, document: str, start: int, end: int) -> list[Clue] | None:
    """What a passage would be offered as resting on, or None if its quote needs no tracing."""
    document = context.require(document, "document").record.id
    resolver = EvidenceResolver(context.facts([document]))
    text = resolver.facts.get(document, Document).text or ""
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"{start} to {end} is no span of the text; give two from 0 to {len(text)}."
        )
    work = resolver.work(document)
    quote = Evidence(id="passage", text="passage", document=document)
    is_open = is_second_hand(resolver.facts, resolver.identities, quote, sorted(work.sources))
    if not is_open or says_what_it_rests_on(resolver.facts, resolver.identities, work.copies):
        return None
    return ClueReader().clues(ReportText(text, (start, end)))
