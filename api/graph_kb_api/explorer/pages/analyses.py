"""The analyses on a claim's page, and their files. Only the one that is opened is computed."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup
from starlette.responses import Response

from graph_kb import InputError
from graph_kb.results import CitedReport, Figure
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.shared.questions import QUESTIONS, Question

_MAP = Question(
    "evidence-map",
    "Every report, by independent line or study, and by year. A mark opens its report.",
    "Evidence map",
    options=("count",),
    is_drawn=True,
)
_REPORTS = Question("lines", "", "Reports")
PROVENANCE = Question("provenance", "", "Provenance")
TABS = {each.name: each for each in (_REPORTS, _MAP, PROVENANCE, *QUESTIONS.values()) if each.tab}
TABLES = {**QUESTIONS, "likenesses": Question("likenesses", "A claim's open likenesses.")}
_RETRACTED_SHOWN = 5


@dataclass(frozen=True)
class Panel:
    """The open analysis: its figure if it has one, and the engine's answer if the page lists it."""

    question: Question
    figure: Figure | None
    answer: object
    tabs = TABS

    @property
    def svg(self) -> Markup:
        # The engine escapes all text in a figure.
        return Markup(self.figure.svg if self.figure else "")


def open_panel(request: PageRequest, claim: str) -> Panel:
    question, snapshot = _chosen(request, _REPORTS), request.snapshot
    if question in (_REPORTS, PROVENANCE):
        return Panel(question, None, None)

    def link(about: object) -> str | None:
        return request.link(about.evidence) if isinstance(about, CitedReport) else None

    figure, answer = None, None
    if question.is_drawn:
        figure = _figure(request, claim, heading=False, link=link)
    if question.about == "document":
        return Panel(question, None, _of_withdrawn_documents(request, question, claim))
    if question is not _MAP:
        answer = question.ask(snapshot, claim, **_options(request))
    return Panel(question, figure, answer)


def download_figure(request: PageRequest) -> Response:
    return request.download(_figure(request, request.id).svg, _chosen(request).name, "svg")


def download_report(request: PageRequest) -> Response:
    by, count = request.texts("by"), _count(request)
    report = request.snapshot.evidence_report(request.id, by=by, count=count)
    return request.download(report.html(), "report", "html")


def download_table(request: PageRequest) -> Response:
    if (name := request.text("name") or "reports") not in TABLES:
        raise InputError(f"A table is one of {', '.join(TABLES)}, as csv or xlsx.")
    answer = TABLES[name].ask(request.snapshot, request.id, **_options(request))
    return request.download_table(answer, name)


def _chosen(request: PageRequest, default: Question = _MAP) -> Question:
    if (name := request.text("view") or default.name) not in TABS:
        raise InputError(f"view takes one of {', '.join(TABS)}; fix the address.")
    return TABS[name]


def _of_withdrawn_documents(
    request: PageRequest, question: Question, claim: str
) -> dict[str, object]:
    """The answer for each of the claim's withdrawn documents."""
    snapshot = request.snapshot
    cited = snapshot.records(filter(None, (r.document for r in snapshot.reports(claim).reports)))
    withdrawn = [each for each in cited.values() if each.withdrawn_by]
    cut = request.truncate("retracted", withdrawn, _RETRACTED_SHOWN)
    return {"cut": cut, "works": [(d, question.ask(snapshot, d.id)) for d in cut.shown]}


def _options(request: PageRequest) -> dict[str, str | None]:
    by, scale = request.text("by") or None, request.text("scale") or None
    return {"by": by, "count": _count(request), "scale": scale}


def _count(request: PageRequest) -> str:
    return request.text("count") or "lines"


def _figure(request: PageRequest, claim: str, **options: Any) -> Figure:
    question, fold = _chosen(request), not request.text("unfold")
    options |= {
        name: value for name, value in _options(request).items() if name in question.options
    }
    return request.snapshot.figure(claim, question.name, fold=fold, **options)
