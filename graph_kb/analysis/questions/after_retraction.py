"""The works that cite a retracted work, before and after its retraction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from graph_kb.analysis.citers import citers_of
from graph_kb.analysis.questions.subsets import note
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.notices import retracting_notice
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Retract
from graph_kb.model.content import Notice
from graph_kb.model.retractions import standing_retractions
from graph_kb.presentation.labels import label_of, on_date
from graph_kb.presentation.table import Table, Tabular, table_of
from graph_kb.text.phrases import counted

Period: TypeAlias = Literal["before", "after", "unclear", "undated"]


@dataclass(frozen=True, slots=True)
class Citer:
    """A work that cites the retracted one. It is `unclear` if the dates cannot be put in order."""

    id: str
    label: str
    published_at: datetime | None
    period: Period


@dataclass(frozen=True, slots=True)
class CitingYear:
    """The numbers of citing works that were published in one year."""

    year: int
    before: int
    after: int
    unclear: int


@dataclass(frozen=True, slots=True, repr=False)
class AfterRetraction(Tabular):
    """A work's direct citers, oldest first. `retracted_at` is the date that the publisher gave."""

    document: str
    retracted_at: datetime | None
    years: Sequence[CitingYear]
    undated: int
    citers: Sequence[Citer]
    notes: Sequence[str]

    def table(self) -> Table:
        """One row a year."""
        rows = ((each.year, each.before, each.after, each.unclear) for each in self.years)
        return table_of(
            "after retraction", ("year", "before", "after", "unclear"), rows, self.notes
        )

    def summary(self) -> Table:
        """The table, under the date of the retraction."""
        when = f"Retracted {on_date(self.retracted_at)}. " if self.retracted_at else ""
        headline = f"{when}Cited by {counted(len(self.citers), 'work')}."
        rows = ((str(year), *rest) for year, *rest in self.table().rows)
        columns = ("Year", "Before", "After", "Unclear")
        return table_of("after retraction", columns, rows, self.notes, headline)


def after_retraction(context: ReadContext, document: str) -> AfterRetraction:
    id = context.require(document, "document").record.id
    own = EvidenceResolver(context.facts([id]))
    is_retracted, retracted_at = _retraction(own, id)
    citing = citers_of(context, [id])
    resolver = EvidenceResolver(context.facts(citing))
    citers = []
    for work in set(map(resolver.identities.group_of, citing)):
        copies = resolver.identities.documents(work)
        date = min((each.published_at for each in copies if each.published_at), default=None)
        citers.append(Citer(copies[0].id, label_of(copies[0]), date, _period(date, retracted_at)))
    citers.sort(key=lambda each: (not each.published_at, each.published_at or 0, each.id))
    counts = Counter((c.published_at.year, c.period) for c in citers if c.published_at)
    years = [
        CitingYear(year, counts[year, "before"], counts[year, "after"], counts[year, "unclear"])
        for year in sorted({year for year, _ in counts})
    ]
    undated = len(citers) - counts.total()
    notes = ["Only citing works that are in the store are counted, approving or not."]
    if not is_retracted:
        notes.append("This work is not retracted, so no citer is before or after.")
    elif not retracted_at:
        notes.append("Its retraction has no date, so no citer is before or after.")
    else:
        unclear = sum(each.unclear for each in years)
        notes += note(unclear, "citing work", "Too near the retraction for the dates to tell: {}.")
    notes += note(undated, "undated citing work", "In no year: {}.")
    return AfterRetraction(id, retracted_at, years, undated, citers, notes)


def _retraction(resolver: EvidenceResolver, id: str) -> tuple[bool, datetime | None]:
    """Whether a work is retracted, and the earliest date that a publisher gave for that."""
    facts, work = resolver.facts, resolver.work(id)
    retracted = [each.id for each in work.versions if facts.is_retracted(each.id)]
    latest = [
        entry.record for each in retracted for entry in standing_retractions(facts.actions_on(each))
    ]
    if notice := retracting_notice(facts, work.notices):
        latest.append(facts.record(notice))
    dates = (each.issued_at for each in latest if isinstance(each, Retract | Notice))
    return work.retracted is not None, min(filter(None, dates), default=None)


def _period(published: datetime | None, retracted: datetime | None) -> Period:
    if published is None:
        return "undated"
    if retracted is None:
        return "unclear"
    # A year alone is stored as 1 January, and a month as its first day, so those say no more.
    known = min(3 if d.day > 1 else 2 if d.month > 1 else 1 for d in (published, retracted))
    ours, theirs = published.timetuple()[:known], retracted.timetuple()[:known]
    return "before" if ours < theirs else "after" if ours > theirs else "unclear"
