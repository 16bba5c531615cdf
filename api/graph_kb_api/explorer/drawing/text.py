"""Fitting text into boxes. The reader's font is unknown, so widths are generous estimates."""

import unicodedata

_LONGEST_READ = 400


def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%—…":
        return 1
    if character in " .,:;'’|!ijlI·":
        return 0.3
    if character in "ftr()-":
        return 0.41
    return 0.72 if character.isupper() else 0.58


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def _fitting(text: str, room: float, size: float) -> int:
    """How many characters fit."""
    for count, character in enumerate(text):
        room -= size * _ems(character)
        if room < 0:
            return count
    return len(text)


def wrap(text: str, room: float, size: float, most_lines: int) -> list[str]:
    """Lines broken at spaces where there are any. An ellipsis marks what did not fit."""
    rest = " ".join(text[:_LONGEST_READ].split())
    lines: list[str] = []
    while (count := _fitting(rest, room, size)) < len(rest):
        if len(lines) == most_lines - 1:
            return [*lines, rest[: _fitting(rest, room - size, size)].rstrip() + "…"]
        space = rest.rfind(" ", 0, count + 1)
        count = space if space > count // 3 else count
        lines.append(rest[:count])
        rest = rest[count:].lstrip()
    return [*lines, rest] if rest else lines


def both_ends(text: str, room: float, size: float) -> str:
    """One line. It drops the middle, since labels in a series tend to differ at the end."""
    text = " ".join(text.split())
    if _fitting(text, room, size) == len(text):
        return text
    half = (room - size) / 2
    start, end = _fitting(text, half, size), _fitting(text[::-1], half, size)
    return f"{text[:start].rstrip()}…{text[len(text) - end :].lstrip()}"
