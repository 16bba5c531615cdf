"""Reads a citation network: an edge list, and the lists of papers and authors that go with it."""

import re
from functools import partial

from graph_kb.files.formats.bibliography import headers, sheets
from graph_kb.files.formats.contents import Bibliography, DocumentDraft, FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.networks.links import Rows, holds_links, read_links
from graph_kb.files.formats.networks.papers import paper_named
from graph_kb.files.formats.tables.cells import read_key
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid, header_key
from graph_kb.files.formats.tables.identifiers import read_author_id, with_ids
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.files.formats.tables.opening import grids_of, openings
from graph_kb.files.formats.tables.row_cells import RowCells
from graph_kb.files.formats.tables.rows import missing_columns, read_rows
from graph_kb.files.values.name_lists import authors_in
from graph_kb.files.values.names import author_named
from graph_kb.text.placeholders import is_placeholder

_KEY = re.compile(r"(?:paper|node|report|article|our)?(?:id|key)")
_LABEL = re.compile(r"label|name|shortname|paper|article|reference|title|doi|pmid")
_GIVEN = re.compile(r"(?:author)?(?:given|first)names?|given")
_FAMILY = re.compile(r"(?:author)?(?:sur|family|last)name|family")
_AUTHOR = re.compile(r"author(?:name)?")
_GROUP = re.compile(r"(?:organi[sz]ational|group|corporate)author")
_ENDS = re.compile(r"(?:citing|cited|from|to|source|target).*")


def has_links(file: File) -> bool:
    return any(map(holds_links, openings(file)))


def recognizes(file: File) -> bool:
    """A file with an edge list is a network, as is a list of papers that is imported with one."""
    starts = openings(file)
    if any(map(holds_links, starts)):
        return True
    return file.is_beside_links and any(
        _keyed_header(rows) is not None and not _citations(file, _grid(file, rows))
        for rows in starts
    )


def _grid(file: File, rows: Rows) -> Grid:
    return Grid(file.name, None, [(at, list(cells)) for at, cells in enumerate(rows)])


def _column(header: list[str], pattern: re.Pattern[str]) -> str | None:
    return next((name for name in header if pattern.fullmatch(header_key(name))), None)


def _keyed_header(rows: Rows) -> int | None:
    for at, header in enumerate(map(list, rows[:HEADER_WITHIN])):
        if _column(header, _KEY) and any(_column(header, p) for p in (_LABEL, _FAMILY, _AUTHOR)):
            return at
    return None


def _citations(file: File, grid: Grid) -> Table | None:
    """The sheet as a table of citations, if it has a claim and stances."""
    if _is_of_authors([cells for _, cells in grid.rows]):
        return None
    table = Table(grid, Layout.of_citations(file.options))
    return None if missing_columns(table) else table


def _is_of_authors(rows: Rows) -> bool:
    """Whether each row is one author of a paper."""
    if (at := _keyed_header(rows)) is None:
        return False
    keys = set(map(header_key, header := list(rows[at])))
    is_narrow = _column(header, _AUTHOR) and not _column(header, _LABEL)
    return (
        bool(_column(header, _FAMILY) or is_narrow)
        and Layout().score(sorted(keys)) <= 3
        and (keys.isdisjoint({"claim", "stance", "quote"}))
    )


def _score(cells: list[str]) -> int:
    keys = map(header_key, cells)
    return sum(any(p.fullmatch(key) for p in (_KEY, _LABEL, _ENDS)) for key in keys)


def read(file: File) -> FileContents:
    contents, dataset = FileContents(), file.dataset
    for grid in grids_of(file, lambda cells: _score(list(cells))):
        rows = [cells for _, cells in grid.rows]
        if holds_links(rows):
            read_links(grid, contents)
        elif table := _citations(file, grid):
            options = file.options.for_dataset(dataset)
            contents.rows_of(dataset).extend(read_rows(table, options, contents))
        elif (at := _keyed_header(rows)) is None:
            message = "This sheet has no edges, and no papers with an id, and was not read."
            contents.warn("SKIPPED", message, grid.name)
        elif _is_of_authors(rows):
            _read_authors(grid._replace(rows=grid.rows[at:]), dataset, contents)
        else:
            _read_papers(file, grid._replace(rows=grid.rows[at:]), contents)
    if not (contents.need_matching or contents.keyed_authors):
        raise file.unreadable("has no edges; it needs rows under the headers citing and cited.")
    if contents.documents:
        contents.bibliographies.append(Bibliography(file.name, list(contents.documents)))
    return contents


def _read_papers(file: File, grid: Grid, contents: FileContents) -> None:
    (_, header), *body = grid.rows
    described: dict[str, DocumentDraft] = {}
    if headers.header_among([header]) is not None:
        sheets.read_sheet(file, grid, own := FileContents(), may_cite=False)
        described = {draft.place: draft for draft in own.documents}
        contents.extend(own)
    for line, cells in (row for row in body if row[1] != header):
        place, row = f"{grid.name}:{line}", dict(zip(header, cells, strict=False))
        key = read_key(row.get(_column(header, _KEY) or "", ""))
        if (paper := described.get(place)) is None:
            name = row.get(_column(header, _LABEL) or "", "")
            if is_placeholder(name):
                contents.refuse("INVALID_RECORD", "This paper has no name; give it one.", place)
                continue
            contents.documents.append(paper := paper_named(name, place))
        contents.keyed_papers += [(key, paper)] if key else []


def _read_authors(grid: Grid, dataset: str, contents: FileContents) -> None:
    header = grid.rows[0][1]
    parts = [name for pattern in (_GIVEN, _FAMILY) if (name := _column(header, pattern))]
    columns = {"key": _column(header, _KEY) or ""}
    columns |= {"source": " ".join(f"{{{name}}}" for name in parts)} if parts else {}
    table, group = Table(grid, Layout("authors", columns)), _column(header, _GROUP)
    id_header = table.header_of("source_id")
    for entry in table.rows_by_field(contents):
        cells = RowCells(table, entry, contents)
        name = (cells.text("source") or entry.others.get(group or "", "")).replace("\0", ";")
        authors = list(filter(None, [author_named(name)])) if parts else authors_in(name)
        reader = partial(read_author_id, header=id_header, dataset=dataset)
        if id := cells.read_or_warn(id_header, reader, cells.text("source_id") or ""):
            authors = with_ids(authors, [[id]])
        contents.keyed_authors.append((cells.place, read_key(cells.text("key") or ""), authors))
