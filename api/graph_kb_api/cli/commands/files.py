"""Commands that read and write users' files, and `enrich`, which imports from Crossref."""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, cast

import typer
from rich.table import Table
from typer.core import TyperOption

from graph_kb_api.cli.declaring import Command, Commands
from graph_kb_api.cli.opening import (
    id_of,
    open_kb,
    parse_when,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    Db,
    DryRun,
    Force,
    Json,
    Limit,
    Output,
    target_file,
)
from graph_kb_api.cli.output import (
    console,
    plain,
    print_ending,
    print_findings,
    print_json,
    print_report,
    progress_bar,
    refusals,
)

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase
    from graph_kb.results import ImportReport

app = Commands()

_LISTED = 10

Target = Annotated[
    str | None,
    typer.Argument(help="The file to write, as with --output. Default: standard output."),
]
Format = Annotated[
    str | None, typer.Option("--format", "--as", help="Where the ending does not tell: {formats}.")
]


def _table_option(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Tables")


class _ListsFormats(Command):
    """A command whose `--as` lists the engine's formats.

    They are filled in when the command is used, so that completing its name loads no engine.
    """

    @property
    def params(self) -> list[Any]:
        from graph_kb import KnowledgeBase

        for option in self._declared:
            if isinstance(option, TyperOption) and option.name == "format" and option.help:
                formats = KnowledgeBase.file_formats()
                known = formats.readable if self.name == "import" else formats.writable
                option.help = option.help.format(formats=", ".join(known))
        return self._declared

    @params.setter
    def params(self, params: list[Any]) -> None:
        self._declared = params


def _without_parser_warnings() -> "warnings.catch_warnings[None]":
    """Hides what parsers say of the flaws that they work around. The report has what matters."""
    return warnings.catch_warnings(action="ignore")


@app.command("import", cls=_ListsFormats)
def import_files(
    files: Annotated[list[str], typer.Argument(help="Files or folders; - is standard input.")],
    format: Format = None,
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--source",
            metavar="NAME",
            help="Who wrote the documents, and the rows that name nobody.",
        ),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="The kind of the documents, and of the rows that give none, such as news.",
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For text in neither Unicode nor Windows-1252."),
    ] = None,
    claim: Annotated[
        str | None,
        _table_option("--claim", "TEXT", "The one claim that all rows are about, or its id."),
    ] = None,
    columns: Annotated[
        list[str] | None, _table_option("--map", "FIELD=COLUMN", "The column that holds a field.")
    ] = None,
    constants: Annotated[
        list[str] | None, _table_option("--set", "FIELD=VALUE", "A field's value in every row.")
    ] = None,
    words: Annotated[
        list[str] | None, _table_option("--word", "WORD=STANCE", "What a word for a stance means.")
    ] = None,
    date_order: Annotated[
        str | None, _table_option("--date-order", "dmy|mdy", "How to read 03/04/2024.")
    ] = None,
    dataset: Annotated[
        str | None,
        _table_option(
            "--dataset", "NAME", "The data set's name, by default the file's; or OWNER/NAME."
        ),
    ] = None,
    sync: Annotated[
        bool, _table_option("--sync", None, "Retract what the data set no longer has.")
    ] = False,
    skip_misquotes: Annotated[
        bool,
        _table_option(
            "--skip-misquotes",
            None,
            "Leave out and list the rows whose quotes are not in their documents.",
        ),
    ] = False,
    forget_options: Annotated[
        bool,
        _table_option("--forget-options", None, "Drop the options that the data set remembers."),
    ] = False,
    in_full: Annotated[
        bool, typer.Option("--all", help="List every finding, document and claim, as --json does.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Read documents, tables, bibliographies, PROV or JSON Lines, and commit them as one batch."""
    from graph_kb import RefusedError

    settings: dict[str, Any] = {
        "columns": _pairs("--map", columns),
        "constants": _pairs("--set", constants),
        "stance_words": _pairs("--word", words),
    }
    with open_kb(db, create=True, dry_run=dry_run) as kb:
        try:
            with _without_parser_warnings(), progress_bar() as progress:
                report = kb.import_files(
                    files,
                    format=format,
                    sources=sources or (),
                    kind=kind,
                    claim=claim,
                    date_order=date_order,
                    encoding=encoding,
                    dataset=dataset,
                    sync=sync,
                    forget_options=forget_options,
                    all_findings=in_full or as_json,
                    skip_misquotes=skip_misquotes,
                    dry_run=dry_run,
                    progress=progress,
                    **settings,
                )
        except RefusedError as refusal:
            report = cast("ImportReport", refusal.report)
        if as_json:
            print_json(report)
        else:
            _print_import(kb, report, in_full)
        if not report.accepted:
            # Inside the block, so that a new store is not left behind.
            raise typer.Exit(1)


def _print_import(kb: "KnowledgeBase", report: "ImportReport", in_full: bool) -> None:
    from graph_kb.presentation.count_wording import counted

    print_findings(report, console(), in_full=in_full, of_files=True)
    if report.total_findings > len(report.findings):
        console().print("--all lists every finding.")
    if report.dry_run or not report.accepted:
        _print_columns(report)
    rows = sum(each.added + each.changed + each.unchanged for each in report.datasets)
    files = f" and {counted(len(report.documents), 'document')}" if report.documents else ""
    print_ending(report, counted(rows, "row") + files if rows else "")
    if report.accepted:
        _print_outcome(kb, report, sys.maxsize if in_full else _LISTED)


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    pairs = [
        pair.rpartition("=") if option == "--word" else pair.partition("=") for pair in given or ()
    ]
    if not all(name and sign for name, sign, _ in pairs):
        raise typer.BadParameter("write it as NAME=VALUE.", param_hint=option)
    return {name.strip(): value.strip() for name, _, value in pairs}


def _print_columns(report: "ImportReport") -> None:
    for file in dict.fromkeys(column.file for column in report.columns):
        table = Table(
            "column",
            "read as",
            "first value",
            "rows tied",
            title=plain(file),
            title_justify="left",
            box=None,
        )
        for column in report.columns:
            if column.file == file:
                meaning = plain(column.field) if column.field else plain("-", "dim")
                tied = f"{column.tied:,}" if column.tied else ""
                table.add_row(plain(column.column), meaning, plain(column.example), tied)
        console().print(table, "")
    _print_overruled(report)


def _print_overruled(report: "ImportReport") -> None:
    reasons = (
        f"{each.column!r} is read as {each.field or 'an attribute'}, since {each.reason}."
        for each in report.columns
        if each.reason
    )
    for line in dict.fromkeys(reasons):
        console().print(plain(line))


def _print_fields(report: "ImportReport", most: int) -> None:
    """How each table's columns were read, in a line."""
    for file in list(dict.fromkeys(each.file for each in report.columns if each.field))[:most]:
        read = (
            f"{each.column!r} as {each.field}"
            + (f" (ties {each.tied:,} rows)" if each.tied else "")
            for each in report.columns
            if each.file == file and each.field
        )
        console().print(plain(f"Columns of {file}: {', '.join(dict.fromkeys(read))}.", limit=2000))
    _print_overruled(report)


def _print_outcome(kb: "KnowledgeBase", report: "ImportReport", most: int) -> None:
    out = console()
    for document in report.documents[:most]:
        out.print(plain(f"{document.file} is {document.id}"), soft_wrap=True)
    if len(report.documents) > most:
        out.print(f"… and {len(report.documents) - most:,} more documents; --all lists them.")
    if not report.dry_run:
        _print_fields(report, most)
    unread = dict.fromkeys(repr(column.column) for column in report.columns if not column.field)
    if unread and not report.dry_run:
        out.print(plain(f"Columns that bear on no count: {', '.join(unread)}.", limit=400))
        out.print("If one says which rows share an origin, add --map context=COLUMN.")
    for each in report.datasets[:most]:
        rows = f"{each.added:,} added, {each.changed:,} changed, {each.gone:,} gone"
        out.print(plain(f"Rows of {each.name!r}: {rows}, {each.unchanged:,} unchanged."))
    if len(report.datasets) > most:
        out.print(f"… and {len(report.datasets) - most:,} more data sets; --all lists them.")
    cited = list(dict.fromkeys(id for each in report.datasets for id in each.claims))
    for claim in map(kb.claim, () if report.dry_run else cited[:most]):
        out.print(plain(f"{claim.id}: {claim.text}", "bold", 200), soft_wrap=True)
        out.print(f"  {claim.summary}")
        if (studies := kb.studies(claim.id)).has_papers:
            out.print(f"  {studies.summary}")
        elif report.columns and not (claim.support.reports or claim.refutation.reports):
            out.print("  “graph-kb study-table FILE” gives each row a study id and a team id.")
    _print_counts(report, most)


def _print_counts(report: "ImportReport", most: int) -> None:
    """Each claim's counts before and after. Once committed, only those that changed."""
    table = Table("claim", "reports", "lines for", "lines against", box=None)
    rows = [(c, (c.reports, c.support, c.refutation)) for c in report.claims]
    if not report.dry_run:
        rows = [(claim, counts) for claim, counts in rows if any(a != b for a, b in counts)]
    for claim, counts in rows[:most]:
        text = plain(claim.text, limit=100) + plain("*" if claim.predecessor else "", "dim")
        table.add_row(text, *(f"{before:,} → {after:,}" for before, after in counts))
    if any(claim.predecessor for claim, _ in rows[:most]):
        table.caption, table.caption_justify = "* edited", "left"
    if rows:
        console().print(table)
    if len(rows) > most:
        console().print(f"… and {len(rows) - most:,} more claims; --all lists them.")


def _target(file: str | None, output: Path | None) -> str | BinaryIO:
    named = target_file(file, output)
    return sys.stdout.buffer if named in (None, "-") else str(named)


@app.command(cls=_ListsFormats)
def export(
    file: Target = None,
    format: Format = None,
    claim: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this claim, and what it rests on.")
    ] = None,
    output: Output = None,
    force: Force = False,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write the store as JSON Lines, PROV or GraphML, or its claims and counts as a sheet."""
    with open_kb(db) as kb, _without_parser_warnings():
        snapshot = kb.at(parse_when(as_of))
        claim = claim and id_of(snapshot, claim, "claim")
        kb.export(
            _target(file, output), format=format, claim=claim, as_of=parse_when(as_of), force=force
        )


@app.command()
def template(
    file: Target = None,
    output: Output = None,
    force: Force = False,
    db: Annotated[str, typer.Option(hidden=True)] = DEFAULT_DB,
) -> None:
    """Write a starter sheet, to fill in and import: CSV, or XLSX for a file that ends so."""
    from graph_kb import KnowledgeBase

    KnowledgeBase.write_template(_target(file, output), force=force)


@app.command()
def enrich(
    mailto: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Your email address, which Crossref asks for."),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Ask again about DOIs checked before today.")
    ] = False,
    limit: Limit = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="A server to ask in place of Crossref."),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Send the stored DOIs to Crossref, and add their authors, references and retractions.

    It asks about at most --limit DOIs. A dry run asks too, and shows what would change.
    """
    from graph_kb_api.cli.claim_text import print_changes

    with open_kb(db, dry_run=dry_run) as kb, refusals(as_json), progress_bar() as progress:
        done = kb.enrich(
            url=url, mailto=mailto, refresh=refresh, limit=limit, dry_run=dry_run, progress=progress
        )
    if as_json:
        print_json(done)
        return
    out, asked = console(), len(done.found) + len(done.missing) + len(done.failed)
    if asked:
        print_changes(out, done.changes, DEFAULT_LIMIT)
        out.print(f"Crossref knows {len(done.found):,} of the {asked:,} DOIs asked about.")
        print_report(done.report, as_json=False)
    if done.failed:
        out.print(
            f"DOIs that it failed on, which the next run asks about again: {len(done.failed):,}."
        )
    if done.remaining:
        out.print(f"DOIs still to ask about: {done.remaining:,}.")
    elif not asked:
        out.print("No DOI is left to ask about. --refresh asks again about those of earlier days.")
