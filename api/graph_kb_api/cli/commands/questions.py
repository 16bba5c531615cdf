"""Commands that answer a researcher's questions, each as text, JSON, CSV or a workbook."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    ClaimId,
    Db,
    Json,
    Limit,
    Without,
    reading,
)
from graph_kb_api.cli.output import console
from graph_kb_api.cli.table_output import Csv, Output, TableOutput

if TYPE_CHECKING:
    from graph_kb import Snapshot
    from graph_kb.results import Tabular
from graph_kb_api.cli.references import id_of

app = typer.Typer()
_PANEL = "Research"


def _about(
    method: str, reference: str, type: str, **options: object
) -> Callable[["Snapshot"], "Tabular"]:
    """A call of a snapshot's method, on the record of this type that the reference means."""
    return lambda snapshot: getattr(snapshot, method)(id_of(snapshot, reference, type), **options)


def _answer(
    ask: Callable[["Snapshot"], "Tabular"],
    db: str,
    as_of: str | None,
    without: list[str] | None,
    output: TableOutput,
    limit: int,
) -> None:
    from graph_kb_api.cli.question_text import print_answer

    with reading(db, as_of, without) as snapshot:
        answer, assumed = ask(snapshot), snapshot.assumptions
    if not output.write(answer, assumed):
        print_answer(console(), answer, limit)


def _add_plain_question(name: str, help: str) -> None:
    """A command that calls the method of the same name, with only a claim."""

    @app.command(name, help=help, rich_help_panel=_PANEL)
    def command(
        claim: ClaimId,
        without: Without = None,
        as_of: AsOf = None,
        output: Output = None,
        as_csv: Csv = False,
        as_json: Json = False,
        limit: Limit = DEFAULT_LIMIT,
        db: Db = DEFAULT_DB,
    ) -> None:
        ask = _about(name.replace("-", "_"), claim, "claim")
        _answer(ask, db, as_of, without, TableOutput(output, as_csv, as_json), limit)


for _name, _help in {
    "reports": "List a claim's reports, one a row, with the line that each belongs to and why.",
    "sources": "List the sources that a claim's reports come from or rest on.",
    "timeline": "Count a claim's lines at the end of each year, from what was published by then.",
    "fragility": "Find the fewest sources whose retraction ends a claim's support, or its lead.",
    "overlap": "Measure how far a claim's reviews include the same studies.",
    "citation-flow": "Count the references between a claim's documents that each stance receives.",
}.items():
    _add_plain_question(_name, _help)


@app.command(rich_help_panel=_PANEL)
def breakdown(
    claim: ClaimId,
    by: Annotated[
        str, typer.Option(help="An attribute of the citation, evidence or document; or kind.")
    ] = "kind",
    without: Without = None,
    as_of: AsOf = None,
    output: Output = None,
    as_csv: Csv = False,
    as_json: Json = False,
    limit: Limit = DEFAULT_LIMIT,
    db: Db = DEFAULT_DB,
) -> None:
    """Count a claim's lines within each value of an attribute, such as the study design."""
    ask = _about("breakdown", claim, "claim", by=by)
    _answer(ask, db, as_of, without, TableOutput(output, as_csv, as_json), limit)


@app.command(rich_help_panel=_PANEL)
def influence(
    claim: ClaimId,
    without: Without = None,
    as_of: AsOf = None,
    output: Output = None,
    as_csv: Csv = False,
    as_json: Json = False,
    limit: Annotated[int, typer.Option(min=0, help="The most sources and studies to list.")] = 20,
    db: Db = DEFAULT_DB,
) -> None:
    """List the sources and studies behind the most reports, and the counts without each."""
    ask = _about("influence", claim, "claim", limit=limit)
    _answer(ask, db, as_of, without, TableOutput(output, as_csv, as_json), limit)


@app.command(rich_help_panel=_PANEL)
def after_retraction(
    document: Annotated[str, typer.Argument(help="The retracted document's id.")],
    without: Without = None,
    as_of: AsOf = None,
    output: Output = None,
    as_csv: Csv = False,
    as_json: Json = False,
    limit: Limit = DEFAULT_LIMIT,
    db: Db = DEFAULT_DB,
) -> None:
    """Count the works that cite a document, by year, before and after its retraction."""
    ask = _about("after_retraction", document, "document")
    _answer(ask, db, as_of, without, TableOutput(output, as_csv, as_json), limit)
