"""A sheet's cells as plain text, and the limits on its size."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from graph_kb.files.formats.file import MAX_FILE_BYTES, File
from graph_kb.text.lookups import title_key

MAX_ROWS = 1_048_576
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
HEADER_WITHIN = 30
SAVE_FORMULAS = "Open the workbook in a spreadsheet program, and save it."

Line: TypeAlias = tuple[int, list[str]]


class Grid(NamedTuple):
    """The rows that are not blank, each with the number that an editor shows for it.

    A workbook's `rows` have merged cells filled down, and addresses in place of words like "link".
    Where that changed any, or there are `links`, `as_saved` has the values alone. `links` and
    the `unsaved` formulas are by row and index of column.
    """

    name: str
    sheet: str | None
    rows: list[Line]
    as_saved: list[Line] | None = None
    links: Mapping[tuple[int, int], str] = {}
    unsaved: Sequence[tuple[int, int]] = ()

    def values_alone(self) -> "Grid":
        return Grid(self.name, self.sheet, self.as_saved or self.rows)


def header_key(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return title_key(header[:200]).replace(" ", "")


def too_large(file: File) -> Exception:
    sizes = f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
    return file.unreadable(f"has over {sizes}; split it.")


def filled_rows(file: File, lines: Iterable[Line]) -> list[Line]:
    """The rows that are not blank, with their cells trimmed. Enforces the limits."""
    kept, seen, length = [], 0, 0
    for count, (number, cells) in enumerate(lines, 1):
        seen += len(cells)
        # A workbook stores a text once, however many cells show it.
        if (length := length + sum(map(len, cells))) > MAX_FILE_BYTES:
            raise file.unreadable(f"has over {MAX_FILE_BYTES // 2**20} MB of text; split it.")
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if count > MAX_ROWS or len(cells) > MAX_COLUMNS or seen > MAX_CELLS:
            raise too_large(file)
        if cells:
            kept.append((number, cells))
    return kept
