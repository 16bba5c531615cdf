"""How verdicts changed, and the records that changed them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from graph_kb.algorithms.graphs import distances
from graph_kb.analysis.claims import AssessedClaim, assessed, read_claims
from graph_kb.analysis.provenance import NODE_TYPES
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.workflow import DECIDING
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.actions import Contradiction
from graph_kb.model.graph import links_of
from graph_kb.model.log import Entry, Revision
from graph_kb.model.selection import ClaimFilter
from graph_kb.model.verdict import EpistemicState, Verdict
from graph_kb.presentation.brief_repr import brief_repr


@dataclass(frozen=True, slots=True)
class ClaimChange:
    """A claim at two moments; `before` is None where it did not exist yet."""

    before: AssessedClaim | None
    after: AssessedClaim
    # The records that bear on it, from the revisions that changed it. None, if only time did.
    causes: Sequence[Entry] = ()

    __repr__ = brief_repr

    @property
    def differences(self) -> dict[str, tuple[object, object]]:
        """Each state or count that differs, with its value before and after."""
        old, new = _readings(self.before) if self.before else {}, _readings(self.after)
        return {name: (old.get(name), new[name]) for name in new if old.get(name) != new[name]}


def _readings(claim: AssessedClaim) -> dict[str, object]:
    states = ("status", "epistemic_state", "coherence", "contested", "kind", "last_supported_at")
    return {
        **{name: getattr(claim, name) for name in states},
        **claim.support.as_columns("support"),
        **claim.refutation.as_columns("refutation"),
    }


@dataclass(frozen=True, slots=True)
class Event:
    """One revision in a claim's life."""

    revision: Revision
    change: ClaimChange

    __repr__ = brief_repr


def histories(context: ReadContext, ids: Collection[str]) -> dict[str, list[Event]]:
    """Each revision that changed a claim's verdict, or acted on it. Oldest first.

    A claim and its edited forms have one history, whichever of them is asked about.
    """
    claims = read_claims(context, ids)
    resolver = context.assessor(claims).resolver
    forms = {id: _forms_of(resolver.facts, id) for id in claims}
    if others := {form for each in forms.values() for form in each} - claims.keys():
        claims |= read_claims(context, others)
        resolver = context.assessor(claims).resolver
    events = _events(context, resolver, claims)
    return {id: _joined([events[form] for form in each]) for id, each in forms.items()}


def _forms_of(facts: Facts, claim: str) -> list[str]:
    """The form that is now in use, and then those that it has replaced."""

    def latest(id: str) -> str:
        return list(distances([id], lambda each: filter(None, [facts.successor(each)])))[-1]

    current = latest(claim)
    return [current, *(id for id in facts.predecessors(current) if latest(id) == current)]


def _joined(forms: Sequence[list[Event]]) -> list[Event]:
    """Merges the histories of a claim's edited forms into one, with one event for each revision."""
    if len(forms) == 1:
        return forms[0]
    by_revision: dict[int, list[Event]] = defaultdict(list)
    for event in (event for events in forms for event in events):
        by_revision[event.revision.number].append(event)
    joined = []
    for _, events in sorted(by_revision.items()):
        changes = [event.change for event in events]
        if after := next((each.after for each in changes if not each.after.succeeded), None):
            before = next((c.before for c in changes if c.before and not c.before.succeeded), None)
            causes = {entry.order: entry for each in changes for entry in each.causes}
            change = ClaimChange(before, after, [causes[order] for order in sorted(causes)])
            joined.append(Event(events[0].revision, change))
    return joined


def _events(
    context: ReadContext, resolver: EvidenceResolver, claims: Mapping[str, AssessedClaim]
) -> dict[str, list[Event]]:
    timeline, facts = _Timeline(context, claims), resolver.facts
    numbers = {
        id: sorted({*timeline.changes(id), *(a.revision.number for a in facts.actions_on(id))})
        for id in claims
    }
    revisions = context.store.log.revisions({n for each in numbers.values() for n in each})
    events: dict[str, list[Event]] = {}
    for id, claim in claims.items():
        causes = _causes(facts, resolver.identities, id, timeline.policies)
        events[id] = [
            Event(revisions[n], replace(timeline.change(claim, revisions[n]), causes=causes[n]))
            for n in numbers[id]
            if n in revisions
        ]
    return events


def changes_after(context: ReadContext, revision: int) -> list[Event]:
    """Every verdict that was written since a revision, in order. Causes are not looked up."""
    versions = context.store.log.verdict_changes(revision, context.view.revision)
    if not versions:
        return []
    claims = read_claims(context, {version.claim for version in versions})
    timeline = _Timeline(context, claims)
    revisions = context.store.log.revisions({version.revision for version in versions})
    written = ((claims[version.claim], revisions[version.revision]) for version in versions)
    return [Event(made, timeline.change(claim, made)) for claim, made in written]


def diff(before: ReadContext, after: ReadContext) -> list[ClaimChange]:
    """The claims that read differently, by id."""
    first, last = before.view.revision, after.view.revision
    changed_in: dict[str, set[int]] = defaultdict(set)
    for version in after.store.log.verdict_changes(first, last):
        changed_in[version.claim].add(version.revision)
    stale = after.view.find_claims(ClaimFilter(epistemic_state=[EpistemicState.STALE]), after.now)
    vouched = ClaimFilter(epistemic_state=[EpistemicState.AUTHORITATIVE])
    ids = {*changed_in, *stale, *before.view.find_claims(vouched, before.now)}
    old, new = read_claims(before, ids), read_claims(after, ids)
    changes = [ClaimChange(old.get(id), new[id]) for id in sorted(new)]
    changes = [change for change in changes if change.differences]
    facts = facts_of_claims(after.view, [change.after.id for change in changes], after.policy)
    policies, identities = _policy_entries(after), Identities(facts)

    def with_causes(change: ClaimChange) -> ClaimChange:
        causes = _causes(facts, identities, change.after.id, policies)
        numbers = sorted(changed_in[change.after.id])
        return replace(change, causes=[entry for number in numbers for entry in causes[number]])

    return [with_causes(change) for change in changes]


def _policy_entries(context: ReadContext) -> list[Entry]:
    return list(context.view.entries(context.view.ids(["policy"])).values())


class _Timeline:
    def __init__(self, context: ReadContext, claims: Collection[str]) -> None:
        self.policies = _policy_entries(context)
        self._numbers: dict[str, list[int]] = defaultdict(list)
        self._verdicts: dict[str, list[Verdict]] = defaultdict(list)
        for version in context.store.log.verdict_history(claims, context.view.revision):
            self._numbers[version.claim].append(version.revision)
            self._verdicts[version.claim].append(version.verdict)

    def changes(self, claim: str) -> list[int]:
        return self._numbers[claim]

    def change(self, claim: AssessedClaim, revision: Revision) -> ClaimChange:
        def at(number: int) -> AssessedClaim:
            verdict = self._verdicts[claim.id][bisect_right(self._numbers[claim.id], number) - 1]
            versions = (entry.revision.number for entry in self.policies)
            policy = max((version for version in versions if version <= number), default=0)
            return assessed(claim.record, verdict, revision.time, number, policy)

        existed = self._numbers[claim.id][0] < revision.number
        return ClaimChange(at(revision.number - 1) if existed else None, at(revision.number))


def _causes(
    facts: Facts, identities: Identities, claim: str, policies: list[Entry]
) -> dict[int, list[Entry]]:
    """The records that can have changed a claim's verdict, by the revision that added them."""

    def bearing(id: str) -> Iterator[str]:
        record = facts.entries[id].record
        yield from (action.record.id for action in facts.actions_on(id))
        yield from identities.members(id)
        if record.type == "document":
            yield from (notice.id for notice in identities.notices(id))
            yield from (notice.id for notice in identities.notices_with_title_of(id))
        if id == claim:
            yield from (each.id for each in facts.citations_of(id) if each.stance != "neutral")
        if isinstance(record, Contradiction):
            rivals = (a for rival in record.claims for a in facts.actions_on(rival, *DECIDING))
            yield from (action.record.id for action in rivals)
        elif record.type not in DECIDING:
            yield from (named for _, named in links_of(record))

    by_revision: dict[int, list[Entry]] = defaultdict(list)
    entries = [*(facts.entries[id] for id in distances([claim], bearing)), *policies]
    for entry in sorted(entries, key=lambda entry: entry.order):
        record = entry.record
        is_later_copy = (
            any(
                facts.entries[id].revision.number < entry.revision.number
                for id in identities.members(record.id)
            )
            if record.type in ("source", "document")
            else False
        )
        is_plain = record.type in NODE_TYPES and not (
            is_later_copy or getattr(record, "replaces", None)
        )
        if record.id == claim or not is_plain:
            by_revision[entry.revision.number].append(entry)
    return by_revision
