"""The timeline: reports beside independent lines, each as it stood at the end of each period."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from graph_kb.analysis.periods import Scale
from graph_kb.analysis.questions.timeline import Period, Timeline, Year
from graph_kb.model.counts import Counts
from graph_kb.presentation.count_wording import UNIT_WORDS, lines_figure, summary
from graph_kb.presentation.markup import Markup, element, joined
from graph_kb.presentation.text_width import width_of
from graph_kb.publishing.figures.canvas import (
    AGAINST,
    FOR,
    INK,
    MARGIN,
    MUTED,
    RIGHT,
    SMALL,
    WIDTH,
    Canvas,
    Frame,
    SideStyle,
    Symbol,
    YearAxis,
    round_step,
    rule,
    swatch,
    text,
)
from graph_kb.publishing.figures.figure import Figure

_HEIGHT = 190
# Past this, one scale for both panels would flatten the lines.
_MOST_REPORTS_A_LINE = 4
_ROOM_FOR_A_DATE = 64


@dataclass(frozen=True, slots=True)
class _PeriodAxis(YearAxis):
    """An axis of periods shorter than a year, by their numbers."""

    scale: Scale

    @property
    def ticks(self) -> list[int]:
        step = ceil(_ROOM_FOR_A_DATE / self.year_width)
        last = min(self.last, self.scale.number(datetime.max.replace(tzinfo=UTC)))
        return list(range(self.first, last + 1, step))

    def labels(self, y: float) -> list[Markup]:
        """An hour has its day on a second line, and a week is named by its first day."""
        named = Scale.DAY if self.scale is Scale.WEEK else self.scale
        return [
            text(self.x(tick), y + 12 * line, words, SMALL, MUTED, text_anchor="middle")
            for tick in self.ticks
            for line, words in enumerate(reversed(named.label(self.scale.start(tick)).split()))
        ]


class _Series(NamedTuple):
    style: SideStyle
    dashes: str | None
    of: Callable[[Year], Counts]

    def stroke(self, d: str) -> Markup:
        colour, dashes = self.style.colour, self.dashes
        return element(
            "path", d=d, fill="none", stroke=colour, stroke_width=2, stroke_dasharray=dashes
        )

    def sample(self, x: float, y: float) -> Markup:
        return self.stroke(f"M{x - 10:.1f} {y:.1f}h20")


class _Panel(NamedTuple):
    name: str
    least: Callable[[Counts], int]
    most: Callable[[Counts], int]
    words: Callable[[Counts], str]


_SERIES = (
    _Series(FOR, None, attrgetter("support")),
    _Series(AGAINST, "5 2.5", attrgetter("refutation")),
)
_REPORTS = _Panel(
    "Reports", attrgetter("reports"), attrgetter("reports"), lambda counts: f"{counts.reports:,}"
)
_LINES = _Panel(
    "Independent lines",
    attrgetter("independent"),
    attrgetter("independent_at_most"),
    partial(lines_figure, short=True),
)


def timeline_figure(found: Timeline, frame: Frame) -> Figure:
    canvas = Canvas(frame, f"Evidence published by the end of each {found.scale}")
    if not (periods := found.periods):
        return canvas.empty("No report for or against has a date, so there is no timeline.")
    series = [each for each in _SERIES if each.of(periods[-1]).reports]
    counts = [each.of(period) for each in series for period in periods]
    reports, lines = (max(map(panel.most, counts)) for panel in (_REPORTS, _LINES))
    has_one_scale = reports <= _MOST_REPORTS_A_LINE * max(lines, 2)
    unit = found.unit
    counted = _LINES._replace(name=UNIT_WORDS[unit].many_in_full.capitalize())
    _panel(canvas, _REPORTS, found, series, reports, (MARGIN, WIDTH / 2 - 8))
    highest = reports if has_one_scale else lines
    axis = _panel(canvas, counted, found, series, highest, (WIDTH / 2, RIGHT))
    changes = [axis.x(_place(found.scale, each)) for each in periods if each.lead_changed]
    canvas.add(*(_lead_mark(x, canvas.y + 20, _HEIGHT + 6) for x in changes))
    canvas.y += _HEIGHT + (44 if found.scale is Scale.YEAR else 56)
    legend: list[tuple[Symbol, str]] = [(each.sample, each.style.name) for each in series]
    for each in series:
        if any(c.independent < c.independent_at_most for c in map(each.of, periods)):
            legend.append((swatch(each.style.tint), f"{each.style.name}: range of {unit}"))
    if changes:
        legend.append((lambda x, y: _lead_mark(x, y - 6, 12), "The lead changes"))
    canvas.legend(legend)
    notes = [] if has_one_scale else ["The two panels have different scales."]
    for each, undated in zip(
        _SERIES, (found.undated.support, found.undated.refutation), strict=True
    ):
        if undated.reports and each not in series:
            notes.append(f"The side {each.style.name.lower()} is missing: its reports are undated.")
    many = UNIT_WORDS[unit].many_in_full
    description = f"Step charts of reports and of {many}, from {periods[0].label}."
    return canvas.finish(
        f"{description} {found.leads} {_said(periods[-1], found)}",
        [found.leads, *notes, *found.notes],
    )


def _place(scale: Scale, period: Period) -> int:
    """Where a period's totals are drawn. An hour's tick is its start, so they go at the next."""
    return scale.number(period.start) + (scale is Scale.HOUR)


def _lead_mark(x: float, top: float, height: float) -> Markup:
    line = rule(x, top, x, top + height, INK, stroke_width=0.8, stroke_dasharray="2 2")
    head = element("path", d=f"M{x - 4:.1f} {top:.1f}h8l-4 6z", fill=INK)
    return element("g", line, head, class_="lead-change")


def _panel(
    canvas: Canvas,
    panel: _Panel,
    found: Timeline,
    series: Sequence[_Series],
    highest: int,
    edges: tuple[float, float],
) -> YearAxis:
    periods, step = found.periods, round_step(highest / 5)
    ceiling, floor = max(1, ceil(highest / step)) * step, canvas.y + 26 + _HEIGHT
    ends = [panel.words(each.of(periods[-1])) for each in series]
    left = edges[0] + width_of(f"{ceiling:,}", SMALL) + 8
    right = edges[1] - max(width_of(words, SMALL, bold=True) for words in ends) - 10
    places = [_place(found.scale, each) for each in periods]
    axis = YearAxis(places[0], places[-1], left, right)
    if found.scale is not Scale.YEAR:
        axis = _PeriodAxis(
            found.scale.number(periods[0].start), places[-1], left, right, found.scale
        )

    def y(value: float) -> float:
        return floor - _HEIGHT * value / ceiling

    def corners(each: _Series, value: Callable[[Counts], int]) -> list[str]:
        xs = [*map(axis.x, places), right]
        levels = enumerate(y(value(each.of(period))) for period in periods)
        return [f"{x:.1f} {level:.1f}" for n, level in levels for x in xs[n : n + 2]]

    canvas.add(text(edges[0], canvas.y + 8, panel.name, font_weight="bold"))
    for value in range(0, ceiling + 1, step):
        canvas.add(rule(left, y(value), right, y(value), stroke_width=0.6))
        canvas.add(text(left - 6, y(value), f"{value:,}", SMALL, MUTED, text_anchor="end"))
    canvas.add(rule(left, floor, right, floor, MUTED), *axis.labels(floor + 14))
    canvas.add(*(rule(x, floor, x, floor + 4, MUTED) for x in map(axis.x, axis.ticks)))
    for each in series:
        least, most = corners(each, panel.least), corners(each, panel.most)
        if least != most:
            d = f"M{'L'.join([*least, *reversed(most)])}z"
            canvas.add(element("path", d=d, fill=each.style.tint, opacity=0.8, class_="range"))
    canvas.add(*(each.stroke(f"M{'L'.join(corners(each, panel.least))}") for each in series))
    for place, period in zip(places, periods, strict=True):
        levels = [(y(panel.least(each.of(period))), each.style.colour) for each in series]
        dots = (element("circle", cx=axis.x(place), cy=cy, r=2, fill=c) for cy, c in levels)
        canvas.mark(joined(*dots), _said(period, found), period)
    heights = _apart([y(panel.least(each.of(periods[-1]))) for each in series])
    for words, height in zip(ends, heights, strict=True):
        canvas.add(text(right + 5, height, words, SMALL, font_weight="bold"))
    return axis


def _apart(heights: Sequence[float]) -> Sequence[float]:
    """One or two labels' heights, with the upper one raised if they would touch."""
    if len(heights) < 2 or abs(heights[0] - heights[1]) >= 13:
        return heights
    one, other = heights
    return (other - 13, other) if one <= other else (one, one - 13)


def _said(period: Period, found: Timeline) -> str:
    end = "the end of the hour of " if found.scale is Scale.HOUR else ""
    return f"By {end}{period.label}: {summary(period.support, period.refutation, unit=found.unit)}."
