"""The state that all the steps of matching share."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from graph_kb.counting.facts import Facts
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import actions_on, neighbours
from graph_kb.model.actions import Amend
from graph_kb.model.actors import Actor
from graph_kb.model.findings import Finding
from graph_kb.model.graph import links_of
from graph_kb.model.imported import is_imported
from graph_kb.model.log import Entry
from graph_kb.model.new_ids import NewIds
from graph_kb.model.records import InvalidRecordError, Located, parse_record
from graph_kb.store.protocol import View
from graph_kb.store.rows import chunks
from graph_kb.writing.decisions import first_used_algorithms
from graph_kb.writing.rules.references import check_references

_PAGE = 500


class ImportContext:
    """A view of the store, and the records and findings that an import has made so far."""

    def __init__(self, context: ReadContext, actor: Actor) -> None:
        self.read_context, self.view, self.actor = context, context.view, actor
        self.items: list[Located | Finding] = []
        self.ids = NewIds(context.view.revision + 1)
        self.retracting: set[str] = set()
        # The proposals that this import makes, with their places.
        self.proposals: dict[str, str] = {}
        self._writers: dict[str, Actor] = {}

    def facts(self, ids: Collection[str]) -> Facts:
        return self.read_context.facts(ids)

    @cached_property
    def redacted(self) -> list[str]:
        """The sources and documents that redactions name."""
        targets = neighbours(self.view, self.view.ids(["redact"]), ["TARGETS"], "out")
        entries = self.view.entries(targets)
        return [id for id, e in entries.items() if e.record.type in ("source", "document")]

    def read(self, ids: list[str]) -> Iterator[tuple[str, Facts]]:
        """These records, a page at a time, since documents are large."""
        for page in chunks(ids, _PAGE):
            facts = self.facts(page)
            yield from ((id, facts) for id in page)

    def add(self, place: str, type: str, **fields: Any) -> None:
        """Add a record, as plain values, so that an invalid one becomes a finding at `place`."""
        given = {name: value for name, value in fields.items() if value is not None}
        self.items.append(Located({"type": type, **given}, place))
        if type == "retract":
            self.retracting.add(fields["target"])

    def keep(self, entry: Entry, place: str) -> None:
        """Submit a stored record as it is, so that it is counted as unchanged."""
        if entry.revision.hash:
            self.items.append(Located(entry, place))

    def view_with_new_records(self) -> View | None:
        """The store with the records made so far, unless they are going to be refused."""
        overlay = self.read_context.overlay(self.actor)
        values = (item.value for item in self.items if isinstance(item, Located))
        try:
            made = {r.id: r for r in (parse_record(v) for v in values if isinstance(v, dict))}
        except InvalidRecordError:
            return None
        stored = self.view.entries(made)
        new = [record for id, record in made.items() if id not in stored]
        overlay.add([*new, *first_used_algorithms(self.view, new)])
        known = overlay.entries({id for record in new for _, id in links_of(record)})
        is_sound = all(entry.record.type == made[id].type for id, entry in stored.items())
        return overlay if is_sound and not any(check_references(new, known)) else None

    def amend(self, place: str, target: str, changes: dict[str, Any]) -> None:
        """Amend a record, or propose to if it is someone else's."""
        if self.may_amend_record(target):
            self.add_amendment(place, target, changes)
        else:
            self.propose(place, target, changes)

    def add_amendment(self, place: str, target: str, changes: dict[str, Any]) -> None:
        """Amend a record, unless an import has done just that before and a curator undid it."""
        actions = self._amendments_of(target)
        same = [each.id for each in actions if is_imported(each) and not _without(changes, each)]
        facts = self.facts(same)
        if not any(facts.actions_on(id, "retract", "redact") for id in same):
            self._add_amendment(place, target, changes)

    def propose(self, place: str, target: str, changes: dict[str, Any]) -> None:
        """Propose the changes that nobody has proposed before, whatever became of those."""
        for earlier in self._amendments_of(target):
            changes = _without(changes, earlier) if earlier.proposed else changes
        if changes:
            self.proposals[self._add_amendment(place, target, changes | {"proposed": True})] = place

    def _amendments_of(self, target: str) -> list[Amend]:
        actions = actions_on(self.view, [target]).values()
        return [entry.record for entry in actions if isinstance(entry.record, Amend)]

    def _add_amendment(self, place: str, target: str, changes: dict[str, Any]) -> str:
        id, reason = self.ids.of("amend"), "Added by an import."
        self.add(place, "amend", id=id, target=target, reason=reason, imported=True, **changes)
        return id

    def may_amend(self, writer: Actor) -> bool:
        return self.actor.is_at_least("curator") or self.actor.is_same_as(writer)

    def may_amend_record(self, id: str) -> bool:
        if self.actor.is_at_least("curator"):
            return True
        if id not in self._writers:
            self._writers[id] = self.view.entries([id])[id].actor
        return self.may_amend(self._writers[id])

    def warn(self, code: str, message: str, place: str | None, record: str | None = None) -> None:
        self.items.append(Finding(code, message, record, place, "warning"))

    def refuse(self, code: str, message: str, place: str) -> None:
        self.items.append(Finding(code, message, None, place))


def _without(changes: dict[str, Any], earlier: Amend) -> dict[str, Any]:
    """The changes that an earlier amendment does not have."""
    remaining = dict(changes)
    for name, given in earlier.changes().items():
        if name == "attributes":
            remaining[name] = {k: v for k, v in changes.get(name, {}).items() if k not in given}
        elif isinstance(given, tuple) and name != "units":
            remaining[name] = [value for value in changes.get(name, ()) if value not in given]
        elif name == "units" or given == changes.get(name):
            remaining[name] = None
    if not remaining.get("text"):
        remaining.pop("length", None)
    return {name: value for name, value in remaining.items() if value}
