"""What every figure shares: colours, type, axes, and the heading, legend and notes around it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from math import ceil
from typing import Any, NamedTuple, TypeAlias

from graph_kb.presentation.markup import Markup, element, printable_line
from graph_kb.presentation.text_width import width_of, wrapped
from graph_kb.publishing.figures.figure import Figure

# At 96 to the inch this is 190 mm, a journal's full width, and the type is about 8 points.
WIDTH, MARGIN = 720, 12
RIGHT = WIDTH - MARGIN
TYPE, SMALL = 11, 10
INK, MUTED, RULE, FAINT, PAPER = "#1a1a1a", "#595959", "#d0d0d0", "#f3f3f3", "#ffffff"

# Any other scheme might run a script when the mark is clicked.
_SAFE_ADDRESS = re.compile(r"https?://|[^:/?#]*(?:[/?#]|\Z)", re.IGNORECASE)

_ROOM_FOR_A_YEAR, _ROOM_FOR_A_DAY = 38, 80
_MOST_DAYS = 400


class SideStyle(NamedTuple):
    name: str
    colour: str
    tint: str


# A dark blue and a lighter orange differ in lightness too, so they stay apart in grey.
FOR = SideStyle("For", "#004488", "#a9c3df")
AGAINST = SideStyle("Against", "#d55e00", "#f5cdae")

# Draws a legend's symbol around a point.
Symbol: TypeAlias = Callable[[float, float], Markup]
Link: TypeAlias = Callable[[Any], str | None]


@dataclass(frozen=True, slots=True)
class Frame:
    """What the caller adds to a figure."""

    claim_text: str
    heading: bool
    notes: Sequence[str]
    link: Link | None


def text(
    x: float, y: float, words: str, size: float = TYPE, fill: str = INK, **style: str | None
) -> Markup:
    """One line, whose middle is at the height `y`."""
    # Many editors ignore dominant-baseline, so the baseline is placed by hand.
    return element("text", words, x=x, y=y + 0.35 * size, font_size=size, fill=fill, **style)


def rule(x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **style: Any) -> Markup:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **style)


def box(x: float, y: float, width: float, height: float, fill: str, **style: Any) -> Markup:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **style)


def swatch(fill: str, stroke: str | None = None) -> Symbol:
    return lambda x, y: box(x - 8, y - 5, 16, 10, fill, stroke=stroke)


class Canvas:
    """A figure being drawn from the top down. `y` is the height that is used so far."""

    def __init__(self, frame: Frame, subject: str) -> None:
        self._frame, self._subject = frame, subject
        self._parts: list[str] = []
        self._has_links = False
        self.y: float = MARGIN
        if frame.heading:
            self._paragraph(frame.claim_text, 13, INK, most=3, bold=True)
            self._paragraph(subject, TYPE, MUTED, most=2)
            self.y += 8

    def add(self, *parts: Markup) -> None:
        self._parts += parts

    def mark(self, shape: Markup, said: str, about: object, kind: str = "mark") -> None:
        """A shape that stands for a result, with a tooltip and the caller's link."""
        address = self._frame.link(about) if self._frame.link else None
        href = address if address and _SAFE_ADDRESS.match(address) else None
        self._has_links |= href is not None
        tooltip = element("title", printable_line(said))
        self.add(element("a" if href else "g", tooltip, shape, href=href, class_=kind))

    def legend(self, entries: Iterable[tuple[Symbol, str]]) -> None:
        x: float = MARGIN
        self.y += 16
        for symbol, words in entries:
            needed = 24 + width_of(words, SMALL)
            if x + needed > RIGHT:
                x, self.y = MARGIN, self.y + 16
            self.add(symbol(x + 10, self.y), text(x + 24, self.y, words, SMALL))
            x += needed + 8
        self.y += 12

    def finish(self, description: str, notes: Iterable[str] = ()) -> Figure:
        return self._figure(description, notes, is_empty=False)

    def empty(self, why: str) -> Figure:
        self._paragraph(why, TYPE, INK, most=4)
        self.y += 6
        return self._figure(why, (), is_empty=True)

    def _figure(self, description: str, notes: Iterable[str], *, is_empty: bool) -> Figure:
        for paragraph in filter(None, (" ".join(notes), *self._frame.notes)):
            self._paragraph(paragraph, SMALL, MUTED, most=20)
        title = printable_line(f"{self._subject}: {self._frame.claim_text}")
        description, height = printable_line(description), round(self.y + MARGIN)
        svg = element(
            "svg",
            element("title", title),
            element("desc", description),
            box(0, 0, WIDTH, height, PAPER),
            *self._parts,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {height}",
            width=WIDTH,
            height=height,
            font_family="Arial, Helvetica, 'DejaVu Sans', sans-serif",
            # Hinting would change the widths that the layout relies on.
            text_rendering="geometricPrecision",
            # A screen reader does not enter an image, so it would miss the links.
            role="group" if self._has_links else "img",
        )
        return Figure(title, description, str(svg), is_empty)

    def _paragraph(self, words: str, size: int, fill: str, most: int, bold: bool = False) -> None:
        step = round(size * 1.35)
        for line in wrapped(words, RIGHT - MARGIN, size, most, bold=bold):
            weight = "bold" if bold else None
            self.add(text(MARGIN, self.y + step / 2, line, size, fill, font_weight=weight))
            self.y += step


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is no smaller."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step >= least))


@dataclass(frozen=True, slots=True)
class YearAxis:
    """Each year from `first` to `last` has an equal share of the width."""

    first: int
    last: int
    left: float
    right: float

    @property
    def year_width(self) -> float:
        return (self.right - self.left) / (self.last - self.first + 1)

    @staticmethod
    def place(date: datetime) -> int:
        return date.year

    def x(self, year: int) -> float:
        return self.left + (year - self.first + 0.5) * self.year_width

    @property
    def ticks(self) -> list[int]:
        step = round_step(_ROOM_FOR_A_YEAR / self.year_width)
        return [year for year in range(self.first, self.last + 1) if year % step == 0]

    def labels(self, y: float) -> list[Markup]:
        return [
            text(self.x(year), y, str(year), SMALL, MUTED, text_anchor="middle")
            for year in self.ticks
        ]


class DayAxis(YearAxis):
    """The same with days in place of years, numbered as by `date.toordinal`."""

    @staticmethod
    def place(date: datetime) -> int:
        return date.toordinal()

    @property
    def ticks(self) -> list[int]:
        return list(range(self.first, self.last + 1, ceil(_ROOM_FOR_A_DAY / self.year_width)))

    def labels(self, y: float) -> list[Markup]:
        days = ((day, datetime.fromordinal(day).date().isoformat()) for day in self.ticks)
        return [
            text(self.x(day), y, said, SMALL, MUTED, text_anchor="middle") for day, said in days
        ]


def axis_for(dates: Sequence[datetime], left: float, right: float) -> YearAxis:
    """Days for a story that spread within a year or so, and otherwise years."""
    first, last = min(dates), max(dates)
    # A date that gives only its year is stored as 1 January.
    has_days = 2 * sum((each.month, each.day) != (1, 1) for each in dates) > len(dates)
    axis = DayAxis if has_days and (last - first).days <= _MOST_DAYS else YearAxis
    return axis(axis.place(first), axis.place(last), left, right)
