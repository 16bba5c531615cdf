"""The marks of an evidence map. Their shapes differ, so that none depends on colour."""

from enum import Enum

from graph_kb.analysis.questions.reports import CitedReport
from graph_kb.model.verdict import Standing
from graph_kb.presentation.markup import Markup, element, joined
from graph_kb.publishing.figures.canvas import INK, MUTED, PAPER, box, rule

FULL_SIZE = 9.5
_WITHDRAWN = {Standing.RETRACTED, Standing.OUTDATED, Standing.TAINTED}


class Mark(Enum):
    """Each with its words in the legend."""

    COUNTED = "Counted"
    ECHO = "Shares a recorded origin"
    PROBABLE = "Probably shares one (a likeness)"
    WITHDRAWN = "Retracted, outdated or tainted"
    INELIGIBLE = "Cannot count"
    NEUTRAL = "Takes neither side"

    @classmethod
    def of(cls, report: CitedReport) -> "Mark":
        if report.standing is Standing.COUNTED:
            return cls.COUNTED
        if report.standing is Standing.SHARED_ORIGIN:
            return cls.PROBABLE if report.probable else cls.ECHO
        if report.standing is None:
            return cls.NEUTRAL
        return cls.WITHDRAWN if report.standing in _WITHDRAWN else cls.INELIGIBLE

    def draw(self, x: float, y: float, colour: str = INK, size: float = FULL_SIZE) -> Markup:
        """Around a point, within a square of this size."""
        r, pen = 0.36 * size, 0.135 * size
        if self is Mark.COUNTED:
            return element("circle", cx=x, cy=y, r=r + pen / 2, fill=colour)
        if self is Mark.ECHO:
            return element("circle", cx=x, cy=y, r=r, fill=PAPER, stroke=colour, stroke_width=pen)
        if self is Mark.PROBABLE:
            d = f"M{x:.2f} {y - r:.2f}l{r:.2f} {2 * r:.2f}h{-2 * r:.2f}z"
            return element("path", d=d, fill=PAPER, stroke=colour, stroke_width=pen)
        if self is Mark.WITHDRAWN:
            ends = (y - r, y + r), (y + r, y - r)
            return joined(*(rule(x - r, a, x + r, b, INK, stroke_width=1.5) for a, b in ends))
        fill = PAPER if self is Mark.INELIGIBLE else "#a6a6a6"
        return box(x - 0.85 * r, y - 0.85 * r, 1.7 * r, 1.7 * r, fill, stroke=MUTED)
