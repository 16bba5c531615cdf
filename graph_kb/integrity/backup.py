"""Writes and reads backups: canonical JSON Lines, each revision's header before its records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import jiter

from graph_kb.control.progress import Progress
from graph_kb.errors import InputError, RefusedError, refusal
from graph_kb.integrity.hashes import breaks_in_chain, is_intact
from graph_kb.integrity.reading import between_redactions, headers
from graph_kb.model.digests import StoredRecord, canonical_json, header_of, revision_from
from graph_kb.model.findings import Finding
from graph_kb.model.log import GENESIS_HASH, Revision
from graph_kb.model.versions import BACKUP_FORMAT, BACKUP_START, RULES_VERSION
from graph_kb.presentation.output import writing_to
from graph_kb.store.protocol import Log, Store

VERSION = 1


@dataclass(frozen=True, slots=True)
class Backup:
    """What a backup file holds."""

    revision: int
    head: str
    records: int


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


def _line(value: object) -> bytes:
    return canonical_json(value) + b"\n"


OPENING = _line({"format": BACKUP_FORMAT, "version": VERSION})


def revision_line(revision: Revision, records: int) -> bytes:
    return _line({"revision": header_of(revision), "hash": revision.hash, "records": records})


def record_line(row: StoredRecord) -> bytes:
    seals = {"salt": row.salt, "text_digest": row.text_digest, "digest": row.digest}
    return _line({"record": row.fields} | {k: v.hex() for k, v in seals.items() if v is not None})


def closing_line(head: Revision | None) -> bytes:
    return _line({"end": head.number if head else 0, "head": head.hash if head else GENESIS_HASH})


class BackupReader:
    """Reads a backup one revision at a time, and refuses any line that differs from its digest."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._lines = iter(file)
        self._name = name
        self._number = 1
        # Some other file may be one huge line.
        self._line = file.readline(len(OPENING))
        if self._line == OPENING:
            return
        if self._line.startswith(BACKUP_START):
            raise InputError(
                f"{name} is not a backup of version {VERSION}, which this graph-kb reads. "
                "Upgrade graph-kb, or use an unchanged copy."
            )
        raise InputError(
            f"{name} is not a graph-kb backup. To read records, use `graph-kb import`."
        )

    def __iter__(self) -> Iterator[tuple[Revision, list[StoredRecord]]]:
        before = None
        try:
            while "end" not in (value := self._next()):
                revision = self._revision(value, before.number + 1 if before else 1)
                rows = [self._row(revision.number, n) for n in range(value["records"])]
                for problem in breaks_in_chain(revision, before, (row.digest for row in rows)):
                    raise self._refusal(problem)
                yield revision, rows
                before = revision
        except (ValueError, KeyError, TypeError, AttributeError):
            raise self._refusal("This line is cut short, out of place or edited.") from None
        if self._line != closing_line(before) or next(self._lines, None) is not None:
            raise self._refusal("The file does not end with the head of the revisions in it.")

    def _next(self) -> Any:
        self._line = next(self._lines, b"")
        if not self._line:
            raise self._refusal("The file is cut short after this line.")
        self._number += 1
        return jiter.from_json(self._line, allow_inf_nan=False)

    def _revision(self, value: Any, expected: int) -> Revision:
        revision, records = revision_from(value["revision"], value["hash"]), value["records"]
        if self._line != revision_line(revision, records) or revision.number != expected:
            raise self._refusal(f"The header of revision {expected} should be here.")
        if revision.rules > RULES_VERSION:
            raise InputError(f"{self._name} was written under newer rules. Upgrade graph-kb.")
        return revision

    def _row(self, revision: int, position: int) -> StoredRecord:
        value = self._next()
        fields, digest = value["record"], bytes.fromhex(value["digest"])
        salt, text = (
            bytes.fromhex(value[k]) if k in value else None for k in ("salt", "text_digest")
        )
        row = StoredRecord(
            fields["id"], fields["type"], revision, position, fields, salt, text, digest
        )
        if not is_intact(row) or self._line != record_line(row):
            raise self._refusal("This record does not match its digest.", str(row.id))
        return row

    def _refusal(self, problem: str, id: str | None = None) -> RefusedError:
        place = f"{self._name}:{self._number}"
        return refusal([Finding("BACKUP_DAMAGED", f"{problem} Use another copy.", id, place)], 0)
