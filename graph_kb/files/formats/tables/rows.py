"""Reads a table in which each row is a citation."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial

from graph_kb.files.formats.bibliography.entries import add_marks
from graph_kb.files.formats.bibliography.headers import heads_an_export, names_a_database
from graph_kb.files.formats.contents import (
    DocumentDraft,
    FileContents,
    Row,
    StanceReading,
)
from graph_kb.files.formats.file import File
from graph_kb.files.formats.options import LONGEST_KIND, Options
from graph_kb.files.formats.tables import cells, identifiers
from graph_kb.files.formats.tables.columns import Table, TableRow
from graph_kb.files.formats.tables.found import decided_rows, is_found_sheet
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid, header_key
from graph_kb.files.formats.tables.layout import Layout
from graph_kb.files.formats.tables.opening import grids_of, openings
from graph_kb.files.formats.tables.references import Reference, reference_in
from graph_kb.files.formats.tables.row_cells import RowCells
from graph_kb.files.formats.tables.row_documents import (
    add_site,
    add_year,
    document_named,
    document_of,
    document_referred_to,
    work_identifiers,
)
from graph_kb.files.formats.tables.studies import name_studies
from graph_kb.files.formats.tables.ties import Ties
from graph_kb.files.values.bylines import is_generic
from graph_kb.files.values.labels import without_numbers, year_in
from graph_kb.files.values.name_lists import may_be_two_names
from graph_kb.files.values.origins import (
    Named,
    joined,
    named_in,
    pieces_of,
    rests_on_in,
    source_at,
)
from graph_kb.model.dates import lenient_date, order_shown_by, read_date
from graph_kb.text.kinds import is_secondary
from graph_kb.text.lookups import name_key, one_line
from graph_kb.text.placeholders import is_unreported

_WRITTEN_FOR_EMPTY = ("NA", "NaN", "nan", "NULL", "null", "None")
_ROW = re.compile(r"^(?:rows? |#)(?=\d)", re.I)
_EVIDENCE_FIELDS = ("quote", "text", "source", "document", "title", "doi", "url", "derived_from")

# A row that has only one of these still names a report.
_IDENTIFYING_FIELDS = (*identifiers.WORK_FIELDS, "key", "context", "studies")
_TYING_FIELDS = ("document", "title", "doi", "url", *identifiers.WORK_FIELDS)


def recognizes(file: File) -> bool:
    """Whether a text is a table of citations. A transcript has columns too, but no claim."""
    layout = Layout.of_citations(file.options)
    is_cited = bool(layout.constants or layout.columns)
    return any(is_cited or table.has("claim") for table in tables_in_text(file))


def tables_in_text(file: File) -> Iterator[Table]:
    """Its opening under each delimiter that gives a usual header, above rows of that width."""
    layout = Layout.of_citations(file.options)
    for rows in openings(file):
        at = next((at for at, row in enumerate(rows[:-1]) if layout.score(row)), len(rows))
        widths = [len(row) for row in rows[at:]]
        if widths and widths[0] > 1 and widths.count(widths[0]) > max(1, len(rows) / 2):
            yield Table(Grid(file.name, None, list(enumerate(rows))), Layout())


def read(file: File) -> FileContents:
    """Read every sheet that holds citations, as one data set named after the file."""
    options, contents = file.options, FileContents()
    layout = Layout.of_citations(options)
    grids = grids_of(file, layout.score)
    headed = [g for g in grids if any(layout.score(row) > 1 for _, row in g.rows[:HEADER_WITHIN])]
    tables = [Table(grid, layout) for grid in headed or grids[:1]]
    if not tables:
        raise file.unreadable("is empty; `graph-kb template` writes a sheet to start from.")
    usable = [table for table in tables if not missing_columns(table)]
    if not usable:
        raise tables[0].unmapped(f"{file.name} {missing_columns(tables[0])}")
    for grid in grids:
        if grid.name not in (table.name for table in usable):
            message = "This sheet lacks a column of claims, stances or evidence, and was not read."
            contents.warn("SKIPPED", message, grid.name)
    for table in usable:
        if is_found_sheet(table):
            for name, entries in decided_rows(table, contents).items():
                dataset = options.dataset or name or file.stem
                rows = read_rows(table, options.for_dataset(dataset), contents, entries)
                contents.rows_of(dataset).extend(rows)
            continue
        rows = read_rows(table, options.for_dataset(file.dataset), contents)
        contents.rows_of(file.dataset).extend(rows)
    return contents


def missing_columns(table: Table) -> str | None:
    """A message naming the column that this table needs and lacks, if there is one."""
    found = f"(its columns are {', '.join(repr(h[:30]) for h in table.headers[:20])})"
    if not table.has("claim", "claim_id"):
        return (
            f"has no column of claims {found}; name it with --map claim=COLUMN, give the one claim "
            "with --claim TEXT, or keep the file as text with --as document."
            + " It has no stances either: add --set stance=neutral."
            * (not table.has("stance"))
        )
    if not table.has("stance"):
        return (
            f"has no column of stances {found}; name it with --map stance=COLUMN, "
            "or give every row one with --set stance=supports. To find the rows' studies and "
            "teams, --set stance=neutral is enough."
        )
    if not table.has(*_EVIDENCE_FIELDS, *_IDENTIFYING_FIELDS):
        return f"has no column of quotes, sources or documents {found}; use --map quote=COLUMN."
    return None


def read_rows(
    table: Table,
    options: Options,
    contents: FileContents,
    only: Sequence[TableRow] | None = None,
) -> list[Row]:
    table.check_doubts()
    words = cells.stance_words(options.stance_words)
    stances = filter(None, set(table.column("stance")))
    contents.stances += (StanceReading(word, cells.stance_of(word, words)) for word in stances)
    order = options.date_order or order_shown_by(table.column("date"))
    default_sources = options.named_authors()
    is_pmcid = table.header_of("document").casefold() == "pmcid"
    is_year = "year" in header_key(table.header_of("date"))
    is_export = heads_an_export(table.headers)
    keys = (
        {key.casefold() for key in table.column("key") if key} if table.has("rests_on") else set()
    )
    rows, doubtful, carriers, blanks = [], [], list[tuple[str, str]](), list[str]()
    date_in = cache(partial(_read_date, order=order, is_year=is_year))
    cited: dict[Row, dict[str, str]] = {}
    ties, entries = Ties(), dict[Reference, DocumentDraft]()
    for entry in table.rows_by_field(contents) if only is None else only:
        row_cells = RowCells(table, entry, contents)
        row = Row(file=table.name, line=entry.line, attributes=entry.others)
        row.claim, row.claim_id = row_cells.read("claim", one_line), row_cells.text("claim_id")
        if not row.claim and not row.claim_id:
            row_cells.refuse("This row has no claim; fill it in on every row, or delete the row.")
            continue
        rows.append(row)
        if not any(map(row_cells.text, (*_EVIDENCE_FIELDS, "stance"))):
            continue
        row.stance = row_cells.read(
            "stance", lambda cell: cells.read_stance(cell, words), needed=True
        )
        row.key = row_cells.read("key", cells.read_key)
        row.quote, row.text = row_cells.text("quote"), row_cells.text("text")
        row.start, row.end = (row_cells.read(name, cells.read_offset) for name in ("start", "end"))
        # Unlike an empty cell, "n/a" says that the strength is not known.
        written = entry.cells.get("strength", "")
        is_blank = written in _WRITTEN_FOR_EMPTY or is_unreported(written)
        blanks += [row_cells.place] if is_blank else []
        is_stated = bool(written) and not is_blank
        strength = row_cells.read("strength", cells.read_strength, needed=is_stated)
        row.strength = 1.0 if strength is None else strength
        row.date = row_cells.read("date", date_in)
        row.context = row_cells.read("context", one_line)
        row.retracted = bool(row_cells.read("retracted", cells.read_flag))
        row.derived_from = list(filter(None, [row_cells.text("derived_from")]))
        filled = (row_cells.text("source") or "").split("\0")
        kept = _of_authors(table, filled, is_export)
        references = filter(None, map(reference_in, (row_cells.text("document") or "", *kept)))
        reference, kept = (
            next(references, None),
            ["" if reference_in(c) else without_numbers(c) for c in kept],
        )
        basis = _without_rows(row, row_cells, keys)
        doubtful += [(row_cells.place, cell) for cell in (*kept, basis) if may_be_two_names(cell)]
        by_column = [named_in(cell) if cell else Named([], []) for cell in kept]
        named = joined(by_column)
        kind = row_cells.read_or_warn(table.header_of("kind"), _read_kind, row_cells.text("kind"))
        row.kind = kind or options.kind
        row.document = document_of(row_cells, row, is_pmcid, named.links)
        if reference:
            row.document = document_referred_to(row, reference, entries)
        authors, sites = named.authors, named.sources[len(named.authors) :]
        if (row.document and row.document.url) or is_secondary(row.kind or ""):
            # On a page or a story, "Staff" is a byline. Elsewhere it may be who saw something.
            authors = [author for author in authors if not is_generic(author.name)]
        row.sources = row_cells.with_kind([*authors, *sites]) or default_sources
        if ids := _author_ids(table, row_cells, options.dataset or table.name):
            identified = identifiers.with_ids(authors, ids)
            row.sources = row_cells.with_kind([*identified, *sites])
        if named_by := work_identifiers(table, row_cells):
            row.document = row.document or document_named(named_by[0], row_cells.place)
            row.document.identifiers = named_by
        if row.document and not row_cells.text("retracted"):
            add_marks(contents, row.document, row.sources)
        add_site(row, row_cells.text("url"))
        relied_on, row.is_own_reporting = rests_on_in(basis)
        row.rests_on, row.rests_on_parts = relied_on.sources, pieces_of(basis)
        # A paper, a file or a video with no account is no source, and so is the row's parent.
        row.derived_from += [link for link in relied_on.links if not source_at(link)]
        carriers += ((row_cells.place, name) for name in (*named.carriers, *relied_on.carriers))
        add_year(row, lenient_date(row_cells.text("year")))
        cited[row] = entry.cells
        for header, each in (
            *zip(table.headers_of("source"), by_column, strict=False),
            (table.header_of("rests_on"), relied_on),
        ):
            ties.add(header, row.line, (name_key(author.name) for author in each.sources))
        for name in filter(row_cells.text, _TYING_FIELDS):
            ties.add(table.header_of(name), row.line, [entry.cells[name].casefold()])
    name_studies(table, cited, options.dataset or table.name, ties)
    contents.documents += entries.values()
    contents.columns[:] = (
        replace(each, tied=ties.rows_tied_by(each.column)) if each.file == table.name else each
        for each in contents.columns
    )
    drafts = (row.document for row in cited if row.document and not row.sources)
    if entries and (titles := [each for each in drafts if each.title and each.title == each.cell]):
        message = (
            f"This reference shows no authors, and is read as a title ({len(titles):,} in "
            "all); write it like 'Fox, A. (2021). Title.', or name them in a column `source`."
        )
        contents.warn("AMBIGUOUS_NAME", message, titles[0].place)
    if not table.has_rows:
        contents.warn("SKIPPED", "It has a header, and no rows.", table.name)
    if blanks:
        message = (
            f"Strengths such as NA, which programs write for an empty cell, were read as 1 "
            f"({len(blanks):,} in all); write 0 for a row that should not count."
        )
        contents.warn("STRENGTH_ASSUMED", message, blanks[0])
    if doubtful:
        place, cell = doubtful[0]
        contents.warn(
            "AMBIGUOUS_NAME",
            f"{cell!r} was read as one person, family name first, as were the cells like it "
            f"({len(doubtful)} in all); part two people with a semicolon.",
            place,
        )
    if carriers:
        place, name = carriers[0]
        contents.warn(
            "AMBIGUOUS_NAME",
            f"{name!r} only carries what others say, and was read as no source, as were the names "
            f"like it ({len(carriers):,} in all); give the account or the outlet. If the company "
            "itself spoke, name its spokesperson or its press office.",
            place,
        )
    return rows


def _read_date(cell: str, order: str | None, is_year: bool) -> datetime | None:
    """A date, or a year as reviewers write it: "2010a", "2012/2013", "in press"."""
    year = year_in(cell)
    # Under any other header, "2010-11" is a month.
    if year and (is_year or not re.fullmatch(r"\d{4}\D\d\d?", cell)):
        return lenient_date(year)
    return read_date(cell, order)


def _of_authors(table: Table, cells: list[str], is_export: bool) -> list[str]:
    """A row's cells of sources, without a "Source" that is a database or an export's journal."""
    headers = table.headers_of("source")
    # Each column's cell ends in a separator.
    if table.is_mapped("source") or len(headers) == 1 or len(cells) != len(headers) + 1:
        return cells
    return [
        "" if header_key(header) == "source" and (is_export or names_a_database(cell)) else cell
        for header, cell in zip([*headers, ""], cells, strict=True)
    ]


def _without_rows(row: Row, row_cells: RowCells, keys: Container[str]) -> str:
    """A row's `rests on`, without the other rows that it names. Those become its parents."""
    kept = []
    for piece in pieces_of((row_cells.text("rests_on") or "").replace("\0", "\n")):
        named = [_ROW.sub("", name.strip()) for name in piece.split(",")]
        if all(n.casefold() in keys or n.isdecimal() for n in named) and row.key not in named:
            row.derived_from += named
        elif cells.is_yes(piece) or piece.isdecimal():
            row_cells.refuse(
                f"It rests on {piece!r}, which names nobody; write a person, a body, an outlet, "
                "another row's id, or 'own reporting'."
            )
        else:
            kept.append(piece)
    return "\n".join(kept)


def _read_kind(cell: str) -> str:
    if len(cell) > LONGEST_KIND:
        raise ValueError("the cell is too long for a kind; write one such as news or review")
    return one_line(cell)


def _author_ids(table: Table, row_cells: RowCells, dataset: str) -> list[list[str | None]]:
    """For each column of authors' ids that holds any, the ids in the order of the authors."""
    columns = []
    filled = cell.split("\0") if (cell := row_cells.text("source_id")) else []
    for header, cell in zip(table.headers_of("source_id"), filled, strict=False):
        reader = partial(identifiers.read_author_id, header=header, dataset=dataset)
        ids = [row_cells.read_or_warn(header, reader, id) for id in identifiers.author_ids_in(cell)]
        columns += [ids] if any(ids) else []
    return columns
