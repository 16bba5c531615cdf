"""Single steps that might turn a dispute: a retraction, or the end of an open doubt."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum, auto
from functools import partial
from typing import NamedTuple, TypeAlias

from graph_kb.algorithms.packing import members
from graph_kb.analysis.details import name_of
from graph_kb.analysis.likenesses import named_in_brief, open_likenesses_of
from graph_kb.counting.conflicts import lines_resting_on
from graph_kb.counting.standings import Cited
from graph_kb.counting.states import Assessment, ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Acceptance, Amend, Reinstate, Retract
from graph_kb.model.records import Record, parse_record
from graph_kb.model.verdict import Standing
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.writing.settling import Settlement, settling_actions

# For each claim, the most reports for it and against it that a step bears on.
Reach: TypeAlias = Mapping[str, Sequence[int]]


class PivotKind(StrEnum):
    """What disputes turn on: a record that might be retracted, or a kind of open doubt."""

    SOURCE = auto()
    DOCUMENT = auto()
    NOTICE = auto()
    LIKENESS = auto()
    UNTRACED = auto()
    UNCHECKED = auto()


# For a doubt that awaits a decision: the one that may add a line, and the one that may take one.
_DECISIONS = {
    Standing.NOTICE_PENDING: (
        PivotKind.NOTICE,
        ("the notice is declined", Retract),
        ("the notice is accepted", Reinstate),
    ),
    Standing.UNCHECKED: (
        PivotKind.UNCHECKED,
        ("the stance is accepted", Acceptance),
        ("the citation is retracted", Retract),
    ),
}


class Supposition(NamedTuple):
    """Actions that might be recorded, and that either add lines or take them away."""

    kind: PivotKind
    records: Sequence[str]
    label: str
    supposing: str
    reach: Reach
    adds: bool
    actions: Callable[[], Sequence[Record]]


class Disputes:
    """Contested claims, with the sources and documents under their live citations."""

    def __init__(self, assessor: ClaimAssessor, claims: Sequence[str]) -> None:
        self.assessor, self.facts = assessor, assessor.facts
        self.claims: dict[str, Assessment] = {id: assessor.assess(id) for id in claims}
        self._cited: dict[str, list[tuple[str, Cited]]] = defaultdict(list)
        for claim, assessment in self.claims.items():
            for cited in assessment.live:
                self._cited[cited.citation.evidence].append((claim, cited))

    def resting(self, evidence: Sequence[str]) -> dict[tuple[str, str], int]:
        """For each source and document in these lineages, the evidence above it, as bits."""
        found: dict[tuple[str, str], int] = defaultdict(int)
        named = self.assessor.independence.origins.named
        for id, above in lines_resting_on(evidence, self.facts.parents):
            reading = self.assessor.resolver.lineage(id).reading
            for base in (*reading.all_sources, *filter(None, [reading.record.document])):
                found[named(base)] |= above
        return found

    def retractions(self) -> Iterator[Supposition]:
        """One for each source or document. Those under the very same reports are one step."""
        carried: dict[tuple[str, str], set[str]] = defaultdict(set)
        for assessment in self.claims.values():
            evidence = sorted({each.citation.evidence for each in assessment.live})
            for base, above in self.resting(evidence).items():
                carried[base].update(evidence[n] for n in members(above))
        alike: dict[frozenset[str], list[tuple[str, str]]] = defaultdict(list)
        for base in sorted(carried):
            alike[frozenset(carried[base])].append(base)
        for above_it, bases in alike.items():
            # Documents sort first, so a paper is named for its authors, unless it has only one.
            sources = [base for base in bases if base[0] == "source"]
            kind, id = sources[0] if len(sources) == 1 else bases[0]
            records = [id, *(other for _, other in bases if other != id)]
            reach = _reach([each for e in above_it for each in self._cited[e]])
            label, retract = name_of(self.facts, id), partial(_action, Retract, target=id)
            yield Supposition(
                PivotKind(kind), records, label, "it is retracted", reach, False, retract
            )

    def doubts(self) -> Iterator[Supposition]:
        """Accepting and declining each pending notice, and each stance that an AI chose."""
        held: dict[tuple[Standing, str], list[tuple[str, Cited]]] = defaultdict(list)
        for claim, cited in (each for own in self._cited.values() for each in own):
            if cited.cause and cited.is_pending:
                held[cited.standing, cited.cause].append((claim, cited))
        for (doubt, id), own in sorted(held.items()):
            is_stance = doubt is Standing.UNCHECKED
            label = name_of(self.facts, own[0][1].citation.evidence if is_stance else id)
            reach = _reach(own)
            kind, adding, removing = _DECISIONS[doubt]
            for adds, (said, action) in ((True, adding), (False, removing)):
                decide = partial(_action, action, target=id)
                yield Supposition(kind, [id], label, said, reach, adds, decide)

    def tracings(self) -> Iterator[Supposition]:
        """Tracing as own reporting all a side's untraced reports, or one that claims share."""
        held: dict[str, list[tuple[str, Cited]]] = defaultdict(list)
        sides: dict[tuple[str, str], set[str]] = defaultdict(set)
        for claim, cited in (each for own in self._cited.values() for each in own):
            if cited.cause and cited.is_untraced and self._sources(cited.cause):
                held[cited.cause].append((claim, cited))
                sides[claim, cited.citation.stance].add(cited.cause)
        together = {tuple(sorted(ids)): side for side, ids in sorted(sides.items())}
        shared = {(id,) for id, own in held.items() if len({claim for claim, _ in own}) > 1}
        for ids in sorted(shared.union(together)):
            if len(ids) == 1:
                label, source = name_of(self.facts, ids[0]), self._sources(ids[0])[0]
                said = f"it is the own reporting of {label_of(self.facts.record(source))}"
            else:
                claim, stance = together[ids]
                side = "for" if stance == "supports" else "against"
                label = f"{side} {quoted(label_of(self.facts.record(claim)), 80)}"
                said = "each is its source's own reporting"
            reach = _reach([each for id in ids for each in held[id]])
            trace = partial(self._as_own_reporting, ids)
            yield Supposition(PivotKind.UNTRACED, list(ids), label, said, reach, True, trace)

    def _sources(self, evidence: str) -> Sequence[str]:
        return self.assessor.resolver.lineage(evidence).reading.sources

    def _as_own_reporting(self, reports: Sequence[str]) -> list[Record]:
        return [
            amendment
            for n, id in enumerate(reports)
            for amendment in _action(Amend, n, target=id, rests_on=self._sources(id))
        ]

    def likenesses(self, context: ReadContext) -> Iterator[Supposition]:
        """Settling each likeness that makes a count a range, as distinct and as the same."""
        ranged = [
            id
            for id, each in self.claims.items()
            for sides in [(each.support.counts, each.refutation.counts)]
            if any(side.independent < side.independent_at_most for side in sides)
        ]
        for each in open_likenesses_of(self.assessor, ranged):
            label = named_in_brief(each.labels, 60)
            # Of the lines that it joins, one is counted either way.
            most = len(each.members) - 1
            reach = dict.fromkeys(each.claims, (most, most))
            for same, said in ((False, "they are separate"), (True, "they are one origin")):
                settle = partial(_settling, context, each.settled(same=same))
                yield Supposition(
                    PivotKind.LIKENESS, each.members, label, said, reach, not same, settle
                )


def _reach(cited: Sequence[tuple[str, Cited]]) -> Reach:
    reach: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for claim, each in cited:
        reach[claim][each.citation.stance == "refutes"] += 1
    return reach


def _action(type: Callable[..., Record], number: int = 0, **fields: object) -> list[Record]:
    return [type(id=f"auto:what-if:step-{number}", reason="What if", **fields)]


def _settling(context: ReadContext, settlement: Settlement) -> list[Record]:
    return [parse_record(each.value) for each in settling_actions(context, [settlement], "What if")]
