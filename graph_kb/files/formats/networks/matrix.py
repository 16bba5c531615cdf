"""Reads a matrix of studies by reviews, or of papers by the papers that they cite."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graph_kb.files.formats.bibliography.citing import with_stance
from graph_kb.files.formats.contents import Bibliography, DocumentDraft, FileContents, Link, Row
from graph_kb.files.formats.file import File
from graph_kb.files.formats.networks.matrix_layout import Matrix, header_row, is_square, read_matrix
from graph_kb.files.formats.networks.papers import paper_named
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import Grid
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.files.formats.tables.opening import grids_of, openings
from graph_kb.files.formats.tables.rows import read_rows
from graph_kb.files.values.labels import label_in
from graph_kb.files.values.names import Author
from graph_kb.model.dates import lenient_date
from graph_kb.text.dois import DOI_PREFIX

_NAMES_A_PAPER = re.compile(
    rf"(?<!\d)(?:1[89]|20)\d\d(?!\d)|\bet al\b|\b{DOI_PREFIX}/|^pmid|^(?:review|sr|ma|r)[ _.]?\d"
    r"|^review [a-z]$",
    re.I,
)
_SAYS_REVIEWS = re.compile(
    r"\W*(?:systematic[ _])?(?:reviews?|sr|meta-?analys[ie]s)(?![a-z])", re.I
)


def recognizes(file: File) -> bool:
    sheets = openings(file)
    # A workbook with a sheet of citations is a table, whatever its other sheets hold.
    tables = (Table(Grid(file.name, None, list(enumerate(rows))), Layout()) for rows in sheets)
    if any(table.has("claim", "stance") for table in tables) or any(file.options.columns.values()):
        return False
    return any(_is_matrix([[cell.strip() for cell in row] for row in rows]) for rows in sheets)


def _is_matrix(rows: Sequence[Sequence[str]]) -> bool:
    """Whether it holds marks under the names of papers, and not under questions like "Blinded"."""
    if (at := header_row(rows)) is None:
        return False
    corner, *columns = rows[at]
    papers = sum(bool(_NAMES_A_PAPER.search(name)) for name in columns)
    return (
        papers >= len(columns) / 2
        or corner.lower().startswith("primary")
        or is_square([row[0] for row in rows[at + 1 :]], columns)
    )


def read(file: File) -> FileContents:
    contents = FileContents()
    for grid in grids_of(file, lambda cells: 0):
        if (at := header_row([cells for _, cells in grid.rows])) is None:
            contents.warn("SKIPPED", "This sheet holds no matrix, and was not read.", grid.name)
        elif (matrix := read_matrix(grid, at, contents)).is_square:
            _add_citations(file, grid.name, matrix, contents)
        else:
            _add_reviews(file, grid.name, matrix, contents)
    if not contents.documents:
        raise file.unreadable(
            "holds no matrix; name the papers in the first row and column, "
            "and write 1 or 0 in each cell."
        )
    return contents


def _papers(names: dict[str, int], sheet: str) -> dict[str, DocumentDraft]:
    return {name: paper_named(name, f"{sheet}:{line}") for name, line in names.items()}


def _add_citations(file: File, sheet: str, matrix: Matrix, contents: FileContents) -> None:
    stated = re.search(r"cit(?:ed|ing)", matrix.corner.lower())
    rows_cite = stated[0] == "citing" if stated else matrix.row_is_later() is not False
    if not stated:
        way = (
            "row was read as citing its columns"
            if rows_cite
            else "column was read as citing its rows"
        )
        why = "" if matrix.row_is_later() is None else ", as the years in the names show"
        other = "cited" if rows_cite else "citing"
        message = f"Each {way}{why}; if not so, write {other!r} in the first cell."
        contents.warn("DIRECTION_ASSUMED", message, sheet)
    matrix = matrix if rows_cite else matrix.transposed()
    named = _papers(matrix.columns | matrix.rows, sheet)
    papers = {name.casefold(): draft for name, draft in named.items()}
    contents.documents += papers.values()
    contents.bibliographies.append(Bibliography(file.name, list(papers.values())))
    contents.links += (
        Link(f"{sheet}:{matrix.rows[citing]}", papers[citing.casefold()], papers[cited.casefold()])
        for citing, cited in matrix.marked
    )


def _add_reviews(file: File, sheet: str, matrix: Matrix, contents: FileContents) -> None:
    says_studies = re.match(r"\W*(?:primary|stud|trial)", matrix.corner, re.I)
    is_turned = not says_studies and bool(
        _SAYS_REVIEWS.match(matrix.corner) or matrix.row_is_later()
    )
    if not (says_studies or _SAYS_REVIEWS.match(matrix.corner)):
        side, other = ("rows", "study") if is_turned else ("columns", "review")
        message = (
            f"The {side} were read as the reviews; if not so, write {other!r} in the first cell."
        )
        contents.warn("DIRECTION_ASSUMED", message, sheet)
    matrix = matrix.transposed() if is_turned else matrix
    studies, reviews = _papers(matrix.rows, sheet), _papers(matrix.columns, sheet)
    for document in reviews.values():
        document.kind = "review"
    contents.documents += [*studies.values(), *reviews.values()]
    contents.links += (
        Link(studies[study].place, reviews[review], studies[study])
        for study, review in matrix.marked
    )
    if (template := _row_from_options(file, sheet, contents)) is None:
        if matrix.impossible:
            message = "Its impossible cells are kept only with --claim."
            contents.warn("NOT_CARRIED_OVER", message, sheet)
        return
    included: dict[str, list[str]] = defaultdict(list)
    impossible: dict[str, list[str]] = defaultdict(list)
    for pairs, by_review in ((matrix.marked, included), (matrix.impossible, impossible)):
        for study, review in pairs:
            by_review[review].append(study)
    rows = contents.rows_of(file.dataset)

    def row(name: str, line: int, document: DocumentDraft) -> Row:
        return replace(template, line=line, key=name, text=name, document=document)

    for name in dict.fromkeys(study for study, _ in matrix.marked):
        parent = replace(row(name, matrix.rows[name], studies[name]), is_cited=False)
        if label := label_in(name):
            parent.sources, parent.date = label.authors, lenient_date(label.year)
            parent.studies = [name if label.rest else label.name]
        else:
            # It names no author, so it stands as its own source.
            parent.sources = [Author(name, "publication")]
        rows.append(parent)
    for name, line in matrix.columns.items():
        cells = json.dumps(sorted(impossible[name]), ensure_ascii=False)
        attributes = {"impossible": cells} if impossible[name] else {}
        review_row = row(name, line, reviews[name])
        rows.append(replace(review_row, derived_from=included[name], attributes=attributes))


def _row_from_options(file: File, sheet: str, contents: FileContents) -> Row | None:
    """A row with the claim, the stance and whatever else the options give every row."""
    given = Layout("citations", constants=file.options.constants).constants
    if not given.keys() & {"claim", "claim_id"}:
        return None
    layout = Layout("citations", constants=with_stance(given, sheet, contents))
    table, own = Table(Grid(sheet, None, [(0, ["text"]), (1, ["review"])]), layout), FileContents()
    rows = read_rows(table, file.options, own)
    contents.findings += own.findings
    return rows[0] if rows else None
