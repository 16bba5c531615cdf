"""Which stances the references between a claim's documents go to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from graph_kb.analysis.questions.subsets import ClaimReports, note
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import standing_edges
from graph_kb.model.content import Stance
from graph_kb.presentation.table import Table, Tabular, table_of
from graph_kb.text.phrases import counted

_STANCES: tuple[Stance, ...] = get_args(Stance)


@dataclass(frozen=True, slots=True)
class StanceFlow:
    """The documents of one stance, and the references that the claim's documents give them."""

    stance: Stance
    document_count: int
    references_received: int
    # The same references, by the stance of the document that cites.
    received_from: Mapping[Stance, int]


@dataclass(frozen=True, slots=True, repr=False)
class CitationFlow(Tabular):
    """The references between a claim's documents, by stance. A work's copies count once."""

    claim: str
    document_count: int
    reference_count: int
    stances: Sequence[StanceFlow]
    notes: Sequence[str]

    def table(self) -> Table:
        """One row a stance."""
        columns = ("stance", "documents", "references_received", *(f"from_{s}" for s in _STANCES))
        rows = (
            (
                each.stance,
                each.document_count,
                each.references_received,
                *each.received_from.values(),
            )
            for each in self.stances
        )
        return table_of("citation flow", columns, rows, self.notes)

    def summary(self) -> Table:
        """One row a side, under the totals."""
        sides = ("For", "Against", "Neutral")
        rows = [(side, *row[1:]) for side, row in zip(sides, self.table().rows, strict=True)]
        columns = (
            "Side",
            "Documents",
            "References received",
            "From those for",
            "From those against",
            "From neutral ones",
        )
        references = counted(self.reference_count, "reference")
        headline = f"{references} between {counted(self.document_count, 'document')}."
        return table_of("citation flow", columns, rows, self.notes, headline)


def citation_flow(context: ReadContext, reports: ClaimReports) -> CitationFlow:
    identities = reports.resolver.identities
    withdrawn = sum(map(reports.is_withdrawn, reports.every))
    documents = [(reports.evidence(each).document, each.stance) for each in reports.every]
    stances: dict[str, set[Stance]] = defaultdict(set)
    for document, stance in documents:
        if document:
            stances[identities.group_of(document)].add(stance)
    work_of = {id: work for work in stances for id in identities.members(work)}
    edges = standing_edges(context.view, context.view.edges(work_of, ["CITES"], "out"))
    stated = [(work_of[edge.source], edge.target) for edge in edges]
    for work in stances:
        for identifier in identities.cited_identifiers(work):
            stated += ((work, id) for id in identities.documents_with(identifier) or [identifier])
    references = {(work, work_of[id]) for work, id in stated if work_of.get(id, work) != work}
    outward = {(work, id) for work, id in stated if id not in work_of}
    between = Counter((a, b) for x, y in references for a in stances[x] for b in stances[y])
    flows = [
        StanceFlow(
            stance,
            sum(stance in own for own in stances.values()),
            sum(stance in stances[cited] for _, cited in references),
            {citing: between[citing, stance] for citing in _STANCES},
        )
        for stance in _STANCES
    ]
    mixed = sum(len(own) > 1 for own in stances.values())
    notes = [
        *([] if references else ["No reference between these documents is recorded."]),
        *note(mixed, "document", "Counted under each of their several stances: {}."),
        *note(sum(not id for id, _ in documents), "report", "Left out: {} with no document."),
        *note(withdrawn, "retracted report", "Kept, since they are still cited: {}."),
        *reports.retracted_note(),
        *note(len(outward), "reference", "Left out: {} to other works."),
    ]
    return CitationFlow(reports.claim, len(stances), len(references), flows, notes)
