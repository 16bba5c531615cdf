"""Fitting text into boxes."""

import re

from graph_kb.presentation.text_width import characters_fitting, width_of

_LONGEST_READ = 400
_DIGITS_AT_END = re.compile(r"\d+$")


def _start(text: str, room: float, size: float, bold: bool) -> str:
    """As much as fits, but no part of a number, which would read as another number."""
    count = characters_fitting(text, room, size, bold)
    kept = text[:count]
    return (_DIGITS_AT_END.sub("", kept) if text[count : count + 1].isdigit() else kept).rstrip()


def wrap(text: str, room: float, size: float, most_lines: int, *, bold: bool = False) -> list[str]:
    """Lines broken at spaces where there are any. An ellipsis marks what did not fit."""
    rest = " ".join(text[:_LONGEST_READ].split())
    lines: list[str] = []
    while (count := characters_fitting(rest, room, size, bold)) < len(rest):
        if len(lines) == most_lines - 1:
            return [*lines, _start(rest, room - width_of("…", size, bold=bold), size, bold) + "…"]
        space = rest.rfind(" ", 0, count + 1)
        count = space if space > count // 3 else count
        lines.append(rest[:count])
        rest = rest[count:].lstrip()
    return [*lines, rest] if rest else lines


def both_ends(text: str, room: float, size: float, *, bold: bool = False) -> str:
    """One line. It drops the middle, since labels in a series tend to differ at the end."""
    text = " ".join(text.split())
    if characters_fitting(text, room, size, bold) == len(text):
        return text
    room -= width_of("…", size, bold=bold)
    end = _start(text[::-1], room * 0.55, size, bold)[::-1]
    return f"{_start(text, room - width_of(end, size, bold=bold), size, bold)}…{end}"
