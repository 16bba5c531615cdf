"""The rows that `--csv` and `--output` give for results that are not tables themselves."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from graph_kb.model.counts import NO_COUNTS
from graph_kb.presentation.table import Table, table_of
from graph_kb_api.cli.claim_text import describe_causes, describe_change

if TYPE_CHECKING:
    from graph_kb import Snapshot
    from graph_kb.results import AssessedClaim, ClaimChange, Edge, Event, Lineage, Suggestion

_STATES = ("status", "epistemic_state", "coherence")
_COUNTS = ("reports", "independent", "independent_at_most")
_SIDES = ("support", "refutation")
_VERDICT = (*_STATES, *(f"{side}_{count}" for side in _SIDES for count in _COUNTS))


def fields_table(name: str, items: Iterable[object], *fields: str) -> Table:
    """One row for each item, with a column for each of these fields."""
    return table_of(name, fields, ([getattr(item, field) for field in fields] for item in items))


def _verdict(claim: "AssessedClaim | None") -> list[object]:
    """The cells under `_VERDICT`. A claim that did not exist yet has no states, and counts of 0."""
    states = [getattr(claim, state, None) for state in _STATES]
    sides = [getattr(claim, side, NO_COUNTS) for side in _SIDES]
    return [*states, *(getattr(side, count) for side in sides for count in _COUNTS)]


def changes_table(changes: Sequence["ClaimChange"]) -> Table:
    columns = ["id", "claim", "change", *_VERDICT, *(f"{name}_before" for name in _VERDICT)]
    rows = (
        [c.after.id, c.after.text, describe_change(c), *_verdict(c.after), *_verdict(c.before)]
        for c in changes
    )
    return table_of("changes", columns, rows)


def history_table(snapshot: "Snapshot", events: Sequence["Event"]) -> Table:
    rows = (
        [
            *(each.revision.number, each.revision.time.isoformat(), each.revision.actor.name),
            *(describe_change(each.change), describe_causes(snapshot, each.change.causes)),
            *_verdict(each.change.after),
        ]
        for each in events
    )
    return table_of("history", ["revision", "time", "by", "change", "because_of", *_VERDICT], rows)


def lineage_table(snapshot: "Snapshot", lineage: "Lineage") -> Table:
    records = snapshot.records(lineage.depths)
    rows = (
        [id, records[id].label, depth, records[id].parents, bool(records[id].withdrawn_by)]
        for id, depth in lineage.depths.items()
    )
    return table_of("lineage", ["id", "text", "depth", "derived_from", "withdrawn"], rows)


def path_table(snapshot: "Snapshot", edges: Sequence["Edge"]) -> Table:
    records = snapshot.records(id for edge in edges for id in (edge.source, edge.target))
    rows = (
        [e.source, records[e.source].label, e.type, e.target, records[e.target].label]
        for e in edges
    )
    return table_of("path", ["source", "source_name", "edge", "target", "target_name"], rows)


def suggestions_table(found: Sequence["Suggestion"]) -> Table:
    columns = ["kind", "one", "one_text", "other", "other_text", "similarity", "model", "score"]
    rows = (
        [s.kind, s.one.id, s.one.text, s.other.id, s.other.text, s.similarity, s.model, s.score]
        for s in found
    )
    return table_of("suggestions", columns, rows)
