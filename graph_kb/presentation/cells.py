"""Users' text as a spreadsheet cell."""

import re

_FORMULA_STARTS = ("=", "+", "-", "@")
_FORMULA_AFTER_SEMICOLON = re.compile(r";(?=\"?[=+@-])")


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell that starts like a formula."""
    is_risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    # Where lists are parted by semicolons, Excel starts a new cell after each one.
    cell = _FORMULA_AFTER_SEMICOLON.sub("; ", cell)
    return f"'{cell}" if is_risky else cell


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from taking it for a formula."""
    return cell[1:] if as_text(cell[1:]) == cell else cell
