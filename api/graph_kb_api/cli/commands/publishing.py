"""Commands that make something to publish: a figure, or a whole report."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from graph_kb_api.cli.options import DEFAULT_DB, AsOf, ClaimId, Db, Force, Without, reading
from graph_kb_api.cli.output import console, plain
from graph_kb_api.cli.references import id_of

app = typer.Typer()
_PANEL = "Research"


@app.command(rich_help_panel=_PANEL)
def figure(
    claim: ClaimId,
    kind: Annotated[
        str, typer.Argument(help="evidence-map, timeline, breakdown or overlap.")
    ] = "evidence-map",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="An .svg file; else it is printed."),
    ] = None,
    by: Annotated[str | None, typer.Option(help="The attribute for a breakdown; or kind.")] = None,
    fold: Annotated[
        bool, typer.Option(help="In a map of over 50 lines, let the smallest share rows.")
    ] = True,
    heading: Annotated[bool, typer.Option(help="Put the claim above the figure.")] = True,
    note: Annotated[str | None, typer.Option(help="A line at the foot, such as a credit.")] = None,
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
        drawn = read.figure(id, kind, by=by or "kind", fold=fold, heading=heading, note=note)
    if drawn.is_empty:
        raise InputError(drawn.description)
    if output is None:
        sys.stdout.buffer.write(f"{drawn.svg}\n".encode())
    else:
        drawn.save(output, force=force)
        console().print(plain(f"Wrote {output}."), soft_wrap=True)


@app.command(rich_help_panel=_PANEL)
def report(
    claims: Annotated[
        list[str], typer.Argument(metavar="CLAIM...", help="Each claim's id or text.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="An .html or .md file; else it prints Markdown."
        ),
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(help="Add a breakdown by this attribute; repeat it.")
    ] = None,
    force: Force = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a report to send or print: verdicts, figures, every report cited, and methods."""
    with reading(db, as_of, without) as read:
        made = read.evidence_report([id_of(read, each, "claim") for each in claims], by=by or ())
    if output is None:
        sys.stdout.buffer.write(made.markdown().encode())
    else:
        for path in made.save(output, force=force):
            console().print(plain(f"Wrote {path}."), soft_wrap=True)
