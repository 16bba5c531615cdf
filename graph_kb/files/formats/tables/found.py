"""Takes the rows that someone has given a stance from a sheet that `find` wrote."""

from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.tables.columns import Table, TableRow
from graph_kb.model.found_sheet import FOUND_COLUMNS, SHEET_ID
from graph_kb.presentation.cells import unguarded
from graph_kb.presentation.table import ASSUMES

_NAMING = ("claim", "claim_id", "document")
_OWN = (*FOUND_COLUMNS, ASSUMES)


def is_found_sheet(table: Table) -> bool:
    return SHEET_ID in map(_name, table.headers)


def decided_rows(table: Table, contents: FileContents) -> dict[str, list[TableRow]]:
    """By the id of the sheet that each came from, without the columns of advice."""
    sheets: dict[str, list[TableRow]] = {}
    for line, cells, others in table.rows_by_field(contents):
        own = {_name(header): cell for header, cell in others.items()}
        if SHEET_ID not in own and not cells.get("stance"):
            continue
        rows = sheets.setdefault(own.get(SHEET_ID, ""), [])
        if cells.get("stance"):
            # A stored claim is named by its id alone, since two claims may have one text.
            cells |= {"claim": "", "claim_id": own["claim_id"]} if "claim_id" in own else {}
            cells |= {name: unguarded(cells[name]) for name in _NAMING if name in cells}
            added = {h: cell for h, cell in others.items() if _name(h) not in _OWN}
            rows.append(TableRow(line, cells, added))
    if table.has_rows and not any(sheets.values()):
        message = "No row has a stance, so nothing is cited; write for, against or neutral."
        contents.warn("SKIPPED", message, table.name)
    return sheets or {"": []}


def _name(header: str) -> str:
    return "_".join(header.casefold().split())
