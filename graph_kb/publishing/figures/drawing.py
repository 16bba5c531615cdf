"""Draws a claim's figure of a given kind."""

from graph_kb.analysis.assumptions import assumptions_of
from graph_kb.analysis.claims import read_claims
from graph_kb.analysis.questions.breakdown import breakdown
from graph_kb.analysis.questions.overlap import overlap
from graph_kb.analysis.questions.reports import list_reports
from graph_kb.analysis.questions.subsets import ClaimReports
from graph_kb.analysis.questions.timeline import timeline
from graph_kb.errors import InputError, check_choice
from graph_kb.loading.context import ReadContext
from graph_kb.publishing.figures.breakdown import breakdown_figure
from graph_kb.publishing.figures.canvas import Frame, Link
from graph_kb.publishing.figures.evidence_map import evidence_map
from graph_kb.publishing.figures.figure import Figure
from graph_kb.publishing.figures.overlap import overlap_figure
from graph_kb.publishing.figures.timeline import timeline_figure

KINDS = ("evidence-map", "timeline", "breakdown", "overlap")


def draw(
    context: ReadContext,
    claim: str,
    kind: str,
    *,
    by: str | None,
    count: str,
    scale: str | None,
    fold: bool,
    heading: bool,
    note: str | None,
    link: Link | None,
) -> Figure:
    check_choice(kind, KINDS, "a kind of figure")
    reports = ClaimReports.load(context, claim, count)
    if kind == "overlap" and reports.unit != "lines":
        raise InputError("The overlap of reviews counts neither lines nor studies; drop --count.")
    if scale and kind != "timeline":
        raise InputError("Only a timeline has a scale of time; drop --scale.")
    assessed = read_claims(context, [reports.claim])[reports.claim]
    # A figure travels without its report, so it says itself if it is not of the present store.
    notes = [*assumptions_of(context).sentences(), *filter(None, [note])]
    frame = Frame(assessed.text, heading, notes, link)
    if kind == "timeline":
        return timeline_figure(timeline(reports, scale), frame)
    if kind == "breakdown":
        return breakdown_figure(breakdown(reports, by), frame)
    if kind == "overlap":
        return overlap_figure(overlap(reports), frame)
    support, refutation = (each.counts for each in reports.tallies)
    return evidence_map(list_reports(reports), support, refutation, frame, fold=fold)
