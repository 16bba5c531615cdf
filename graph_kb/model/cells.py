"""Users' text as a spreadsheet cell."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell that starts like a formula."""
    is_risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_risky else cell
