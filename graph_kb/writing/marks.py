"""What a store may note on its edges for people who query it directly. No verdict reads these."""

from collections.abc import Iterable, Iterator, Mapping

from graph_kb.counting.standings import Cited
from graph_kb.loading.facts import out_of_force
from graph_kb.model.actions import Redact, Reinstate, Retract
from graph_kb.model.graph import Edge, edges_of
from graph_kb.model.records import Record
from graph_kb.model.verdict import Standing
from graph_kb.store.protocol import View
from graph_kb.store.rows import chunks

# The records whose edges run between two others, and so outlive their retraction unmarked.
STATING_TYPES = ("amend", "contradiction", "reference", "transition")


def standings(
    claims: Iterable[tuple[str, Iterable[Cited]]],
) -> Iterator[tuple[str, Mapping[str, Standing]]]:
    """For each claim that has citations, the standing of each."""
    for claim, cited in claims:
        if found := {each.citation.id: each.standing for each in cited}:
            yield claim, found


def switched_by(records: Iterable[Record]) -> Iterator[str]:
    """The records that these may put into force or out of it."""
    for record in records:
        if isinstance(record, Retract | Reinstate | Redact):
            yield record.target
        elif getattr(record, "proposed", False):
            yield record.id


def retractions(view: View, ids: Iterable[str]) -> Iterator[tuple[Edge, bool]]:
    """The edges that these records state between others, and whether each is out of force."""
    for chunk in chunks(ids):
        stating = {id: e for id, e in view.entries(chunk).items() if e.record.type in STATING_TYPES}
        retracted = out_of_force(view, stating) if stating else set()
        for id, entry in stating.items():
            edges = edges_of(entry.record, entry.revision.number)
            yield from ((edge, id in retracted) for edge in edges if edge.source != id)
