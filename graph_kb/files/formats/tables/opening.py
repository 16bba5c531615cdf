"""Opens a workbook or a delimited file as sheets: whole, or only their first rows."""

from collections.abc import Callable, Sequence
from itertools import islice

from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.delimited import delimited_grids, opening_rows
from graph_kb.files.formats.tables.empty_rows import workbook_package
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, Grid
from graph_kb.files.formats.tables.workbook import workbook_grids


def grids_of(file: File, score: Callable[[Sequence[str]], int]) -> list[Grid]:
    """The sheets of a workbook or a delimited file. `score` rates a row as a header."""
    if file.is_workbook:
        return workbook_grids(file)
    return delimited_grids(file, score)


def openings(file: File) -> list[list[list[str]]]:
    """The first filled rows of each sheet, or under each delimiter. The rest is not parsed."""
    if file.is_workbook:
        import openpyxl

        with file.parsed_as("an Excel workbook"):
            workbook = openpyxl.load_workbook(
                workbook_package(file), read_only=True, data_only=True
            )
            sheets = []
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()
                rows = islice(sheet.iter_rows(values_only=True), 2 * HEADER_WITHIN)
                sheets.append([[str(cell or "") for cell in row] for row in rows if any(row)])
            workbook.close()
        return sheets
    return opening_rows(file)
