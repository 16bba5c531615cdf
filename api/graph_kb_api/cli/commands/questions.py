"""Commands that answer a researcher's questions, each as text, JSON, CSV or a workbook."""

import inspect
from typing import TYPE_CHECKING, Annotated

import typer

from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    Db,
    Force,
    Json,
    Limit,
    Without,
    reading,
)
from graph_kb_api.cli.output import console, plain
from graph_kb_api.cli.references import id_of
from graph_kb_api.cli.table_output import Csv, Output, TableOutput
from graph_kb_api.shared.questions import QUESTIONS, Question

if TYPE_CHECKING:
    from graph_kb.results import Table

app = typer.Typer()
_By = Annotated[
    str, typer.Option(help="An attribute of the citation, evidence or document; or kind.")
]


def _add_command(question: Question) -> None:
    about = question.about
    argument = typer.Argument(
        metavar=about.upper(),
        help=f"The {about}'s id or text, or its id's start."
        if about == "claim"
        else f"The {about}'s id.",
    )

    def command(
        reference: Annotated[str, argument],
        by: _By = "kind",
        without: Without = None,
        as_of: AsOf = None,
        output: Output = None,
        force: Force = False,
        as_csv: Csv = False,
        as_json: Json = False,
        limit: Limit = 20 if "limit" in question.options else DEFAULT_LIMIT,
        db: Db = DEFAULT_DB,
    ) -> None:
        table_output = TableOutput(output, as_csv, as_json, force)
        with reading(db, as_of, without) as snapshot:
            id = id_of(snapshot, reference, about)
            answer, assumed = question.ask(snapshot, id, by=by, limit=limit), snapshot.assumptions
        if not table_output.write(answer, assumed):
            _print(answer.summary(), limit)

    signature = inspect.signature(command)
    taken = [p for p in signature.parameters.values() if p.name != "by" or "by" in question.options]
    vars(command)["__signature__"] = signature.replace(parameters=taken)
    app.command(question.name, help=question.description, rich_help_panel="Research")(command)


def _print(summary: "Table", limit: int) -> None:
    from graph_kb_api.cli.claim_text import print_rest, table

    out, rows = console(), summary.rows
    if summary.headline:
        out.print(plain(summary.headline, "bold"))
    shown = table(*map(plain, summary.columns))
    for row in rows[:limit]:
        shown.add_row(*(plain("" if cell is None else cell) for cell in row))
    if rows or not summary.headline:
        out.print(shown if rows else "Nothing to list.")
    print_rest(out, rows, limit)
    for note in summary.notes:
        out.print(plain(note, "dim"))


for _question in QUESTIONS.values():
    _add_command(_question)
