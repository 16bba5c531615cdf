"""Empty rows count towards no limit, and too many filled ones are refused before any is kept."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.worksheet._reader import WorkSheetParser

from graph_kb import InputError
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables import delimited, grids
from graph_kb.files.formats.tables.opening import grids_of


@pytest.fixture
def low_limits(monkeypatch):
    for module in (delimited, grids):
        monkeypatch.setattr(module, "MAX_ROWS", 10)
        monkeypatch.setattr(module, "MAX_CELLS", 40)


def rows_of(name, data):
    return grids_of(File(name, data), len)[0].rows


@pytest.mark.parametrize("empty", [b"\n", b",,,,,\r\n", b'"",""\n', b" , \n"])
def test_empty_rows_count_towards_no_limit(low_limits, empty):
    data = b"a,b\n" + empty * 50 + b"c,d\n" + empty * 50
    assert rows_of("s.csv", data) == [(1, ["a", "b"]), (52, ["c", "d"])]


def test_a_cell_of_many_lines_is_one_row(low_limits):
    assert len(rows_of("s.csv", b'a,b\nc,"' + b"d,e\n" * 50 + b'"\n')) == 2


@pytest.mark.parametrize("data", [b"a,b\n" * 11, b"a,b,c,d,e,f,g\n" * 6])
def test_too_many_rows_or_cells_are_refused_before_the_full_reading(low_limits, monkeypatch, data):
    monkeypatch.delattr(delimited, "_line_of_open_quote")
    with pytest.raises(InputError, match="split it"):
        rows_of("s.csv", data)


def workbook(rows):
    openpyxl.Workbook().save(blank := io.BytesIO())
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{main}" xmlns:x="{main}"><sheetData>{rows}</sheetData></worksheet>'
    with zipfile.ZipFile(blank) as parts, zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        for name in parts.namelist():
            archive.writestr(name, sheet if name.endswith("sheet1.xml") else parts.read(name))
    return made.getvalue()


@pytest.mark.parametrize("number", ['r="2002"', ""])
@pytest.mark.parametrize(
    "empty",
    [
        '<row r="{0}" ht="15"/>',
        '<row r="{0}"><c r="A{0}" s="0"/><c r="Z{0}" s="0" t="n"></c></row>',
        '<x:row spans="1:2" r="{0}">\n <x:c r="A{0}" />\n</x:row>\n',
    ],
)
def test_a_workbooks_empty_rows_are_not_parsed(monkeypatch, empty, number):
    parsed, parse = [], WorkSheetParser.parse_row
    monkeypatch.setattr(WorkSheetParser, "parse_row", lambda *a: parsed.append(1) or parse(*a))
    between = "".join(map(empty.format, range(2, 2002)))
    rows = f'<row r="1"><c/><c><v>1</v></c></row>{between}<row {number}><c><v>2</v></c></row>'
    assert rows_of("s.xlsx", workbook(rows)) == [(1, ["", "1"]), (2002, ["2"])]
    assert len(parsed) <= 3
