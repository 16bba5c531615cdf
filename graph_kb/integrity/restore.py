"""Fills an empty store from a backup, working out edges, verdicts and indexes afresh."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from graph_kb.control.progress import Progress
from graph_kb.errors import InputError, RefusedError, refusal
from graph_kb.integrity.backup import Backup, BackupReader
from graph_kb.integrity.hashes import record_in
from graph_kb.integrity.replay import Replay
from graph_kb.model.content import Claim
from graph_kb.model.digests import StoredRecord
from graph_kb.model.findings import Finding
from graph_kb.model.graph import edges_of
from graph_kb.model.log import GENESIS_HASH, Revision
from graph_kb.model.records import Record
from graph_kb.store.protocol import Store
from graph_kb.writing import commit
from graph_kb.writing.detection import index_keys, signatures_of
from graph_kb.writing.plan import changed_verdicts


def restore(store: Store, path: Path, progress: Progress) -> Backup:
    replay = Replay(store.view(0))
    try:
        with path.open("rb") as file:
            head = commit.restore(store, _checked(BackupReader(file, str(path)), replay, progress))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except RefusedError as error:
        placed = (replace(f, location=f.location or str(path)) for f in error.report.findings)
        raise RefusedError(replace(error.report, findings=tuple(placed))) from None
    view = replay.view
    return Backup(view.revision, head.hash if head else GENESIS_HASH, len(view.new_entries))


def _checked(reader: BackupReader, replay: Replay, progress: Progress) -> Iterator[commit.Restored]:
    for each in replayed(reader, replay):
        progress("Restoring", each.revision.number, None)
        yield each
    if errors := list(replay.wrong_erasures()):
        raise refusal(errors, 0)


def replayed(
    log: Iterable[tuple[Revision, list[StoredRecord]]], replay: Replay
) -> Iterator[commit.Restored]:
    """Each revision, with all that today's rules derive from it."""
    for revision, rows in log:
        records = _records(rows, replay)
        erased = {row.id for row in rows if row.salt is None}
        if errors := replay.advance(revision, records, erased):
            raise refusal(errors, 0)
        verdicts = changed_verdicts(replay.view, replay.recount())
        replay.view.new_verdicts |= verdicts
        claims = (r for r in records if isinstance(r, Claim) and r.id not in erased)
        edges = (edge for record in records for edge in edges_of(record, revision.number))
        keys = index_keys(signatures_of(claims, replay.policy))
        yield commit.Restored(
            revision, rows, edges, verdicts, commit.index_rows(replay.latest, keys)
        )


def _records(rows: list[StoredRecord], replay: Replay) -> list[Record]:
    records: dict[str, Record] = {}
    for row in rows:
        record = record_in(row)
        if record is None or row.id in records or row.id in replay.view.new_entries:
            message = "It is not a valid record, or its id comes twice. Use another copy."
            raise refusal([Finding("BACKUP_DAMAGED", message, str(row.id))], 0)
        records[row.id] = record
    return list(records.values())
