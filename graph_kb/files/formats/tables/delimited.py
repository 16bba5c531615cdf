"""Reads and writes CSV and other delimited text."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, module_from_spec
from itertools import islice, takewhile
from typing import Any, BinaryIO

from graph_kb.files.formats.file import MAX_FILE_BYTES, File
from graph_kb.files.formats.tables.grids import (
    HEADER_WITHIN,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Grid,
    Line,
    filled_rows,
    too_large,
)
from graph_kb.presentation.cells import as_text
from graph_kb.presentation.table import Table

_DELIMITERS = ",;\t|"
_LONG_LINE = 100 * MAX_COLUMNS
_DECLARED = re.compile(r'"?sep=(.)"?[^\S\n]*(?=\n)', re.I)


@cache
def _parser() -> Any:
    """A separate instance of the csv module's parser, which allows cells as long as a file.

    `csv.field_size_limit` would change the limit for the whole process. Each instance has its own.
    """
    spec: Any = find_spec("_csv")
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_FILE_BYTES)
    return parser


def delimited_grids(file: File, score: Callable[[Sequence[str]], int]) -> list[Grid]:
    """The file's one grid, or none if it is empty. `score` rates a row as a header."""
    text = file.text()
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:

        def best_header(delimiter: str) -> tuple[int, int]:
            opening = _parser().reader(io.StringIO(text[:200_000]), delimiter=delimiter)
            rows = islice((row for row in opening if any(row)), HEADER_WITHIN)
            return max(((score(row), len(row)) for row in rows), default=(0, 0))

        delimiter = max(_DELIMITERS, key=best_header)
    rows = filled_rows(file, _lines(file, text, delimiter))
    return [Grid(file.name, None, rows)] if rows else []


def opening_rows(file: File) -> list[list[list[str]]]:
    """The file's first filled rows, as each delimiter would give them."""
    opening = file.text()[:200_000]
    readers = (
        _parser().reader(io.StringIO(opening), delimiter=each, skipinitialspace=True)
        for each in _DELIMITERS
    )
    return [list(islice(filter(any, reader), HEADER_WITHIN + 1)) for reader in readers]


def _lines(file: File, text: str, delimiter: str) -> Iterator[Line]:
    """The rows that have any text."""
    _check_size(file, text, delimiter)
    # The csv module builds a row whole, so one far past the limit must not reach it.
    mark = re.escape(delimiter)
    cell = rf'(?:"[^"\n]*+"|[^"\r\n{mark}]++)*+{mark}'
    if re.search(rf"^(?:{cell}){{{100 * MAX_COLUMNS}}}", text, re.M):
        raise too_large(file)
    # An open quotation mark would swallow the rows after it. With tabs it is an ordinary
    # character, since many programs write tab-separated text with no quoting at all.
    line = _line_of_open_quote(text, mark)
    if line and delimiter != "\t":
        raise file.unreadable(
            f"has a quotation mark at line {line} that does not close its cell; "
            'close it, and double any mark inside a cell ("").'
        )
    quoting = csv.QUOTE_NONE if line else csv.QUOTE_MINIMAL
    reader = _parser().reader(
        _split(text), delimiter=delimiter, quoting=quoting, skipinitialspace=True
    )
    number = 1
    for cells in reader:
        if any(cells):
            yield number, cells
        number = reader.line_num + 1


def _split(text: str) -> Iterator[str]:
    """The text's lines, one at a time. `StringIO` would copy it at four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _check_size(file: File, text: str, delimiter: str) -> None:
    """Refuse too many rows or cells before any is kept, by a pass that only counts them.

    It stops at a very long line or cell, which the full reading deals with.
    """
    lines = text.count("\n") + 1
    if lines <= MAX_ROWS and lines + text.count(delimiter) <= MAX_CELLS:
        return
    short = takewhile(lambda line: len(line) < _LONG_LINE, _split(text))
    rows = cells = 0
    with suppress(csv.Error):
        for row in filter(any, csv.reader(short, delimiter=delimiter, skipinitialspace=True)):
            rows, cells = rows + 1, cells + len(row)
            if rows > MAX_ROWS or cells > MAX_CELLS:
                raise too_large(file)


def _line_of_open_quote(text: str, mark: str) -> int | None:
    """The line of the first cell that starts with a quotation mark and does not end with one."""
    quoted = rf'(?<![^{mark}\n]) *+"[^"]*+(?:""[^"]*+)*(?P<end>" *(?![^{mark}\n]))?'
    cell = next((cell for cell in re.finditer(quoted, text) if not cell["end"]), None)
    return text.count("\n", 0, cell.start()) + 1 if cell else None


def write(table: Table, out: BinaryIO) -> None:
    """Write CSV in which no cell can be taken for a formula."""
    # Without the byte-order mark, Excel reads the file in the system's own encoding.
    out.write(codecs.BOM_UTF8 if table.is_for_excel else b"")
    writer = csv.writer(codecs.getwriter("utf-8")(out))
    for row in (table.columns, *table.rows):
        writer.writerow(as_text(c) if isinstance(c, str) else c for c in row)
