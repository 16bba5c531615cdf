"""Finds a matrix in a sheet: names along two sides, and a mark in each cell."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.networks.papers import year_in
from graph_kb.files.formats.tables.cells import read_key
from graph_kb.files.formats.tables.grids import HEADER_WITHIN, SAVE_FORMULAS, Grid, Line, header_key

_CROSSES = ("x", "×")
_YES = frozenset({"1", "y", "yes", "true", "included", "✓", "✔", "√", "•", "●", "+", *_CROSSES})
_NO = frozenset({"", "0", "n", "no", "false", "excluded", "-", "–", "—", "."})
_IMPOSSIBLE = frozenset({"na", "n/a", "#n/a", "nan", "impossible"})
_MARKS = _YES | _NO | _IMPOSSIBLE
_TOTAL = re.compile(r"(?:grand)?totals?|sum|count|n|year|publicationyear")


def _mark(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell[:20]).casefold()
    return re.sub(r"(?<=\d)[.,]0+(?:e\+?0+)?$|(?<=\d)e\+?0+$", "", plain)


@dataclass
class Matrix:
    """`marked` and `impossible` are pairs of a row's name and a column's."""

    corner: str
    # Each name, and the line on which it stands.
    rows: dict[str, int] = field(default_factory=dict)
    columns: dict[str, int] = field(default_factory=dict)
    marked: list[tuple[str, str]] = field(default_factory=list)
    impossible: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_square(self) -> bool:
        """Whether the same papers stand along both sides."""
        return is_square(list(self.rows), list(self.columns))

    def transposed(self) -> "Matrix":
        marked, impossible = ([(b, a) for a, b in x] for x in (self.marked, self.impossible))
        return Matrix(self.corner, self.columns, self.rows, marked, impossible)

    def row_is_later(self) -> bool | None:
        """Whether the years in the names mostly show a marked cell's row to be the later."""
        years = [(year_in(row), year_in(column)) for row, column in self.marked]
        balance = sum((a > b) - (a < b) for a, b in years if a and b)
        return balance > 0 if balance else None


def is_square(rows: Sequence[str], columns: Sequence[str]) -> bool:
    one, other = ({header_key(read_key(name)) for name in side} for side in (rows, columns))
    return len(one & other) > min(len(one), len(other)) / 2


def header_row(rows: Sequence[Sequence[str]]) -> int | None:
    """Which of a sheet's first rows names a matrix's columns, if the rest are mostly marks."""
    wide = (at for at, row in enumerate(rows[:HEADER_WITHIN]) if sum(map(bool, row)) > 1)
    if (at := next(wide, None)) is None:
        return None
    header, body = _aligned(rows[at], rows[at + 1 :]), rows[at + 1 :]
    columns = _named_columns(header)
    cells = [_mark(row[i]) for row in body for i in columns if i < len(row) and row[i]]
    is_marks = sum(cell in _MARKS for cell in cells) >= 0.7 * len(cells)
    return at if len(columns) > 1 and is_marks and not _YES.isdisjoint(cells) else None


def _aligned(header: Sequence[str], body: Sequence[Sequence[str]]) -> list[str]:
    """R writes no cell above the rows' names."""
    is_short = body and all(len(row) == len(header) + 1 for row in body)
    return ["", *header] if is_short else list(header)


def _named_columns(header: Sequence[str]) -> list[int]:
    return [at for at, name in enumerate(header) if at and not _TOTAL.fullmatch(header_key(name))]


def _without_notes(sheet: str, body: list[Line], contents: FileContents) -> list[Line]:
    """Where 0 is written out, a row with nothing but its first cell is a note and no paper."""
    if not any("0" in map(_mark, cells[1:]) for _, cells in body):
        return body
    for line in (line for line, cells in body if len(cells) == 1):
        contents.warn("SKIPPED", "This row has no marks, and was not read.", f"{sheet}:{line}")
    return [row for row in body if len(row[1]) > 1]


def _columns_of_marks(
    sheet: str, header: list[str], body: list[Line], contents: FileContents
) -> list[int]:
    """The columns that name papers, without the empty ones and those of remarks."""
    columns = []
    for at in _named_columns(header):
        filled = {_mark(cells[at]) for _, cells in body if at < len(cells) and cells[at]}
        if filled and filled.isdisjoint(_MARKS) and not year_in(header[at]):
            message = f"The column {header[at][:60]!r} holds no marks, and was not read."
            contents.warn("SKIPPED", message, sheet)
        elif filled or header[at]:
            columns.append(at)
    return columns


def read_matrix(grid: Grid, at: int, contents: FileContents) -> Matrix:
    """The matrix whose header is the grid's row `at`. Faults are added to `contents`."""
    (top, header), *body = grid.rows[at:]
    body = [row for row in body if row[1] != header]
    header = _aligned(header, [cells for _, cells in body])
    body = [row for row in body if not re.fullmatch(r"(?:grand)?totals?", header_key(row[1][0]))]
    body = _without_notes(grid.name, body, contents)
    columns, matrix = _columns_of_marks(grid.name, header, body, contents), Matrix(header[0])
    years = [i for i, name in enumerate(header) if i and header_key(name).endswith("year")]
    seen: set[tuple[bool, str]] = set()

    def add(names: dict[str, int], name: str, line: int) -> str:
        name, side = read_key(name), names is matrix.rows
        if not name or (side, name.casefold()) in seen:
            what = f"Two {'rows' if side else 'columns'} are named {name[:60]!r}"
            message = f"{what if name else 'A name is missing'}; give each a name of its own."
            contents.refuse("INVALID_TABLE", message, f"{grid.name}:{line}")
        seen.add((side, name.casefold()))
        names[name] = line
        return name

    names = {i: add(matrix.columns, header[i], top) for i in columns}
    used = {_mark(cells[i]) if i < len(cells) else "" for _, cells in body for i in columns}
    impossible = set(_IMPOSSIBLE)
    if "1" in used and not used.isdisjoint(_CROSSES):
        impossible.update(_CROSSES)
        message = "It has both 1 and X. X was read as impossible; if it means 1, write 1."
        contents.warn("AMBIGUOUS_MARK", message, grid.name)
    if {"", "0"} <= used:
        message = "It has both 0 and empty cells, which were read as 0; write NA if impossible."
        contents.warn("AMBIGUOUS_MARK", message, grid.name)
    for line, cells in body:
        place, cells = f"{grid.name}:{line}", cells + [""] * (len(header) - len(cells))
        year = [read_key(cells[i]) for i in years[:1] if not year_in(cells[0])]
        row = add(matrix.rows, " ".join([cells[0], *year]), line)
        if len(cells) > len(header):
            message = "This row has more cells than the header; give each column a name."
            contents.refuse("INVALID_TABLE", message, place)
        for i, column in names.items():
            if (mark := _mark(cells[i])) not in _MARKS:
                message = f"In {column[:60]!r}, {cells[i][:60]!r} is no mark; write 1, 0 or NA."
                contents.refuse("INVALID_RECORD", message, place)
            elif mark in impossible:
                matrix.impossible.append((row, column))
            elif mark in _YES:
                matrix.marked.append((row, column))
    for line, index in grid.unsaved:
        if line > top and index in names and line in matrix.rows.values():
            message = f"In {names[index][:60]!r}, a formula has no saved value. {SAVE_FORMULAS}"
            contents.refuse("INVALID_RECORD", message, f"{grid.name}:{line}")
    return matrix
