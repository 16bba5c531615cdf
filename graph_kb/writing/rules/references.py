"""Every id that a record names must exist, with the right type."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from graph_kb.algorithms.graphs import distances
from graph_kb.model.actions import AMENDABLE, Amend, Reinstate, Retract, Transition
from graph_kb.model.content import Document
from graph_kb.model.findings import Finding
from graph_kb.model.graph import Link, is_retractable, links_of
from graph_kb.model.log import Entry
from graph_kb.model.records import Record
from graph_kb.writing.rules.cycles import cycles_among, spell_out


def check_references(
    new: Iterable[Record], known: Mapping[str, Entry], unreadable: Container[str] = ()
) -> Iterator[Finding]:
    """Reports each named id that is missing or of the wrong type, except the `unreadable` ones."""
    for record in new:
        for link, id in links_of(record):
            found = known.get(id)
            if found is None and id not in unreadable:
                yield Finding(
                    "MISSING_PARENT" if link.field == "parents" else "MISSING_REFERENCE",
                    f"`{link.field}` names {id!r}, which is in neither the store nor this batch; "
                    f"add that {link.names[0] if len(link.names) == 1 else 'record'}, "
                    "or correct the id.",
                    record.id,
                )
            elif found and found.record.type not in link.names:
                yield Finding(
                    "MISSING_REFERENCE",
                    f"`{link.field}` names {id!r}, whose type is {found.record.type}; "
                    f"{_fix_for(record, found.record, link)}.",
                    record.id,
                )
        if isinstance(record, Amend) and record.target in known:
            yield from _check_amendable(record, known[record.target].record.type)
        if isinstance(record, Retract | Reinstate) and record.target in known:
            yield from _check_switchable(record, known[record.target].record)


def _fix_for(record: Record, named: Record, link: Link) -> str:
    if (record.type, named.type) == ("retract", "claim"):
        return "to retract a claim, write a transition to rejected"
    return f"name a record of type {' or '.join(link.names)}"


def _check_switchable(switch: Retract | Reinstate, target: Record) -> Iterator[Finding]:
    if isinstance(target, Transition) and not is_retractable(target):
        message = f"{target.id!r} is a transition, and no proposal; undo it with another."
        yield Finding("MISSING_REFERENCE", message, switch.id)


def _check_amendable(amendment: Amend, target_type: str) -> Iterator[Finding]:
    for name in amendment.changes():
        if target_type not in AMENDABLE[name]:
            yield Finding(
                "MISSING_REFERENCE",
                f"`{name}` amends a record of type {' or '.join(AMENDABLE[name])}, and the type of "
                f"{amendment.target!r} is {target_type}; drop the field, or change the target.",
                amendment.id,
            )


def resting_on(broken: Iterable[str], new: Mapping[str, Entry]) -> set[str]:
    """These ids, and the new records that name them, directly or not."""
    naming = defaultdict(list)
    for id, entry in new.items():
        for _, named in links_of(entry.record):
            naming[named].append(id)
    return set(distances(broken, lambda id: naming.get(id, ())))


def check_versions(new: Mapping[str, Entry], known: Mapping[str, Entry]) -> Iterator[Finding]:
    """Refuses a second replacement of one document, and any cycle of versions."""
    successor: dict[str, str] = {}
    versions = [
        (entry.order, entry.record.id, entry.record.replaces)
        for entry in known.values()
        if isinstance(entry.record, Document) and entry.record.replaces
    ]
    for _, id, replaced in sorted(versions):
        if successor.setdefault(replaced, id) != id:
            yield Finding(
                "VERSION_CONFLICT",
                f"{replaced!r} is already replaced by {successor[replaced]!r}; "
                "replace the newest version instead.",
                id,
            )
    for cycle in cycles_among((id, replaced) for _, id, replaced in versions if id in new):
        message = f"Versions form a cycle: {spell_out(cycle)}; remove one `replaces`."
        yield Finding("VERSION_CONFLICT", message, cycle[0])
