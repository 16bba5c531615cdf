"""The one path into a store. No other module takes the write lock or puts a row."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from graph_kb.control.progress import Progress, no_progress
from graph_kb.counting.standings import Cited
from graph_kb.errors import refusal
from graph_kb.loading.facts import load_policy
from graph_kb.model.actors import Actor
from graph_kb.model.digests import SALT_BYTES, StoredRecord, hash_of_revision, to_stored
from graph_kb.model.findings import Finding
from graph_kb.model.graph import Edge
from graph_kb.model.log import GENESIS_HASH, Revision
from graph_kb.model.verdict import Verdict
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import CacheWriter, Store, View, Writer
from graph_kb.store.rows import chunks
from graph_kb.writing import marks
from graph_kb.writing.plan import Plan
from graph_kb.writing.recounting import Recounter, assess_claims

# Plans a batch against the head, as the revision that it is given.
Planner: TypeAlias = Callable[[View, Revision, Recounter], Plan]

# For each open store, with the hash of the last revision that it has followed. So a write by
# another process, or one that failed, leaves nothing to reuse.
_recounters: WeakKeyDictionary[Store, tuple[str, Recounter]] = WeakKeyDictionary()


def next_revision(
    head: Revision | None, now: datetime, actor: Actor, dataset: str | None = None
) -> Revision:
    """The header of the revision that would follow the head."""
    if head is None:
        return Revision(1, now, actor, dataset, previous=GENESIS_HASH)
    # Times only rise, even when clocks differ, so that a time names one revision.
    time = max(now, head.time + timedelta(microseconds=1))
    return Revision(head.number + 1, time, actor, dataset, previous=head.hash)


def commit(
    store: Store,
    planner: Planner,
    actor: Actor,
    clock: Callable[[], datetime],
    dataset: str | None = None,
    progress: Progress = no_progress,
) -> Plan:
    """Validate under the write lock, then store all of the batch or none of it."""
    with store.write() as writer:
        pending = next_revision(writer.head(), clock(), actor, dataset)
        followed, recounter = _recounters.pop(store, ("", Recounter()))
        if followed != pending.previous:
            followed, recounter = pending.previous, Recounter()
        plan = planner(writer.view(pending.number - 1), pending, recounter)
        if plan.report.accepted and plan.overlay.new_entries:
            followed = _append(writer, plan, progress)
            plan.report = replace(plan.report, revision=pending.number)
        _recounters[store] = followed, recounter
    return plan


def _append(writer: Writer, plan: Plan, progress: Progress) -> str:
    """Returns the new revision's hash."""
    overlay = plan.overlay
    entries, revision = overlay.new_entries, overlay.pending
    digests: list[bytes] = []

    def stored_records() -> Iterator[StoredRecord]:
        for entry, salt in zip(entries.values(), _salts(len(entries)), strict=True):
            if entry.position % 5000 == 0:
                progress("Writing", entry.position, len(entries))
            row = to_stored(entry, salt)
            digests.append(row.digest)
            yield row

    writer.put_records(stored_records())
    writer.put_edges(chain.from_iterable(overlay.new_edges.values()))
    writer.put_verdicts(revision.number, overlay.new_verdicts)
    switched = marks.switched_by(entry.record for entry in entries.values())
    writer.put_marks(marks.standings(plan.cited.items()), marks.retractions(overlay, switched))
    _index(writer, index_rows(overlay, plan.claim_keys))
    if plan.erased:
        writer.erase(plan.erased)
    revision = replace(revision, hash=hash_of_revision(revision, digests))
    writer.put_revision(revision, list(entries))
    return revision.hash


class IndexRows(NamedTuple):
    """The keys and fingerprints of some records that one revision added."""

    revision: int
    keys: Iterable[tuple[str, str]]
    fingerprints: Mapping[str, bytes]


def index_rows(overlay: Overlay, claim_keys: Iterable[tuple[str, str]]) -> IndexRows:
    """Those of an overlay's new records, but for the ones that were erased before."""
    entries = overlay.new_entries
    keys = (
        (key, id) for key, ids in overlay.new_keys.items() for id in ids if not entries[id].erased
    )
    texts = [
        id for id, e in entries.items() if e.record.type in ("document", "amend") and not e.erased
    ]
    return IndexRows(overlay.revision, chain(claim_keys, keys), overlay.fingerprints(texts))


def _index(writer: CacheWriter, rows: IndexRows) -> None:
    writer.put_keys(rows.revision, rows.keys)
    writer.put_fingerprints(rows.fingerprints)


def _mark_everything(writer: CacheWriter, view: View) -> None:
    def assessed() -> Iterator[tuple[str, Iterable[Cited]]]:
        policy = load_policy(view)[0]
        for claims in chunks(view.ids(["claim"])):
            for claim, assessment in assess_claims(view, claims, policy):
                yield claim, assessment.cited

    def stating() -> Iterator[str]:
        yield from view.ids(marks.STATING_TYPES)

    writer.put_marks(marks.standings(assessed()), marks.retractions(view, stating()))


def rebuild(
    store: Store,
    replayed: View,
    cache: Sequence[tuple[Mapping[str, Verdict], IndexRows]],
    progress: Progress,
) -> bool:
    """Replace a store's cache by what each revision gave in a replay. See `replace_cache`."""

    def fill(writer: CacheWriter) -> None:
        for done, (verdicts, filed) in enumerate(cache):
            progress("Writing", done, len(cache))
            writer.put_verdicts(filed.revision, verdicts)
            _index(writer, filed)
        _mark_everything(writer, replayed)

    progress("Indexing", 0, None)
    return store.replace_cache(replayed.revision, fill)


class Restored(NamedTuple):
    """A revision that was committed before, with what the engine works out from it."""

    revision: Revision
    rows: Sequence[StoredRecord]
    edges: Iterable[Edge]
    verdicts: Mapping[str, Verdict]
    filed: IndexRows


def restore(store: Store, log: Iterable[Restored]) -> Revision | None:
    """Put a whole log into an empty store, or none of it. Returns the new head."""
    with store.write() as writer:
        if head := writer.head():
            message = f"The store is at revision {head.number}; restore into an empty one."
            raise refusal([Finding("STORE_NOT_EMPTY", message)], head.number)
        for revision, rows, edges, verdicts, filed in log:
            writer.put_records(rows)
            writer.put_edges(edges)
            writer.put_verdicts(revision.number, verdicts)
            _index(writer, filed)
            writer.put_revision(revision, [row.id for row in rows])
            head = revision
        if head:
            _mark_everything(writer, writer.view(head.number))
    return head


def _salts(count: int) -> Iterable[bytes]:
    noise = os.urandom(SALT_BYTES * count)
    return (noise[start : start + SALT_BYTES] for start in range(0, len(noise), SALT_BYTES))
