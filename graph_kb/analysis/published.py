"""What was published between two dates, across claims, whenever it was imported."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from graph_kb.analysis.attributes import for_stores, matching_reports
from graph_kb.analysis.details import name_of
from graph_kb.analysis.questions.naming import sources_in_order
from graph_kb.analysis.questions.subsets import (
    COUNT_COLUMNS,
    ClaimReports,
    count_cells,
    note,
    summary_cells,
    summary_columns,
    unfit_note,
)
from graph_kb.counting.lead import Lead, lead_of
from graph_kb.errors import InputError, read_time
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation, Stance
from graph_kb.model.counts import Counts
from graph_kb.model.dates import read_period
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.count_wording import RANGE_NOTE, has_range
from graph_kb.presentation.labels import label_of
from graph_kb.presentation.table import Table, Tabular, table_of
from graph_kb.text.phrases import clipped, counted


@dataclass(frozen=True, slots=True)
class DatedReport:
    """A citation, with the date of its evidence."""

    citation: str
    evidence: str
    date: datetime
    stance: Stance
    sources: Sequence[str]
    text: str


@dataclass(frozen=True, slots=True)
class PublishedOn:
    """The reports on one claim between two dates, oldest first, and their counts made afresh."""

    claim: str
    text: str
    reports: Sequence[DatedReport]
    support: Counts
    refutation: Counts
    # Among all the dated reports before the first date, and all up to the last.
    lead_before: Lead
    lead_after: Lead

    @property
    def lead(self) -> str:
        """Such as "for", or "for → neither" if it changed."""
        return " → ".join(dict.fromkeys((self.lead_before, self.lead_after)))


@dataclass(frozen=True, slots=True, repr=False)
class Published(Tabular):
    """The claims with reports from `since` to `until`, both included; the most reported first."""

    since: datetime | None
    until: datetime | None
    claims: Sequence[PublishedOn]
    report_count: int
    notes: Sequence[str]

    def table(self) -> Table:
        """One row a report, oldest first, with its claim's counts between the dates."""
        columns = (
            *("date", "claim_text", "stance", "sources", "text", *COUNT_COLUMNS),
            *("lead_before", "lead_after", "claim", "citation", "evidence"),
        )
        listed = ((on, each) for on in self.claims for each in on.reports)
        rows = (
            (
                *(r.date.isoformat(), on.text, r.stance, r.sources, r.text),
                *count_cells(on.support, on.refutation),
                *(on.lead_before, on.lead_after, on.claim, r.citation, r.evidence),
            )
            for on, r in sorted(listed, key=lambda pair: pair[1].date)
        )
        return table_of("published", columns, rows, self.notes)

    def summary(self) -> Table:
        """One row a claim."""
        rows = (
            (clipped(each.text, 160), *summary_cells(each.support, each.refutation), each.lead)
            for each in self.claims
        )
        columns = ("Claim", *summary_columns("lines"), "Lead")
        return table_of("published", columns, rows, self.notes, self.headline)

    @property
    def headline(self) -> str:
        """Such as "237 reports on 58 claims, from 2014-10-20 to 2014-10-26."."""
        ends = [
            f"{word} {time.date()}" + ("" if time.time() == whole_day else f" {time:%H:%M} UTC")
            for word, time, whole_day in (
                ("from", self.since, datetime.min.time()),
                ("to" if self.since else "up to", self.until, datetime.max.time()),
            )
            if time
        ]
        found = f"{counted(self.report_count, 'report')} on {counted(len(self.claims), 'claim')}"
        return f"{found}, {' '.join(ends) or 'of any date'}."


def published_between(
    context: ReadContext,
    since: datetime | str | None,
    until: datetime | str | None,
    where: ClaimFilter,
) -> Published:
    first = None if since is None else read_time(since)
    last = None if until is None else _end_of(until)
    if first and last and last < first:
        raise InputError(f"{until} is before {since}; give the earlier date first.")
    found, undated, unfit = [], 0, 0
    claims = context.view.find_claims(for_stores(context, where), context.now)
    for reports in ClaimReports.load_each(context, claims):
        matching = matching_reports(reports.facts, reports.claim, reports.every, where)
        dated = [(date, each) for each in matching if (date := reports.date(each))]
        undated += len(matching) - len(dated)
        if each := _published_on(reports, dated, first, last):
            found.append(each)
            unfit += sum(reports.is_unfit(report.citation) for report in each.reports)
    found.sort(key=lambda each: (-len(each.reports), each.claim))
    stances = [report.stance for each in found for report in each.reports]
    notes = [
        *note(stances.count("neutral"), "neutral report", "Among them, on neither side: {}."),
        *note(undated, "undated report", "Left out: {}."),
        *unfit_note(unfit),
        f"The lead is that of all a claim's dated reports{' that match' * bool(where.attributes)}, "
        "before these dates and at their end. “Neither” means that no side is known to lead.",
    ]
    if any(has_range(each.support, each.refutation) for each in found):
        notes.append(RANGE_NOTE)
    return Published(first, last, found, len(stances), notes)


def _end_of(until: datetime | str) -> datetime:
    """The last instant of a written year, month, week, day or minute. A `datetime` is as it is."""
    time = read_time(until)
    return time if isinstance(until, datetime) else read_period(str(until))[1]


def _published_on(
    reports: ClaimReports,
    dated: Sequence[tuple[datetime, Citation]],
    first: datetime | None,
    last: datetime | None,
) -> PublishedOn | None:
    facts, lineage = reports.facts, reports.resolver.lineage
    up_to = [(date, each) for date, each in dated if not last or date <= last]
    if not (within := [(date, each) for date, each in up_to if not first or date >= first]):
        return None
    listed = [
        DatedReport(
            each.id,
            each.evidence,
            date,
            each.stance,
            list(map(label_of, sources_in_order(facts, lineage(each.evidence).reading))),
            name_of(facts, each.evidence),
        )
        for date, each in sorted(within, key=lambda pair: (pair[0], pair[1].id))
    ]
    return PublishedOn(
        reports.claim,
        label_of(facts.record(reports.claim)),
        listed,
        *reports.count(each for _, each in within),
        lead_of(*reports.count(each for date, each in up_to if first and date < first)),
        lead_of(*reports.count(each for _, each in up_to)),
    )
