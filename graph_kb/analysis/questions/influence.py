"""The sources and studies behind the most reports, and a claim's counts without each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graph_kb.algorithms.packing import members
from graph_kb.analysis.questions.authors import authors_under, resting_on
from graph_kb.analysis.questions.subsets import (
    COUNT_COLUMNS,
    ClaimReports,
    count_cells,
    note,
)
from graph_kb.model.content import Citation
from graph_kb.model.counts import Counts
from graph_kb.presentation.count_wording import lines_figure
from graph_kb.presentation.labels import label_of, study_name
from graph_kb.presentation.table import Table, Tabular, table_of


@dataclass(frozen=True, slots=True)
class InfluentialOrigin:
    """A source or a study, the reports that rest on it, and the counts of the other reports."""

    kind: Literal["source", "study"]
    label: str
    # For a source: its id, with those of the sources that are probably the same.
    sources: Sequence[str]
    reports_for: int
    reports_against: int
    support_without: Counts
    refutation_without: Counts


@dataclass(frozen=True, slots=True, repr=False)
class Influence(Tabular):
    """The origins behind the most reports first. `support` and `refutation` are the claim's own."""

    claim: str
    support: Counts
    refutation: Counts
    origins: Sequence[InfluentialOrigin]
    notes: Sequence[str]

    def table(self) -> Table:
        """One row a source or study."""
        columns = ("kind", "name", "sources", "reports_for", "reports_against")
        rows = (
            (
                *(each.kind, each.label, each.sources, each.reports_for, each.reports_against),
                *count_cells(each.support_without, each.refutation_without),
            )
            for each in self.origins
        )
        without = (f"{column}_without" for column in COUNT_COLUMNS)
        return table_of("influence", (*columns, *without), rows, self.notes)

    def summary(self) -> Table:
        """Each source's or study's reports, and the lines without it."""

        def lines(*sides: Counts) -> str:
            return " : ".join(lines_figure(side, short=True) for side in sides)

        rows = (
            (
                *(each.label, each.kind, each.reports_for, each.reports_against),
                lines(each.support_without, each.refutation_without),
            )
            for each in self.origins
        )
        columns = ("Name", "Kind", "Reports for", "Reports against", "Lines without it")
        headline = f"Lines for : against, with everything: {lines(self.support, self.refutation)}"
        return table_of("influence", columns, rows, self.notes, headline)


class _Candidate(NamedTuple):
    kind: Literal["source", "study"]
    label: str
    sources: Sequence[str]
    # The cited evidence that rests on it, as bits.
    resting: int


def influence(reports: ClaimReports, limit: int) -> Influence:
    citing: dict[str, list[Citation]] = defaultdict(list)
    for citation in reports.sided:
        citing[citation.evidence].append(citation)
    evidence = sorted(citing)
    # Most evidence is cited once, so only the rest needs a look at each bit.
    repeated = sum(1 << n for n, id in enumerate(evidence) if len(citing[id]) > 1)

    def rank(each: _Candidate) -> tuple[object, ...]:
        extra = sum(len(citing[evidence[n]]) - 1 for n in members(each.resting & repeated))
        return -each.resting.bit_count() - extra, each.kind != "study", each.label, each.sources

    def without(each: _Candidate) -> InfluentialOrigin:
        gone = {evidence[n] for n in members(each.resting)}
        stances = [citation.stance for id in gone for citation in citing[id]]
        left = (citation for citation in reports.sided if citation.evidence not in gone)
        rest = (side.counts for side in reports.tally(left, near=reports.tallies))
        lost = stances.count("supports"), stances.count("refutes")
        return InfluentialOrigin(each.kind, each.label, each.sources, *lost, *rest)

    ranked = sorted(_candidates(reports, evidence), key=rank)
    origins = list(map(without, ranked[:limit]))
    unlisted = len(ranked) - len(origins)
    notes = [
        *note(unlisted, "source or study", "Not listed: {}.", "sources and studies"),
        "A report rests on its own sources and studies, and on those of all that it derives from.",
        *reports.left_out((each.support_without, each.refutation_without) for each in origins),
    ]
    whole = reports.assessment.verdict
    return Influence(reports.claim, whole.support, whole.refutation, origins, notes)


def _candidates(reports: ClaimReports, evidence: Sequence[str]) -> Iterator[_Candidate]:
    authors, origins = authors_under(reports, evidence), reports.assessor.independence.origins
    for number, resting in resting_on(reports, evidence, lambda e: authors.on(reports, e)).items():
        ids = authors.sets[number]
        names = dict.fromkeys(label_of(reports.facts.record(id)) for id in ids)
        yield _Candidate("source", " / ".join(names), ids, resting)
    studies = resting_on(
        reports, evidence, lambda e: (o for o in origins.of(e) if o[0] == "context")
    )
    for study, resting in studies.items():
        yield _Candidate("study", study_name(origins.as_written(study)[1]), (), resting)
