"""Exports the store, or one claim's provenance, through a registered writer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from graph_kb.analysis.assumptions import assumptions_of
from graph_kb.analysis.claims import claim_table, with_records
from graph_kb.analysis.provenance import provenance_of, whole_graph
from graph_kb.errors import InputError, check_choice
from graph_kb.files.formats.dispatch import write_file
from graph_kb.files.formats.registry import WRITERS, Writer
from graph_kb.files.portable import portable_records
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims, gather
from graph_kb.model.graph import links_of
from graph_kb.model.log import Entry
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.output import writing_to
from graph_kb.presentation.table import Table
from graph_kb.store.rows import chunks
from graph_kb.writing.rules.references import resting_on

_PAGE = 2_000


def export(
    context: ReadContext,
    target: str | Path | BinaryIO,
    format: str | None,
    claim: str | None,
    *,
    force: bool,
) -> None:
    """Write the store, or only what one claim rests on, to a path or a stream."""
    writer = _writer_for(target, format, "jsonl", WRITERS)
    claim = None if claim is None else context.require(claim, "claim").record.id
    assumed = assumptions_of(context)
    with writing_to(target, force=force) as out:
        data: object
        if writer.takes == "records":
            pages = [_entries_behind(context, claim)] if claim else _all_entries(context)
            data = portable_records(context, pages)
        elif writer.takes == "rows":
            verdicts = context.view.find_claims(
                ClaimFilter(ids=[claim] if claim else None), context.now
            )
            data = assumed.mark(claim_table(list(with_records(context, verdicts).values())))
        else:
            graph = provenance_of(context, claim) if claim else whole_graph(context)
            data = replace(graph, assumes=str(assumed))
        write_file(writer, data, out)


def write_table(
    table: Table, target: str | Path | BinaryIO, format: str | None, *, force: bool
) -> None:
    writer = _writer_for(target, format, "csv", [w for w in WRITERS if w.takes == "rows"])
    with writing_to(target, force=force) as out:
        write_file(writer, table, out)


def _writer_for(
    target: object, format: str | None, default: str, known: Sequence[Writer]
) -> Writer:
    if format is None and isinstance(target, str | Path):
        by_ending = {ending: writer for writer in known for ending in writer.endings.split()}
        if writer := by_ending.get(Path(target).suffix.lower()):
            return writer
        endings = ", ".join(by_ending)
        raise InputError(f"The ending of {target} names no format; use one of {endings}.")
    by_name = {writer.name: writer for writer in known}
    format = "prov-json" if format == "prov" else format or default
    check_choice(format, by_name, "a format that can be written")
    return by_name[format]


def _all_entries(context: ReadContext) -> Iterator[list[Entry]]:
    for first in range(1, context.view.revision + 1, _PAGE):
        numbers = range(first, min(first + _PAGE, context.view.revision + 1))
        manifests = context.store.log.manifests(numbers)
        ids = [id for number in numbers for id in manifests[number]]
        for page in chunks(ids, _PAGE):
            entries = context.view.entries(page)
            yield [entries[id] for id in page]


def _entries_behind(context: ReadContext, claim: str) -> list[Entry]:
    """The records that a claim's verdict depends on, except those that refer to others."""
    entries = dict(facts_of_claims(context.view, [claim], context.policy, neutral=True).entries)
    entries |= gather(context.view, context.view.ids(["policy"]), ancestors=False)
    named = {id for entry in entries.values() for _, id in links_of(entry.record)}
    incomplete = resting_on(named - entries.keys(), entries)
    return sorted((e for id, e in entries.items() if id not in incomplete), key=lambda e: e.order)
