"""Commands for the safety of the log: verify, backup, restore and redact."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    ids_of,
    open_kb,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    Db,
    DryRun,
    Force,
    Json,
    Limit,
    Output,
    Reason,
    most,
    target_file,
)
from graph_kb_api.cli.output import console, plain, print_json, progress_bar, refusals
from graph_kb_api.cli.table_output import (
    TableOutput,
)

if TYPE_CHECKING:
    from graph_kb.results import Backup, Outcome

app = Commands()


@app.command()
def verify(
    db: Db = DEFAULT_DB,
    head: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A head hash noted earlier, which must be in the log."),
    ] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Also count every past revision again.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check that nothing but graph-kb has changed the store, and print the head hash."""
    from graph_kb.presentation.messages import stored_finding_line

    with open_kb(db, upgrade=False) as kb, progress_bar() as progress:
        result = kb.verify(head, history=history, progress=progress)
    out = console()
    if as_json:
        print_json(result)
        raise typer.Exit(0 if result.sound else 1)
    for finding in result.findings:
        out.print(plain(stored_finding_line(finding), "red"), soft_wrap=True)
    if result.replayed < result.revision:
        out.print(
            f"Rules and verdicts could not be checked from revision {result.replayed + 1} on."
        )
    if not result.sound:
        out.print(f"Not sound. Findings: {len(result.findings):,}.", style="bold red")
        raise typer.Exit(1)
    out.print(f"Sound: {result.records:,} records, up to revision {result.revision}.")
    if result.anchor is not None:
        out.print(f"The hash that you gave is that of revision {result.anchor}.")
    out.print(f"Head: {result.head}", soft_wrap=True)


@app.command()
def backup(
    file: Annotated[str | None, typer.Argument(help="The file to write, as with --output.")] = None,
    output: Output = None,
    force: Force = False,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Write the whole log to a file, which either kind of store can restore."""
    if (target := target_file(file, output)) is None:
        raise typer.BadParameter("name the file to write.")
    with open_kb(db, upgrade=False) as kb, refusals(as_json), progress_bar() as progress:
        written = kb.backup(target, force=force, progress=progress)
    _print_backup("Backed up", written, as_json)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A backup.")],
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Fill a new or empty store from a backup: all of it, or nothing."""
    with open_kb(db, create=True) as kb, refusals(as_json), progress_bar() as progress:
        restored = kb.restore(file, progress=progress)
    _print_backup("Restored", restored, as_json)


def _print_backup(done: str, backup: "Backup", as_json: bool) -> None:
    if as_json:
        print_json(backup)
        return
    console().print(f"{done} {backup.records:,} records, up to revision {backup.revision}.")
    console().print(f"Head: {backup.head}", soft_wrap=True)


@app.command()
def upgrade(
    dry_run: DryRun = False,
    limit: Limit = None,
    db: Db = DEFAULT_DB,
    as_json: Json = False,
) -> None:
    """Count a store from an earlier release again, under the present rules. Counts may fall."""
    from graph_kb_api.cli.claim_text import print_changes

    with open_kb(db, upgrade=False) as kb, refusals(as_json), progress_bar() as progress:
        is_needed = kb.needs_upgrade
        outcome = kb.upgrade(dry_run=dry_run, progress=progress)
    out = console()
    if as_json:
        TableOutput(limit=limit).write_json(outcome, None)
    elif not is_needed:
        out.print("The store is up to date.")
    else:
        print_changes(out, outcome.changes, most(limit))
        out.print("Dry run. Nothing was written." if dry_run else "Upgraded.")


@app.command()
def redact(
    ids: Annotated[list[str], typer.Argument(help="The records to erase.")],
    reason: Reason,
    db: Db = DEFAULT_DB,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Retract records for good, and erase their free text. This cannot be undone."""
    asks = not (yes or dry_run)
    if asks and (as_json or not sys.stdin.isatty()):
        raise typer.BadParameter("This cannot be undone. Preview with --dry-run, then add --yes.")
    with open_kb(db, dry_run=dry_run) as kb, refusals(as_json):
        ids = ids_of(kb, ids)
        if asks:
            _print_erasure(kb.redact(ids, reason, dry_run=True))
            typer.confirm("Erase it for good?", abort=True, err=True)
        outcome = kb.redact(ids, reason, dry_run=dry_run)
    if as_json:
        print_json(outcome)
    else:
        _print_erasure(outcome)


def _print_erasure(outcome: "Outcome") -> None:
    from graph_kb.presentation.messages import readable, stored_finding_line

    out, erased, preview = console(), outcome.erased, outcome.report.dry_run
    out.print(f"{'Would erase' if preview else 'Erased'} the text of these records:")
    why = {each.record: f": {readable(each.message, ids=True)}" for each in outcome.also_erased}
    for id in erased:
        out.print(plain(id + why.get(id, "")), soft_wrap=True)
    if outcome.not_erased:
        out.print("Not erased:")
    for finding in outcome.not_erased:
        out.print(plain(stored_finding_line(finding), "yellow"), soft_wrap=True)
    verb = "would change" if preview else "changed"
    out.print(f"Claims whose verdict {verb}: {len(outcome.changes):,}.")
    if not preview:
        out.print("Earlier backups, exports and copies from before an upgrade still hold the text.")
