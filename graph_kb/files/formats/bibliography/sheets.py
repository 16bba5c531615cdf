"""Bibliographies as tables: the CSV and XLSX of databases and screening tools."""

import re
from collections.abc import Sequence
from datetime import datetime

from graph_kb.files.formats.bibliography import headers
from graph_kb.files.formats.bibliography.citing import cite_rows, cite_table, has_citations
from graph_kb.files.formats.bibliography.entries import (
    labelled_ids,
    page_range,
    pubmed_ids,
    read_entry,
)
from graph_kb.files.formats.bibliography.openalex import (
    MOST_LISTED,
    openalex_author,
    openalex_id,
    warn_of_cut_list,
)
from graph_kb.files.formats.bibliography.wos import orcids_in
from graph_kb.files.formats.contents import ColumnReading, DocumentDraft, FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.cells import is_yes
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import Grid, header_key
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.files.formats.tables.opening import grids_of, openings
from graph_kb.files.formats.tables.registrations import registration_columns
from graph_kb.files.values.name_lists import authors_in, has_initials, people_in, with_orcids
from graph_kb.files.values.names import Author, identified, organization
from graph_kb.model.dates import lenient_date
from graph_kb.text.placeholders import is_placeholder

# The fields of an entry that `--map` may name.
_MAPPED = ("title", "doi", "url")


def recognizes(file: File) -> bool:
    """A database's export always is a bibliography; another list of papers, if it cites nothing."""
    layout = Layout.of_citations(file.options)
    sheets = openings(file)
    lists = [rows[at:] for rows in sheets if (at := headers.header_among(rows)) is not None]
    if any(headers.is_from_a_database(rows[0], next(iter(rows[1:]), [])) for rows in lists):
        return True
    is_mapped = any(layout.columns.values()) or "stance" in layout.constants
    if not lists or file.suffix == ".txt" or is_mapped:
        return False
    # A column of the user's own may hold stances, so `--claim` must not pass over it.
    if layout.constants and not all(headers.are_all_known(rows[0]) for rows in lists):
        return False
    tables = (Table(Grid(file.name, None, list(enumerate(rows))), Layout()) for rows in sheets)
    return not any(table.has("claim", "stance", "quote", "derived_from") for table in tables)


def read(file: File) -> FileContents:
    contents, is_read = FileContents(), False
    for grid in grids_of(file, headers.score):
        if (at := headers.header_among([cells for _, cells in grid.rows[:100]])) is not None:
            read_sheet(file, grid._replace(rows=grid.rows[at:]), contents)
            is_read = True
        elif not cite_table(file, grid, contents):
            contents.warn("SKIPPED", "This sheet lists no papers, and was not read.", grid.name)
    if not is_read:
        raise file.unreadable(
            "has no header of a bibliography; it needs a Title, and Authors, a Year or a DOI."
        )
    return contents


def read_sheet(file: File, grid: Grid, contents: FileContents, *, may_cite: bool = True) -> None:
    """Add the papers of a sheet that starts with its header, and any citations of them."""
    (_, header), *rows = grid.rows
    columns = headers.columns_of(header)
    for field, column in file.options.columns.items():
        mapped = [at for at, h in enumerate(header) if header_key(h) == header_key(column)]
        if field in _MAPPED and mapped:
            columns[field] = mapped
    if not (rows := [row for row in rows if row[1] != header]):
        contents.warn("SKIPPED", "It has a header, and no rows.", grid.name)
    taken = {at for found in columns.values() for at in found}
    if "studies" not in file.options.columns:
        for at in registration_columns(rows, len(header), taken):
            columns.setdefault("trials", []).append(at)
    is_cited = may_cite and has_citations(file, grid)
    # Where the rows are citations, this column is read with them.
    for at, name in () if is_cited else enumerate(header):
        if header_key(name) == "retracted":
            columns.setdefault("retracted", []).append(at)
    is_export = headers.is_from_a_database(header, rows[0][1] if rows else [])
    documents: dict[int, DocumentDraft] = {}
    for line, cells in rows:
        place = f"{grid.name}:{line}"
        if len(cells) > len(header):
            message = (
                f"This row has {len(cells)} cells, and the header {len(header)}; "
                "put quotation marks round a cell that holds the delimiter."
            )
            contents.refuse("INVALID_TABLE", message, place)
        # Abstrackr has a second header row, with nothing under the fields of a paper.
        elif (row := _Cells(columns, cells)).first("title", "doi", "url", "authors", "pmid"):
            contents.extend(entry := _entry(place, row, is_export))
            is_full = row.first("openalex ids").count("|") + 1 == MOST_LISTED
            if is_yes(flag) if (flag := row.first("cut authors")) else is_full:
                warn_of_cut_list(contents, place)
            documents.update((line, draft) for draft in entry.documents)
    for field, found in columns.items():
        for at in found:
            example = next((cells[at] for _, cells in rows if cells[at : at + 1] > [""]), "")
            contents.columns.append(ColumnReading(grid.name, header[at], field, example[:60]))
    if is_cited:
        described = {at for found in columns.values() for at in found}
        cite_rows(file, grid, documents, described, contents)


class _Cells:
    """One row, by field. A field may have several columns."""

    def __init__(self, columns: dict[str, list[int]], cells: Sequence[str]) -> None:
        self._columns, self._cells = columns, cells

    def all(self, *fields: str) -> list[str]:
        found = (at for field in fields for at in self._columns.get(field, ()))
        cells = (self._cells[at] for at in found if at < len(self._cells))
        return [cell for cell in map(headers.as_exported, cells) if not is_placeholder(cell)]

    def first(self, *fields: str) -> str:
        return next(iter(self.all(*fields)), "")


def _entry(place: str, row: _Cells, is_export: bool) -> FileContents:
    is_retracted = any(map(is_yes, row.all("retracted")))
    return read_entry(
        place,
        title=row.first("title"),
        doi=row.first("doi"),
        urls=[cell.split()[0] for cell in row.all("url")],
        authors=[*_authors(row, is_export), *map(organization, row.first("groups").split(";"))],
        editors=people_in(row.first("editors")),
        date=_date(row),
        attachments=row.first("attachments"),
        identifiers=[
            *pubmed_ids(
                *(row.first(id).rstrip("/").rpartition("/")[2] for id in ("pmid", "pmcid"))
            ),
            *(id for cell in row.all("identifiers") for id in _identifiers_in(cell)),
        ],
        types=[*row.all("type"), "retracted" if is_retracted else ""],
        abstract=row.first("abstract"),
        registrations=row.all("trials"),
        references=[openalex_id(each) or each for each in row.first("references").split("|")],
        journal=row.first("journal"),
        volume=row.first("volume"),
        issue=row.first("issue"),
        pages=page_range(row.first("pages"), row.first("last page")),
    )


def _identifiers_in(cell: str) -> list[str]:
    # Zotero joins the lines of its Extra field.
    labelled = labelled_ids(re.sub(r" (?=[A-Za-z]+: )", "\n", cell))
    return [cell if cell.startswith("WOS:") else openalex_id(cell), *labelled]


def _date(row: _Cells) -> datetime | None:
    year, date = lenient_date(row.first("year")), lenient_date(row.first("date"))
    if year and not date:
        return lenient_date(year.year, row.first("date"))
    return date if date and (not year or date.year == year.year) else year


def _authors(row: _Cells, is_export: bool) -> list[Author | None]:
    cell = row.first("authors")
    if row.first("openalex ids", "orcids"):
        names = cell.split("|")
        # These lists are matched by position, so one of another length is of no use.
        ids, orcids = (
            listed
            if len(listed := row.first(field).split("|")) == len(names)
            else [""] * len(names)
            for field in ("openalex ids", "orcids")
        )
        return list(map(openalex_author, names, ids, orcids))
    # By hand, "Ada Fox, Bo Gray" is two people. In an export, "Vidal Roca, Ana Maria" is one.
    is_plain_list = (
        not is_export and not re.search(r"[;|\n]| and ", cell) and not has_initials(cell)
    )
    people = authors_in(cell) if is_plain_list else people_in(cell)
    scopus = re.findall(r"\d+", row.first("scopus ids"))
    if len(scopus) == len(people):
        people = [identified(p, [f"scopus:{id}"]) for p, id in zip(people, scopus, strict=True)]
    return [*with_orcids(people, orcids_in(row.first("named orcids")))]
