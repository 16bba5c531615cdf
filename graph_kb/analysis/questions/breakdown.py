"""A claim's counts within each value of an attribute."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.analysis.attributes import as_value, usual_spellings
from graph_kb.analysis.questions.subsets import (
    ClaimReports,
    count_cells,
    count_columns,
    note,
    summary_cells,
    summary_columns,
)
from graph_kb.counting.origins import CountUnit
from graph_kb.model.content import Citation
from graph_kb.model.counts import Counts
from graph_kb.model.findings import excerpt
from graph_kb.presentation.table import Table, Tabular, table_of

_KIND = "kind"
_MOST_NAMED = 20
_FEW_GROUPS = 12


@dataclass(frozen=True, slots=True)
class Subgroup:
    """The counts of the reports that have one value. None stands for those that have none."""

    value: str | None
    support: Counts
    refutation: Counts


@dataclass(frozen=True, slots=True, repr=False)
class Breakdown(Tabular):
    """Subgroups, the largest first. Each is counted afresh, so they need not add up."""

    claim: str
    by: str
    subgroups: Sequence[Subgroup]
    # What these reports can be broken down by.
    choices: Sequence[str]
    notes: Sequence[str]
    # What the `independent` figures count.
    unit: CountUnit = "lines"

    def table(self) -> Table:
        """One row a value."""
        rows = ((s.value, *count_cells(s.support, s.refutation)) for s in self.subgroups)
        return table_of(
            "breakdown",
            ("value", *count_columns(self.unit)),
            rows,
            self.notes,
            attributes=["value"],
        )

    def summary(self) -> Table:
        """Each value's reports, and its lines or studies."""
        rows = (
            (s.value or "(none)", *summary_cells(s.support, s.refutation)) for s in self.subgroups
        )
        return table_of("breakdown", (self.by, *summary_columns(self.unit)), rows, self.notes)


def breakdown(reports: ClaimReports, by: str | None) -> Breakdown:
    values = [(each, _values(reports, each)) for each in reports.sided]
    choices = sorted({name for _, own in values for name in own})
    by = _most_telling([own for _, own in values]) if by is None else by
    # Sheets spell one header in several cases, and each means the same column.
    spellings = [by, *(name for name in choices if name.casefold() == by.casefold())]
    groups: dict[str | None, list[Citation]] = defaultdict(list)
    chosen = [(c, next((own[n] for n in spellings if n in own), None)) for c, own in values]
    usual = usual_spellings(value for _, value in chosen if value is not None)
    for citation, value in chosen:
        groups[None if value is None else usual[value]].append(citation)
    order = sorted(groups, key=lambda value: (value is None, -len(groups[value]), value))
    subgroups = [Subgroup(value, *reports.count(groups[value])) for value in order]
    notes = note(len(groups.get(None, ())), "report", "Without a value, and counted apart: {}.")
    if order == [None]:
        others = f"; try {', '.join(choices[:_MOST_NAMED])}" if choices else ""
        notes = [f"No report has the attribute {excerpt(by)}{others}."]
    elif len(order) > 1:
        notes.append(
            f"Subgroups may share origins, so their {reports.unit} need not add up to the whole."
        )
    if others := ", ".join(sorted(excerpt(v) for v in usual if usual[v] != v)[:_MOST_NAMED]):
        notes.append(f"Joined to a value that differs only in case or spacing: {others}.")
    notes += reports.left_out((each.support, each.refutation) for each in subgroups)
    return Breakdown(reports.claim, by, subgroups, choices, notes, reports.unit)


def _most_telling(reports: Sequence[dict[str, str]]) -> str:
    """The field that divides the most reports into a few groups. `kind` wins a tie."""
    values: dict[str, list[str]] = defaultdict(list)
    for own in reports:
        for name, value in own.items():
            values[name].append(value.casefold())

    def rank(name: str) -> tuple[object, ...]:
        groups, having = len(set(values[name])), len(values[name])
        # A field with another value for each report, such as an id, groups nothing.
        is_few = groups <= _FEW_GROUPS and groups < having
        return groups == 1, not is_few, -having, name != _KIND, groups, name

    return min(values, key=rank, default=_KIND)


def _values(reports: ClaimReports, citation: Citation) -> dict[str, str]:
    document = reports.document(citation)
    values = {_KIND: document.kind} if document and document.kind else {}
    for name, value in reports.attributes(citation).items():
        values[name] = as_value(value)
    return values
