"""The Retraction Watch database, as the CSV that Crossref gives out. Each row is a notice."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache

from graph_kb.files.formats.bibliography.entries import pubmed_ids
from graph_kb.files.formats.bibliography.publisher_flags import notice_kind
from graph_kb.files.formats.contents import FileContents, NoticeDraft
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid, header_key
from graph_kb.files.formats.tables.opening import grids_of, openings
from graph_kb.files.values.dates import order_shown_by, read_date
from graph_kb.files.values.identifiers import doi_link
from graph_kb.files.values.names import is_placeholder
from graph_kb.text.lookups import dois_in

_NEEDED = frozenset({"originalpaperdoi", "retractionnature"})
_READ = (
    "originalpaperdoi originalpaperpubmedid retractionnature retractiondate retractiondoi reason"
)


def _score(cells: Sequence[str]) -> int:
    return len(_NEEDED.intersection(map(header_key, cells)))


def recognizes(file: File) -> bool:
    # With a claim, its rows are meant as citations.
    if "claim" in file.options.constants or file.options.columns.get("claim"):
        return False
    return any(_score(row) == len(_NEEDED) for rows in openings(file) for row in rows)


def read(file: File) -> FileContents:
    for grid in grids_of(file, _score):
        for at, (_, cells) in enumerate(grid.rows[:HEADER_WITHIN]):
            if _score(cells) == len(_NEEDED):
                return _notices(grid._replace(rows=grid.rows[at:]), file.options.date_order)
    raise file.unreadable("lacks Retraction Watch's columns OriginalPaperDOI and RetractionNature.")


def _notices(grid: Grid, date_order: str | None) -> FileContents:
    (_, header), *lines = grid.rows
    keys = list(map(header_key, header))
    columns = [keys.index(key) if key in keys else len(keys) for key in _READ.split()]
    rows = [
        (f"{grid.name}:{line}", [cells[at] if at < len(cells) else "" for at in columns])
        for line, cells in lines
        if cells != header
    ]
    # The list has the month first, but a spreadsheet may have saved it again.
    order = date_order or order_shown_by(cells[3] for _, cells in rows) or "mdy"

    @cache
    def date_in(cell: str) -> datetime | None:
        return None if is_placeholder(cell) else read_date(cell, order)

    contents, kind_of = FileContents(), cache(notice_kind)
    unnamed, unknown = [], []
    for place, (doi, pmid, nature, date, own_doi, reasons) in rows:
        identifiers = [*(f"doi:{each}" for each in sorted(dois_in(doi))), *pubmed_ids(pmid)]
        if not identifiers:
            unnamed.append(place)
        elif not (kind := kind_of(nature)):
            unknown.append(place)
        else:
            try:
                issued_at = date_in(date)
            except ValueError as error:
                contents.refuse("INVALID_RECORD", f"In 'RetractionDate', {error}.", place)
                continue
            notice = NoticeDraft(
                place=place,
                identifiers=identifiers,
                kind=kind,
                issued_at=issued_at,
                reason="; ".join(re.findall(r"[^;+\s][^;]*", reasons)) or None,
                uri=next(map(doi_link, sorted(dois_in(own_doi))), None),
            )
            contents.notices.append(notice)
    for places, lack in ((unnamed, "no DOI or PMID of a paper"), (unknown, "no known nature")):
        if places:
            message = (
                f"Rows that have {lack}, and were not read: {len(places):,}, from this one on."
            )
            contents.warn("SKIPPED", message, places[0])
    if not rows:
        contents.warn("SKIPPED", "It has a header, and no rows.", grid.name)
    return contents
