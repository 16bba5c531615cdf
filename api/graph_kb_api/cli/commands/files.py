"""Commands that read and write users' files."""

import gc
from typing import Annotated

import typer

from graph_kb_api.cli.options import DEFAULT_DB, Db, DryRun, Json, open_kb
from graph_kb_api.cli.output import print_report, progress_bar, refusals

app = typer.Typer()


@app.command("import", rich_help_panel="Files")
def import_files(
    files: Annotated[list[str], typer.Argument(help="The files; - is standard input.")],
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Check files against every rule, and commit them as one batch."""
    # A batch is many small objects and no cycles: collecting would only rescan them.
    gc.disable()
    try:
        with (
            open_kb(db, create=True, dry_run=dry_run) as kb,
            refusals(as_json),
            progress_bar() as progress,
        ):
            report = kb.import_files(files, dry_run=dry_run, progress=progress)
    finally:
        gc.enable()
    print_report(report, as_json)
