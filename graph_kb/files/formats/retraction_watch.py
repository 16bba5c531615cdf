"""The Retraction Watch database, as the CSV that Crossref gives out. Each row is a notice."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

from graph_kb.files.formats.bibliography.entries import pubmed_ids
from graph_kb.files.formats.bibliography.publisher_flags import notice_kind, says_replaced
from graph_kb.files.formats.contents import FileContents, NoticeDraft
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid, header_key
from graph_kb.files.formats.tables.opening import grids_of, openings
from graph_kb.files.values.identifiers import doi_link
from graph_kb.model.dates import lenient_date, order_shown_by, read_date
from graph_kb.model.scalars import MAX_LABEL_LENGTH
from graph_kb.text.lookups import dois_in, one_line
from graph_kb.text.placeholders import is_nobody, is_placeholder

_NEEDED = frozenset({"originalpaperdoi", "retractionnature"})
_READ = (
    "originalpaperdoi originalpaperpubmedid retractionnature retractiondate retractiondoi reason"
    " title author journal originalpaperdate"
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
    for place, (doi, pmid, nature, date, own_doi, reasons, *described) in rows:
        identifiers = [*(f"doi:{each}" for each in sorted(dois_in(doi))), *pubmed_ids(pmid)]
        kind = kind_of(nature)
        # Other notices change no count, and are not worth a curator's decision.
        work = _work_in(*described) if kind in ("retraction", "reinstatement") else {}
        if not identifiers and not work:
            unnamed.append(place)
        elif not kind:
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
                is_replaced=kind == "retraction" and says_replaced(reasons),
                **work,
            )
            contents.notices.append(notice)
    no_work = "no DOI or PMID of a paper, nor a retracted paper's title and author"
    for places, lack in ((unnamed, no_work), (unknown, "no known nature")):
        if places:
            message = (
                f"Rows that have {lack}, and were not read: {len(places):,}, from this one on."
            )
            contents.warn("SKIPPED", message, places[0])
    if not rows:
        contents.warn("SKIPPED", "It has a header, and no rows.", grid.name)
    return contents


def _work_in(title: str, author: str, journal: str, published: str) -> dict[str, Any]:
    """The fields of a draft that describe its paper, if a row has the title and an author."""
    names = (one_line(name)[:MAX_LABEL_LENGTH] for name in author.split(";"))
    if is_placeholder(title) or not (authors := [n for n in names if not is_nobody(n)]):
        return {}
    date = lenient_date(published)
    details = {"journal": one_line(journal), "year": str(date.year) if date else ""}
    attributes = {name: value for name, value in details.items() if value}
    return {
        "title": one_line(title)[:MAX_LABEL_LENGTH],
        "authors": authors,
        "attributes": attributes,
    }
