"""The analyses on a claim's page, and their files. Only the one that is opened is computed."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from io import BytesIO

from markupsafe import Markup
from starlette.responses import Response

from graph_kb import InputError, Snapshot
from graph_kb.results import CitedReport, Figure, Tabular
from graph_kb_api.explorer.page_request import PageRequest


class Analysis(StrEnum):
    MAP = "evidence-map"
    TIMELINE = "timeline"
    BREAKDOWN = "breakdown"
    INFLUENCE = "influence"
    FRAGILITY = "fragility"
    OVERLAP = "overlap"
    FLOW = "citation-flow"
    RETRACTIONS = "after-retraction"


_DRAWN = (Analysis.MAP, Analysis.TIMELINE, Analysis.BREAKDOWN, Analysis.OVERLAP)
_RETRACTED_SHOWN = 5
_TABLES: dict[str, Callable[[Snapshot, str, str], Tabular]] = {
    "reports": lambda snapshot, id, _: snapshot.reports(id),
    "sources": lambda snapshot, id, _: snapshot.sources(id),
    "likenesses": lambda snapshot, id, _: snapshot.likenesses(id),
    Analysis.TIMELINE: lambda snapshot, id, _: snapshot.timeline(id),
    Analysis.BREAKDOWN: lambda snapshot, id, by: snapshot.breakdown(id, by),
    Analysis.INFLUENCE: lambda snapshot, id, _: snapshot.influence(id),
    Analysis.FRAGILITY: lambda snapshot, id, _: snapshot.fragility(id),
    Analysis.OVERLAP: lambda snapshot, id, _: snapshot.overlap(id),
    Analysis.FLOW: lambda snapshot, id, _: snapshot.citation_flow(id),
    # Here the id is a document's.
    Analysis.RETRACTIONS: lambda snapshot, id, _: snapshot.after_retraction(id),
}


@dataclass(frozen=True)
class Panel:
    """The open analysis: its figure if it has one, and the engine's answer if the page lists it."""

    kind: Analysis
    figure: Figure | None
    answer: object

    @property
    def svg(self) -> Markup:
        # The engine escapes all text in a figure.
        return Markup(self.figure.svg if self.figure else "")


def open_panel(request: PageRequest, claim: str) -> Panel:
    kind, snapshot = request.choice("view", Analysis) or Analysis.MAP, request.snapshot

    def link(about: object) -> str | None:
        return request.link(about.evidence) if isinstance(about, CitedReport) else None

    figure, answer = None, None
    if kind in _DRAWN:
        figure = snapshot.figure(
            claim, kind, by=_by(request), fold=_folds(request), heading=False, link=link
        )
    if kind is Analysis.RETRACTIONS:
        return Panel(kind, None, _after_retractions(request, claim))
    if kind not in (Analysis.MAP, Analysis.OVERLAP):
        answer = _TABLES[kind](snapshot, claim, _by(request))
    return Panel(kind, figure, answer)


def download_figure(request: PageRequest) -> Response:
    kind = request.choice("view", Analysis) or Analysis.MAP
    figure = request.snapshot.figure(request.id, kind, by=_by(request), fold=_folds(request))
    return request.download(figure.svg, kind, "svg")


def download_report(request: PageRequest) -> Response:
    report = request.snapshot.evidence_report(request.id, by=request.texts("by"))
    return request.download(report.html(), "report", "html")


def download_table(request: PageRequest) -> Response:
    name, format = request.text("name") or "reports", request.text("format") or "csv"
    if name not in _TABLES or format not in ("csv", "xlsx"):
        raise InputError(f"A table is one of {', '.join(_TABLES)}, as csv or xlsx.")
    file = BytesIO()
    answer = _TABLES[name](request.snapshot, request.id, _by(request))
    request.kb.write_table(request.snapshot.assumptions.mark(answer), file, format=format)
    return request.download(file.getvalue(), name, format)


def _after_retractions(request: PageRequest, claim: str) -> dict[str, object]:
    """Who cites each of the claim's withdrawn documents."""
    snapshot = request.snapshot
    cited = snapshot.records(filter(None, (r.document for r in snapshot.reports(claim).reports)))
    withdrawn = [each for each in cited.values() if each.withdrawn_by]
    cut = request.truncate("retracted", withdrawn, _RETRACTED_SHOWN)
    return {"cut": cut, "works": [(d, snapshot.after_retraction(d.id)) for d in cut.shown]}


def _by(request: PageRequest) -> str:
    return request.text("by") or "kind"


def _folds(request: PageRequest) -> bool:
    return not request.text("unfold")
