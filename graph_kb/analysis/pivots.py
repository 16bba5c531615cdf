"""What would settle most: the records and doubts that disputes turn on, and the close disputes."""

from collections.abc import Collection, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import NamedTuple

from graph_kb.analysis.details import name_of
from graph_kb.analysis.questions.subsets import COUNT_COLUMNS, count_cells, too_open_note
from graph_kb.analysis.suppositions import Disputes, PivotKind, Supposition
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.lead import Lead, is_tie, lead_of
from graph_kb.counting.standings import Tally
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.counts import Counts
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Standing
from graph_kb.presentation.count_wording import lead_phrase, lines_figure, lines_phrase
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.presentation.table import Table, Tabular, table_of
from graph_kb.text.phrases import clipped, counted

# Each trial counts claims again, so there are only so many for each pivot that is asked for.
_TRIALS_FOR_ONE = 5
_FEWEST_TRIALS = 100
_NOUNS = {
    PivotKind.LIKENESS: "likeness of",
    PivotKind.UNTRACED: "untraced report",
    PivotKind.UNCHECKED: "stance that an AI gave to",
}


@dataclass(frozen=True, slots=True)
class TurnedDispute:
    """A dispute that would end or change its lead, with its counts now and as they would be."""

    claim: str
    text: str
    support: Counts
    refutation: Counts
    support_after: Counts
    refutation_after: Counts
    # The claim would be contested no longer.
    ends: bool
    lead_after: Lead

    @property
    def change(self) -> str:
        """Such as "2 : 2 → 2 : 1, so the side for has more lines"."""
        before = _ratio(self.support, self.refutation)
        outcome = "the dispute ends" if self.ends else lead_phrase(self.lead_after)
        return f"{before} → {_ratio(self.support_after, self.refutation_after)}, so {outcome}"


@dataclass(frozen=True, slots=True)
class Pivot:
    """A source, a document or an open doubt, and the disputes that one step on it would turn."""

    kind: PivotKind
    # The record, and then any that are under the very same reports; or a likeness's two members;
    # or a side's untraced reports.
    records: Sequence[str]
    label: str
    # The step, such as "it is retracted".
    supposing: str
    turns: Sequence[TurnedDispute]

    @property
    def name(self) -> str:
        """Such as "The source “Ann Lee”"."""
        if self.kind is PivotKind.UNTRACED and len(self.records) > 1:
            return f"The {len(self.records):,} untraced reports {self.label}"
        label = self.label if self.kind is PivotKind.LIKENESS else quoted(self.label, 80)
        return f"The {_NOUNS.get(self.kind, self.kind)} {label}"

    @property
    def effect(self) -> str:
        """Such as "If it is retracted, 2 disputes end and the lead changes in 1."."""
        ended = sum(each.ends for each in self.turns)
        parts = [f"{counted(ended, 'dispute')} end{'s' * (ended == 1)}"] if ended else []
        if others := len(self.turns) - ended:
            parts.append(f"the lead changes in {others if ended else counted(others, 'dispute')}")
        return f"If {self.supposing}, {' and '.join(parts)}."


@dataclass(frozen=True, slots=True)
class CloseDispute:
    """A contested claim that is a tie, or that has only one denier."""

    claim: str
    text: str
    support: Counts
    refutation: Counts
    detail: str
    # The source, document or evidence that all its opposition rests on. None for a tie.
    denier: str | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Pivots(Tabular):
    """What some disputes turn on, with what turns the most first, and the close ones among them."""

    dispute_count: int
    pivots: Sequence[Pivot]
    ties: Sequence[CloseDispute]
    one_denier: Sequence[CloseDispute]
    notes: Sequence[str]

    def table(self) -> Table:
        """One row for each dispute that each pivot turns, and then one for each close dispute."""
        after = [f"{name}_after" for name in COUNT_COLUMNS]
        columns = (
            *("kind", "name", "supposing", "disputes_turned", "text", "detail", "claim", "records"),
            *(*COUNT_COLUMNS, *after, "ends", "lead_after"),
        )
        rows: list[Sequence[object]] = [
            (
                *(p.kind, p.label, p.supposing, len(p.turns), t.text, t.change, t.claim, p.records),
                *count_cells(t.support, t.refutation),
                *(*count_cells(t.support_after, t.refutation_after), t.ends, t.lead_after),
            )
            for p in self.pivots
            for t in p.turns
        ]
        rows += [
            (
                *(kind, None, None, None, c.text, c.detail, c.claim, c.denier),
                *(*count_cells(c.support, c.refutation), *[None] * (len(after) + 2)),
            )
            for kind, close in (("tie", self.ties), ("one_denier", self.one_denier))
            for c in close
        ]
        return table_of("pivots", columns, rows, self.notes)

    def summary(self) -> Table:
        """The same rows, in words."""
        rows = [
            ("" if number else f"{p.name}: {p.effect}", clipped(turn.text, 80), turn.change)
            for p in self.pivots
            for number, turn in enumerate(p.turns)
        ]
        rows += [
            (f"{kind}. {c.detail}", clipped(c.text, 80), _ratio(c.support, c.refutation))
            for kind, close in (("A tie", self.ties), ("One denier", self.one_denier))
            for c in close
        ]
        columns = ("Turns on", "Dispute", "Lines for : against")
        return table_of("pivots", columns, rows, self.notes, self.headline)

    @property
    def headline(self) -> str:
        """Such as "12 disputes: 3 tied, and 5 with one denier."."""
        close = f"{len(self.ties):,} tied, and {len(self.one_denier):,} with one denier"
        return f"{counted(self.dispute_count, 'dispute')}: {close}."


def _ratio(support: Counts, refutation: Counts) -> str:
    return " : ".join(lines_figure(side, short=True) for side in (support, refutation))


def load_disputes(context: ReadContext, claims: Collection[str]) -> Disputes:
    facts = facts_of_claims(context.view, claims, context.policy)
    return Disputes(ClaimAssessor(facts), list(claims))


def find_pivots(context: ReadContext, where: ClaimFilter, limit: int) -> Pivots:
    verdicts = context.view.find_claims(where, context.now, ClaimOrder.MOST_CITED)
    disputes = load_disputes(context, [id for id, each in verdicts.items() if each.contested])
    pivots, is_complete = strongest_pivots(context, disputes, limit)
    notes = [
        "A dispute is a contested claim. It turns if it ends, or if its lead changes. A side leads "
        "only if its lower figure of lines is above the other's upper figure."
    ]
    counts = ((each.verdict.support, each.verdict.refutation) for each in disputes.claims.values())
    notes += too_open_note(counts, "dispute")
    if len(pivots) == limit:
        notes.append(f"The list stops at {limit:,}.")
    if not is_complete:
        notes.append("The search was cut short, so something that is not listed may turn more.")
    ties = [
        _close(disputes, id, detail)
        for id, each in disputes.claims.items()
        if (detail := tie_detail(each.verdict.support, each.verdict.refutation))
    ]
    return Pivots(len(disputes.claims), pivots, ties, list(with_one_denier(disputes)), notes)


def tie_detail(support: Counts, refutation: Counts) -> str | None:
    return f"Each side has {lines_phrase(support)}." if is_tie(support, refutation) else None


def with_one_denier(disputes: Disputes) -> Iterator[CloseDispute]:
    """The claims that are contested only by reports that rest on one source, document or record."""
    for id, assessment in disputes.claims.items():
        evidence = sorted({citation.evidence for citation in assessment.opposing})
        if assessment.workflow.disputes or not evidence:
            continue
        resting = disputes.resting(evidence)
        common = [base for base, above in resting.items() if above.bit_count() == len(evidence)]
        sources = sorted(denier for kind, denier in common if kind == "source")
        # A paper by several authors is one denier, and none of them alone is.
        others = sorted(denier for _, denier in common if denier not in sources)
        alone = evidence if len(evidence) == 1 else []
        if found := sources if len(sources) == 1 else [*others, *alone, *sources]:
            name = quoted(name_of(disputes.facts, found[0]), 80)
            against = counted(len(assessment.opposing), "report")
            yield _close(disputes, id, f"Its opposition ({against}) rests on {name}.", found[0])


def _close(disputes: Disputes, id: str, detail: str, denier: str | None = None) -> CloseDispute:
    verdict, text = disputes.claims[id].verdict, label_of(disputes.facts.record(id))
    return CloseDispute(id, text, verdict.support, verdict.refutation, detail, denier)


def strongest_pivots(
    context: ReadContext, disputes: Disputes, limit: int, fewest: int = 1
) -> tuple[list[Pivot], bool]:
    """Those that turn the most disputes, and at least `fewest`; and whether none can be missing.

    Steps are tried in order of the disputes that they might turn, until none left could do better.
    """
    steps = []
    sides = {id: (_Side.of(a.support), _Side.of(a.refutation)) for id, a in disputes.claims.items()}
    doubts = *disputes.doubts(), *disputes.tracings(), *disputes.likenesses(context)
    for step in (*doubts, *disputes.retractions()):
        stop_if_asked()
        claims = [id for id, n in step.reach.items() if _may_turn(sides[id], n, adds=step.adds)]
        if len(claims) >= fewest:
            steps.append((sorted(claims), step))
    steps.sort(key=lambda pair: _rank(pair[1].kind, pair[0]))
    found: list[Pivot] = []
    for trials, (claims, step) in enumerate(steps):
        if len(found) == limit and (
            not found or _rank(found[-1].kind, found[-1].turns) <= _rank(step.kind, claims)
        ):
            break
        if trials == max(_FEWEST_TRIALS, _TRIALS_FOR_ONE * limit):
            return found, False
        if len(turns := list(_turns(context, disputes, step, claims))) >= fewest:
            found.append(Pivot(step.kind, step.records, step.label, step.supposing, turns))
            found = sorted(found, key=lambda pivot: _rank(pivot.kind, pivot.turns))[:limit]
    return found, True


def _rank(kind: PivotKind, disputes: Sized) -> tuple[int, bool]:
    """The most disputes first. Among equals, a doubt comes before a record that nobody doubts."""
    return -len(disputes), kind in (PivotKind.SOURCE, PivotKind.DOCUMENT)


class _Side(NamedTuple):
    counts: Counts
    # Its lines, without the one that stands for untraced reports.
    traced: int
    # The live reports that no AI gave, of which one is enough to contest a claim.
    contesting: int

    @classmethod
    def of(cls, side: Tally) -> "_Side":
        contesting = sum(
            c.standing.live and c.standing is not Standing.AI_OUTPUT for c in side.cited
        )
        return cls(side.counts, side.counts.independent if side.eligible() else 0, contesting)


def _may_turn(sides: Sequence[_Side], reach: Sequence[int], *, adds: bool) -> bool:
    """Whether a dispute could turn, if each report within reach were a line gained or lost."""
    if not adds and any(n and n >= side.contesting for side, n in zip(sides, reach, strict=True)):
        return True
    for (ours, theirs), (own, other) in ((sides, reach), (sides[::-1], reach[::-1])):
        least, most = ours.counts.independent, theirs.counts.independent_at_most
        if least > most:
            return not adds and least - own <= most
        if (ours.traced + own if adds else least + other) > most:
            return True
    return False


def _turns(
    context: ReadContext, disputes: Disputes, step: Supposition, claims: Sequence[str]
) -> Iterator[TurnedDispute]:
    """Record the step in memory, and count these claims again."""
    overlay = context.overlay(LOCAL_ADMIN)
    overlay.add(step.actions())
    assessor = ClaimAssessor(facts_of_claims(overlay, claims, context.policy))
    for id in claims:
        old, new = disputes.claims[id].verdict, assessor.assess(id).verdict
        before, after = (old.support, old.refutation), (new.support, new.refutation)
        if not new.contested or lead_of(*before) is not lead_of(*after):
            text = label_of(disputes.facts.record(id))
            yield TurnedDispute(id, text, *before, *after, not new.contested, lead_of(*after))
