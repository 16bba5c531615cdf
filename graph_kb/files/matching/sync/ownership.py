"""Decides which stored data set a table is, since several people's may have one name."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import cast

from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.matching.sync.forms import folded
from graph_kb.files.matching.sync.records import (
    DatasetRecords,
    datasets_named,
    ids_of_datasets_named,
    load_dataset,
)
from graph_kb.files.matching.sync.respelling import differ_by_slips
from graph_kb.loading.facts import standing_edges
from graph_kb.model.actors import Actor
from graph_kb.model.content import Citation, Claim, Evidence
from graph_kb.model.graph import CITATION_EDGES, STANCE_EDGES
from graph_kb.model.imported import dataset_of
from graph_kb.store.protocol import View
from graph_kb.text.lookups import claim_key


@dataclass(frozen=True)
class DatasetChoice:
    """What the user said of the data set: a name with `--dataset`, perhaps with its `owner`.

    `claim` is the one that an option gives every row, as when a search's hits are cited.
    """

    sync: bool
    named: bool = False
    owner: str | None = None
    claim: str | None = None


def split_owner(view: View, name: str) -> tuple[str | None, str]:
    """The owner and the name in `OWNER/NAME`, if a stored data set fits. Else it is all a name."""
    if "/" not in name or ids_of_datasets_named(view, name):
        return None, name
    for at in (at for at, char in enumerate(name) if char == "/"):
        owner, rest = name[:at], name[at + 1 :]
        if any(each.owner.name == owner for each in datasets_named(view, rest)):
            return owner, rest
    return None, name


def chosen_by_name(
    view: View, name: str, actor: Actor, choice: DatasetChoice
) -> DatasetRecords | None:
    """Of the data sets with one name, the one that the actor means, whatever the table says."""
    stored = _on_claim(view, datasets_named(view, name), choice)
    if choice.owner:
        return next((each for each in stored if each.owner.name == choice.owner), None)
    owned = [each for each in stored if each.owner.is_same_as(actor)]
    if own := owned or [each for each in stored if each.belongs_to(actor)]:
        return own[0]
    may_take_over = choice.named and choice.sync and actor.is_at_least("curator")
    return stored[0] if may_take_over and len(stored) == 1 else None


def _on_claim(
    view: View, stored: list[DatasetRecords], choice: DatasetChoice
) -> list[DatasetRecords]:
    """One file cited for two claims is two data sets. A sync may respell the claim, or move it."""
    if not (claim := choice.claim):
        return stored
    cited = {each: view.entries({row.claim for row in each.rows}) for each in stored}
    texts = {each: [cast(Claim, e.record).text for e in cited[each].values()] for each in stored}
    same = [
        each
        for each in stored
        if claim in cited[each]
        or claim_key(claim) in map(claim_key, texts[each])
        or all(entry.erased for entry in cited[each].values())
    ]
    respelt = [each for each in stored if any(differ_by_slips(claim, t) for t in texts[each])]
    return same or respelt or (stored if choice.sync and len(stored) == 1 else [])


def find_dataset(
    context: ImportContext, name: str, rows: list[ResolvedRow], choice: DatasetChoice, place: str
) -> DatasetRecords:
    """For a table that `chosen_by_name` gave none: the one that it is a copy of, or a new one."""
    stored = _on_claim(context.view, datasets_named(context.view, name), choice)
    for other in stored:
        if _is_copy(_count_shared(context.view, other, rows), other.rows):
            return other
    if stored:
        message = (
            f"This is a new data set of your own, apart from {stored[0].owner.name}'s of that "
            f"name. To edit theirs, {how_to_edit(context, stored[0], name)}."
        )
        context.warn("SAME_NAME", message, place)
    if not choice.named:
        _check_for_copy(context, name, rows, choice, place)
    return DatasetRecords(context.ids.of("dataset"))


def how_to_edit(context: ImportContext, records: DatasetRecords, name: str) -> str:
    """What this writer can do about rows that someone else wrote."""
    how = f"{naming_option(records, name)} --sync"
    is_curator = context.actor.is_at_least("curator")
    return f"use {how}" if is_curator else f"ask them, or a curator with {how}"


def naming_option(records: DatasetRecords, name: str) -> str:
    """The option that names a data set for anyone."""
    return f"--dataset {f'{records.owner.name}/{name}'!r}"


def _count_shared(view: View, other: DatasetRecords, rows: list[ResolvedRow]) -> int:
    """How many of a data set's rows a table has, even with other options or a respelt claim."""
    ours: dict[object, dict[str, str]] = defaultdict(dict)
    for each in rows:
        words = folded(each.row.quote or each.row.text or "")
        for key in (each.evidence, *([(words, *each.sources)] if words else [])):
            ours[key][each.claim] = each.row.claim or ""
    entries = view.entries({id for row in other.rows for id in (row.evidence, row.claim)})
    shared = 0
    for row in other.rows:
        evidence = cast(Evidence, entries[row.evidence].record)
        said = (folded(evidence.quote or evidence.text or ""), *evidence.sources)
        claims = ours.get(evidence.id) or ours.get(said) or {}
        text = cast(Claim, entries[row.claim].record).text
        shared += row.claim in claims or any(differ_by_slips(text, t) for t in claims.values())
    return shared


def _is_copy(shared: int, rows: Collection[object]) -> bool:
    return shared > 0 and shared >= len(rows) / 2


def other_holders(view: View, rows: list[Citation]) -> dict[str, str]:
    """For each row that another data set has too, that data set's name."""
    ours = {(c.evidence, STANCE_EDGES[c.stance], c.claim): c for c in rows}
    holders = {}
    for other in _citing(view, ours):
        row = ours[other.evidence, STANCE_EDGES[other.stance], other.claim]
        if dataset_of(other) not in (None, dataset_of(row)):
            holders[row.id] = str(other.attributes.get("dataset", ""))
    return holders


def _citing(view: View, wanted: Collection[tuple[str, str, str]]) -> list[Citation]:
    """The standing citations with these: evidence, type of edge and claim."""
    edges = view.edges({evidence for evidence, _, _ in wanted}, CITATION_EDGES, "out")
    same = view.entries(
        [e.via for e in standing_edges(view, [e for e in edges if e[:3] in wanted])]
    )
    return [cast(Citation, same[id].record) for id in sorted(same)]


def _check_for_copy(
    context: ImportContext, name: str, rows: list[ResolvedRow], choice: DatasetChoice, place: str
) -> None:
    """Refuse an edited copy of a table of another name, whose old rows would still count.

    Two searches that are cited for one claim overlap, and neither is a copy.
    """
    view = context.view
    same = _citing(
        view, {(c.evidence, STANCE_EDGES[c.row.stance or "neutral"], c.claim) for c in rows}
    )
    datasets = Counter(filter(None, map(dataset_of, same)))
    for id, shared in datasets.most_common(1):
        if not (other := load_dataset(view, id)).name:
            continue
        is_own = other.belongs_to(context.actor)
        option = f"--dataset {other.name!r}" if is_own else naming_option(other, other.name)
        overlap = f"{shared} of its rows are in the data set {other.name!r} too"
        as_copy = f"If it is an edited copy, use {option} --sync, which retracts what it lacks."
        is_table = not choice.claim and any(_is_typed(each) for each in rows)
        if is_table and _is_copy(shared, other.rows) and shared < len(other.rows):
            message = f"{overlap}. To keep both, add --dataset {name!r}. {as_copy}"
            context.refuse("SYNC_NEEDED", message, place)
        else:
            context.warn("REPEATED_ROW", f"{overlap}, and count once. {as_copy}", place)


def _is_typed(resolved: ResolvedRow) -> bool:
    """Whether a row is more than a bibliography's entry."""
    row = resolved.row
    return bool(row.quote or row.text or not row.document or not row.document.authors)
