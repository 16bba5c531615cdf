"""One row a source: whose work a claim's reports are, and whose they rest on."""

from collections import Counter, defaultdict
from dataclasses import replace

from graph_kb.algorithms.packing import members
from graph_kb.analysis.questions.authors import authors_under, resting_on
from graph_kb.analysis.questions.subsets import ClaimReports
from graph_kb.model.content import Source
from graph_kb.presentation.labels import label_of
from graph_kb.presentation.table import Table, attribute_columns, table_of

_STANCES = ("supports", "refutes", "neutral")
_COLUMNS = (
    *("name", "kind", "identifiers", "reports_for", "reports_against", "reports_neutral"),
    *("reports_resting_on_it", "retracted", "same_or_alike", "source"),
)


class _SourceTable(Table):
    def summary(self) -> Table:
        """Without the ids and attributes, which are for files."""
        whole, end = super().summary(), _COLUMNS.index("source")
        return replace(whole, columns=whole.columns[:end], rows=[row[:end] for row in whole.rows])


def source_table(reports: ClaimReports) -> Table:
    facts, lineage = reports.facts, reports.resolver.lineage
    own: dict[str, Counter[str]] = defaultdict(Counter)
    for citation in reports.every:
        for id in lineage(citation.evidence).reading.all_sources:
            own[id][citation.stance] += 1
    cited = Counter(citation.evidence for citation in reports.every)
    evidence = sorted(cited)
    above = resting_on(reports, evidence, lambda id: lineage(id).reading.all_sources)
    resting = {id: sum(cited[evidence[n]] for n in members(bits)) for id, bits in above.items()}
    authors = authors_under(reports, evidence)
    sources = [facts.get(id, Source) for id in resting]
    sources.sort(key=lambda s: (-own[s.id].total(), -resting[s.id], label_of(s), s.id))
    extra = attribute_columns((source.attributes for source in sources), _COLUMNS)

    def row(source: Source) -> tuple[object, ...]:
        id = source.id
        others = {other for n in authors.of_source[id] for other in authors.sets[n]} - {id}
        return (
            *(label_of(source), source.kind, sorted(reports.resolver.identities.identifiers(id))),
            *(own[id][stance] for stance in _STANCES),
            *(resting[id], facts.is_retracted(id)),
            *(sorted(label_of(facts.record(other)) for other in others), id),
            *map(source.attributes.get, extra),
        )

    columns = (*_COLUMNS, *extra.values())
    rows = table_of("sources", columns, map(row, sources)).rows
    return _SourceTable(
        "sources", columns, rows, reports.retracted_note(), attributes=[*extra.values()]
    )
