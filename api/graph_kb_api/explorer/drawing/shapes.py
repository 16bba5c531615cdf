"""A box's shape and size, and the fitting of text into it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.presentation.text_width import characters_fitting, width_of
from graph_kb_api.explorer.drawing.scene import Box, Scene

NARROWEST, WIDEST = 140, 250
_NARROW = 180
_WIDEST_OF = {"document": 190, "source": 170, "algorithm": 170}
_COLUMN_WIDTH = 440
_COMPACT_SIZE = (176, 24)
_BADGE_ROOM = 18
_LINE_HEIGHT = 15
_LONGEST_READ = 400
_DIGITS_AT_END = re.compile(r"\d+$")


@dataclass(frozen=True)
class NodeShape:
    """A box with its text fitted. Each line is a style, some text and its baseline."""

    box: Box
    width: float
    height: float
    inset: float
    lines: Sequence[tuple[str, str, float]]

    @property
    def outline(self) -> str:
        return outline(self.box.kind, self.width, self.height)


def outline(kind: str, width: float, height: float) -> str:
    """The SVG path around a box. Kinds differ in shape, so that colour is never the only sign."""
    if kind == "document":
        fold = min(13, height / 2.5)
        return f"M0 0V{height}H{width}V{fold}L{width - fold} 0ZM{width - fold} 0V{fold}H{width}"
    if kind == "algorithm":
        tip, middle = min(12, height / 2.5), height / 2
        return f"M{tip} 0H{width - tip}L{width} {middle}L{width - tip} {height}H{tip}L0 {middle}Z"
    radius = {"source": min(height / 2, 26), "claim": 0}.get(kind, min(7, height / 4))
    arc = f"A{radius} {radius} 0 0 1"
    right, bottom = width - radius, height - radius
    return (
        f"M{radius} 0H{right}{arc} {width} {radius}V{bottom}{arc} {right} {height}"
        f"H{radius}{arc} 0 {bottom}V{radius}{arc} {radius} 0Z"
    )


def shape_of(box: Box, width: float, scene: Scene) -> NodeShape:
    inset = 18 if box.kind in ("source", "algorithm") else 11
    if scene.is_compact and "focus" not in box.styles:
        width, height = _COMPACT_SIZE
        left = inset + _BADGE_ROOM if box.is_cited_by_ai else inset
        is_bold = "counted" in box.styles or box.kind == "stack"
        label = both_ends(box.label, width - left - inset, 12, bold=is_bold)
        return NodeShape(box, width, height, left, [("label", label, 16)])
    if scene.has_columns:
        width, most_lines = (_COLUMN_WIDTH, 2) if box.kind == "claim" else (WIDEST, 4)
    else:
        most_lines = 6 if "focus" in box.styles else 4 if width < _NARROW else 2
        width = WIDEST if scene.is_compact else min(width, _WIDEST_OF.get(box.kind, WIDEST))
    room = width - 2 * inset
    fits = width_of(box.caption, 10.5, bold=True) <= room
    caption = box.caption if fits else box.caption.removeprefix(box.kind).lstrip(" ·")
    texts = [
        *(("kind", line) for line in wrap(caption, room, 10.5, 1, bold=True)),
        *(
            ("label", line)
            for line in wrap(box.label, room, 12, most_lines, bold=box.kind == "stack")
        ),
        *(("note", line) for line in wrap(box.note, room, 10.5, 1)),
    ]
    lines = [(style, text, 17 + n * _LINE_HEIGHT) for n, (style, text) in enumerate(texts)]
    return NodeShape(box, width, 11 + len(lines) * _LINE_HEIGHT, inset, lines)


def _start(text: str, room: float, size: float, bold: bool) -> str:
    """The start of a text that fits the room, never cut inside a number."""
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
    """A text on one line, without its middle: labels in a series tend to differ at the end."""
    text = " ".join(text.split())
    if characters_fitting(text, room, size, bold) == len(text):
        return text
    room -= width_of("…", size, bold=bold)
    end = _start(text[::-1], room * 0.55, size, bold)[::-1]
    return f"{_start(text, room - width_of(end, size, bold=bold), size, bold)}…{end}"
