"""Users' text as a spreadsheet cell."""

import re

_FORMULA_STARTS = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[+-][0-9.,]*[0-9](?:[eE][+-]?[0-9]+)?%?")
# No leading zero, and no plus before a whole number: those are codes and telephone numbers.
_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]*)(?P<power>[eE][+-][012]?[0-9]{1,2})?"
    r"|[+-]?(?:0|[1-9][0-9]*)?\.(?P<decimals>[0-9]+)(?P<exponent>[eE][+-]?[012]?[0-9]{1,2})?"
)
# Excel would round a longer whole number, such as an id.
_DIGITS_KEPT = 15
_FORMULA_AFTER_SEMICOLON = re.compile(r";(?=\"?[=+@-])")


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell that starts like a formula."""
    if _SIGNED_NUMBER.fullmatch(cell):
        return cell
    is_risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    # Where lists are parted by semicolons, Excel starts a new cell after each one.
    cell = _FORMULA_AFTER_SEMICOLON.sub("; ", cell)
    return f"'{cell}" if is_risky else cell


def as_number(cell: str) -> tuple[float, str] | None:
    """The number that a cell spells, with a format that shows its decimals, unless it is a code."""
    found = _NUMBER.fullmatch(cell)
    if not found or len(cell.lstrip("+-").partition(".")[0]) > _DIGITS_KEPT:
        return None
    if found["power"] or found["exponent"]:
        return float(cell), "General"
    # A format may have 30 decimals at most.
    return float(cell), f"0.{'0' * len(found['decimals'] or '')}"[:32].rstrip(".")


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from taking it for a formula."""
    return cell[1:] if as_text(cell[1:]) == cell else cell
