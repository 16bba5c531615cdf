"""Commands for a researcher: the questions, and the figures and reports made from them."""

import inspect
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    open_kb,
    parse_when,
    reading,
    supposing,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    AsOf,
    ClaimId,
    Db,
    Force,
    Output,
    Without,
)
from graph_kb_api.cli.table_output import (
    TableOptions,
    say_written,
)
from graph_kb_api.shared.questions import QUESTIONS, Question

app = Commands()
# Only `influence` takes a limit, since each of its rows is a count of its own.
_MOST_INFLUENTIAL = 20
_By = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="An attribute of the citation, evidence or document; or kind."
    ),
]
_Count = Annotated[str, typer.Option(metavar="UNIT", help="What to count: lines or studies.")]
_Scale = Annotated[
    str | None,
    typer.Option(help="A timeline's hour, day, week, month or year. By default the dates decide."),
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
        table_output: TableOptions,
        reference: Annotated[str, argument],
        by: _By = "kind",
        count: _Count = "lines",
        scale: _Scale = None,
        without: Without = None,
        as_of: AsOf = None,
        db: Db = DEFAULT_DB,
    ) -> None:
        with reading(db, as_of, without) as snapshot:
            id = id_of(snapshot, reference, about)
            limit = table_output.most(_MOST_INFLUENTIAL)
            answer = question.ask(snapshot, id, by=by, count=count, scale=scale, limit=limit)
            assumed = snapshot.assumptions
        table_output.show(answer, assumed)

    signature = inspect.signature(command)
    unused = {"by", "count", "scale"}.difference(question.options)
    taken = [p for p in signature.parameters.values() if p.name not in unused]
    vars(command)["__signature__"] = signature.replace(parameters=taken)
    app.command(question.name, help=question.description)(command)


for _question in QUESTIONS.values():
    _add_command(_question)


@app.command("study-table")
def study_table(
    table_output: TableOptions,
    sheet: Annotated[Path, typer.Argument(help="A sheet or mapping file that was imported.")],
    one_per_study: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Keep each study's row with the largest value; or sum, as n1+n2."
        ),
    ] = None,
    keep_retracted: Annotated[
        bool, typer.Option("--keep-retracted", help="Keep retracted rows, and mark them.")
    ] = False,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name that it was imported under.")
    ] = None,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a sheet's own rows with a study id and a team id, as CSV for pooling in R."""
    if table_output.output and table_output.output.resolve() == sheet.resolve():
        raise typer.BadParameter("that is the sheet itself; give another name.", param_hint="-o")
    with open_kb(db) as kb:
        snapshot = supposing(kb.at(parse_when(as_of)), without)
        found = kb.study_table(
            sheet,
            one_per_study=one_per_study,
            keep_retracted=keep_retracted,
            dataset=dataset,
            snapshot=snapshot,
        )
        assumed = snapshot.assumptions
    if not table_output.write(found, assumed):
        replace(table_output, as_csv=True).write(found, assumed)


@app.command()
def figure(
    claim: ClaimId,
    kind: Annotated[
        str, typer.Argument(help="evidence-map, timeline, breakdown or overlap.")
    ] = "evidence-map",
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="The attribute for a breakdown; or kind.")
    ] = None,
    count: _Count = "lines",
    scale: _Scale = None,
    fold: Annotated[
        bool, typer.Option(help="In a map of over 50 lines, let the smallest share rows.")
    ] = True,
    heading: Annotated[bool, typer.Option(help="Put the claim above the figure.")] = True,
    note: Annotated[str | None, typer.Option(help="A line at the foot, such as a credit.")] = None,
    output: Output = None,
    force: Force = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Draw a claim's evidence map, timeline, breakdown or overlap of reviews, as SVG."""
    from graph_kb import InputError

    if by and kind != "breakdown":
        raise typer.BadParameter("--by is for a breakdown; put breakdown after the claim.")
    with reading(db, as_of, without) as read:
        id = id_of(read, claim, "claim")
        drawn = read.figure(
            id,
            kind,
            by=by or "kind",
            count=count,
            scale=scale,
            fold=fold,
            heading=heading,
            note=note,
        )
    if drawn.is_empty:
        raise InputError(drawn.description)
    if output is None:
        sys.stdout.buffer.write(f"{drawn.svg}\n".encode())
    else:
        drawn.save(output, force=force)
        say_written(output)


@app.command()
def report(
    claims: Annotated[
        list[str], typer.Argument(metavar="CLAIM...", help="Each claim's id or text.")
    ],
    by: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Add a breakdown by this attribute.")
    ] = None,
    count: _Count = "lines",
    output: Output = None,
    force: Force = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a report to send or print: verdicts, figures, every report cited, and methods.

    Give --output a file that ends in .html or .md. Without it, Markdown is printed.
    """
    with reading(db, as_of, without) as read:
        ids = [id_of(read, each, "claim") for each in claims]
        made = read.evidence_report(ids, by=by or (), count=count)
    if output is None:
        sys.stdout.buffer.write(made.markdown().encode())
    else:
        for path in made.save(output, force=force):
            say_written(path)
