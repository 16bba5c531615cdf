"""Cites a bibliography's entries for a claim. Each becomes a row, read as a table's rows are."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from graph_kb.files.formats.contents import DocumentDraft, FileContents, Row
from graph_kb.files.formats.file import File
from graph_kb.files.formats.options import Options
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid, header_key
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.files.formats.tables.rows import missing_columns, read_rows

# Gives every row a document, which its entry then replaces.
_HEADER, _CELL = "title", "entry"
_DESCRIBING = ("title", "doi", "url")


def _table(grid: Grid, options: Options) -> Table:
    return Table(grid, Layout.of_citations(options))


def has_citations(file: File, grid: Grid) -> bool:
    """Whether a sheet's columns, with the options, give its rows a claim or a stance.

    `--claim` alone does not, since it may be meant for another table.
    """
    table = _table(grid, file.options)
    if table.has("claim", "claim_id") and table.has("stance"):
        return True
    if table.patterns.keys() & {"claim", "claim_id", "stance"}:
        raise table.unmapped(f"{file.name} {missing_columns(table)}")
    return False


def cite_table(file: File, grid: Grid, contents: FileContents) -> bool:
    """Read another sheet of an export's workbook as citations. Returns whether it holds any."""
    layout = Layout.of_citations(file.options)
    is_headed = any(layout.score(cells) > 1 for _, cells in grid.rows[:HEADER_WITHIN])
    if not is_headed or missing_columns(table := Table(grid, layout)):
        return False
    dataset = file.dataset
    rows = read_rows(table, file.options.for_dataset(dataset), contents)
    contents.rows_of(dataset).extend(rows)
    return True


def cite_rows(
    file: File,
    grid: Grid,
    documents: Mapping[int, DocumentDraft],
    described: Collection[int],
    contents: FileContents,
) -> None:
    """Cite an export's rows. `documents` are their entries by line, from the `described` columns.

    The other columns, such as a stance or a quote that someone has added, are read as usual.
    """
    dataset = file.dataset
    options, (top, header) = file.options.for_dataset(dataset), grid.rows[0]
    if not _table(grid, options).patterns.keys() & {"claim", "claim_id", "stance"}:
        contents.cited_sheets.append(grid.name)

    columns = {f: c for f, c in options.columns.items() if f not in _DESCRIBING}
    mapped = {header_key(name) for each in columns.values() for name in re.split("[{}]", each)} - {
        ""
    }
    options = replace(options, columns=columns)
    kept = [at for at, h in enumerate(header) if at not in described or header_key(h) in mapped]
    # Each paper has a cell of its own, so that a column which ties many papers is noticed.
    papers = {line: (each.doi, each.title) for line, each in documents.items()}
    names = {paper: f"{_CELL} {line}" for line, paper in papers.items()}
    lines = [(top, [_HEADER, *(header[at] for at in kept)])] + [
        (line, [names[papers[line]], *(cells[at] for at in kept if at < len(cells))])
        for line, cells in grid.rows
        if line in documents
    ]
    own = FileContents()
    contents.rows_of(dataset).extend(
        _rows(Grid(grid.name, grid.sheet, lines), documents, options, own)
    )
    contents.columns += own.columns[1:]
    contents.findings += own.findings


def cite_bibliographies(contents: FileContents, options: Options) -> None:
    """With `--claim`, cite every entry. Beside a table, entries only describe its papers."""
    given = Layout("citations", constants=options.constants).constants
    sheets = set(contents.cited_sheets)
    has_table = any(
        not rows or any(row.file not in sheets for row in rows)
        for rows in contents.datasets.values()
    )
    cited = sheets | {sheet.rpartition("[")[0] for sheet in sheets}
    uncited = [each for each in contents.bibliographies if each.file not in cited]
    if has_table or not uncited or not given.keys() & {"claim", "claim_id"}:
        return
    options = replace(options, columns={}, constants=with_stance(given, uncited[0].file, contents))
    for name, entries in uncited:
        documents = dict(enumerate(entries, 1))
        grid = Grid(name, None, [(0, [_HEADER]), *((at, [_CELL]) for at in documents)])
        own = FileContents()
        rows = _rows(grid, documents, options, own)
        for row in rows:
            line = re.search(r":(\d+)$", documents[row.line].place)
            row.line = int(line[1]) if line else row.line
        contents.rows_of(options.dataset or PurePosixPath(name).stem).extend(rows)
        # A fault in an option is the same in every row.
        contents.findings += own.findings[:1]


def with_stance(given: Mapping[str, str], file: str, contents: FileContents) -> dict[str, str]:
    """The constants, with a neutral stance if they give none: a list of papers takes no side."""
    if "stance" not in given:
        message = (
            "No stance was given, so its papers are cited as neutral, and count for neither side. "
            "If all take one side, import it with --set stance=supports (or refutes), and with "
            "--sync to change stored stances. To give each its own, import the papers as CSV or "
            "XLSX with a column `stance`."
        )
        contents.warn("STANCE_ASSUMED", message, file)
    return {"stance": "neutral", **given}


def _rows(
    grid: Grid, documents: Mapping[int, DocumentDraft], options: Options, contents: FileContents
) -> list[Row]:
    rows = read_rows(table := _table(grid, options), replace(options, sources=()), contents)
    for row in () if table.has("source") else rows:
        # An entry's own authors say more than a study's label.
        row.sources = [] if documents[row.line].authors else row.sources
    unsigned = {row.line: row for row in rows if not (row.sources or documents[row.line].authors)}
    if unsigned and options.sources:
        for row in read_rows(_table(grid, options), options, FileContents()):
            unsigned.get(row.line, row).sources = row.sources
    for row in rows:
        entry, named = documents[row.line], row.document
        if named and named.file:
            # The row names the paper's file, in which its quote can be checked.
            entry = replace(entry, file=named.file, cell=named.cell)
        row.document, row.site = entry, None
        row.attributes = {**entry.in_review, **row.attributes}
    return rows
