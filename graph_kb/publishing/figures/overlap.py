"""The overlap heat map: the corrected covered area of each pair of reviews."""

from bisect import bisect_left
from collections.abc import Sequence

from graph_kb.analysis.questions.overlap import IncludingReview, Overlap, pair_of
from graph_kb.analysis.questions.subsets import note
from graph_kb.presentation.markup import joined
from graph_kb.presentation.text_width import fitted_name, width_of
from graph_kb.publishing.figures.canvas import (
    INK,
    MARGIN,
    PAPER,
    RIGHT,
    RULE,
    SMALL,
    Canvas,
    Frame,
    box,
    swatch,
    text,
)
from graph_kb.publishing.figures.figure import Figure
from graph_kb.text.phrases import counted

_MOST_REVIEWS = 22
_WIDEST_NAME = 140
# The upper end of each band, in per cent. One hue, darker for more, reads the same in grey.
_BANDS = (0, 10, 25, 50, 75, 100)
_SHADES = (PAPER, "#e1ebf5", "#b3cde6", "#7aa6d2", "#336fae", "#003870")
_FIRST_DARK = 4


def overlap_in_words(found: Overlap) -> str:
    area = found.corrected_covered_area
    studies = counted(found.study_count, "study", "studies")
    return (
        f"{counted(found.review_count, 'review')} make "
        f"{counted(found.inclusion_count, 'inclusion')} of {studies}"
        + ("." if area is None else f": a corrected covered area of {area:.1%}.")
    )


def overlap_figure(found: Overlap, frame: Frame) -> Figure:
    canvas = Canvas(frame, "Overlap between reviews")
    if found.review_count < 2:
        return canvas.empty("Fewer than two cited reports derive from others, so none can overlap.")
    largest = sorted(found.reviews, key=lambda each: -len(each.studies))[:_MOST_REVIEWS]
    kept = {each.evidence for each in largest}
    reviews = [each for each in found.reviews if each.evidence in kept]
    canvas.add(text(MARGIN, canvas.y + 8, overlap_in_words(found)))
    canvas.y += 24
    _matrix(canvas, reviews)
    names = ["0", *(f"up to {end}%" for end in _BANDS[1:])]
    canvas.legend((swatch(shade, RULE), name) for shade, name in zip(_SHADES, names, strict=True))
    notes = [
        "A cell is the corrected covered area of two reviews, in per cent. "
        "Brackets give the number of studies in a review.",
        *note(found.review_count - len(reviews), "smaller review", "In the whole, not drawn: {}."),
        *found.notes,
    ]
    return canvas.finish(f"A heat map of pairs of reviews. {overlap_in_words(found)}", notes)


def _matrix(canvas: Canvas, reviews: Sequence[IncludingReview]) -> None:
    """Draws one cell for each pair of reviews, as the lower triangle of a matrix."""
    names = [f"{fitted_name(r.label, _WIDEST_NAME, SMALL)} ({len(r.studies):,})" for r in reviews]
    room = max(width_of(name, SMALL) for name in names)
    left, top = MARGIN + room + 6, canvas.y
    width = min(44, (RIGHT - left) / (len(reviews) - 1))
    height = min(width, 24)
    for row, review in enumerate(reviews[1:]):
        y = top + row * height
        canvas.add(text(left - 6, y + height / 2, names[row + 1], SMALL, text_anchor="end"))
        for column, earlier in enumerate(reviews[: row + 1]):
            pair, x = pair_of(earlier, review), left + column * width
            area = pair.corrected_covered_area
            band = bisect_left(_BANDS, round(100 * (area or 0), 6))
            ink = PAPER if band >= _FIRST_DARK else INK
            cell = box(x, y, width, height, _SHADES[band], stroke=RULE, stroke_width=0.6)
            middle = x + width / 2, y + height / 2
            number = text(*middle, _per_cent(area), SMALL, ink, text_anchor="middle")
            shared = f"{pair.shared_count:,} of {counted(pair.study_count, 'study', 'studies')}"
            said = f"{earlier.label} and {review.label} share {shared}."
            canvas.mark(joined(cell, number), said, pair)
    y = top + (len(reviews) - 1) * height + 6
    for column, name in enumerate(names[:-1]):
        x = left + (column + 0.5) * width
        turned = f"rotate(-45 {x:.1f} {y:.1f})"
        canvas.add(text(x, y, name, SMALL, text_anchor="end", transform=turned))
    canvas.y = y + 0.71 * max(width_of(name, SMALL) for name in names[:-1])


def _per_cent(area: float | None) -> str:
    if area is None:
        return "–"
    return "<1" if 0 < area < 0.01 else f"{100 * area:.0f}"
