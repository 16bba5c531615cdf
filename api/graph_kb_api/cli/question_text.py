"""The answers to a researcher's questions, laid out for a terminal."""

from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from rich.console import Console

from graph_kb import results
from graph_kb.presentation.count_wording import counted, lines_figure
from graph_kb.results import Counts
from graph_kb_api.cli.claim_text import print_rest, table
from graph_kb_api.cli.output import plain

_SIDES = ("Reports for", "Lines for", "Reports against", "Lines against")


class _Layout(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    headline: str = ""


def print_answer(out: Console, answer: results.Tabular, limit: int) -> None:
    columns, rows, headline = _layout(answer)
    if headline:
        out.print(plain(headline, "bold"))
    shown = table(*columns)
    for row in rows[:limit]:
        shown.add_row(*(plain("" if cell is None else cell) for cell in row))
    if rows or not headline:
        out.print(shown if rows else "Nothing to list.")
    print_rest(out, rows, limit)
    for note in answer.table().notes:
        out.print(plain(note, "dim"))


def _sides(*sides: Counts) -> list[str]:
    return [cell for s in sides for cell in (f"{s.reports:,}", lines_figure(s, short=True))]


def _percent(area: float | None) -> str:
    return "undefined" if area is None else f"{area:.1%}"


@singledispatch
def _layout(answer: results.Tabular) -> _Layout:
    found = answer.table()
    # Ids and attributes follow these, and are for files.
    shown = found.columns.index("source") if found.name == "sources" else None
    columns = [name.replace("_", " ").capitalize() for name in found.columns[:shown]]
    return _Layout(columns, [row[:shown] for row in found.rows])


@_layout.register
def _(answer: results.Reports) -> _Layout:
    rows = [
        (r.label, r.stance, r.line, (r.standing or "").replace("_", " "), r.reason)
        for r in answer.reports
    ]
    return _Layout(("Report", "Stance", "Line", "Standing", "Why"), rows)


@_layout.register
def _(answer: results.Timeline) -> _Layout:
    rows: list[Sequence[object]] = [
        (y.year, *_sides(y.support, y.refutation)) for y in answer.years
    ]
    undated = answer.undated.support, answer.undated.refutation
    rows += [("undated", *_sides(*undated))] if any(side.reports for side in undated) else []
    return _Layout(("Up to", *_SIDES), rows)


@_layout.register
def _(answer: results.Breakdown) -> _Layout:
    rows = [(s.value or "(none)", *_sides(s.support, s.refutation)) for s in answer.subgroups]
    return _Layout((plain(answer.by).plain, *_SIDES), rows)


@_layout.register
def _(answer: results.Influence) -> _Layout:
    def lines(*sides: Counts) -> str:
        return " : ".join(lines_figure(side, short=True) for side in sides)

    rows = [
        (
            o.label,
            o.kind,
            o.reports_for,
            o.reports_against,
            lines(o.support_without, o.refutation_without),
        )
        for o in answer.origins
    ]
    columns = ("Name", "Kind", "Reports for", "Reports against", "Lines without it")
    headline = f"Lines for : against, with everything: {lines(answer.support, answer.refutation)}"
    return _Layout(columns, rows, headline)


@_layout.register
def _(answer: results.Fragility) -> _Layout:
    goals = {"no support": answer.to_none, "no more for than against": answer.to_tie}
    rows = [
        (
            *(goal, f"{r.size:,}" if r.exact else f"at most {r.size:,}"),
            *(lines_figure(side, short=True) for side in (r.support, r.refutation)),
            "; ".join(r.labels),
        )
        for goal, r in goals.items()
    ]
    return _Layout(("To leave", "Sources", "Lines for", "Lines against", "Retract"), rows)


@_layout.register
def _(answer: results.Overlap) -> _Layout:
    names = {review.evidence: review.label for review in answer.reviews}
    pairs = sorted(answer.pairs, key=lambda pair: -(pair.corrected_covered_area or 0))
    rows = [
        (
            names[p.one],
            names[p.other],
            p.shared_count,
            p.study_count,
            _percent(p.corrected_covered_area),
        )
        for p in pairs
        if p.shared_count
    ]
    headline = (
        f"{counted(answer.inclusion_count, 'inclusion')} of "
        f"{counted(answer.study_count, 'study', 'studies')} in "
        f"{counted(answer.review_count, 'review')}: the corrected covered area is "
        f"{_percent(answer.corrected_covered_area)}."
    )
    if apart := len(pairs) - len(rows):
        headline += f" Pairs that share no study, and are not shown: {apart:,}."
    return _Layout(("Review", "Other review", "In both", "In either", "Area"), rows, headline)


@_layout.register
def _(answer: results.AfterRetraction) -> _Layout:
    when = f"Retracted on {answer.retracted_at:%Y-%m-%d}. " if answer.retracted_at else ""
    headline = f"{when}Cited by {counted(len(answer.citers), 'work')}."
    return _Layout(("Year", "Before", "After", "Unclear"), answer.table().rows, headline)
