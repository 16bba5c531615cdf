"""Fitting text into a figure."""

import re

from graph_kb.presentation.markup import one_line
from graph_kb.presentation.text_width import characters_fitting
from graph_kb.presentation.text_width import width_of as width_of

_YEAR_AT_END = re.compile(r" \d{4}$")
# No figure has room for more, so the rest of a long text is never measured.
_LONGEST = 2_000


def fitted(text: str, room: float, size: float, *, bold: bool = False) -> str:
    """On one line, and cut short with an ellipsis if it is wider than the room."""
    text = one_line(text[:_LONGEST])
    if width_of(text, size, bold=bold) <= room:
        return text
    kept = characters_fitting(text, room - width_of("…", size, bold=bold), size, bold)
    return f"{text[:kept].rstrip(' …')}…"


def fitted_name(name: str, room: float, size: float) -> str:
    """`fitted`, but a year at the end is kept, since it tells reports apart."""
    year = found[0] if (found := _YEAR_AT_END.search(name)) else ""
    return fitted(name.removesuffix(year), room - width_of(year, size), size) + year


def wrapped(text: str, room: float, size: float, most: int, *, bold: bool = False) -> list[str]:
    """At most so many lines, broken at spaces where there are any."""
    rest = one_line(text[:_LONGEST])
    lines: list[str] = []
    while len(lines) < most - 1 and (kept := characters_fitting(rest, room, size, bold)) < len(
        rest
    ):
        space = rest.rfind(" ", 0, kept + 1)
        end = space if space > 0 else max(kept, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, fitted(rest, room, size, bold=bold)]
