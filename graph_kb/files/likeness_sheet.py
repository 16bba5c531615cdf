"""Reads a curator's decisions from the table of likenesses, saved as CSV or as a workbook."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from graph_kb.errors import InputError
from graph_kb.files.formats.file import MAX_FILE_BYTES, File
from graph_kb.files.formats.tables.opening import grids_of
from graph_kb.files.paths import opened
from graph_kb.model.findings import excerpt
from graph_kb.model.policy import LikenessKind
from graph_kb.presentation.cells import unguarded
from graph_kb.writing.settling import Settlement

_NEEDED = ("decision", "kind", "one_id", "other_id")
_DECISIONS = {"same": True, "distinct": False, "different": False}
_MOST_PROBLEMS = 20


def read_sheet(path: Path) -> list[Settlement]:
    """The rows that have a decision. One that cannot be read stops them all."""
    with opened(path) as stream:
        file = File(path.name, stream.read(MAX_FILE_BYTES + 1))
    if len(file.data) > MAX_FILE_BYTES:
        raise file.unreadable(f"has over {MAX_FILE_BYTES // 2**20} MB; split it.")
    sheets = [grid.values_alone().rows for grid in grids_of(file, _needed_in)]
    # A workbook also has a sheet of notes, and perhaps some of the curator's own.
    rows = max(sheets, key=lambda own: max((_needed_in(r) for _, r in own), default=0), default=[])
    settlements, problems = [], []
    for line, cells in _rows_by_column(file, rows):
        try:
            settlements += [_settlement(cells)] if cells["decision"] else []
        except ValueError as error:
            problems.append(f"{file.name}:{line}: {error}")
    if problems:
        raise InputError("\n".join(problems[:_MOST_PROBLEMS]))
    if not settlements:
        raise file.unreadable("has no decision; write `same` or `distinct` in that column.")
    return settlements


def _needed_in(row: Sequence[str]) -> int:
    return len({*_headers(row)} & {*_NEEDED})


def _headers(row: Sequence[str]) -> list[str]:
    return ["_".join(cell.casefold().split()) for cell in row]


def _rows_by_column(
    file: File, rows: Sequence[tuple[int, list[str]]]
) -> Iterator[tuple[int, dict[str, str]]]:
    start = next((n for n, (_, row) in enumerate(rows) if {*_NEEDED} <= {*_headers(row)}), None)
    if start is None:
        raise file.unreadable(
            f"lacks one of the columns {', '.join(_NEEDED)}; start from `likenesses --csv`."
        )
    headers = _headers(rows[start][1])
    if twice := [name for name in _NEEDED if headers.count(name) > 1]:
        raise file.unreadable(f"has two columns named {twice[0]}; delete one.")
    for line, row in rows[start + 1 :]:
        yield line, dict.fromkeys((*_NEEDED, "note"), "") | dict(zip(headers, row, strict=False))


def _settlement(cells: dict[str, str]) -> Settlement:
    decision, kind = cells["decision"].casefold(), cells["kind"].casefold()
    if decision not in _DECISIONS:
        raise ValueError(f"{excerpt(decision)} is no decision; write same, distinct, or nothing.")
    if kind not in list(LikenessKind) or not (cells["one_id"] and cells["other_id"]):
        raise ValueError("Its kind or one of its ids was changed; put it back as it was written.")
    one, other = unguarded(cells["one_id"]), unguarded(cells["other_id"])
    return Settlement(LikenessKind(kind), one, other, _DECISIONS[decision], cells["note"] or None)
