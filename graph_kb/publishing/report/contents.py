"""What a report says, in order."""

import json
import shlex
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import chain, count

from graph_kb.analysis.assumptions import Assumptions, assumptions_of
from graph_kb.analysis.explanation import Explanation, explain_loaded
from graph_kb.analysis.likenesses import open_likenesses_of
from graph_kb.analysis.questions.breakdown import breakdown
from graph_kb.analysis.questions.overlap import overlap
from graph_kb.analysis.questions.reports import Reports, list_reports
from graph_kb.analysis.questions.subsets import ClaimReports
from graph_kb.analysis.questions.timeline import timeline
from graph_kb.analysis.studies import Studies, count_studies
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.log import Revision
from graph_kb.model.scalars import id_list
from graph_kb.model.versions import RULES_VERSION
from graph_kb.presentation.count_wording import RANGE_NOTE, UNIT_WORDS, has_range
from graph_kb.presentation.table import table_of
from graph_kb.publishing.figures.breakdown import breakdown_figure
from graph_kb.publishing.figures.canvas import Frame
from graph_kb.publishing.figures.evidence_map import evidence_map
from graph_kb.publishing.figures.figure import Figure
from graph_kb.publishing.figures.overlap import overlap_figure
from graph_kb.publishing.figures.timeline import timeline_figure
from graph_kb.publishing.report import tables
from graph_kb.publishing.report.evidence_report import (
    Block,
    Command,
    EvidenceReport,
    Heading,
    Paragraph,
    Picture,
)
from graph_kb.publishing.report.methods import methods
from graph_kb.text.phrases import clipped, counted
from graph_kb.tracing.overview import decisions_under
from graph_kb.tracing.results import TracingDecision

_MOST_LINES_ON_A_FIRST_PAGE = 40
_SIDES = {"supports": "Reports for", "refutes": "Reports against", "neutral": "Neutral reports"}


def compose(
    context: ReadContext, claims: str | Iterable[str], by: str | Iterable[str], unit: str
) -> EvidenceReport:
    loaded = [ClaimReports.load(context, id, unit) for id in dict.fromkeys(id_list(claims))]
    if not loaded:
        raise InputError("A report needs a claim; give at least one.")
    attributes = list(dict.fromkeys([by] if isinstance(by, str) else by))
    for name in attributes:
        _require_attribute(loaded, name)
    explained: dict[str, Explanation] = {}
    for each in loaded:
        explained |= explain_loaded(context, each.assessor, context.view.verdicts([each.claim]))
    writer = _Writer(context, attributes, unit)
    blocks = tuple(writer.report([(each, explained[each.claim]) for each in loaded]))
    first = clipped(explained[loaded[0].claim].claim.text, 120)
    subject = first if len(loaded) == 1 else f"{len(loaded):,} claims"
    return EvidenceReport(f"Evidence report: {subject}", blocks)


def _require_attribute(loaded: Sequence[ClaimReports], name: str) -> None:
    """Refuses an attribute that no report has, or a misspelling would only drop a figure."""
    first = breakdown(loaded[0], name)
    found = (first if each is loaded[0] else breakdown(each, name) for each in loaded)
    if not any(group.value is not None for each in found for group in each.subgroups):
        raise InputError(first.notes[0] if first.subgroups else f"No report has {name!r}.")


class _Writer:
    def __init__(self, context: ReadContext, by: Sequence[str], unit: str) -> None:
        self._context, self._by, self._unit = context, by, unit
        self._words = UNIT_WORDS[unit]
        self._assumed = assumed = assumptions_of(context)
        self._revision = context.store.log.revisions([assumed.revision])[assumed.revision]
        self._figure_numbers = count(1)

    def report(self, claims: Sequence[tuple[ClaimReports, Explanation]]) -> Iterator[Block]:
        context, assessed = self._context, [each.claim for _, each in claims]
        traced = [
            [each for each in decisions_under(reports.resolver, reports.claim) if not each.proposed]
            for reports, _ in claims
        ]
        every = (count_studies(reports.assessor, reports.claim) for reports, _ in claims)
        studies = {s.claim: s for s in every if s.has_papers or self._unit == "studies"}
        yield Heading(1, "Evidence report")
        number, day = self._revision.number, context.now.date()
        yield Paragraph(f"Revision {number} of the store, read as at {day}.", "aside")
        yield from (
            Paragraph(words, "warning") for words in _warnings(self._assumed, self._revision)
        )
        if len(claims) > 1:
            more = {id: f". {each.summary}" for id, each in studies.items()}
            rows = ((each.text, each.summary + more.get(each.id, "")) for each in assessed)
            yield table_of("claims", ("Claim", "Evidence"), rows)
        for (reports, explanation), decisions in zip(claims, traced, strict=True):
            yield from self._claim(reports, explanation, studies.get(reports.claim), decisions)
        yield Heading(2, "Methods")
        counts = [side for each in assessed for side in (each.support, each.refutation)]
        words = methods(
            context.policy, counts, version("graph-kb"), [*chain(*traced)], [*studies.values()]
        )
        if self._assumed.without:
            words += " For this analysis, some records were treated as retracted that were not."
        yield Paragraph(words, "quotable")
        yield from self._reproducing([each.id for each in assessed])

    def _claim(
        self,
        reports: ClaimReports,
        explanation: Explanation,
        studies: Studies | None,
        traced: Sequence[TracingDecision],
    ) -> Iterator[Block]:
        claim, found = explanation.claim, list_reports(reports)
        is_pending = reports.facts.is_pending
        yield Heading(2, claim.text)
        yield Paragraph(f"{claim.summary}.", "lead")
        if studies:
            yield tables.counts_table(explanation, studies)
            yield from map(Paragraph, filter(None, [studies.both_sides]))
        if claim.doubts:
            yield Paragraph(claim.doubts)
        if has_range(claim.support, claim.refutation) or (studies and studies.has_range):
            yield Paragraph(RANGE_NOTE)
        if claim.succeeded:
            yield Paragraph("An edited form of this claim has taken its place.", "warning")
        for name, side in (("for", explanation.support), ("against", explanation.refutation)):
            if side.linchpins and side.counts.reports > 1:
                rests = side.linchpins[0].label
                yield Paragraph(f"Every report {name} it that can count rests on {rests}.")
        yield from self._pictures(reports, found, explanation)
        yield from (Heading(3, "States"), tables.states_table(explanation))
        for stance, heading in _SIDES.items():
            if own := [each for each in found.reports if each.stance == stance]:
                yield from (Heading(3, heading), tables.reports_table(own, is_pending, self._unit))
        yield from (Paragraph(words, "aside") for words in found.notes)
        if traced:
            yield from (Heading(3, "Tracing"), tables.tracing_table(traced, found.reports))
        yield from self._likenesses(reports)
        yield Heading(3, "Publishers' notices")
        notices = tables.notices_table(found.reports, is_pending)
        yield notices if notices.rows else Paragraph("The store holds none on these reports.")

    def _likenesses(self, reports: ClaimReports) -> Iterator[Block]:
        yield Heading(3, "Open likenesses")
        found = open_likenesses_of(
            reports.assessor, [reports.claim], all_open=True, has_studies=True
        )
        alike = [each for each in found if each.study_score is None]
        pairs = [each for each in found if each.study_score is not None and each.claims]
        if alike:
            yield Paragraph("Each pair or group counts as one origin until a curator settles it.")
            listed = tables.likenesses_table(alike)
            yield from [listed] if listed.rows else map(Paragraph, listed.notes)
        elif not pairs:
            yield Paragraph("None." if self._context.policy.likenesses else "None were sought.")
        if pairs:
            yield Paragraph(
                f"{counted(len(pairs), 'pair')} of papers with authors in common may each be one "
                "study. The lower number of studies takes each pair as one, and the higher as two. "
                "They change no line."
            )
            yield tables.study_pairs_table(pairs)

    def _pictures(
        self, reports: ClaimReports, found: Reports, explanation: Explanation
    ) -> Iterator[Picture]:
        claim = explanation.claim
        frame = Frame(claim.text, heading=False, notes=self._assumed.sentences(), link=None)
        support, refutation = (each.counts for each in reports.tallies)
        whole = evidence_map(found, support, refutation, frame, fold=True)
        figures = list(self._charts(reports, frame))
        # A tall map would leave the first page empty, so the charts go before it.
        is_tall = len(found.lines) > _MOST_LINES_ON_A_FIRST_PAGE
        caption = f"Evidence map: every report, by {self._words.one_in_full} and year."
        figures.insert(len(figures) if is_tall else 0, (whole, caption))
        figures.append((overlap_figure(overlap(reports), frame), "Overlap between reviews."))
        for figure, caption in figures:
            if not figure.is_empty:
                number = next(self._figure_numbers)
                yield Picture(number, figure, caption, is_tall and figure is whole)

    def _charts(self, reports: ClaimReports, frame: Frame) -> Iterator[tuple[Figure, str]]:
        many = self._words.many_in_full
        if len((found := timeline(reports)).periods) > 1:
            caption = f"Reports and {many} published by the end of each {found.scale}."
            yield timeline_figure(found, frame), caption
        for name in self._by or ["kind"]:
            parts = breakdown(reports, name)
            if self._by or sum(each.value is not None for each in parts.subgroups) > 1:
                yield breakdown_figure(parts, frame), f"{many.capitalize()} by {name}."

    def _reproducing(self, claims: Sequence[str]) -> Iterator[Block]:
        context, revision = self._context, self._revision
        yield Heading(2, "Reproducing this report")
        yield Paragraph(
            "On a copy of the store, the first command checks that it holds this revision "
            "unchanged, and the second gives the same counts. Only states that age, such as "
            "stale, depend on the time of reading."
        )
        options = [
            f"--as-of={revision.number}",
            *(f"--without={id}" for id in self._assumed.without),
            *(f"--by={name}" for name in self._by),
            *([] if self._unit == "lines" else [f"--count={self._unit}"]),
            *("-o", "report.html"),
        ]
        is_like_an_option = any(id.startswith("-") for id in claims)
        arguments = [*options, "--", *claims] if is_like_an_option else [*claims, *options]
        yield Command(f"graph-kb verify --head {revision.hash}")
        yield Command(shlex.join(["graph-kb", "report", *arguments]))
        changed = context.policy_version
        settings = context.policy.model_dump(mode="json").items()
        policy = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in settings)
        rows = (
            ("Revision", f"{revision.number}, written {revision.time:%Y-%m-%d %H:%M:%S} UTC"),
            ("Head hash", revision.hash),
            ("Read as at", f"{context.now:%Y-%m-%d %H:%M:%S} UTC"),
            ("Software", f"graph-kb {version('graph-kb')}, rules version {RULES_VERSION}"),
            ("Policy version", f"set in revision {changed}" if changed else "the defaults"),
            ("Policy", "; ".join(policy)),
        )
        yield table_of("basis", ("Item", "Value"), rows)


def _warnings(assumed: Assumptions, revision: Revision) -> Iterator[str]:
    if assumed.as_of:
        yield (
            f"This report is as of revision {revision.number}, written on "
            f"{revision.time:%Y-%m-%d}. It leaves out whatever was written since."
        )
    if assumed.without:
        names = "; ".join(clipped(name, 80) for name in assumed.without.values())
        yield f"This report is a what-if. It reads as if these had been retracted: {names}."
