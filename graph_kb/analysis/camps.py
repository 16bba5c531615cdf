"""A cluster's claims and evidence, split into the two camps that fit its citations best."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.algorithms.splitting import Split, Tie, split
from graph_kb.analysis.details import name_of
from graph_kb.analysis.questions.subsets import note
from graph_kb.counting.conflicts import lines_resting_on
from graph_kb.counting.standings import Cited, Tally, is_report, tally_screened
from graph_kb.counting.states import Assessment, ClaimAssessor
from graph_kb.model.actions import Contradiction
from graph_kb.model.counts import Counts
from graph_kb.model.verdict import Standing
from graph_kb.presentation.count_wording import lines_phrase, reports_phrase
from graph_kb.presentation.labels import label_of

_SOURCES_LISTED = 5
_NAMES = {1: "A", -1: "B"}
_SIGNS = {"supports": 1, "refutes": -1}
_IN_NO_CAMP = (
    "Among the claims' reports, but in no camp: {} that cannot count, as after a retraction."
)
_PLACED_BY_ORIGINS = (
    "The citations do not say how {} of these claims stand to each other, so reports that share an "
    "origin were put in one camp."
)


@dataclass(frozen=True, slots=True)
class CampReport:
    """A piece of evidence in a camp, and the claims of the cluster that it is cited on."""

    id: str
    # Its camp's name and its number there, such as "A3". The most widely cited comes first.
    mark: str
    label: str
    supports: Sequence[str]
    refutes: Sequence[str]
    # It is one of its camp's independent lines.
    counted: bool
    # It fits the other camp just as well, so it adds no line to the lower figure.
    torn: bool

    @property
    def claim_count(self) -> int:
        """The number of the cluster's claims that it is cited on."""
        return len({*self.supports, *self.refutes})


@dataclass(frozen=True, slots=True)
class CampSource:
    """A source, and how many of a camp's reports rest on it."""

    id: str
    label: str
    reports: int


@dataclass(frozen=True, slots=True)
class Camp:
    """Claims that stand together, and the live evidence that is for them or against the others.

    In `counts`, each piece of evidence is one report, however many claims it is cited on.
    """

    # "A" or "B". Camp A has the claim that the cluster is titled by.
    name: str
    # The most connected first.
    claims: Sequence[str]
    # Those of them that just one shared report or contradiction ties to the other claims.
    loosely_held: Sequence[str]
    counts: Counts
    reports: Sequence[CampReport]
    # The few that most of its reports rest on. One with a single report does not lead.
    sources: Sequence[CampSource]

    @property
    def summary(self) -> str:
        """Such as "12 reports, 3 independent lines"."""
        return f"{reports_phrase(self.counts)}, {lines_phrase(self.counts)}"


@dataclass(frozen=True, slots=True)
class Misfit:
    """A citation or a contradiction that goes against the camps. It may be mislabelled."""

    id: str
    claim: str
    # What `other` does to the claim: "supports", "refutes" or "contradicts".
    relation: str
    # The cited evidence, or the contradicting claim.
    other: str
    other_label: str
    reason: str


class Camps(NamedTuple):
    camps: Sequence[Camp]
    misfits: Sequence[Misfit]
    exact: bool
    notes: Sequence[str]


class _Link(NamedTuple):
    """A live citation, with the claim that it counts on, which may be a later form of its own."""

    claim: str
    cited: Cited

    @property
    def tie(self) -> Tie:
        citation = self.cited.citation
        return Tie(self.claim, citation.evidence, _SIGNS[citation.stance])

    def vote(self, sides: Mapping[str, int]) -> int:
        """The side that it would put its evidence on."""
        return sides[self.claim] * self.tie.sign


def find_camps(
    assessor: ClaimAssessor,
    claims: Mapping[str, Assessment],
    contradictions: Sequence[Contradiction],
    origins: Callable[[str], Iterable[str]],
) -> Camps:
    """Split these claims, of which the first goes to camp A.

    `origins` gives what a piece of evidence derives from or, for a root, may share with others.
    """
    links: dict[str, list[_Link]] = defaultdict(list)
    for claim, assessment in claims.items():
        for cited in assessment.live:
            links[cited.citation.evidence].append(_Link(claim, cited))
    ties = [link.tie for own in links.values() for link in own]
    ties += [Tie(each.claims[0], each.claims[1], -1) for each in contradictions]
    found = split([*claims, *links], ties)
    placed = _with_parts_aligned(found, links, origins)
    first = placed[next(iter(claims))]
    sides = {claim: placed[claim] * first for claim in claims}
    torn = set()
    for evidence, own in links.items():
        if not (pull := sum(link.vote(sides) for link in own)):
            torn.add(evidence)
            pull = max(own, key=lambda link: link.tie.sign).vote(sides)
        sides[evidence] = 1 if pull > 0 else -1
    loose = _loosely_held(links.values(), contradictions)
    camps = [_camp(assessor, side, claims, links, sides, torn, loose) for side in _NAMES]
    misfits = _misfits(assessor, links, contradictions, sides, torn)
    apart = sum(not claims.keys().isdisjoint(part) for part in found.parts)
    every = (
        c for each in claims.values() for s in (each.support, each.refutation) for c in s.cited
    )
    reports = {c.citation.evidence for c in every if is_report(assessor.facts, c)}
    notes = [
        *note(len(reports - links.keys()), "report", _IN_NO_CAMP),
        *note(len(torn), "report", "In neither camp's lower figure, for fitting both as well: {}."),
        *note(
            len(loose),
            "claim",
            "Placed by just one report or contradiction, which may be mislabelled: {}.",
        ),
        *note(apart * (apart > 1), "group", _PLACED_BY_ORIGINS),
    ]
    if len(claims) > 1:
        notes.insert(
            0, "A camp's lines are spread over the claims, and are not the support of any one."
        )
    if not found.exact:
        notes.append("The search was cut short, so another split may have fewer misfits.")
    elif misfits and len(claims) > 1:
        notes.append("No split has fewer misfits, but others may have as few.")
    return Camps(camps, misfits, found.exact, notes)


def _loosely_held(
    by_evidence: Iterable[Sequence[_Link]], contradictions: Iterable[Contradiction]
) -> set[str]:
    """The claims with one tie to the others. A mislabelled one would show as no misfit."""
    tied = [{link.claim for link in own} for own in by_evidence]
    tied += [set(each.claims) for each in contradictions]
    ties = Counter(claim for claims in tied if len(claims) > 1 for claim in claims)
    return {claim for claim, number in ties.items() if number == 1}


def _with_parts_aligned(
    found: Split, evidence: Collection[str], origins: Callable[[str], Iterable[str]]
) -> dict[str, int]:
    """Each node's side, with unconnected parts swapped so that evidence sides with its origins."""
    if len(found.parts) == 1:
        return found.sides
    part_of = {node: part[0] for part in found.parts for node in part}
    lineages = list(ancestors_first(evidence, origins))
    ties = (
        Tie(part_of.get(id, id), part_of.get(origin, origin), sign)
        for id in lineages
        for origin in origins(id)
        for sign in [found.sides.get(id, 1) * found.sides.get(origin, 1)]
    )
    nodes = (part_of.get(id, id) for id in (*part_of, *lineages))
    turns = split(nodes, (tie for tie in ties if tie.one != tie.other)).sides
    return {node: side * turns[part_of[node]] for node, side in found.sides.items()}


def _camp(
    assessor: ClaimAssessor,
    side: int,
    claims: Iterable[str],
    links: Mapping[str, Sequence[_Link]],
    sides: Mapping[str, int],
    torn: Collection[str],
    loose: Collection[str],
) -> Camp:
    own = [id for id in links if sides[id] == side]
    own.sort(key=lambda id: -len({link.claim for link in links[id]}))
    cited = [_weightiest(x.cited for x in links[id] if x.vote(sides) == side) for id in own]

    def count(some: Iterable[Cited]) -> Tally:
        return tally_screened(assessor.resolver, assessor.independence, list(some))

    whole = firm = count(cited)
    if any(id in torn for id in own):
        firm = count(each for each in cited if each.citation.evidence not in torn)
    lines = {each.citation.evidence for each in firm.cited if each.standing is Standing.COUNTED}
    counts = replace(
        whole.counts,
        independent=firm.counts.independent,
        exact=firm.counts.exact,
        independent_at_most=max(each.counts.independent_at_most for each in (whole, firm)),
    )

    def report(number: int, id: str) -> CampReport:
        supports, refutes = (
            list(dict.fromkeys(link.claim for link in links[id] if link.tie.sign == sign))
            for sign in (1, -1)
        )
        mark, label = f"{_NAMES[side]}{number}", name_of(assessor.facts, id)
        return CampReport(id, mark, label, supports, refutes, id in lines, id in torn)

    held = [claim for claim in claims if sides[claim] == side]
    reports = [report(number, id) for number, id in enumerate(own, 1)]
    loosely_held = [claim for claim in held if claim in loose]
    return Camp(_NAMES[side], held, loosely_held, counts, reports, _leading_sources(assessor, own))


def _weightiest(cited: Iterable[Cited]) -> Cited:
    """The citation that stands for one piece of evidence, as it was before its claim was counted.

    Evidence that is untraced on any claim is untraced in its camp.
    """
    best = max(cited, key=lambda c: (c.is_untraced, c.standing.eligible, c.standing.doubtful))
    if best.standing is not Standing.COUNTED:
        return best
    return best._replace(standing=Standing.UNTRACED if best.is_untraced else Standing.SHARED_ORIGIN)


def _leading_sources(assessor: ClaimAssessor, evidence: Sequence[str]) -> list[CampSource]:
    resting: dict[str, int] = defaultdict(int)
    for id, reports in lines_resting_on(evidence, assessor.facts.parents):
        for source in assessor.resolver.lineage(id).reading.all_sources:
            resting[assessor.independence.origins.named(source)[1]] |= reports
    leading = (id for id in resting if resting[id].bit_count() > 1)
    ranked = sorted(leading, key=lambda id: (-resting[id].bit_count(), id))[:_SOURCES_LISTED]
    record = assessor.facts.record
    return [CampSource(id, label_of(record(id)), resting[id].bit_count()) for id in ranked]


def _misfits(
    assessor: ClaimAssessor,
    links: Mapping[str, Sequence[_Link]],
    contradictions: Iterable[Contradiction],
    sides: Mapping[str, int],
    torn: Collection[str],
) -> list[Misfit]:
    """The citations whose evidence is most firmly in its camp come first."""
    ranked: list[tuple[int, Misfit]] = []
    for evidence, own in links.items():
        against = [link for link in own if link.vote(sides) != sides[evidence]]
        fitting, camp = len(own) - len(against), _NAMES[sides[evidence]]
        reason = f"{fitting:,} of this report's {len(own):,} citations put it in camp {camp}."
        if evidence in torn:
            reason = "This report is cited as often for one camp as for the other."
        for claim, cited in against:
            label = name_of(assessor.facts, evidence)
            misfit = Misfit(
                cited.citation.id, claim, cited.citation.stance, evidence, label, reason
            )
            ranked.append((len(against) - fitting, misfit))
    for each in contradictions:
        one, other = each.claims
        if sides[one] == sides[other]:
            reason = f"Their other links put both claims in camp {_NAMES[sides[one]]}."
            label = name_of(assessor.facts, other)
            ranked.append((0, Misfit(each.id, one, "contradicts", other, label, reason)))
    return [misfit for _, misfit in sorted(ranked, key=lambda pair: pair[0])]
