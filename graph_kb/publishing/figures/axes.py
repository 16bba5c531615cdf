"""Axes of years and of counts."""

from dataclasses import dataclass
from itertools import count

from graph_kb.presentation.markup import Markup
from graph_kb.publishing.figures.canvas import MUTED, SMALL, text

_ROOM_FOR_A_YEAR = 38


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
