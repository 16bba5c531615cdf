"""The flags and arguments that several commands share, each declared once."""

from pathlib import Path
from typing import Annotated, Any

import typer

DEFAULT_DB = "graph-kb.db"
DEFAULT_LIMIT = 250
# The heading of the options that mean the same in every command.
SHARED = "Shared options"
_DB_HELP = "The store: a SQLite file, or a Neo4j URL."


def _shared(*names: str, help: str, **options: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=SHARED, **options)


def _chosen_store(context: typer.Context, db: str) -> str:
    """The store that `--db` names, before the command or after it; or else the default."""
    source = context.get_parameter_source("db")
    typed = {db} if source and source.name == "COMMANDLINE" else set()
    outer = context.parent
    while outer:
        if outer.params.get("db") is not None:
            typed.add(outer.params["db"])
        outer = outer.parent
    if len(typed) > 1:
        raise typer.BadParameter("it names two stores; give it once.")
    return typed.pop() if typed else db


def _unless_dash(output: Path | None) -> Path | None:
    """A dash is standard output, where a result goes anyway."""
    return None if output == Path("-") else output


Db = Annotated[
    str,
    _shared("--db", help=_DB_HELP, metavar="STORE", envvar="GRAPH_KB_DB", callback=_chosen_store),
]
DbBefore = Annotated[str | None, typer.Option("--db", metavar="STORE", help=_DB_HELP)]
AsOf = Annotated[
    str | None,
    _shared(
        "--as-of", metavar="WHEN", help="Read as of a revision (12) or a day's end (2024-03-09)."
    ),
]
Without = Annotated[
    list[str] | None,
    _shared("--without", metavar="ID", help="Answer as if this record were retracted."),
]
Limit = Annotated[int | None, _shared("--limit", min=0, help="The most to list, in any format.")]
Json = Annotated[bool, _shared("--json", help="Give the result as JSON.")]
Csv = Annotated[bool, _shared("--csv", help="Give the result as CSV.")]
Output = Annotated[
    Path | None,
    _shared(
        "--output",
        "-o",
        help="Write the result to this file. Its ending tells the format.",
        callback=_unless_dash,
    ),
]
Force = Annotated[bool, _shared("--force", help="Replace the output file if it exists.")]
DryRun = Annotated[bool, _shared("--dry-run", help="Check and report, but write nothing.")]
_REASON = _shared("--reason", "-r", metavar="TEXT", help="Why. It is kept in the log.")
Reason = Annotated[str, _REASON]
OptionalReason = Annotated[str | None, _REASON]

ClaimId = Annotated[
    str, typer.Argument(metavar="CLAIM", help="The claim's id or text, or its id's start.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")]
RestsOn = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="From whom it has its story, by name or id."),
]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=VALUE", help="Only claims with this attribute, or whose reports have it."
    ),
]
GroupBy = Annotated[
    str | None, typer.Option(metavar="NAME", help="Count within each value of this attribute.")
]
Documents = Annotated[
    list[str] | None, typer.Option("--document", metavar="ID", help="Only within this document.")
]
UseModel = Annotated[
    bool, typer.Option("--entailment", help="Also ask an entailment model (the extra `nli`).")
]
ModelName = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="NAME",
        help="Its name on Hugging Face, or a folder. Implies --entailment.",
    ),
]


def most(limit: int | None, default: int = DEFAULT_LIMIT) -> int:
    """How many to list: what `--limit` says, or else the command's default."""
    return default if limit is None else limit


def target_file(file: str | None, output: Path | None) -> str | None:
    """The file to write, for the commands that take it as an argument or with `--output`."""
    if file is not None and output is not None:
        raise typer.BadParameter("name the file once: as an argument, or with --output.")
    return file if output is None else str(output)
