"""Reads one row's cells, and reports those that cannot be read."""

import re
from collections.abc import Callable
from typing import TypeVar

from graph_kb.files.formats.contents import (
    FileContents,
)
from graph_kb.files.formats.tables import cells
from graph_kb.files.formats.tables.columns import Table, TableRow
from graph_kb.files.values.names import Author
from graph_kb.text.placeholders import is_placeholder

_T = TypeVar("_T")

_FAILED_FORMULAS = ("#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
_DITTO = re.compile(
    r'(?:ibid(?:em)?|idem|ditto|op\.? cit|(?:same )?as above|see above)\b.{0,12}|["〃]', re.I
)
_NAMING_FIELDS = ("claim", "source", "document", "title", "url", "context", "rests_on")


class RowCells:
    """One row's cells. What cannot be read is reported, and the rest of the row is still read."""

    def __init__(self, table: Table, entry: TableRow, contents: FileContents) -> None:
        self._table, self._cells, self._contents = table, entry.cells, contents
        self.place = f"{table.name}:{entry.line}"
        for name, cell in entry.cells.items():
            if cell.startswith(_FAILED_FORMULAS):
                self.refuse(f"In {table.header_of(name)!r}, a formula has failed; fix it.")
            elif name in _NAMING_FIELDS and any(map(_DITTO.fullmatch, cell.split("\0"))):
                header = table.header_of(name)
                self.refuse(f"In {header!r}, this row points to another; write the value out.")

    def text(self, name: str) -> str | None:
        if not (cell := self._cells.get(name)):
            return None
        is_prose = name in ("claim", "quote", "text") and len(cell) > 4
        return None if not is_prose and is_placeholder(cell) else cell

    def read(self, name: str, reader: Callable[[str], _T], *, needed: bool = False) -> _T | None:
        cell = self._cells.get(name, "") if needed else self.text(name)
        try:
            return None if cell is None else reader(cell)
        except ValueError as error:
            self.refuse(f"In {self._table.header_of(name)!r}, {error}.")
            return None

    def read_or_warn(self, header: str, reader: Callable[[str], _T], cell: str | None) -> _T | None:
        """For a cell that a row can do without."""
        try:
            return reader(cell) if cell else None
        except ValueError as error:
            self._contents.warn("NOT_CARRIED_OVER", f"In {header!r}, {error}.", self.place)
            return None

    def refuse(self, message: str) -> None:
        self._contents.refuse("INVALID_RECORD", message, self.place)

    def with_kind(self, authors: list[Author]) -> list[Author]:
        kind = self.read("source_kind", cells.read_source_kind)
        return [author._replace(kind=kind or author.kind) for author in authors]
