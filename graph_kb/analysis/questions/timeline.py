"""A claim's counts at the end of each period, from what had been published by then."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter

from graph_kb.analysis.periods import Scale, scale_for
from graph_kb.analysis.questions.breakdown import Subgroup
from graph_kb.analysis.questions.subsets import (
    ClaimReports,
    count_cells,
    count_columns,
    note,
    summary_cells,
    summary_columns,
)
from graph_kb.counting.lead import Lead, lead_of
from graph_kb.counting.origins import CountUnit
from graph_kb.counting.standings import Tally
from graph_kb.errors import InputError, check_choice
from graph_kb.model.content import Citation
from graph_kb.model.counts import Counts
from graph_kb.presentation.count_wording import lead_phrase
from graph_kb.presentation.table import Table, Tabular, table_of

# Each period takes a count. A scale that is chosen from the dates stays well below this.
_MOST_PERIODS = 1_000
_MOST_CHANGES_SAID = 6


@dataclass(frozen=True, slots=True)
class Year:
    """The counts of the reports published up to the end of a year, as they stand today."""

    year: int
    support: Counts
    refutation: Counts


@dataclass(frozen=True, slots=True)
class Period(Year):
    """The same for an hour, a day, a week, a month or a year. `year` is that of its `start`."""

    start: datetime
    # Such as "2014-10-22 14:00".
    label: str
    lead: Lead
    # Its `lead` is not that of the period before.
    lead_changed: bool


@dataclass(frozen=True, slots=True, repr=False)
class Timeline(Tabular):
    """Each period with a report for or against, in order. `undated` reports are in none of them.

    `years` has the same by year, whatever the `scale`.
    """

    claim: str
    years: Sequence[Year]
    undated: Subgroup
    notes: Sequence[str]
    # What the `independent` figures count.
    unit: CountUnit = "lines"
    scale: Scale = Scale.YEAR
    periods: Sequence[Period] = ()

    @property
    def leads(self) -> str:
        """Which side led at first, and each time that this changed, in sentences."""
        turns = [*self.periods[:1], *(each for each in self.periods if each.lead_changed)]
        hour = "the hour of " if self.scale is Scale.HOUR else ""
        said = [f"From {hour}{each.label}, {lead_phrase(each.lead, self.unit)}." for each in turns]
        if (unsaid := len(said) - _MOST_CHANGES_SAID) > 1:
            said[1 : 1 + unsaid] = [f"That changes {unsaid:,} times before the following."]
        return " ".join([*said, "That does not change."] if len(said) == 1 else said)

    def table(self) -> Table:
        """One row a period."""
        rows = (
            (p.year, *count_cells(p.support, p.refutation), p.label, p.lead, p.lead_changed)
            for p in self.periods
        )
        columns = ("year", *count_columns(self.unit), "period", "lead", "lead_changed")
        return table_of("timeline", columns, rows, self.notes)

    def summary(self) -> Table:
        """One row a period, and one for the undated reports."""
        rows = [
            (p.label, *summary_cells(p.support, p.refutation), "now " * p.lead_changed + p.lead)
            for p in self.periods
        ]
        if any(side.reports for side in (self.undated.support, self.undated.refutation)):
            rows += [("undated", *summary_cells(self.undated.support, self.undated.refutation), "")]
        columns = ("Up to the end of", *summary_columns(self.unit), "Lead")
        return table_of("timeline", columns, rows, self.notes, self.leads)


def timeline(reports: ClaimReports, scale: str | None = None) -> Timeline:
    dated = [(date, each) for each in reports.sided if (date := reports.date(each))]
    dated.sort(key=itemgetter(0))
    dates = [date for date, _ in dated]
    if scale is not None:
        check_choice(scale, list(Scale), "a scale of time")
    chosen = scale_for(dates) if scale is None else Scale(scale)

    def published_by(scale: Scale) -> dict[int, int]:
        """For each period with a report, how many there were at its end."""
        return {scale.number(date): so_far for so_far, date in enumerate(dates, 1)}

    if chosen is not Scale.YEAR and len(published_by(chosen)) > _MOST_PERIODS:
        raise InputError(
            f"These reports fall in over {_MOST_PERIODS:,} {chosen}s; choose a longer scale."
        )
    ends = {*published_by(chosen).values(), *published_by(Scale.YEAR).values()}
    counts = _counts_of_first(reports, [each for _, each in dated], ends)
    periods: list[Period] = []
    for number, so_far in published_by(chosen).items():
        start, lead = chosen.start(number), lead_of(*counts[so_far])
        changed = bool(periods) and lead is not periods[-1].lead
        periods.append(
            Period(start.year, *counts[so_far], start, chosen.label(start), lead, changed)
        )
    years = [Year(year, *counts[n]) for year, n in published_by(Scale.YEAR).items()]
    undated = Subgroup(None, *reports.count_where(lambda each: not reports.date(each)))
    vague = sum(map(chosen.is_too_fine_for, dates))
    notes = [
        *note(len(reports.sided) - len(dated), "undated report", f"In no {chosen}: {{}}."),
        *note(
            vague, "report", f"Perhaps placed too early, by a date that gives no {chosen}: {{}}."
        ),
        *(["Times are in UTC."] if chosen is Scale.HOUR else []),
        *reports.left_out((each.support, each.refutation) for each in periods),
    ]
    return Timeline(reports.claim, years, undated, notes, reports.unit, chosen, periods)


def _counts_of_first(
    reports: ClaimReports, citations: Sequence[Citation], numbers: Iterable[int]
) -> dict[int, tuple[Counts, Counts]]:
    """For each number, the counts of that many citations. Each count starts from the one before."""
    counts, sides = {}, list[Tally]()
    for number in sorted(numbers):
        sides = reports.tally(citations[:number], near=sides)
        counts[number] = sides[0].counts, sides[1].counts
    return counts
