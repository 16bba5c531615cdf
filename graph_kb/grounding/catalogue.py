"""Keeps an open store's documents and sources between reads, without their texts, for listing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import gather, standing_edges
from graph_kb.loading.recent import ids_written
from graph_kb.model.actions import Reinstate, Retract
from graph_kb.model.content import Document
from graph_kb.model.log import Revision
from graph_kb.model.records import Record
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import Store
from graph_kb.store.rows import chunks

CATALOGUED = frozenset({"document", "source"})
# Writing or retracting these changes how no document or source reads.
_WITHOUT_BEARING = frozenset(
    {"claim", "evidence", "citation", "dismissal", "challenge", "confirm", "contradiction"}
    | {"acceptance", "transition"}
)
_PAGE = 500


@dataclass(frozen=True)
class _Kept:
    head: Revision
    records: Mapping[str, RecordDetails]


_kept: WeakKeyDictionary[Store, dict[str, _Kept]] = WeakKeyDictionary()


def catalogue(context: ReadContext, type: str) -> Collection[RecordDetails]:
    """Every document or source. Only the present is kept; the past and what-ifs are read afresh."""
    view, head = context.view, context.store.log.head()
    if head is None or isinstance(view, Overlay) or view.revision != head.number:
        return _read(context, view.ids([type])).values()
    by_type = _kept.setdefault(context.store, {})
    kept = by_type.get(type)
    if kept and (reached := _reached_since(kept.head, context, head)) is not None:
        changed = _read(context, [record.id for record in reached if record.type == type])
        records = {**kept.records, **changed} if changed else kept.records
    else:
        records = _read(context, view.ids([type]))
    by_type[type] = _Kept(head, records)
    return records.values()


def without_source(context: ReadContext) -> list[RecordDetails]:
    """The documents in force that have neither a source nor speakers, by title."""
    view, bare = context.view, {}
    for each in catalogue(context, "document"):
        if not (each.sources or each.withdrawn_by or each.outdated or each.successor):
            bare[each.id] = each
    spoken = {e.source for e in standing_edges(view, view.edges(bare, ["ATTRIBUTED_TO"], "out"))}
    spoken.update(edge.target for edge in view.edges(bare, ["TURN_OF"], "in"))
    found = (each for id, each in bare.items() if id not in spoken)
    return sorted(found, key=lambda each: (each.label.casefold(), each.id))


def _read(context: ReadContext, ids: Sequence[str]) -> dict[str, RecordDetails]:
    found = {}
    for page in chunks(ids, _PAGE):
        stop_if_asked()
        for id, details in read_details(context, page).items():
            record = details.record
            if isinstance(record, Document) and (record.text or record.cites):
                record = replace(record, text=record.text and "", units=(), cites=())
            found[id] = replace(details, record=record, written=record, actions=())
    return found


def _reached_since(kept: Revision, context: ReadContext, head: Revision) -> list[Record] | None:
    """The records that later writes may have changed, or None if that could be any."""
    if kept == head:
        return []
    ids = ids_written(context.store.log, kept, kept.number, head)
    if ids is None:
        return None

    def records(ids: Collection[str]) -> list[Record]:
        return [entry.record for entry in context.view.entries(ids).values()]

    written = records(ids)
    added = [record.id for record in written if record.type in CATALOGUED]
    others = (record for record in written if record.type not in CATALOGUED)
    concerned = {r.target if isinstance(r, Retract | Reinstate) else r.id for r in others}
    if any(record.type not in _WITHOUT_BEARING for record in records(concerned)):
        return None
    # A source that is one with another bears on all the other's documents.
    sources = read_details(context, [record.id for record in written if record.type == "source"])
    if any(source.copies for source in sources.values()):
        return None
    return [entry.record for entry in gather(context.view, added, ancestors=False).values()]
