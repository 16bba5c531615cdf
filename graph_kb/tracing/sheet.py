"""A claim's untraced reports as a sheet to fill in, and the decisions read back from it."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

from graph_kb.analysis.lookup import resolve
from graph_kb.errors import InputError
from graph_kb.files.decision_sheet import DecisionSheet
from graph_kb.files.formats.tables.cells import is_yes, read_flag
from graph_kb.files.values.origins import rests_on_in, source_at
from graph_kb.loading.context import ReadContext
from graph_kb.model.findings import excerpt
from graph_kb.presentation.cells import unguarded
from graph_kb.presentation.table import Table, table_of
from graph_kb.tracing.results import OWN_REPORTING, Basis, Tracing, UntracedReport

_COLUMNS = (
    *("title", "sources", "date", "stance", "proposed", "accept", "rests_on", "document", "note"),
    *("sentence", "why", "passage", "proposed_document", "report_id"),
)
_HOW_TO_FILL_IN = (
    "In each row, write yes under “accept”; or names or “own reporting” under “rests_on”; or a "
    "stored document's title, DOI or id under “document”. Then run “graph-kb rests-on --file FILE”."
)


def sheet_of(tracing: Tracing) -> Table:
    """A row for each untraced report."""
    rows: dict[str, tuple[object, ...]] = {}
    # Each report stands once, under the likeliest proposal that ticks it.
    for proposal in tracing.proposals:
        name = OWN_REPORTING if proposal.own else proposal.name
        for each in (each for each in proposal.reports if each.ticked):
            why = f"{proposal.headline}; {each.clue.note}"
            row = _row(each.report, name, proposal.document, each.clue.sentence, why)
            rows.setdefault(each.report.id, row)
    for report in tracing.untraced:
        rows.setdefault(report.id, _row(report))
    return table_of("untraced", _COLUMNS, rows.values(), [_HOW_TO_FILL_IN])


def _row(
    report: UntracedReport,
    name: str | None = None,
    document: str | None = None,
    sentence: str | None = None,
    why: str | None = None,
) -> tuple[object, ...]:
    about = report.title, report.sources, report.date, report.stance
    return *about, name, None, None, None, None, sentence, why, report.passage, document, report.id


def read_bases(context: ReadContext, path: Path) -> list[Basis]:
    """A decision for each row that has one. Errors name their lines."""
    document_of = cache(lambda reference: resolve(context, reference, ["document"]).id)
    return DecisionSheet(
        ("report_id", "accept", "rests_on"),
        partial(_basis, context, document_of),
        "rests-on CLAIM -o FILE",
        "write yes under `accept`, a name under `rests_on`, or a title under `document`",
        ("document", "note", "proposed", "proposed_document"),
    ).read(path)


def _basis(
    context: ReadContext, document_of: Callable[[str], str], written: Mapping[str, str]
) -> Basis | None:
    def cell(column: str) -> str:
        return unguarded(written[column])

    names, own = _typed(cell("rests_on"))
    document = cell("document")
    if cell("accept") and read_flag(cell("accept")):
        if names or own or document:
            raise ValueError("It accepts the proposal and also gives another; clear one of them.")
        proposed, document = cell("proposed"), cell("proposed_document")
        if not (proposed or document):
            raise ValueError("Nothing is proposed here; write a name under `rests_on` instead.")
        own = proposed == OWN_REPORTING
        names = [proposed] if proposed and not own else []
    if not (names or own or document):
        return None
    if not cell("report_id"):
        raise ValueError("It has no report_id; put it back as it was written.")
    try:
        report = context.require(cell("report_id"), "evidence").record.id
        parent = document_of(document) if document else None
    except InputError as error:
        raise ValueError(str(error)) from None
    return Basis(report, names, own, parent, cell("note") or None)


def _typed(cell: str) -> tuple[list[str], bool]:
    """The names in a `rests_on` cell, and whether it says "own reporting"."""
    if is_yes(cell):
        raise ValueError(f"{excerpt(cell)} is no name; to take the proposal, use `accept`.")
    named, own = rests_on_in(cell)
    if link := next((each for each in named.links if not source_at(each)), None):
        raise ValueError(f"{excerpt(link)} names no source; put a stored one under `document`.")
    return [source.name for source in named.sources], own
