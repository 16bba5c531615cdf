"""Recognises the rows that a data set has already, so that they need not be matched again."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast
from unicodedata import normalize

from graph_kb.files.formats.contents import READER_VERSION, Row
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sync.records import DatasetRecords
from graph_kb.model.content import Citation, Evidence, stable_id
from graph_kb.model.datasets import DatasetRow

# Where a row stands in its file is no part of what it says.
_PLACES = ("file", "line", "place")


def checksum_of(row: Row, dataset: str) -> str:
    """A digest of all that a row says as it was read, salted with its data set's id."""
    # Its references are compared in every import, so they are left out.
    said = _said(row) | {"document": row.document and _said(row.document), "cites": None}
    text = json.dumps(said, default=_plain, ensure_ascii=False)
    return stable_id("", dataset, normalize("NFC", text))


def _said(draft: object) -> dict[str, object]:
    return {name: value for name, value in vars(draft).items() if name not in _PLACES}


def _plain(value: object) -> object:
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


@dataclass(frozen=True, eq=False)
class StoredRow:
    """A row of the last import. One that formats 1 and 2 stored has no `reading`."""

    citation: Citation
    evidence: Evidence
    reading: DatasetRow | None
    # The authors that it gives its document.
    authors: list[str]


def stored_rows(context: ImportContext, records: DatasetRecords) -> list[StoredRow]:
    evidence = context.view.entries({row.evidence for row in records.rows})
    stored = []
    for row in records.rows:
        reading = records.readings.get(row.id)
        gave = (records.entries.get(id) for id in (reading.gave if reading else ()))
        authors = [id for each in gave if each for id in getattr(each.record, "sources", ())]
        stored.append(
            StoredRow(row, cast(Evidence, evidence[row.evidence].record), reading, authors)
        )
    return stored


def unchanged_rows(
    rows: Iterable[Row], stored: Iterable[StoredRow], dataset: str
) -> dict[Row, StoredRow]:
    """The rows that today's reader has read before, just as they are."""
    by_checksum = {
        each.reading.checksum: each
        for each in stored
        if each.reading and each.reading.reader == READER_VERSION
    }
    found = (
        (row, by_checksum.get(checksum_of(row, dataset))) for row in (rows if by_checksum else ())
    )
    return {row: each for row, each in found if each}
