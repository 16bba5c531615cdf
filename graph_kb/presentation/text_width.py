"""Measures text, and cuts or wraps it to fit, without a font to ask.

A character's width is the wider of DejaVu Sans's and Arial's, rounded up.
"""

import re
import unicodedata
from functools import lru_cache

from graph_kb.presentation.markup import printable_line

_BY_WIDTH = {
    0.28: "'ijl",
    0.32: " ,.I‘’·",
    0.36: "/:;\\f|",
    0.40: "()-[]t",
    0.44: "!r",
    0.52: '"*J`“”',
    0.56: "?L_csz–",
    0.60: "kvxy",
    0.64: "$0123456789FTabdeghnopqu{}",
    0.68: "EKPSY",
    0.72: "ABVXZ",
    0.76: "CHNRU",
    0.80: "&DGOQ",
    0.88: "#+<=>^w~≥M",
    1.04: "%Wm…@",
}
_EMS = {character: ems for ems, characters in _BY_WIDTH.items() for character in characters}
_BOLD = 1.17

_YEAR_AT_END = re.compile(r" \d{4}$")
# No figure has room for more, so the rest of a long text is never measured.
_LONGEST = 2_000


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    return sum(map(_ems, text)) * size * (_BOLD if bold else 1)


def characters_fitting(text: str, room: float, size: float, bold: bool) -> int:
    for count, character in enumerate(text):
        room -= width_of(character, size, bold=bold)
        if room < 0:
            return count
    return len(text)


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if known := _EMS.get(character) or _EMS.get(unicodedata.normalize("NFD", character)[0]):
        return known
    if unicodedata.combining(character):
        return 0
    if character.islower():
        return 0.9
    return 1.1 if character.isalpha() else 1.35


def fitted(text: str, room: float, size: float, *, bold: bool = False) -> str:
    """On one line, and cut short with an ellipsis if it is wider than the room."""
    text = printable_line(text[:_LONGEST])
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
    rest = printable_line(text[:_LONGEST])
    lines: list[str] = []
    while len(lines) < most - 1 and (kept := characters_fitting(rest, room, size, bold)) < len(
        rest
    ):
        space = rest.rfind(" ", 0, kept + 1)
        end = space if space > 0 else max(kept, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, fitted(rest, room, size, bold=bold)]
