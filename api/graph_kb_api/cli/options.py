"""What commands share: options, opening the store, and taking a DOI or a title for an id."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_kb_api.cli.output import console, lazy_progress_bar, plain
from graph_kb_api.shared.parameters import spelt_out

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
    typer.Option(
        metavar="WHEN", help="Read as of a revision (12) or the end of a day (2024-03-09)."
    ),
]
RestsOn = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="From whom it has its story, by name or id; repeat it."),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="Answer as if this record were retracted; repeat it."),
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


class Commands(typer.Typer):
    """The commands of one panel of `--help`. Their parameters may be `MadeBy` groups."""

    def __init__(self, panel: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._panel = panel

    def command(self, name: str | None = None, **options: Any) -> Callable[[Any], Any]:
        declare = super().command(name, rich_help_panel=self._panel, **options)
        return lambda function: declare(spelt_out(function))


def open_kb(
    db: str, *, create: bool = False, dry_run: bool = False, upgrade: bool = True
) -> "KnowledgeBase":
    """Open the store. A dry run creates none, and leaves an earlier release's as it is."""
    from graph_kb import KnowledgeBase

    if create and dry_run and "://" not in db and not Path(db).exists():
        return KnowledgeBase()
    with lazy_progress_bar() as progress:
        return KnowledgeBase(db, create=create, upgrade=upgrade and not dry_run, progress=progress)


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


def id_of(reads: "KnowledgeBase | Snapshot", reference: str, *types: str) -> str:
    """The id that is meant. What matches nothing is passed on, for the command to report."""
    from graph_kb import NotFoundError

    try:
        found = reads.resolve(reference, *types)
    except NotFoundError:
        return reference
    if found.id != reference:
        kind = "" if found.id.startswith(f"{found.type}:") else f"the {found.type} "
        is_plain = found.label in (found.id, reference) or hasattr(found.record, "reason")
        label = "" if is_plain else f": {found.label}"
        note = f"Taking {reference!r} as {kind}{found.id}{label}"
        console(stderr=True).print(plain(note, "dim", 300), soft_wrap=True)
    return found.id


def ids_of(
    reads: "KnowledgeBase | Snapshot", references: Iterable[str] | None, *types: str
) -> list[str]:
    return [id_of(reads, reference, *types) for reference in references or ()]
