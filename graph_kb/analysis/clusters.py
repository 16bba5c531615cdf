"""Contested claims, grouped by what ties them together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from graph_kb.algorithms.graphs import Partition, ancestors_first, marks_above
from graph_kb.algorithms.packing import members
from graph_kb.analysis.camps import Camp, Misfit, find_camps
from graph_kb.analysis.claims import AssessedClaim, with_records
from graph_kb.counting.lead import Lead, lead_of
from graph_kb.counting.standings import Tally
from graph_kb.counting.states import Assessment, ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.actions import Contradiction
from graph_kb.model.counts import Counts
from graph_kb.model.graph import COUNTED_EDGES
from graph_kb.model.selection import ClaimFilter, ClusterLink, ClusterOrder
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.labels import label_of
from graph_kb.text.phrases import counted

ANCHORS_LISTED = 5
# A contradiction joins claims, and a succession brings in what refuted an earlier form.
_TYING_ACTIONS = ("contradiction", "succession")


@dataclass(frozen=True, slots=True)
class Anchor:
    """A root, document or source, and the claims of a cluster that rest on it."""

    id: str
    label: str
    claims: Sequence[str]
    # Those whose support rests on it, and those whose opposition does. A claim may be in both.
    supports: Sequence[str] = ()
    refutes: Sequence[str] = ()

    @property
    def ties(self) -> str:
        """Such as "for 2 claims, against 1"."""
        if not self.supports:
            return f"against {counted(len(self.refutes), 'claim')}"
        against = f", against {len(self.refutes):,}" if self.refutes else ""
        return f"for {counted(len(self.supports), 'claim')}{against}"


@dataclass(frozen=True, slots=True)
class Cluster:
    """Contested claims that are tied together, under the id of the first.

    Read its `camps`. `support` and `refutation` are counted across claims that may point opposite
    ways, so they do not say which view has more behind it.
    """

    id: str
    claims: Sequence[AssessedClaim]
    support: Counts
    refutation: Counts
    contradictions: Sequence[Contradiction]
    evidence: Sequence[Anchor]
    documents: Sequence[Anchor]
    sources: Sequence[Anchor]
    # The text of its most connected claim, which is the first in camp A.
    title: str
    camps: Sequence[Camp]
    misfits: Sequence[Misfit]
    # Whether it is proven that no other two camps have fewer misfits.
    camps_exact: bool
    notes: Sequence[str]

    __repr__ = brief_repr

    @property
    def size(self) -> int:
        """The number of its claims."""
        return len(self.claims)

    @property
    def summary(self) -> str:
        """Which camp has more lines, in all and claim by claim, and how many misfits there are."""
        ahead = {Lead.FOR: "camp A has", Lead.AGAINST: "camp B has"}
        who = ahead.get(lead_of(*(c.counts for c in self.camps)), "neither camp is known to have")
        said = [f"In all, {who} more independent lines."]
        if self.size > 1:
            # A camp may have more lines only because it is cited on more claims.
            held = set(self.camps[0].claims)
            leads = Counter(
                lead_of(c.support, c.refutation)
                if c.id in held
                else lead_of(c.refutation, c.support)
                for c in self.claims
            )
            one, other, neither = (leads[each] for each in Lead)
            rest = f"; no lead is known on {neither:,}" if neither else ""
            said.append(f"Claim by claim, A leads on {one:,} and B on {other:,}{rest}.")
        misfits = counted(len(self.misfits), "misfit") if self.misfits else "no misfit"
        doubt = "" if self.camps_exact else ", and a better split may exist"
        return " ".join([*said, f"The camps have {misfits}{doubt}."])

    @property
    def sides(self) -> Sequence[Counts]:
        """What it is ranked by: its camps' counts or, for a single claim, that claim's own."""
        if self.size == 1:
            return self.support, self.refutation
        return [camp.counts for camp in self.camps]

    def position(self, order: ClusterOrder) -> tuple[int, str]:
        """Its place in a listing."""
        return _position(order, self.id, self.size, self.sides)


def _position(order: ClusterOrder, id: str, size: int, sides: Sequence[Counts]) -> tuple[int, str]:
    lines = [side.independent for side in sides]
    return -{"size": size, "evidence": sum(lines), "conflict": min(lines)}[order], id


@dataclass(slots=True)
class ClusterOutline:
    """Enough of a cluster to rank it. `whole` is filled in when it is first worked out."""

    claims: Sequence[str]
    sides: Sequence[Counts]
    # Its claims, and the bases through which another claim could join it.
    keys: Sequence[object]
    whole: Cluster | None = None

    @property
    def id(self) -> str:
        return self.claims[0]

    def position(self, order: ClusterOrder) -> tuple[int, str]:
        return _position(order, self.id, len(self.claims), self.sides)


def outline_lone_claims(context: ReadContext) -> tuple[list[ClusterOutline], set[str]]:
    """Outlines of the contested claims that are tied to no other, and the ids of the rest.

    This holds where only contradictions and evidence join claims.
    """
    view = context.view
    verdicts = view.find_claims(ClaimFilter(contested=True), context.now)
    cited = view.edges(verdicts, COUNTED_EDGES, "in")
    derived = view.walk({edge.source for edge in cited}, "DERIVED_FROM", "out")
    partition: Partition[str] = Partition()
    for edge in (*cited, *derived):
        partition.join(edge.target, edge.source)
    acted_on = view.edges(verdicts, ["TARGETS"], "in")
    actions = view.entries({edge.source for edge in acted_on})
    tied = {e.target for e in acted_on if actions[e.source].record.type in _TYING_ACTIONS}
    lone = []
    for group in partition.groups(
        {*verdicts, *(end for e in (*cited, *derived) for end in (e.source, e.target))}
    ):
        claim, *others = (id for id in group if id in verdicts)
        if not others and claim not in tied:
            keys = [claim, *((ClusterLink.EVIDENCE, id) for id in group if id != claim)]
            sides = verdicts[claim].support, verdicts[claim].refutation
            lone.append(ClusterOutline([claim], sides, keys))
    return lone, verdicts.keys() - {outline.id for outline in lone}


def find_clusters(
    context: ReadContext, links: Collection[ClusterLink], among: Collection[str] | None = None
) -> list[ClusterOutline]:
    verdicts = context.view.find_claims(ClaimFilter(ids=among, contested=True), context.now)
    if not verdicts:
        return []
    assessor = ClaimAssessor(facts_of_claims(context.view, verdicts, context.policy))
    claims = with_records(context, verdicts, assessor.facts)
    assessments = {id: assessor.assess(id) for id in claims}
    partition: Partition[object] = Partition()
    for one, other in _ties(assessor, assessments, links):
        partition.join(one, other)
    groups = (sorted(map(str, group)) for group in partition.groups(claims))
    return [_cluster(assessor, [claims[id] for id in ids], assessments, links) for ids in groups]


def _live(side: Tally) -> set[str]:
    return {citation.evidence for citation, standing, _ in side.cited if standing.live}


def _bases(assessor: ClaimAssessor, root: str) -> Iterator[tuple[ClusterLink, str]]:
    """The evidence, document and sources by which a root can tie two claims together."""
    reading, named = assessor.resolver.lineage(root).reading, assessor.independence.origins.named
    yield ClusterLink.EVIDENCE, root
    if reading.work:
        yield ClusterLink.DOCUMENT, named(reading.work.versions[0].id)[1]
    for source in reading.all_sources:
        yield ClusterLink.SOURCE, named(source)[1]


def _ties(
    assessor: ClaimAssessor, assessments: dict[str, Assessment], links: Collection[ClusterLink]
) -> Iterator[tuple[object, object]]:
    """The pairs to join: each claim to its evidence, and each root to its `_bases`."""
    parents = assessor.facts.parents
    cited = {claim: _live(a.support) | _live(a.refutation) for claim, a in assessments.items()}
    anchored: set[str] = set()
    for id in ancestors_first(sorted(set().union(*cited.values())), parents):
        ends: list[object] = [parent for parent in parents(id) if parent in anchored]
        if not parents(id):
            ends = [base for base in _bases(assessor, id) if base[0] in links]
        if ends:
            anchored.add(id)
        yield from ((id, end) for end in ends)
    for claim, assessment in assessments.items():
        yield from ((claim, evidence) for evidence in cited[claim] & anchored)
        if ClusterLink.CONTRADICTION in links:
            yield from ((claim, c.other_than(claim)) for c in _contradictions(assessment))


def _contradictions(assessment: Assessment) -> list[Contradiction]:
    return [cast(Contradiction, entry.record) for entry in assessment.workflow.contradictions]


def _cluster(
    assessor: ClaimAssessor,
    claims: list[AssessedClaim],
    by_id: dict[str, Assessment],
    links: Collection[ClusterLink],
) -> ClusterOutline:
    assessments = [by_id[claim.id] for claim in claims]
    cited: dict[str, int] = defaultdict(int)
    # Bit `n` stands for the support of claim `n`, and bit `size + n` for its opposition.
    size = len(claims)
    sides = [*(a.support for a in assessments), *(a.refutation for a in assessments)]
    for number, side in enumerate(sides):
        for evidence in _live(side):
            cited[evidence] |= 1 << number
    resting: dict[ClusterLink, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for id, marks in marks_above(cited, cited.__getitem__, assessor.facts.parents):
        if not assessor.facts.parents(id):
            for link, base in _bases(assessor, id):
                resting[link][base] |= marks

    def named(marks: int) -> list[str]:
        return [claims[n].id for n in members(marks)]

    def anchors(link: ClusterLink) -> list[Anchor]:
        split = {id: (marks & ~(-1 << size), marks >> size) for id, marks in resting[link].items()}
        ties = {id: (pro | con, pro, con) for id, (pro, con) in split.items()}
        ranked = sorted(ties, key=lambda id: (-ties[id][0].bit_count(), id))
        return [
            Anchor(id, label_of(assessor.facts.record(id)), *map(named, ties[id]))
            for id in ranked[:ANCHORS_LISTED]
        ]

    inside = {claim.id for claim in claims}
    found = {
        c.id: c for a in assessments for c in _contradictions(a) if inside.issuperset(c.claims)
    }
    contradictions = [found[id] for id in sorted(found)]
    shared = (marks for link in links for marks in resting[link].values())
    ranked = _most_connected_first(claims, shared, contradictions)

    def origins(id: str) -> Sequence[str]:
        if assessor.facts.entries[id].record.type != "evidence":
            return ()
        bases = (base for link, base in _bases(assessor, id) if link in links and base != id)
        return assessor.facts.parents(id) or list(bases)

    camps = find_camps(assessor, {c.id: by_id[c.id] for c in ranked}, contradictions, origins)
    cluster = Cluster(
        id=claims[0].id,
        claims=claims,
        support=_across(assessor, [assessment.support for assessment in assessments]),
        refutation=_across(assessor, [assessment.refutation for assessment in assessments]),
        contradictions=contradictions,
        evidence=anchors(ClusterLink.EVIDENCE),
        documents=anchors(ClusterLink.DOCUMENT),
        sources=anchors(ClusterLink.SOURCE),
        title=ranked[0].text,
        camps=camps.camps,
        misfits=camps.misfits,
        camps_exact=camps.exact,
        notes=camps.notes,
    )
    keys = [*inside, *((link, base) for link in links for base in resting[link])]
    return ClusterOutline([c.id for c in claims], cluster.sides, keys, cluster)


def _most_connected_first(
    claims: Sequence[AssessedClaim], shared: Iterable[int], contradictions: Iterable[Contradiction]
) -> list[AssessedClaim]:
    """By the claims that each is tied to directly, and then by its live citations.

    Each of `shared` has the sides that rest on one base, as bits.
    """
    size, numbers = len(claims), {claim.id: n for n, claim in enumerate(claims)}
    ties = {marks & ~(-1 << size) | marks >> size for marks in shared}
    ties.update(sum(1 << numbers[id] for id in each.claims) for each in contradictions)
    tied = [1 << n for n in range(size)]
    for tie in ties:
        for n in members(tie):
            tied[n] |= tie
    return sorted(
        claims,
        key=lambda c: (-tied[numbers[c.id]].bit_count(), -c.support.live - c.refutation.live),
    )


_ADDING_UP = (
    "citations",
    "live",
    "reports",
    "untraced",
    "notice_pending",
    "authorless",
    "unchecked",
)


def _across(assessor: ClaimAssessor, tallies: list[Tally]) -> Counts:
    if len(tallies) == 1:
        return tallies[0].counts
    cited = [each for tally in tallies for each in tally.cited]
    untraced = {each.citation.evidence for each in cited if each.is_untraced}
    eligible = {each.citation.evidence for each in cited if each.standing.eligible} - untraced
    pending = {each.citation.evidence for each in cited if each.is_pending}
    witness, exact, at_most, *_ = assessor.independence.witness(eligible, untraced, pending)
    sums = {name: sum(getattr(tally.counts, name) for tally in tallies) for name in _ADDING_UP}
    return Counts(independent=len(witness), exact=exact, independent_at_most=at_most, **sums)
