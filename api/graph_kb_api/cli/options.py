"""The options that commands share, and helpers that open the store that they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_kb_api.cli.output import progress_if_told
from graph_kb_api.cli.references import ids_of

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase, Snapshot

DEFAULT_DB = "graph-kb.db"
DEFAULT_LIMIT = 250

Db = Annotated[str, typer.Option(envvar="GRAPH_KB_DB", help="A SQLite file, or a Neo4j URL.")]
ClaimId = Annotated[
    str, typer.Argument(metavar="CLAIM", help="The claim's id or text, or its id's start.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check and report, but write nothing.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Reason = Annotated[str, typer.Option("--reason", "-r", help="Why. It is kept in the log.")]
Limit = Annotated[int, typer.Option(min=0, help="The most rows to print.")]
AsOf = Annotated[
    str | None,
    typer.Option(metavar="WHEN", help="Read as of a revision (12) or a time (2024-03-09)."),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="Answer as if this record were retracted; repeat it."),
]


def open_kb(db: str, *, create: bool = False, dry_run: bool = False) -> "KnowledgeBase":
    """Open the store. A dry run creates none, and leaves an earlier release's as it is."""
    from graph_kb import KnowledgeBase

    if create and dry_run and "://" not in db and not Path(db).exists():
        return KnowledgeBase()
    with progress_if_told() as progress:
        return KnowledgeBase(db, create=create, upgrade=not dry_run, progress=progress)


def open_as_it_is(db: str) -> "KnowledgeBase":
    """Open the store without upgrading it."""
    return open_kb(db, dry_run=True)


def parse_when(text: str | None) -> str | None:
    """Mark a typed revision or time, so that the engine tells which of the two it is."""
    from graph_kb.model.as_of import AsOfText

    return None if text is None else AsOfText(text)


@contextmanager
def reading(
    db: str, as_of: str | None = None, without: list[str] | None = None
) -> Iterator["Snapshot"]:
    """The store at a moment, and as if the records that `without` refers to were retracted."""
    with open_kb(db) as kb:
        snapshot = kb.at(parse_when(as_of))
        yield snapshot.without(ids_of(snapshot, without)) if without else snapshot
