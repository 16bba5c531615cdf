"""The layout of an evidence map: its rows, the shape of each mark, and where each mark goes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from math import ceil
from typing import NamedTuple

from graph_kb.analysis.questions.lines import Line
from graph_kb.analysis.questions.reports import CitedReport, Reports
from graph_kb.model.content import Stance
from graph_kb.model.verdict import Standing
from graph_kb.presentation.count_wording import UNIT_WORDS
from graph_kb.presentation.markup import Markup, element, joined
from graph_kb.publishing.figures.canvas import INK, MUTED, PAPER, YearAxis, axis_for, box, rule
from graph_kb.text.phrases import counted

_SMALL_SIZE = 7
_MANY_REPORTS = 200
_NARROWEST_UNDATED = 48

FULL_SIZE = 9.5
_WITHDRAWN = {Standing.RETRACTED, Standing.OUTDATED, Standing.TAINTED}

# About as many as fit on a page.
_MOST_ROWS = 50
_ROWS_WHEN_FOLDED = 30
_NOT_COUNTED = {
    Standing.RETRACTED: "retracted",
    Standing.OUTDATED: "outdated",
    Standing.TAINTED: "tainted",
    Standing.WEAK: "too weak",
    Standing.AI_OUTPUT: "AI output",
    Standing.INFERRED: "inferred",
    Standing.UNATTRIBUTED: "no source",
    Standing.UNVERIFIED: "unverified",
    Standing.NOTICE_PENDING: "notice pending",
    Standing.UNCHECKED: "stance unchecked",
}


@dataclass(frozen=True, slots=True)
class Row:
    """One line, several small lines together, or reports that are in no line."""

    label: str
    # The counted ones first.
    reports: Sequence[CitedReport]
    # Set where the row is one line.
    line: Line | None = None


def folded_lines(found: Reports) -> list[Line]:
    """The lines that must share rows if the map is to fit a page: the smallest."""
    if len(found.lines) <= _MOST_ROWS:
        return []
    larger = [line for line in found.lines if len(line.citations) > 1]
    if len(larger) > _ROWS_WHEN_FOLDED:
        larger.sort(key=lambda line: -len(line.citations))
        # Lines of one size fare alike, so that the choice among them is not arbitrary.
        too_small = len(larger[_ROWS_WHEN_FOLDED].citations)
    else:
        too_small = 1
    return [line for line in found.lines if len(line.citations) <= too_small]


def rows_of(found: Reports, stance: Stance, folded: Sequence[Line]) -> Iterator[Row]:
    side = [each for each in found.reports if each.stance == stance]
    own = {each.citation: each for each in side if not each.untraced}
    numbers = {line.number for line in folded if line.stance == stance}
    small: list[list[CitedReport]] = []
    one = UNIT_WORDS[found.unit].one
    for line in (line for line in found.lines if line.citations[0] in own):
        group = [own[id] for id in line.citations]
        if line.number in numbers:
            small.append(group)
        else:
            yield Row(line.label, group, line)
    for alike in ([g for g in small if len(g) > 1], [g for g in small if len(g) == 1]):
        if alike:
            least, most = min(map(len, alike)), max(map(len, alike))
            size = counted(most, "report") if least == most else f"{least} to {most} reports"
            reports = [*(g[0] for g in alike), *(echo for g in alike for echo in g[1:])]
            yield Row(f"{counted(len(alike), one, found.unit)} of {size}", reports)
    for mark, label in ((Mark.UNTRACED, "Untraced"), (Mark.AUTHORLESS, "No author")):
        if doubtful := [each for each in side if Mark.of(each) is mark]:
            is_a_line = any(each.line for each in doubtful)
            yield Row(f"{label}: at least one {one}" if is_a_line else label, doubtful)
    apart: dict[Standing | None, list[CitedReport]] = defaultdict(list)
    for report in own.values():
        if report.line is None:
            apart[report.standing].append(report)
    if None in apart:
        yield Row("In neither count", apart[None])
    for standing, words in _NOT_COUNTED.items():
        if standing in apart:
            yield Row(f"Not counted: {words}", apart[standing])


class Mark(Enum):
    """The kinds of mark. Each value is its text in the legend."""

    COUNTED = "Counted"
    ECHO = "Shares a recorded origin"
    PROBABLE = "Probably shares one (a likeness)"
    UNTRACED = "Does not say what it rests on"
    AUTHORLESS = "Names its study and no author"
    WITHDRAWN = "Retracted, outdated or tainted"
    INELIGIBLE = "Cannot count"
    NEUTRAL = "Takes neither side"

    @classmethod
    def of(cls, report: CitedReport) -> "Mark":
        if report.untraced:
            return cls.AUTHORLESS if report.authorless else cls.UNTRACED
        if report.standing is Standing.COUNTED:
            return cls.COUNTED
        if report.standing is Standing.SHARED_ORIGIN:
            return cls.PROBABLE if report.probable else cls.ECHO
        if report.standing is None:
            return cls.NEUTRAL
        return cls.WITHDRAWN if report.standing in _WITHDRAWN else cls.INELIGIBLE

    def draw(self, x: float, y: float, colour: str = INK, size: float = FULL_SIZE) -> Markup:
        """Draws the mark around a point, within a square of this size."""
        r, pen = 0.36 * size, 0.135 * size
        if self is Mark.COUNTED:
            return element("circle", cx=x, cy=y, r=r + pen / 2, fill=colour)
        if self is Mark.ECHO:
            return element("circle", cx=x, cy=y, r=r, fill=PAPER, stroke=colour, stroke_width=pen)
        if self is Mark.PROBABLE:
            d = f"M{x:.2f} {y - r:.2f}l{r:.2f} {2 * r:.2f}h{-2 * r:.2f}z"
            return element("path", d=d, fill=PAPER, stroke=colour, stroke_width=pen)
        if self in (Mark.UNTRACED, Mark.AUTHORLESS):
            d = f"M{x:.2f} {y - r:.2f}l{r:.2f} {r:.2f}l{-r:.2f} {r:.2f}l{-r:.2f} {-r:.2f}z"
            fill = PAPER if self is Mark.UNTRACED else "#a6a6a6"
            return element("path", d=d, fill=fill, stroke=colour, stroke_width=pen)
        if self is Mark.WITHDRAWN:
            ends = (y - r, y + r), (y + r, y - r)
            return joined(*(rule(x - r, a, x + r, b, INK, stroke_width=1.5) for a, b in ends))
        fill = PAPER if self is Mark.INELIGIBLE else "#a6a6a6"
        return box(x - 0.85 * r, y - 0.85 * r, 1.7 * r, 1.7 * r, fill, stroke=MUTED)


class Spot(NamedTuple):
    report: CitedReport
    x: float
    # Below the row's first mark.
    drop: float


@dataclass(frozen=True, slots=True)
class Columns:
    """The time axis, if any report has a date, and the room beside it for those that have none."""

    axis: YearAxis | None
    undated_left: float
    undated_slots: int
    # From the middle of one mark to the next.
    pitch: float

    def scatter(self, reports: Sequence[CitedReport]) -> list[Spot]:
        """Each report at its date, as high in the row as there is room. The first is at the top."""
        by_place: dict[int | None, list[CitedReport]] = defaultdict(list)
        for report in reports:
            by_place[self.axis.place(report.date) if self.axis and report.date else None].append(
                report
            )
        taken: dict[int, list[float]] = defaultdict(list)
        spots = []
        for place, own in by_place.items():
            places = self._columns(place, len(own))
            lanes = [0] * len(places)
            for index, report in enumerate(own):
                x, lane = places[slot := index % len(places)], lanes[slot]
                while any(abs(x - other) < self.pitch - 0.01 for other in taken[lane]):
                    lane += 1
                taken[lane].append(x)
                lanes[slot] = lane + 1
                spots.append(Spot(report, x, lane * self.pitch))
        return spots

    def _columns(self, place: int | None, marks: int) -> list[float]:
        """Where so many marks of one year or day stand side by side. The rest go beneath them."""
        if place is None or self.axis is None:
            slots = range(min(marks, self.undated_slots))
            return [self.undated_left + (slot + 0.5) * self.pitch for slot in slots]
        across = max(1, min(marks, int(0.8 * self.axis.year_width / self.pitch)))
        return [self.axis.x(place) + (n - (across - 1) / 2) * self.pitch for n in range(across)]


def columns_for(rows: Sequence[Sequence[CitedReport]], left: float, right: float) -> Columns:
    dates = [report.date for row in rows for report in row if report.date]
    undated = [sum(report.year is None for report in row) for row in rows]
    if not dates:
        return Columns(None, left, int((right - left) / FULL_SIZE), FULL_SIZE)
    # The undated get room in proportion to their number, within what leaves the axis readable.
    share = min(0.6, sum(undated) / (sum(undated) + len(dates)))
    wanted = min(max(undated) * FULL_SIZE, ceil(share * (right - left)))
    room = max(_NARROWEST_UNDATED, wanted) if wanted else 0
    axis = axis_for(dates, left, right - room - (18 if room else 0))
    # Marks shrink a little if that gives each year a column of its own.
    largest = _SMALL_SIZE if len(dates) > _MANY_REPORTS else FULL_SIZE
    pitch = min(largest, max(_SMALL_SIZE, axis.year_width))
    return Columns(axis, right - room, int(room / pitch), pitch)
