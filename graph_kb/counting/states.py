"""A claim's verdict: its counts and its three states, from records and policy alone."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.independence import Independence
from graph_kb.counting.standings import Cited, Tally, tally
from graph_kb.counting.workflow import Workflow
from graph_kb.model.content import Citation, Claim, Source
from graph_kb.model.imported import dataset_of
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy, as_duration
from graph_kb.model.verdict import EpistemicState, Standing, Status, SupportDate, Verdict
from graph_kb.text.hedges import hedge_in

HYPOTHESIS = "hypothesis"
_FOREVER = datetime.max.replace(tzinfo=UTC)


class Assessment(NamedTuple):
    """A verdict, and what it rests on."""

    verdict: Verdict
    support: Tally
    refutation: Tally
    workflow: Workflow
    confirmations: list[Entry]
    opposing: list[Citation]

    @property
    def live(self) -> list[Cited]:
        """The live citations for it, and then those against."""
        return [
            each for each in (*self.support.cited, *self.refutation.cited) if each.standing.live
        ]


def keeps_its_kind(entry: Entry, claim: Claim) -> bool:
    """Hedged wording does not overrule a kind that a human gave."""
    return claim.kind is not None and entry.actor.kind == "human"


def with_disputes(verdict: Verdict, workflow: Workflow, policy: Policy) -> Verdict:
    """What `assess` gives for a claim that has gained open disputes, and has the same counts."""
    lapsed = workflow.has_lapsed(verdict.support.independent, policy)
    return replace(
        verdict,
        status=Status.CANDIDATE if lapsed else workflow.status,
        lapsed=lapsed,
        coherence=workflow.coherence,
        contested=not workflow.closed,
        earned=EpistemicState.DISPUTED,
        authoritative_until=None,
        stale_at=None,
    )


class ClaimAssessor:
    """Works out verdicts, sharing the work on evidence between the claims."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.resolver = EvidenceResolver(facts)
        self.independence = Independence(self.resolver)
        self._latest: tuple[str, Assessment] | None = None

    @cached_property
    def studies(self) -> Independence:
        """As `independence`, for studies. No verdict depends on it."""
        return Independence(self.resolver, "studies")

    def studies_among(self, citations: list[Citation]) -> Tally:
        """A tally of one stance whose `independent` figures are numbers of studies."""
        return tally(self.resolver, self.studies, citations)

    def assess(self, claim: str) -> Assessment:
        """The one function behind every verdict. Asking again about the latest claim is free."""
        if not self._latest or self._latest[0] != claim:
            self._latest = claim, self._assess(claim)
        return self._latest[1]

    def _assess(self, claim: str) -> Assessment:
        stop_if_asked()
        facts = self.facts
        support, refutation = self._tally(claim, "supports"), self._tally(claim, "refutes")
        workflow = self.resolver.workflows.of(claim)
        confirmations = facts.standing_actions_on(claim, "confirm")
        opposing = [
            cited.citation
            for cited in refutation.cited
            if cited.standing.live and cited.standing is not Standing.AI_OUTPUT
        ]
        kind, half_life = self._kind(claim)
        last_supported, support_date = self._last_supported(
            claim, support, confirmations, can_go_stale=bool(half_life)
        )
        has_dispute = bool(workflow.disputes)
        authoritative_until = stale_at = None
        if has_dispute or opposing:
            earned = EpistemicState.DISPUTED
        else:
            stale_at = last_supported + half_life if half_life else None
            if vouched := self._newest_authority(support):
                authoritative_until = vouched + half_life if half_life else _FOREVER
            if confirmations:
                earned = EpistemicState.HUMAN_CONFIRMED
            elif support.counts.independent >= facts.policy.corroborate_at:
                earned = EpistemicState.CORROBORATED
            else:
                earned = EpistemicState.ASSERTED
        is_split = bool(support.counts.live and opposing)
        lapsed = workflow.has_lapsed(support.counts.independent, facts.policy)
        verdict = Verdict(
            kind=kind,
            status=Status.CANDIDATE if lapsed else workflow.status,
            lapsed=lapsed,
            coherence=workflow.coherence,
            contested=not workflow.closed and (has_dispute or is_split),
            support=support.counts,
            refutation=refutation.counts,
            last_supported_at=last_supported,
            earned=earned,
            authoritative_until=authoritative_until,
            stale_at=stale_at,
            support_date=support_date,
            succeeded=facts.successor(claim) is not None,
        )
        return Assessment(verdict, support, refutation, workflow, confirmations, opposing)

    def _tally(self, claim: str, stance: str) -> Tally:
        facts = self.facts
        citations = [c for c in facts.citations_of(claim) if c.stance == stance]
        if stance == "refutes":
            # Editing a claim must not shed what others have cited against it.
            earlier = (c for id in facts.predecessors(claim) for c in facts.citations_of(id))
            citations += [c for c in earlier if c.stance == stance and not facts.is_retracted(c.id)]
        return tally(self.resolver, self.independence, citations)

    def _kind(self, id: str) -> tuple[str, timedelta | None]:
        facts, policy = self.facts, self.facts.policy
        claim = facts.get(id, Claim)
        kinds = [claim.kind or policy.default_kind]
        is_fixed = keeps_its_kind(facts.entries[id], claim) or facts.is_redacted(id)
        if not is_fixed and hedge_in(claim.text):
            kinds.append(HYPOTHESIS)
        half_lives = (as_duration(policy.half_life_days[kind]) for kind in kinds)
        return kinds[-1], min(filter(None, half_lives), default=None)

    def _last_supported(
        self, claim: str, support: Tally, confirmations: list[Entry], *, can_go_stale: bool
    ) -> tuple[datetime, SupportDate]:
        lineage = self.resolver.lineage
        eligible = [lineage(citation.evidence) for citation in support.lines()]
        confirmed = [confirmation.revision.time for confirmation in confirmations]
        # Undated evidence gives the date only where nothing else does, or it would be the newest.
        stated = [each.newest_stated for each in eligible if each.newest_stated] + confirmed
        if stated:
            observed = self._undated_observations(support) if can_go_stale else []
            if observed and max(observed) > max(stated):
                return max(observed), SupportDate.RECORDED
            return max(stated), SupportDate.STATED
        if dates := [each.newest_root for each in eligible] + confirmed:
            return max(dates), SupportDate.RECORDED
        recorded = self.facts.entries[claim].revision.time
        roots = (lineage(cited.citation.evidence).newest_root for cited in support.cited)
        return min(recorded, max(roots, default=recorded)), SupportDate.NONE

    def _undated_observations(self, support: Tally) -> list[datetime]:
        """When each was recorded. A document or a sheet's row is none, as it may be of any age."""
        own = (c for c in support.lines() if not dataset_of(c))
        return [
            each.newest_root
            for each in (self.resolver.lineage(citation.evidence) for citation in own)
            if each.direct and not each.newest_stated and not each.reading.work
        ]

    def _newest_authority(self, support: Tally) -> datetime | None:
        """The date of the newest first-hand record of a system of record that a curator cited."""
        facts, dates = self.facts, []
        for citation in support.eligible():
            lineage = self.resolver.lineage(citation.evidence)
            if lineage.direct and facts.entries[citation.id].actor.is_at_least("curator"):
                tiers = (facts.get(id, Source).tier for id in lineage.reading.sources)
                if "system_of_record" in tiers:
                    dates.append(lineage.newest_root)
        return max(dates, default=None)
