"""Streams a store's log to a file, checking the chain on the way."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from graph_kb.control.progress import Progress
from graph_kb.errors import InputError, refusal
from graph_kb.integrity.backup_file import OPENING, closing_line, record_line, revision_line
from graph_kb.integrity.hashes import breaks_in_chain, is_intact
from graph_kb.integrity.reading import between_redactions, headers
from graph_kb.integrity.results import Backup
from graph_kb.model.findings import Finding
from graph_kb.model.log import GENESIS_HASH
from graph_kb.store.protocol import Log, Store


def back_up(store: Store, path: Path, progress: Progress) -> Backup:
    """The file appears only once it is whole and on disk."""
    try:
        if os.path.lexists(path):
            raise InputError(f"{path} exists, and a backup never overwrites. Name a new file.")
        with TemporaryDirectory(prefix=".graph-kb-backup-", dir=path.parent) as folder:
            partial = Path(folder, "partial")
            partial.touch(0o600)

            def attempt(numbers: Sequence[int]) -> Backup:
                with partial.open("wb") as file:
                    backup = _write(store.log, numbers, file, progress)
                    file.flush()
                    os.fsync(file.fileno())
                return backup

            backup = between_redactions(store, attempt)
            partial.rename(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Check its folder and the free space there."
        ) from None
    return backup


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
