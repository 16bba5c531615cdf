"""Streams a store's log to a file, checking the chain on the way."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from graph_kb.control.progress import Progress
from graph_kb.errors import refusal
from graph_kb.integrity.backup_file import OPENING, closing_line, record_line, revision_line
from graph_kb.integrity.hashes import breaks_in_chain, is_intact
from graph_kb.integrity.reading import between_redactions, headers
from graph_kb.integrity.results import Backup
from graph_kb.model.findings import Finding
from graph_kb.model.log import GENESIS_HASH
from graph_kb.presentation.output import writing_to
from graph_kb.store.protocol import Log, Store


def back_up(store: Store, path: Path, progress: Progress, *, force: bool) -> Backup:
    with writing_to(path, force=force, private=True) as file:

        def attempt(numbers: Sequence[int]) -> Backup:
            file.seek(0)
            file.truncate()
            return _write(store.log, numbers, file, progress)

        return between_redactions(store, attempt)


def _write(log: Log, numbers: Sequence[int], file: BinaryIO, progress: Progress) -> Backup:
    last = max(numbers, default=0)

    def damaged(problem: str, id: str | None = None) -> Exception:
        message = f"{problem} Such a backup could not be restored; run `graph-kb verify`."
        return refusal([Finding("STORE_DAMAGED", message, id)], last)

    rows = (row for row in log.scan_records() if row.revision <= last)
    before, count = None, 0
    file.write(OPENING)
    try:
        for expected, (revision, manifest) in enumerate(headers(log, numbers), 1):
            if revision.number != expected:
                raise damaged(f"Revision {expected} is missing, or cannot be read.")
            file.write(revision_line(revision, len(manifest)))
            digests = []
            for row in islice(rows, len(manifest)):
                if not is_intact(row):
                    raise damaged("Its fields do not match its digest.", row.id)
                if count % 5000 == 0:
                    progress("Writing", count, None)
                file.write(record_line(row))
                digests.append(row.digest)
                count += 1
            for problem in breaks_in_chain(revision, before, digests):
                raise damaged(problem)
            if len(digests) != len(manifest):
                raise damaged(f"Revision {expected} lists a record that is not there.")
            before = revision
        if (before.number if before else 0) != last:
            raise damaged(f"Revision {last} cannot be read.")
        for row in rows:
            raise damaged("No revision added it.", row.id)
    finally:
        rows.close()
    file.write(closing_line(before))
    return Backup(last, before.hash if before else GENESIS_HASH, count)
