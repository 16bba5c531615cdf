"""Opening the store or a model for a command, and taking a DOI or a title for an id."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from graph_kb_api.cli.output import console, lazy_progress_bar, plain

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase, Snapshot
    from graph_kb.results import EntailmentModel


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
        yield supposing(snapshot, without)


def supposing(snapshot: "Snapshot", without: list[str] | None) -> "Snapshot":
    """The snapshot as if these records were retracted. Standard error says that it is so."""
    if without:
        snapshot = snapshot.without(ids_of(snapshot, without))
        console(stderr=True).print(plain(snapshot.assumptions, "yellow"), soft_wrap=True)
    return snapshot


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


def load_if_wanted(wanted: bool, name: str | None) -> "EntailmentModel | None":
    from graph_kb import load_model

    return load_model(name) if name else load_model() if wanted else None
