"""The evidence map: every report at once, by independent line and date."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph_kb.analysis.questions.reports import CitedReport, Reports
from graph_kb.model.counts import Counts
from graph_kb.presentation.count_wording import (
    STUDIES_NOTE,
    UNIT_WORDS,
    doubts,
    has_range,
    lines_phrase,
    reports_phrase,
    summary,
)
from graph_kb.presentation.markup import Markup, element, printable_line
from graph_kb.presentation.text_width import fitted_name, width_of, wrapped
from graph_kb.publishing.figures.canvas import (
    AGAINST,
    FAINT,
    FOR,
    INK,
    MARGIN,
    MUTED,
    RIGHT,
    SMALL,
    Canvas,
    Frame,
    SideStyle,
    box,
    rule,
    text,
)
from graph_kb.publishing.figures.figure import Figure
from graph_kb.publishing.figures.map_layout import (
    Mark,
    Row,
    Spot,
    columns_for,
    folded_lines,
    rows_of,
)
from graph_kb.text.phrases import counted

_NEUTRAL = SideStyle("Neutral", MUTED, FAINT)
_ROW, _LABEL_STEP = 15, 12
_NARROWEST_LABELS, _WIDEST_LABELS = 130, 205
_PLOT_RIGHT = RIGHT - 52
_HOW_TO_READ = {
    "lines": (
        "A numbered row is one independent line, named by what its reports share or, in italics, "
        "by its only report or what that rests on."
    ),
    "studies": (
        "A numbered row is one study, named by what its reports share, or else by its counted "
        "report."
    ),
}
_STUDY_LEGEND = {
    Mark.ECHO: "Reports or reviews the same study",
    Mark.PROBABLE: "May be the same study",
    Mark.UNTRACED: "Second-hand, and names no study",
}


class _Section(NamedTuple):
    style: SideStyle
    said: str
    rows: Sequence[Row]


def evidence_map(
    found: Reports, support: Counts, refutation: Counts, frame: Frame, *, fold: bool
) -> Figure:
    canvas = Canvas(frame, "Evidence map")
    if not found.reports:
        return canvas.empty("No report is cited on this claim, so there is nothing to map.")
    folded = folded_lines(found) if fold else []
    unit, one = found.unit, UNIT_WORDS[found.unit].one
    sections = [
        _Section(FOR, _counts(support, unit), list(rows_of(found, "supports", folded))),
        _Section(AGAINST, _counts(refutation, unit), list(rows_of(found, "refutes", folded))),
    ]
    if neutral := list(rows_of(found, "neutral", folded)):
        number = sum(len(row.reports) for row in neutral)
        sections.append(_Section(_NEUTRAL, counted(number, "report"), neutral))
    drawing = _Map(canvas, [row for section in sections for row in section.rows], one.capitalize())
    drawing.column_heads(top=True)
    for section in sections:
        drawing.section(section)
    if len(found.reports) > 12 and any(each.year for each in found.reports):
        drawing.column_heads(top=False)
    used = set(map(Mark.of, found.reports))
    legend = _STUDY_LEGEND if unit == "studies" else {}
    canvas.legend((mark.draw, legend.get(mark, mark.value)) for mark in Mark if mark in used)
    notes = [_HOW_TO_READ[unit]] if any(row.line for each in sections for row in each.rows) else []
    if folded:
        notes.append(f"The smallest {unit} share rows; each solid mark there is one {one}.")
    if used & {Mark.ECHO, Mark.PROBABLE} and len(found.lines) > 1:
        notes.append(f"A report tied to several {unit} is drawn once, where it shares most.")
    if said := doubts(support, refutation, unit):
        notes.append(said)
    if has_range(support, refutation) and (Mark.PROBABLE in used or not said):
        notes.append("The lower count is drawn, which takes each likeness as a shared origin.")
    if unit == "studies":
        notes.append(STUDIES_NOTE)
    description = " ".join(_description(found, support, refutation))
    return canvas.finish(description, [*notes, *found.notes])


def _counts(counts: Counts, unit: str) -> str:
    said = f"{reports_phrase(counts)}, {lines_phrase(counts, unit)}"
    return said if counts.reports else "no reports"


def _description(found: Reports, support: Counts, refutation: Counts) -> Iterator[str]:
    neutral = sum(each.stance == "neutral" for each in found.reports)
    yield f"{summary(support, refutation, neutral, found.unit)}."
    years = [each.year for each in found.reports if each.year is not None]
    if years:
        yield f"Each report is a mark at its date, from {min(years)} to {max(years)}."
    if undated := len(found.reports) - len(years):
        yield f"Set apart: {counted(undated, 'undated report')}."
    largest = max(found.lines, key=lambda line: len(line.citations), default=None)
    if largest and len(largest.citations) > 1:
        shares = f" and shares {largest.label}" if largest.shared else ""
        one = UNIT_WORDS[found.unit].one
        yield f"The largest {one} has {len(largest.citations):,} reports{shares}."


class _Map:
    """Draws rows: a number, a label, the marks, and how many they are."""

    def __init__(self, canvas: Canvas, rows: Sequence[Row], head: str) -> None:
        self._canvas, self._head = canvas, head
        last = max((row.line.number for row in rows if row.line), default=0)
        self._label_left = MARGIN + 10 + width_of(str(last), SMALL)
        widest = max(width_of(row.label, SMALL) for row in rows) + 1
        self._label_room = min(max(widest, _NARROWEST_LABELS), _WIDEST_LABELS)
        left = self._label_left + self._label_room + 14
        self._columns = columns_for([row.reports for row in rows], left, _PLOT_RIGHT)

    def column_heads(self, *, top: bool) -> None:
        canvas, columns, y = self._canvas, self._columns, self._canvas.y + 9
        if columns.axis:
            canvas.add(*columns.axis.labels(y))
        if columns.undated_slots:
            canvas.add(text(columns.undated_left, y, "Undated", SMALL, MUTED))
        if top:
            canvas.add(text(MARGIN, y, self._head, SMALL, MUTED))
            canvas.add(text(RIGHT, y, "Reports", SMALL, MUTED, text_anchor="end"))
        canvas.y += 18

    def section(self, section: _Section) -> None:
        canvas, style = self._canvas, section.style
        canvas.add(rule(MARGIN, canvas.y, RIGHT, canvas.y, style.colour, stroke_width=1.5))
        heading = f"{style.name}: {section.said}"
        canvas.add(text(MARGIN, canvas.y + 12, heading, font_weight="bold"))
        canvas.y += 23
        for index, row in enumerate(section.rows):
            self._row(row, style.colour, is_shaded=index % 2 == 0)
        canvas.y += 6 if section.rows else 0

    def _row(self, row: Row, colour: str, *, is_shaded: bool) -> None:
        canvas, columns, top = self._canvas, self._columns, self._canvas.y
        spots, label = columns.scatter(row.reports), self._label_lines(row)
        depth = max(*(spot.drop for spot in spots), (len(label) - 1) * _LABEL_STEP)
        bottom = top + _ROW + depth
        if is_shaded:
            canvas.add(box(MARGIN, top, RIGHT - MARGIN, bottom - top, FAINT))
        if axis := columns.axis:
            ticks = map(axis.x, axis.ticks)
            canvas.add(*(rule(x, top, x, bottom, stroke_width=0.6) for x in ticks))
            if columns.undated_slots:
                x = columns.undated_left - 5
                canvas.add(rule(x, top, x, bottom, MUTED, stroke_width=0.6))
        y = top + _ROW / 2
        canvas.add(self._labels(row, label, y))
        if row.line and len(spots) > 1:
            canvas.add(*_ties(spots, y, colour))
        for report, x, drop in spots:
            mark = Mark.of(report)
            shape = mark.draw(x, y + drop, colour, columns.pitch)
            canvas.mark(shape, _tooltip(report), report, f"mark {mark.name.lower()}")
        canvas.y = bottom

    def _label_lines(self, row: Row) -> list[str]:
        if len(row.reports) == 1:
            return [fitted_name(row.label, self._label_room, SMALL)]
        return wrapped(row.label, self._label_room, SMALL, 2)

    def _labels(self, row: Row, label: Sequence[str], y: float) -> Markup:
        size, left = len(row.reports), self._label_left
        style = "italic" if row.line and size == 1 else None
        parts = [
            text(left, y + index * _LABEL_STEP, words, SMALL, INK, font_style=style)
            for index, words in enumerate(label)
        ]
        parts.append(text(RIGHT - 4, y, f"{size:,}", SMALL, text_anchor="end"))
        if row.line:
            parts.append(text(left - 6, y, str(row.line.number), SMALL, MUTED, text_anchor="end"))
        shared = "; ".join(row.line.shared[:20]) if row.line else ""
        tooltip = element("title", printable_line(shared or row.label))
        return element("g", tooltip, *parts, class_="line" if row.line else None)


def _ties(spots: Sequence[Spot], y: float, colour: str) -> Iterator[Markup]:
    """A thread through one line's marks. It is dashed where only a likeness extends it."""
    every = [spot.x for spot in spots]
    recorded = [spot.x for spot in spots if not spot.report.probable]
    if (min(every), max(every)) != (min(recorded), max(recorded)):
        yield rule(min(every), y, max(every), y, colour, stroke_dasharray="2 2")
    yield rule(min(recorded), y, max(recorded), y, colour)
    for x, drop in {spot.x: spot.drop for spot in spots if spot.drop}.items():
        yield rule(x, y, x, y + drop, colour, stroke_width=0.7)


def _tooltip(report: CitedReport) -> str:
    words = "" if report.is_wordless else f": {(report.title or report.text)[:200]}"
    return f"{report.label}{words} · {report.reason}"
