"""One row a report: what it is, how it stands, and which line it belongs to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import filterfalse

from graph_kb.analysis.details import is_wordless, notice_lines, notices_on
from graph_kb.analysis.explanation import explain_side
from graph_kb.analysis.questions.lines import Line, lines_of
from graph_kb.analysis.questions.naming import short_name, sources_in_order
from graph_kb.analysis.questions.subsets import ClaimReports
from graph_kb.analysis.reasons import reason_for_standing
from graph_kb.analysis.study_ids import ID_COLUMNS, study_ids
from graph_kb.counting.origins import CountUnit
from graph_kb.model.content import Citation, Notice, Stance
from graph_kb.model.scalars import Scalar
from graph_kb.model.verdict import Standing
from graph_kb.presentation.count_wording import UNIT_WORDS
from graph_kb.presentation.labels import label_of, words
from graph_kb.presentation.table import Table, Tabular, attribute_columns, table_of
from graph_kb.text.studies import is_confirmation

_COLUMNS = (
    *("authors", "year", "title", "identifiers", "stance", "standing", "line", "line_shares"),
    *("reason", "studies", "kind", "notices", "text", "claim", "citation", "evidence", "document"),
    "rests_on",
)


@dataclass(frozen=True, slots=True)
class CitedReport:
    """A citation with what a reader needs to know of its evidence. `line` is a `Line.number`."""

    citation: str
    evidence: str
    document: str | None
    # A short name, for a figure.
    label: str
    # In the order that the imported file gave, or else by name.
    authors: Sequence[str]
    date: datetime | None
    title: str | None
    # The evidence's quote or text.
    text: str
    kind: str | None
    identifiers: Sequence[str]
    studies: Sequence[str]
    stance: Stance
    # None for a neutral report, unless it is withdrawn, outdated or tainted.
    standing: Standing | None
    line: int | None
    reason: str
    notices: Sequence[Notice]
    # Each of `notices` in words, which say whether it is still pending.
    notice_lines: Sequence[str]
    attributes: Mapping[str, Scalar]
    # Only an open likeness ties it to its line.
    probable: bool = False
    # `text` is a quote from its document.
    is_quote: bool = False
    # The names of those from whom it has the story.
    rests_on: Sequence[str] = ()
    # It does not say what it rests on. One such report may be counted for them all.
    untraced: bool = False
    # It is `untraced` only in that it names its study and no author.
    authorless: bool = False
    # Its row has neither words nor a document, so `text` is a stand-in.
    is_wordless: bool = False
    # Only where studies are counted: the ids of its study and its team, which hold across stances.
    group_ids: Sequence[str] = ()

    @property
    def year(self) -> int | None:
        """The year of its own date."""
        return self.date.year if self.date else None


@dataclass(frozen=True, slots=True, repr=False)
class Reports(Tabular):
    """A claim's reports and lines: those for, those against, and then the neutral ones."""

    claim: str
    reports: Sequence[CitedReport]
    lines: Sequence[Line]
    notes: Sequence[str]
    # With "studies", each of `lines` is a study, and the standings are those of that count.
    unit: CountUnit = "lines"

    def table(self) -> Table:
        """One row a report, with a column for each attribute."""
        one = UNIT_WORDS[self.unit].one
        columns = [name.replace("line", one) for name in _COLUMNS]
        columns += ID_COLUMNS if self.unit == "studies" else ()
        extra = attribute_columns((each.attributes for each in self.reports), columns)
        shares = {(line.stance, line.number): line.label for line in self.lines if line.shared}
        rows = (
            (
                *(r.authors, r.year, r.title, r.identifiers, r.stance, r.standing, r.line),
                *(shares.get((r.stance, r.line or 0)), r.reason, r.studies, r.kind),
                *(r.notice_lines, r.text),
                *(self.claim, r.citation, r.evidence, r.document, r.rests_on, *r.group_ids),
                *map(r.attributes.get, extra),
            )
            for r in self.reports
        )
        return table_of(
            "reports", (*columns, *extra.values()), rows, self.notes, attributes=extra.values()
        )

    def summary(self) -> Table:
        """Each report's line, standing and reason."""
        rows = (
            (r.label, r.stance, r.line, words(r.standing or ""), r.reason) for r in self.reports
        )
        columns = ("Report", "Stance", UNIT_WORDS[self.unit].one.capitalize(), "Standing", "Why")
        return table_of("reports", columns, rows, self.notes)


def list_reports(reports: ClaimReports) -> Reports:
    rows: list[CitedReport] = []
    lines: list[Line] = []
    standing = {citation.id for citation in reports.sided}
    for tally in reports.tallies:
        side = explain_side(reports.assessor, tally, reports.unit)
        lines += (own := list(lines_of(reports, side)))
        numbers = {id: line.number for line in own for id in line.citations}
        by_id = {each.citation.id: each for each in side.citations if each.citation.id in standing}
        for id in (*numbers, *(id for id in by_id if id not in numbers)):
            each = by_id[id]
            row = _row(reports, each.citation, each.standing, numbers.get(id), each.reason)
            probable, authorless = bool(each.likenesses), each.authorless
            rows.append(
                replace(row, probable=probable, untraced=each.untraced, authorless=authorless)
            )
    rows += _neutral_rows(reports)
    if reports.unit == "studies":
        ids = study_ids(reports.resolver, {row.evidence for row in rows})
        rows = [replace(row, group_ids=ids.cells(row.evidence)) for row in rows]
    return Reports(reports.claim, rows, lines, reports.retracted_note(), reports.unit)


def _neutral_rows(reports: ClaimReports) -> Iterator[CitedReport]:
    for cited in reports.neutral:
        if cited.standing.live or cited.standing is Standing.WEAK:
            yield _row(reports, cited.citation, None, None, "It takes neither side.")
        else:
            reason = reason_for_standing(reports.resolver, cited)
            yield _row(reports, cited.citation, cited.standing, None, reason)


def _row(
    reports: ClaimReports,
    citation: Citation,
    standing: Standing | None,
    line: int | None,
    reason: str,
) -> CitedReport:
    facts, identities = reports.facts, reports.resolver.identities
    reading, document = (
        reports.resolver.lineage(citation.evidence).reading,
        reports.document(citation),
    )
    holders = (reading.record, document) if document else (reading.record,)
    studies = {study for each in holders for study in (*each.studies, each.context) if study}
    return CitedReport(
        citation=citation.id,
        evidence=citation.evidence,
        document=document.id if document else None,
        label=short_name(reports.resolver, citation.evidence),
        authors=[label_of(each) for each in sources_in_order(facts, reading)],
        date=reports.date(citation),
        title=document.title if document else None,
        text=label_of(reading.record),
        is_wordless=is_wordless(reading.record),
        is_quote=reading.record.quote is not None,
        kind=(document and document.kind) or reading.record.kind,
        rests_on=sorted(label_of(facts.record(id)) for id in reading.rests_on),
        identifiers=sorted(identities.identifiers(document.id)) if document else (),
        studies=sorted(filterfalse(is_confirmation, studies)),
        stance=citation.stance,
        standing=standing,
        line=line,
        reason=f"{reason} Cited by an AI." if facts.written_by_ai(citation.id) else reason,
        notices=notices_on(reports.resolver, citation.evidence),
        notice_lines=notice_lines(reports.resolver, citation.evidence),
        attributes=reports.attributes(citation),
    )
