"""Rebuilds the cache of a store that an earlier release wrote. The log stays as it is."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice
from typing import Any

from graph_kb.analysis.claims import with_records
from graph_kb.analysis.history import ClaimChange
from graph_kb.control.progress import Progress
from graph_kb.errors import RefusedError, StoreError
from graph_kb.integrity.reading import headers
from graph_kb.integrity.replay import Replay
from graph_kb.integrity.restore import replayed
from graph_kb.loading.context import ReadContext
from graph_kb.model.digests import StoredRecord
from graph_kb.model.findings import excerpt
from graph_kb.model.log import Revision
from graph_kb.presentation.messages import stored_finding_line
from graph_kb.store.older import OlderStore
from graph_kb.store.protocol import Log, Store
from graph_kb.store.rows import DamagedError, known_fields, read_verdict
from graph_kb.writing import commit

logger = logging.getLogger(__name__)


def counted_again(store: Store, now: datetime, progress: Progress, *, may_upgrade: bool) -> Store:
    """An earlier release's store with today's counts: upgraded, or else read through a copy."""
    if may_upgrade and not store.is_read_only():
        if (changes := upgrade(store, now, progress, dry_run=False)) is not None:
            _announce(changes)
        return store
    return OlderStore(
        store, lambda copy: commit.restore(copy, _replayed(store, Replay(copy.view(0)), progress))
    )


def upgrade(
    store: Store, now: datetime, progress: Progress, *, dry_run: bool
) -> list[ClaimChange] | None:
    """How the claims change, or None if the store is current. It is locked only to be written."""
    # Another process may upgrade the store meanwhile, or an earlier release write to it.
    while not store.is_current():
        earlier, replay = store.log.shown_verdicts(), Replay(store.view(0))
        cache = [
            (each.verdicts, each.filed._replace(keys=list(each.filed.keys)))
            for each in _replayed(store, replay, progress)
        ]
        if dry_run or commit.rebuild(store, replay.view, cache, progress):
            return _changes(ReadContext(store, replay.view, now), earlier)
    return None


def _replayed(store: Store, replay: Replay, progress: Progress) -> Iterator[commit.Restored]:
    numbers = store.log.revision_numbers()
    try:
        yield from replayed(_revisions(store.log, numbers, progress), replay)
    except (RefusedError, DamagedError) as error:
        cause = (
            error.what
            if isinstance(error, DamagedError)
            else stored_finding_line(error.report.findings[0])
        )
        raise StoreError(
            f"The store is damaged, so it cannot be upgraded: {cause.rstrip('.')}. Run `graph-kb "
            "verify` to see the damage, and restore a backup."
        ) from None


def _revisions(
    log: Log, numbers: Sequence[int], progress: Progress
) -> Iterator[tuple[Revision, list[StoredRecord]]]:
    """Hashes are left to `verify`: as in any read, a change that leaves a record valid passes."""
    listed = headers(log, numbers)
    with closing(log.scan_records()) as scan:
        for number in range(1, max(numbers, default=0) + 1):
            progress("Counting again", number - 1, numbers[-1])
            revision, ids = next(listed, (None, []))
            if revision is None or revision.number != number:
                raise DamagedError(f"revision {number} is missing")
            rows = list(islice(scan, len(ids)))
            if [row.id for row in rows] != ids:
                raise DamagedError(f"the records of revision {number} are not those that it lists")
            yield revision, [row._replace(fields=known_fields(row.fields)) for row in rows]


def _changes(context: ReadContext, earlier: Mapping[str, Mapping[str, Any]]) -> list[ClaimChange]:
    """What the earlier release did not store is taken to be unchanged."""
    new = context.view.verdicts(sorted(earlier))
    old = {}
    for id, verdict in new.items():
        with suppress(DamagedError):
            old[id] = read_verdict({**verdict.to_columns(), **earlier[id]})
    old = {id: verdict for id, verdict in old.items() if verdict != new[id]}
    before, after = with_records(context, old), with_records(context, {id: new[id] for id in old})
    changes = (ClaimChange(before[id], after[id]) for id in old)
    return [change for change in changes if change.differences]


def _announce(changes: Sequence[ClaimChange]) -> None:
    logger.warning("Upgraded an earlier release's store. Claims that changed: %d.", len(changes))
    for change in changes:
        claim = change.after
        how = (f"{name} {old} → {new}" for name, (old, new) in change.differences.items())
        logger.warning("%s %s: %s.", claim.id, excerpt(claim.text), ", ".join(how))
