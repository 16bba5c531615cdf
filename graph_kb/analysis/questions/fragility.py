"""The fewest sources whose retraction would leave a claim with no support, or with no lead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph_kb.algorithms.packing import members
from graph_kb.algorithms.removal import Choice, Group, few_to_tie, fewest_to_none, fewest_to_tie
from graph_kb.analysis.questions.authors import Authors, authors_under, resting_on
from graph_kb.analysis.questions.subsets import (
    COUNT_COLUMNS,
    ClaimReports,
    count_cells,
)
from graph_kb.counting.standings import Tally
from graph_kb.model.content import Citation
from graph_kb.model.counts import Counts
from graph_kb.presentation.count_wording import lines_figure
from graph_kb.presentation.labels import label_of
from graph_kb.presentation.table import Table, Tabular, table_of


@dataclass(frozen=True, slots=True)
class Removal:
    """Sources to retract, and the counts of the reports that would be left.

    Sources that are probably one add 1 to `size`. Unless it is `exact`, a smaller set may exist.
    """

    size: int
    exact: bool
    sources: Sequence[str]
    # One name for each of the `size` people or bodies.
    labels: Sequence[str]
    support: Counts
    refutation: Counts


@dataclass(frozen=True, slots=True, repr=False)
class Fragility(Tabular):
    """The fewest sources whose retraction would undo a claim's support.

    `to_none` leaves no eligible support; `to_tie` leaves no more lines for than against.
    """

    claim: str
    to_none: Removal
    to_tie: Removal
    notes: Sequence[str]

    def table(self) -> Table:
        """One row for each of the two questions."""
        left = (f"{column}_left" for column in COUNT_COLUMNS)
        rows = (
            (goal, r.size, r.exact, r.labels, r.sources, *count_cells(r.support, r.refutation))
            for goal, r in (("to_none", self.to_none), ("to_tie", self.to_tie))
        )
        columns = ("goal", "size", "exact", "names", "sources", *left)
        return table_of("fragility", columns, rows, self.notes)

    def summary(self) -> Table:
        """The sources to retract for each goal, and the lines that are left."""
        rows = (
            (
                *(goal, f"{r.size:,}" if r.exact else f"at most {r.size:,}"),
                *(lines_figure(side, short=True) for side in (r.support, r.refutation)),
                r.labels,
            )
            for goal, r in (("no support", self.to_none), ("no more for than against", self.to_tie))
        )
        columns = ("To leave", "Sources", "Lines for", "Lines against", "Retract")
        return table_of("fragility", columns, rows, self.notes)


def fragility(reports: ClaimReports) -> Fragility:
    sides = reports.assessment.support, reports.assessment.refutation
    authors = authors_under(reports, sorted({c.evidence for s in sides for c in s.lines()}))
    ours, theirs = (_lower_figure(reports, authors, side) for side in sides)
    lead = sides[0].counts.independent - sides[1].counts.independent
    # One untraced report is enough to keep a line, so those must go too.
    every = _groups(reports, authors, sides[0].lines()) if sides[0].untraced() else ours
    nothing_left = fewest_to_none(list(every))
    tie, steps = Choice(set(), True), reports.facts.policy.packing_steps
    if lead > 0:
        # Where a count was cut short no size is exact, so the search for the least may be spared.
        is_exact = all(side.counts.exact for side in sides)
        quick = None if is_exact else few_to_tie(ours, theirs, nothing_left.removals, lead, steps)
        tie = quick or fewest_to_tie(ours, theirs, lead, steps)
    # The solver does not know that untraced reports keep a line once the others have gone.
    is_sure = all(s.counts.exact and not (s.untraced() and s.eligible()) for s in sides)
    to_none = _removal(reports, authors, nothing_left)
    to_tie = _removal(reports, authors, Choice(tie.removals, tie.exact and is_sure))
    # The solver only proposes. The counting function has the last word.
    if to_tie.support.independent > to_tie.refutation.independent or to_tie.size > to_none.size:
        to_tie = _removal(reports, authors, Choice(nothing_left.removals, False))
    notes = ["Other sets of the same size may do the same."] if to_none.size else []
    if any(len(each.sources) > each.size for each in (to_none, to_tie)):
        notes.append("Sources that are one, or whose names are alike, go together and count once.")
    if to_none.support.independent:
        notes.append("Some reports have no known source, so retracting sources leaves a line.")
    if not (to_none.exact and to_tie.exact):
        notes.append("A size that is not exact is an upper bound: a smaller set may exist.")
    notes += reports.left_out((each.support, each.refutation) for each in (to_none, to_tie))
    return Fragility(reports.claim, to_none, to_tie, notes)


def _lower_figure(reports: ClaimReports, authors: Authors, side: Tally) -> list[Group]:
    """The eligible lines or, where there are none, the untraced ones as a single line."""
    groups = list(_groups(reports, authors, side.eligible() or side.untraced()))
    if side.eligible() or not groups:
        return groups
    removed_by = [line for group in groups for line in group.removed_by]
    return [Group(removed_by, [(1 << len(removed_by)) - 1])]


def _groups(reports: ClaimReports, authors: Authors, side: Sequence[Citation]) -> Iterator[Group]:
    """One side's lines as groups for the solver, each line with the authors who would remove it."""
    eligible = {citation.evidence for citation in side}
    for group in reports.assessor.independence.conflicts(eligible):
        removed_by: list[list[int]] = [[] for _ in group.lines]
        carried = resting_on(reports, group.lines, lambda id: authors.on(reports, id))
        for author, resting in carried.items():
            for line in members(resting):
                removed_by[line].append(author)
        yield Group(removed_by, group.cliques)


def _removal(reports: ClaimReports, authors: Authors, choice: Choice) -> Removal:
    chosen = [authors.sets[number] for number in choice.removals]
    sources = {id for each in chosen for id in each}
    evidence = sorted({citation.evidence for citation in reports.sided})

    def is_retracted(id: str) -> list[bool]:
        return [not sources.isdisjoint(reports.resolver.lineage(id).reading.all_sources)]

    gone = {evidence[n] for n in members(resting_on(reports, evidence, is_retracted)[True])}
    left = reports.count_where(lambda citation: citation.evidence not in gone)
    labels = [max((label_of(reports.facts.record(id)) for id in each), key=len) for each in chosen]
    exact = choice.exact and authors.complete
    return Removal(len(chosen), exact, sorted(sources), sorted(labels), *left)
