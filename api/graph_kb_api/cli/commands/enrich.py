"""The one command that contacts an outside service."""

from typing import Annotated

import typer

from graph_kb_api.cli.options import DEFAULT_DB, DEFAULT_LIMIT, Db, Json, open_kb
from graph_kb_api.cli.output import console, print_json, print_report, progress_bar, refusals

app = typer.Typer()


@app.command(rich_help_panel="Files")
def enrich(
    mailto: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Your email address, which Crossref asks for."),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Ask again about DOIs checked before today.")
    ] = False,
    limit: Annotated[int | None, typer.Option(min=0, help="The most DOIs to ask about.")] = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="A server to ask in place of Crossref."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Ask, and show what would change, but write nothing.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Send the stored DOIs to Crossref, and add their authors, references and retractions."""
    from graph_kb_api.cli.claim_text import print_changes

    with open_kb(db, dry_run=dry_run) as kb, refusals(as_json), progress_bar() as progress:
        done = kb.enrich(
            url=url, mailto=mailto, refresh=refresh, limit=limit, dry_run=dry_run, progress=progress
        )
    if as_json:
        print_json(done)
        return
    out, asked = console(), len(done.found) + len(done.missing)
    if asked:
        print_changes(out, done.changes, DEFAULT_LIMIT)
        out.print(f"Crossref knows {len(done.found):,} of the {asked:,} DOIs asked about.")
        print_report(done.report, as_json=False)
    if done.remaining:
        out.print(f"DOIs still to ask about: {done.remaining:,}.")
    elif not asked:
        out.print("No DOI is left to ask about. --refresh asks again about those of earlier days.")
