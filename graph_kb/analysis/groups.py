"""Claims, and the disputes and clusters among them, counted within each value of an attribute."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from graph_kb.analysis.attributes import claim_attributes, folded, usual_spellings
from graph_kb.analysis.cluster_index import cluster_index
from graph_kb.analysis.clusters import ClusterLink
from graph_kb.analysis.questions.subsets import note
from graph_kb.counting.lead import Lead, lead_of
from graph_kb.loading.context import ReadContext
from graph_kb.model.findings import excerpt
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.table import Table, Tabular, table_of

_MOST_NAMED = 20


@dataclass(frozen=True, slots=True)
class ClaimGroup:
    """The claims that have one value. None stands for those that have none."""

    value: str | None
    claims: Sequence[str]
    # How many of them are contested, and how many clusters those are in.
    disputes: int
    clusters: int
    # The disputes, by the side that has more lines.
    for_leads: int
    against_leads: int
    neither_leads: int

    @property
    def figures(self) -> tuple[int, ...]:
        """The number of its claims, and then its other numbers in order."""
        leads = self.for_leads, self.against_leads, self.neither_leads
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
        leads = (f"{lead}_leads" for lead in Lead)
        columns = ("value", "claims", "disputes", "clusters", *leads)
        rows = ((each.value, *each.figures) for each in self.groups)
        return table_of("groups", columns, rows, self.notes, attributes=["value"])

    def summary(self) -> Table:
        """The same, in words."""
        leads = (f"{lead.capitalize()} leads" for lead in Lead)
        rows = ((each.value or "(none)", *each.figures) for each in self.groups)
        columns = (self.by, "Claims", "Disputes", "Clusters", *leads)
        return table_of("groups", columns, rows, self.notes)


def group_claims(
    context: ReadContext, by: str, where: ClaimFilter, links: Collection[ClusterLink]
) -> ClaimGroups:
    verdicts = context.view.find_claims(where, context.now)
    attributes = claim_attributes(context, verdicts)
    choices = sorted({name for own in attributes.values() for name in own})
    values = {claim: own.get(folded(by), set()) for claim, own in attributes.items()}
    usual = usual_spellings(value for own in values.values() for value in own)
    if not usual:
        others = f"; try {', '.join(choices[:_MOST_NAMED])}" if choices else ""
        said = f"No claim or report here has the attribute {excerpt(by)}{others}."
        return ClaimGroups(by, [], choices, [said])
    members: dict[str | None, list[str]] = defaultdict(list)
    several = 0
    for claim, own in values.items():
        spellings = {usual[value] for value in own}
        several += len(spellings) > 1
        for value in spellings or [None]:
            members[value].append(claim)
    index = cluster_index(context, frozenset(links))

    def group(value: str | None) -> ClaimGroup:
        disputes = [verdicts[id] for id in members[value] if verdicts[id].contested]
        leads = Counter(lead_of(each.support, each.refutation) for each in disputes)
        clusters = len(index.holding(members[value]))
        return ClaimGroup(value, members[value], len(disputes), clusters, *(leads[x] for x in Lead))

    groups = sorted(
        map(group, members), key=lambda g: (g.value is None, -g.disputes, -len(g.claims), g.value)
    )
    notes = [
        *note(several, "claim", "In several groups, since their reports have several values: {}."),
        "A dispute is a contested claim. A side leads only if its lower figure of lines is above "
        "the other's upper figure.",
    ]
    return ClaimGroups(by, groups, choices, notes)
