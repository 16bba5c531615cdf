"""The answers to a researcher's questions about a claim."""

from datetime import datetime

import strawberry

from graph_kb import results
from graph_kb_api.graphql.types import enums, refs
from graph_kb_api.graphql.types.fields import about, field, read, record_at, records_at
from graph_kb_api.graphql.types.paging import Connection, Found, Paged

_NOTES = "What was left out, and which figures are bounds."


@strawberry.type(description="The counts of some of a side's reports, made afresh.")
class SubsetCount:
    report_count: int = read("reports", "The reports in the subset.")
    independent_count: int = read(
        "independent", "Its lines, or studies, with every open likeness shared."
    )
    independent_at_most: int = about("The same, if every open likeness were a coincidence.")
    exact: bool = about("If not, `independentCount` is a lower bound.")


@strawberry.type(description="The reports published up to the end of a year, as they stand today.")
class Year:
    year: int = about("The year.")
    support: SubsetCount = about("Those for.")
    refutation: SubsetCount = about("Those against.")


@strawberry.type(description="The reports published up to a period's end, as they stand today.")
class Period:
    start: datetime = about("When the period begins.")
    label: str = about('Such as "2014-10" or "2014-10-22 14:00", in UTC.')
    support: SubsetCount = about("Those for.")
    refutation: SubsetCount = about("Those against.")
    lead: results.Lead = about("The side that has more.")
    lead_changed: bool = about("Whether `lead` is not that of the period before.")


@strawberry.type(description="A claim's counts by the hour, day, week, month or year.")
class Chronology:
    scale: results.Scale = about("The length of its periods.")
    periods: list[Period] = about("Each period that has a report, in order.")
    leads: str = about("Which side led at first, and each time that this changed, in sentences.")
    notes: list[str] = about(_NOTES)


@strawberry.type(description="The reports that have one value. Subgroups need not add up.")
class Subgroup:
    value: str | None = about("Null for the reports that have none.")
    support: SubsetCount = about("Those for.")
    refutation: SubsetCount = about("Those against.")


@strawberry.type(description="A source or a study, and the claim's counts without it.")
class InfluentialOrigin(Found[results.InfluentialOrigin]):
    kind: str = read("found.kind", "source or study.")
    label: str = read("found.label", "Its name.")
    reports_for: int = read("found.reports_for", "The reports for that rest on it.")
    reports_against: int = read("found.reports_against", "The reports against that rest on it.")
    support_without: SubsetCount = read("found.support_without", "The other reports for.")
    refutation_without: SubsetCount = read("found.refutation_without", "The other reports against.")
    sources: list[refs.Source] = records_at(
        "found.sources", "The source, with those that are probably the same. Empty for a study."
    )


@strawberry.type(description="Sources to retract, and the counts that would be left.")
class Removal(Found[results.Removal]):
    size: int = read("found.size", "How many. Sources that are probably one count once.")
    exact: bool = read("found.exact", "If not, `size` is an upper bound.")
    support: SubsetCount = read("found.support", "The reports for that rest on none of them.")
    refutation: SubsetCount = read("found.refutation", "The same, against.")
    sources: list[refs.Source] = records_at(
        "found.sources", "One such set. Others of the same size may exist."
    )


@strawberry.type(description="The fewest sources whose retraction would undo a claim's support.")
class Fragility:
    to_none: Removal = about("Leaves no eligible support.")
    to_tie: Removal = about("Leaves no more lines for than against.")
    notes: list[str] = about(_NOTES)


@strawberry.type(description="How far two reviews include the same studies.")
class ReviewPair(Found[results.ReviewPair]):
    shared_count: int = read("found.shared_count", "The studies in both.")
    study_count: int = read("found.study_count", "The studies in either.")
    corrected_covered_area: float | None = read("found.corrected_covered_area", "From 0 to 1.")
    one: refs.Evidence = record_at("found.one", "The earlier review.")
    other: refs.Evidence = record_at("found.other", "The later review.")


@strawberry.type(description="How far a claim's reviews include the same studies.")
class Overlap(Found[results.Overlap]):
    review_count: int = read("found.review_count", "The cited evidence that has parents.")
    study_count: int = read("found.study_count", "Their distinct parents.")
    inclusion_count: int = read("found.inclusion_count", "The links between the two.")
    impossible_count: int = read("found.impossible_count", "The cells marked as impossible.")
    corrected_covered_area: float | None = read(
        "found.corrected_covered_area", "From 0 to 1; null if no study could be in two reviews."
    )
    notes: list[str] = read("found.notes", _NOTES)

    @field("Each two reviews, by their ids.")
    def pairs(self, page: Paged) -> Connection[ReviewPair]:
        return page.of(
            self.found.pairs, lambda pair: (pair.one, pair.other), ReviewPair.each(self.scope)
        )


@strawberry.type(description="A stance's documents, and the references that they receive.")
class StanceFlow:
    stance: enums.Stance = about("The stance.")
    document_count: int = about("The works cited on the claim that take it.")
    references_received: int = about("The references to them from the claim's other works.")


@strawberry.type(description="The works of one year that cite a retracted work.")
class CitingYear:
    year: int = about("The year of their publication.")
    before: int = about("Those published before the retraction.")
    after: int = about("Those published after it.")
    unclear: int = about("Those whose dates do not tell.")


@strawberry.type(description="The works that cite a document, before and after its retraction.")
class AfterRetraction:
    retracted_at: datetime | None = about("The publisher's date; null if none is known.")
    years: list[CitingYear] = about("Each year with a citing work.")
    undated: int = about("The citing works that have no date.")
    notes: list[str] = about(_NOTES)
