"""A claim's verdict: its counts and its three states, from records and policy alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.evidence import EvidenceResolver, LineageSummary
from graph_kb.counting.facts import Facts
from graph_kb.counting.independence import Independence
from graph_kb.counting.standings import Cited, Tally, tally, uncounted
from graph_kb.counting.workflow import Workflow
from graph_kb.model.content import Citation, Claim, Source
from graph_kb.model.counts import NO_COUNTS, Counts
from graph_kb.model.imported import dataset_of
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy, as_duration
from graph_kb.model.verdict import EpistemicState, Standing, Status, SupportDate, Verdict
from graph_kb.text.hedges import hedge_in

HYPOTHESIS = "hypothesis"
STANCES = ("supports", "refutes")
_FOREVER = datetime.max.replace(tzinfo=UTC)


class SupportDates(NamedTuple):
    """The newest date of each kind among some citations."""

    # Of those that give a line: the date that a root states, and that date or else when it was
    # recorded. Then when an undated observation was recorded.
    stated: datetime | None = None
    root: datetime | None = None
    observation: datetime | None = None
    # Of a first-hand record of a system of record that a curator cited.
    authority: datetime | None = None
    # As `root`, whether or not the citation can count.
    cited_root: datetime | None = None


class SideSummary(NamedTuple):
    """All that a verdict takes from the citations of one stance."""

    counts: Counts
    # Whether one is live and no AI's output, and so would dispute a claim that it is against.
    is_opposing: bool
    dates: SupportDates = SupportDates()


_NOTHING_CITED = SideSummary(NO_COUNTS, False)


class Assessment(NamedTuple):
    """A verdict, and what it rests on."""

    verdict: Verdict
    support: Tally
    refutation: Tally
    workflow: Workflow
    confirmations: list[Entry]
    opposing: list[Citation]

    @property
    def cited(self) -> Iterator[Cited]:
        """Every citation for it, and then those against."""
        return chain(self.support.with_repeats, self.refutation.with_repeats)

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
        support, refutation = (self.tally(claim, self.citations(claim, each)) for each in STANCES)
        opposing = _opposing(refutation)
        against = SideSummary(refutation.counts, bool(opposing))
        verdict = self.verdict(claim, self.summary_of(support), against)
        confirmations = self.facts.standing_actions_on(claim, "confirm")
        workflow = self.resolver.workflows.of(claim)
        return Assessment(verdict, support, refutation, workflow, confirmations, opposing)

    def citations(self, claim: str, stance: str) -> list[Citation]:
        """Editing a claim must not shed what others have cited against its earlier forms."""
        forms = (claim, *self.facts.predecessors(claim)) if stance == "refutes" else (claim,)
        return [c for id in forms for c in self.facts.citations_of(id) if c.stance == stance]

    def tally(self, claim: str, citations: list[Citation]) -> Tally:
        """Count some or all of a claim's `citations` of one stance."""
        return tally(self.resolver, self.independence, self._own(claim, citations))

    def uncounted(self, claim: str, stance: str) -> Tally:
        """One side's citations and their standings, for a question that needs no lines."""
        return uncounted(self.resolver, self._own(claim, self.citations(claim, stance)))

    def _own(self, claim: str, citations: list[Citation]) -> list[Citation]:
        return [c for c in citations if c.claim == claim or not self.facts.is_retracted(c.id)]

    def summary_of(self, side: Tally) -> SideSummary:
        if not side.cited:
            return _NOTHING_CITED
        lineage = self.resolver.lineage
        lines = [(citation, lineage(citation.evidence)) for citation in side.lines()]
        dates = SupportDates(
            stated=_newest(each.newest_stated for _, each in lines),
            root=_newest(each.newest_root for _, each in lines),
            observation=_newest(each.newest_root for c, each in lines if _is_observation(c, each)),
            authority=_newest(self._dates_of_authority(side)),
            cited_root=_newest(lineage(each.citation.evidence).newest_root for each in side.cited),
        )
        return SideSummary(side.counts, bool(_opposing(side)), dates)

    def verdict(self, claim: str, support: SideSummary, refutation: SideSummary) -> Verdict:
        """A claim's states, from its two sides and the actions on it."""
        facts, workflow = self.facts, self.resolver.workflows.of(claim)
        confirmed = _newest(e.revision.time for e in facts.standing_actions_on(claim, "confirm"))
        kind, half_life = self._kind(claim)
        last_supported, support_date = self._last_supported(
            claim, support.dates, confirmed, can_go_stale=bool(half_life)
        )
        has_dispute = bool(workflow.disputes)
        authoritative_until = stale_at = None
        if has_dispute or refutation.is_opposing:
            earned = EpistemicState.DISPUTED
        else:
            stale_at = last_supported + half_life if half_life else None
            if vouched := support.dates.authority:
                authoritative_until = vouched + half_life if half_life else _FOREVER
            if confirmed:
                earned = EpistemicState.HUMAN_CONFIRMED
            elif support.counts.independent >= facts.policy.corroborate_at:
                earned = EpistemicState.CORROBORATED
            else:
                earned = EpistemicState.ASSERTED
        is_split = bool(support.counts.live and refutation.is_opposing)
        lapsed = workflow.has_lapsed(support.counts.independent, facts.policy)
        return Verdict(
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
        self, claim: str, dates: SupportDates, confirmed: datetime | None, *, can_go_stale: bool
    ) -> tuple[datetime, SupportDate]:
        # Undated evidence gives the date only where nothing else does, or it would be the newest.
        if stated := _newest((dates.stated, confirmed)):
            if can_go_stale and dates.observation and dates.observation > stated:
                return dates.observation, SupportDate.RECORDED
            return stated, SupportDate.STATED
        if dates.root:
            return dates.root, SupportDate.RECORDED
        recorded = self.facts.entries[claim].revision.time
        return min(recorded, dates.cited_root or recorded), SupportDate.NONE

    def _dates_of_authority(self, support: Tally) -> Iterator[datetime]:
        facts = self.facts
        for citation in support.eligible():
            lineage = self.resolver.lineage(citation.evidence)
            if lineage.direct and facts.entries[citation.id].actor.is_at_least("curator"):
                tiers = (facts.get(id, Source).tier for id in lineage.reading.sources)
                if "system_of_record" in tiers:
                    yield lineage.newest_root


def _newest(dates: Iterable[datetime | None]) -> datetime | None:
    return max(filter(None, dates), default=None)


def _is_observation(citation: Citation, lineage: LineageSummary) -> bool:
    """Whether it is undated and new when recorded. A document or a row may be of any age."""
    is_undated = lineage.direct and not lineage.newest_stated
    return is_undated and not lineage.reading.work and not dataset_of(citation)


def _opposing(side: Tally) -> list[Citation]:
    live = (each for each in side.cited if each.standing.live)
    return [each.citation for each in live if each.standing is not Standing.AI_OUTPUT]
