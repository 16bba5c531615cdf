"""Claims, and the disputes and clusters among them, counted within each value of an attribute."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from graph_kb.analysis.attributes import (
    claim_attributes,
    folded,
    for_stores,
    matching_reports,
    no_such_attribute,
    own_values,
    report_values,
    usual_spellings,
)
from graph_kb.analysis.cluster_index import cluster_index
from graph_kb.analysis.questions.subsets import ClaimReports, note, too_open_note
from graph_kb.counting.lead import Lead, is_level, is_too_open, lead_of
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation
from graph_kb.model.counts import Counts
from graph_kb.model.selection import ClaimFilter, ClusterLink
from graph_kb.presentation.table import Table, Tabular, table_of


@dataclass(frozen=True, slots=True)
class ClaimGroup:
    """The claims that have one value. None stands for those that have none."""

    value: str | None
    claims: Sequence[str]
    # How many of them are contested, and how many clusters those are in.
    disputes: int
    clusters: int
    # The disputes, by the side that has more lines among the reports that have the value.
    for_leads: int
    against_leads: int
    # The rest: those whose sides are known to have as many lines, and those whose ranges overlap.
    level: int
    too_open: int

    @property
    def figures(self) -> tuple[int, ...]:
        """The number of its claims, and then its other numbers in order."""
        leads = self.for_leads, self.against_leads, self.level, self.too_open
        return len(self.claims), self.disputes, self.clusters, *leads


@dataclass(frozen=True, slots=True, repr=False)
class ClaimGroups(Tabular):
    """A group for each value of an attribute, those with the most disputes first."""

    by: str
    groups: Sequence[ClaimGroup]
    # What these claims can be grouped by.
    choices: Sequence[str]
    notes: Sequence[str]

    def table(self) -> Table:
        """One row a value."""
        leads = ("for_leads", "against_leads", "level", "too_open")
        columns = ("value", "claims", "disputes", "clusters", *leads)
        rows = ((each.value, *each.figures) for each in self.groups)
        return table_of("groups", columns, rows, self.notes, attributes=["value"])

    def summary(self) -> Table:
        """The same, in words."""
        leads = ("For leads", "Against leads", "Level", "Too open to tell")
        rows = ((each.value or "(none)", *each.figures) for each in self.groups)
        columns = (self.by, "Claims", "Disputes", "Clusters", *leads)
        return table_of("groups", columns, rows, self.notes)


def group_claims(
    context: ReadContext, by: str, where: ClaimFilter, links: Collection[ClusterLink]
) -> ClaimGroups:
    verdicts = context.view.find_claims(for_stores(context, where), context.now)
    attributes = claim_attributes(context, verdicts)
    choices = sorted({name for own in attributes.values() for name in own})
    values = {claim: own.get(folded(by), set()) for claim, own in attributes.items()}
    usual = usual_spellings(value for own in values.values() for value in own)
    if not usual:
        return ClaimGroups(by, [], choices, [no_such_attribute(by, choices)])
    members: dict[str | None, list[str]] = defaultdict(list)
    several = 0
    for claim, own in values.items():
        spellings = {usual[value] for value in own}
        several += len(spellings) > 1
        for value in spellings or [None]:
            members[value].append(claim)
    index = cluster_index(context, frozenset(links))
    counts: dict[str | None, list[tuple[Counts, Counts]]] = defaultdict(list)
    valueless = 0
    contested = [id for id, each in verdicts.items() if each.contested]
    for reports in ClaimReports.load_each(context, contested):
        by_value = _reports_by_value(reports, folded(by), where, usual)
        valueless += len(by_value[None]) if values[reports.claim] else 0
        for value in {usual[each] for each in values[reports.claim]} or [None]:
            counts[value].append(reports.count(by_value[value]))

    def group(value: str | None) -> ClaimGroup:
        disputes = counts[value]
        leads = [lead_of(*sides) for sides in disputes]
        ahead = leads.count(Lead.FOR), leads.count(Lead.AGAINST)
        rest = (sum(test(*sides) for sides in disputes) for test in (is_level, is_too_open))
        clusters = len(index.holding(members[value]))
        return ClaimGroup(value, members[value], len(disputes), clusters, *ahead, *rest)

    groups = sorted(
        map(group, members), key=lambda g: (g.value is None, -g.disputes, -len(g.claims), g.value)
    )
    notes = [
        *note(several, "claim", "In several groups, since their reports have several values: {}."),
        *note(valueless, "report", "Without a value, and so in no group's leads: {}."),
        "A dispute is a contested claim. A side leads only if its lower figure of lines is above "
        "the other's upper figure. Where the attribute is the reports' own, a group's leads are "
        "counted from its reports alone.",
        *too_open_note((sides for own in counts.values() for sides in own), "dispute"),
    ]
    return ClaimGroups(by, groups, choices, notes)


def _reports_by_value(
    reports: ClaimReports, name: str, where: ClaimFilter, usual: Mapping[str, str]
) -> dict[str | None, list[Citation]]:
    """The matching reports, each under its claim's own value of the attribute, or else its own."""
    facts, claim = reports.facts, reports.claim
    own = own_values(facts, claim).get(name)
    found: dict[str | None, list[Citation]] = defaultdict(list)
    for each in matching_reports(facts, claim, reports.sided, where):
        values = own or report_values(facts, each).get(name, set())
        for value in {usual.get(value, value) for value in values} or [None]:
            found[value].append(each)
    return found
