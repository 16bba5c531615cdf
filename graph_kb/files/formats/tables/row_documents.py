"""The document that a row names: by its title, address, identifiers or full reference."""

import re
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath

from graph_kb.files.formats.contents import (
    DocumentDraft,
    Row,
)
from graph_kb.files.formats.tables import identifiers
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import header_key
from graph_kb.files.formats.tables.references import Reference, reference_in
from graph_kb.files.formats.tables.row_cells import RowCells
from graph_kb.files.values.origins import (
    FILE_NAME,
    source_at,
)
from graph_kb.files.values.sites import is_paper_address
from graph_kb.model.dates import lenient_date
from graph_kb.text.addresses import normal_url
from graph_kb.text.identifiers import normal_identifier
from graph_kb.text.lookups import normal_doi, one_line

# What extraction sheets say of a paper that has none.
_NO_DOI = ("nodoi", "notfound")
_PAGES = re.compile(r",? (?:pp?\.|pages?) ?\d+(?: ?[-–] ?\d+)?\.?$")


def document_named(cell: str, place: str) -> DocumentDraft:
    """The document that a cell names by its DOI, address, file or title."""
    cell = _PAGES.sub("", cell)
    draft = DocumentDraft(place=place, cell=cell, doi=normal_doi(cell), url=normal_url(cell))
    if not draft.doi and not draft.url:
        if FILE_NAME.fullmatch(cell):
            draft.file = str(PurePosixPath(cell.replace("\\", "/")))
        else:
            draft.title = cell
    return draft


def document_of(
    row_cells: RowCells, row: Row, is_pmcid: bool, links: list[str]
) -> DocumentDraft | None:
    document, title, doi, url = (
        row_cells.read(n, one_line) for n in ("document", "title", "doi", "url")
    )
    if doi and header_key(doi) in _NO_DOI:
        doi = None
    normal = normal_doi(doi) if doi else None
    if doi and not normal and (linked := normal_identifier(doi) or "").startswith("doi:"):
        normal = normal_doi(doi := linked.removeprefix("doi:"))
    if is_pmcid and document and document.isdecimal():
        document = "PMC" + document
    if not (cell := document or doi or url or title or next(iter(links), None)):
        return None
    draft = document_named(cell, row_cells.place)
    if doi and not normal:
        row_cells.refuse(
            f"{doi[:80]!r} is not a DOI; write it like 10.1000/xyz, or leave it empty."
        )
    elif any(identifiers.split_dois(c)[1:] and normal_doi(c) for c in {cell, doi or cell}):
        row_cells.refuse("This row has several DOIs in one cell; give each a row of its own.")
    if url and not normal_url(url) and not normal_doi(url):
        url = "https://" + url
    draft.doi = (
        draft.doi or normal or next(filter(None, map(normal_doi, [url or "", *links])), None)
    )
    draft.url = draft.url or next(filter(None, map(normal_url, [url or "", *links])), None)
    if title:
        draft.title, draft.published_at = title, row.date
    return draft


def document_referred_to(
    row: Row, reference: Reference, entries: dict[Reference, DocumentDraft]
) -> DocumentDraft:
    """The document of a full reference, which is matched as a bibliography's entry is."""
    given = row.document or DocumentDraft()
    title = given.title if given.title and not reference_in(given.title) else reference.title
    reference = reference._replace(title=title, doi=given.doi or reference.doi)
    draft = DocumentDraft(
        place=row.place,
        title=title,
        doi=reference.doi,
        url=given.url,
        authors=reference.authors,
        published_at=lenient_date(reference.year),
    )
    if given.file:
        return replace(draft, file=given.file, cell=given.cell)
    return entries.setdefault(reference, draft)


def add_site(row: Row, url_cell: str | None) -> None:
    document = row.document
    if not (document and document.url) or FILE_NAME.fullmatch((url_cell or "").partition("/")[0]):
        return
    row.site = source_at(document.url)
    if is_paper_address(document.url):
        document.kind = "paper"


def add_year(row: Row, year: datetime | None) -> None:
    """Use a column of years that stands beside another of dates."""
    # Another year would make another document of one that is known only by its title or address.
    if (document := row.document) and (document.doi or document.file):
        document.published_at = document.published_at or year
    else:
        row.date = row.date or year


def work_identifiers(table: Table, row_cells: RowCells) -> list[str]:
    found = (
        row_cells.read_or_warn(
            table.header_of(scheme),
            partial(identifiers.read_work_identifier, scheme),
            row_cells.text(scheme) or "",
        )
        for scheme in identifiers.WORK_FIELDS
        if row_cells.text(scheme)
    )
    return list(filter(None, found))
