"""Reads and writes Excel workbooks."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any, BinaryIO
from urllib.parse import unquote

from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.empty_rows import workbook_package
from graph_kb.files.formats.tables.grids import (
    HEADER_WITHIN,
    MAX_CELLS,
    MAX_COLUMNS,
    SAVE_FORMULAS,
    Grid,
    filled_rows,
    too_large,
)
from graph_kb.files.formats.xml_tree import NOT_IN_XML
from graph_kb.model.findings import Finding
from graph_kb.presentation.cells import as_number
from graph_kb.presentation.table import Cell, Table
from graph_kb.text.identifiers import normal_identifier
from graph_kb.text.lookups import storable

_ESCAPED = re.compile(r"_x(00[01][0-9A-F])_")
_HEADER_OF_LINKS = re.compile(r"(?:source )?(?:ur[li]|doi|(?:hyper)?link)s?", re.I)
_ONLY_A_LABEL = re.compile(
    r"\W*(?:(?:click|see|view|open|read|go|to|here|link|url|doi|pdf|full|text|article|paper|source"
    r"|web|site|website|page|online|download|pubmed)\b\W*){0,4}",
    re.I,
)
_LONGEST_CELL = 32_767
_WIDEST_COLUMN = 60
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")

# First row, last row, and the index of the first column.
Range = tuple[int, int, int]

_ANY_DETAIL = re.compile(rb"<(?:\w+:)?(?:f|mergeCell|hyperlink)[\s>/]")
_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*(?:[,;].*)?\)', re.I | re.S)
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


@dataclass
class SheetDetails:
    """`unsaved` are the formulas that have no saved value, by row and index of column."""

    merged: list[Range] = field(default_factory=list)
    links: list[tuple[Range, str]] = field(default_factory=list)
    unsaved: list[tuple[int, int]] = field(default_factory=list)


def workbook_grids(file: File) -> list[Grid]:
    """The sheets that are not empty."""
    from openpyxl.reader.excel import ExcelReader

    grids = []
    with file.parsed_as("an Excel workbook"):
        reader: Any = ExcelReader(workbook_package(file), read_only=True, data_only=True)
        reader.read()
        workbook = reader.wb
        paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        for sheet in workbook.worksheets:
            # The size that a sheet declares is often wrong, and rows past it would be lost.
            sheet.reset_dimensions()
            values = enumerate(sheet.iter_rows(values_only=True), 1)
            rows = filled_rows(
                file, ((number, list(map(_cell_text, row))) for number, row in values)
            )
            name = file.name if len(workbook.worksheets) == 1 else f"{file.name}[{sheet.title}]"
            details = sheet_details(reader.archive, paths[sheet.title])
            grids.append(_as_shown(file, Grid(name, sheet.title, rows), details))
        workbook.close()
    return [grid for grid in grids if grid.rows]


def _as_shown(file: File, grid: Grid, details: SheetDetails) -> Grid:
    """The grid with its links, and with each merged cell's value in all the rows that it spans."""
    if details.unsaved:
        count = len(details.unsaved)
        message = f"Formulas with no saved value ({count:,}) were read as empty. {SAVE_FORMULAS}"
        place = f"{grid.name}:{details.unsaved[0][0]}"
        file.warnings.append(Finding("NOT_CARRIED_OVER", message, None, place, "warning"))
    if not (details.links or details.merged):
        return grid._replace(unsaved=details.unsaved)
    rows = {number: list(cells) for number, cells in grid.rows}
    numbers, budget = list(rows), MAX_CELLS

    def cells_in(top: int, bottom: int, column: int) -> Iterator[tuple[int, list[str]]]:
        nonlocal budget
        spanned = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        if (budget := budget - len(spanned) * (column + 1)) < 0 or column >= MAX_COLUMNS:
            raise too_large(file)
        for number in spanned:
            rows[number] += [""] * (column + 1 - len(rows[number]))
            yield number, rows[number]

    links = {}
    of_links = {
        at
        for _, cells in grid.rows[:HEADER_WITHIN]
        for at, cell in enumerate(cells)
        if _HEADER_OF_LINKS.fullmatch(cell)
    }
    for (top, bottom, column), address in details.links:
        for number, cells in cells_in(top, bottom, column):
            text = cells[column]
            if normal_identifier(text) or text.isdecimal() or address.startswith(("mailto:", "#")):
                continue
            if column in of_links or _ONLY_A_LABEL.fullmatch(text):
                cells[column] = storable(address)
            else:
                links[number, column] = storable(address)
    for top, bottom, column in details.merged:
        if value := "".join(rows.get(top, [])[column : column + 1]):
            for number, cells in cells_in(top + 1, bottom, column):
                cells[column] = value
                if (top, column) in links:
                    links[number, column] = links[top, column]
    shown = filled_rows(file, rows.items())
    as_saved = grid.rows if links or shown != grid.rows else None
    return Grid(grid.name, grid.sheet, shown, as_saved, links, details.unsaved)


def _cell_text(value: object) -> str:
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    text = "" if value is None else str(value)
    return storable(_ESCAPED.sub(lambda code: chr(int(code[1], 16)), text))


def write(table: Table, out: BinaryIO) -> None:
    """Write a workbook in which no cell is a formula. Any notes get a sheet of their own."""
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    _add_sheet(workbook, table)
    if table.notes:
        _add_sheet(workbook, Table("notes", ["note"], [[note] for note in table.notes]))
    workbook.save(out)


def _add_sheet(workbook: Any, table: Table) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet = workbook.create_sheet(table.name)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table.columns))}{len(table.rows) + 1}"
    for number, column in enumerate(zip(table.columns, *table.rows[:200], strict=False), 1):
        width = min(max(len(str(cell or "")) for cell in column) + 4, _WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(number)].width = width

    def cell(value: Cell, font: Font | None = None) -> object:
        if not isinstance(value, str):
            return value
        # Excel would read "_x0041_" as the letter A, unless its first mark is itself escaped.
        legible = _LIKE_AN_ESCAPE.sub("_x005F_", NOT_IN_XML.sub("\ufffd", value))
        text = WriteOnlyCell(sheet, legible[:_LONGEST_CELL])
        text.data_type = "s"
        if font:
            text.font = font
        return text

    def attribute(value: Cell) -> object:
        if not (isinstance(value, str) and (number := as_number(value))):
            return cell(value)
        numeric = WriteOnlyCell(sheet)
        numeric.value, numeric.number_format = number
        return numeric

    makers = [attribute if name in table.attributes else cell for name in table.columns]
    sheet.append([cell(name, Font(bold=True)) for name in table.columns])
    for row in table.rows:
        sheet.append([make(value) for make, value in zip(makers, row, strict=True)])


def sheet_details(archive: Any, path: str) -> SheetDetails:
    """Read a sheet's XML. The library gives these only by building every cell in memory."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.packaging.relationship import get_dependents

    details, data = SheetDetails(), archive.read(path)
    if not _ANY_DETAIL.search(data):
        return details
    folder, _, name = path.rpartition("/")
    has_links = (links := f"{folder}/_rels/{name}.rels") in archive.namelist()
    targets = {link.Id: link.Target for link in get_dependents(archive, links)} if has_links else {}
    number = 0
    for _, element in iterparse(io.BytesIO(data)):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            number = int(float(element.get("r", number + 1)))
            _add_formulas(details, number, element)
            element.clear()
        elif tag == "mergeCell":
            details.merged.append(_range(element.get("ref")))
        elif tag == "hyperlink" and (target := targets.get(element.get(_LINK_ID))):
            details.links.append((_range(element.get("ref")), _address(target)))
    return details


def _add_formulas(details: SheetDetails, number: int, row: Any) -> None:
    column = -1
    for cell in row.iterfind("{*}c"):
        column = _range(cell.get("r"))[2] if cell.get("r") else column + 1
        if (formula := cell.findtext("{*}f")) is None:
            continue
        value = cell.findtext("{*}v")
        if link := _LINK_FORMULA.fullmatch(formula.lstrip("=")):
            details.links.append(((number, number, column), _address(link[1])))
        # An empty text is a value. Programs that calculate nothing give the cell no type.
        elif value is None or (not value and cell.get("t") != "str"):
            details.unsaved.append((number, column))


def _range(reference: str) -> Range:
    from openpyxl.utils import range_boundaries

    left, top, _, bottom = range_boundaries(reference)
    return top or 1, bottom or 1, (left or 1) - 1


def _address(target: str) -> str:
    """A web address as it is, and a file's as a path."""
    return target if re.match("https?:", target, re.I) else unquote(target.removeprefix("file://"))
