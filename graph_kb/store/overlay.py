"""Records laid over a view, for checking a batch, dry runs and what-ifs."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from graph_kb.counting.keys import fingerprints_of, lookup_keys
from graph_kb.model.actions import Action
from graph_kb.model.erasure import without_free_text
from graph_kb.model.graph import Edge, EdgeType, Heading, edges_of
from graph_kb.model.log import Entry, Revision
from graph_kb.model.records import Record
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Verdict
from graph_kb.store.protocol import View


class Overlay:
    """A view as it would read after one more revision. Nothing here reaches the store."""

    def __init__(self, base: View, pending: Revision) -> None:
        self.base = base
        self.pending = pending
        self.new_entries: dict[str, Entry] = {}
        # The actions among them, in order, so that a rule on actions need not go through the rest.
        self.new_actions: list[Record] = []
        self.new_edges: dict[EdgeType, list[Edge]] = defaultdict(list)
        self.new_verdicts: dict[str, Verdict] = {}
        self.new_keys: dict[str, list[str]] = defaultdict(list)
        self._new_fingerprints: dict[str, bytes] = {}
        self._erased: dict[str, Entry] = {}
        self._adjacency: dict[tuple[EdgeType, Heading], dict[str, list[Edge]]] = {}

    @property
    def revision(self) -> int:
        return self.pending.number

    def add(self, records: Iterable[Record]) -> None:
        entries, edges, pending = self.new_entries, self.new_edges, self.pending
        for record in records:
            entries[record.id] = Entry(record, pending, len(entries))
            if isinstance(record, Action):
                self.new_actions.append(record)
            for edge in edges_of(record, pending.number):
                edges[edge.type].append(edge)
            for key in lookup_keys(record):
                self.new_keys[key].append(record.id)
        self._adjacency.clear()

    def hide_text(self, ids: Collection[str]) -> None:
        """Read these records as they will be once a redaction has erased them."""
        self._erased |= {
            id: replace(entry, record=without_free_text(entry.record), erased=True)
            for id, entry in self.entries(ids).items()
        }

    def _stored(self, ids: Iterable[str]) -> list[str]:
        return [id for id in ids if id not in self.new_entries] if self.base.revision else []

    def _adjacent(self, type: EdgeType, heading: Heading) -> dict[str, list[Edge]]:
        if (type, heading) not in self._adjacency:
            index = self._adjacency[type, heading] = defaultdict(list)
            for edge in self.new_edges.get(type, ()):
                index[edge.near(heading)].append(edge)
        return self._adjacency[type, heading]

    def preload(self, ids: Collection[str], *, lineages: bool = False) -> None:
        self.base.preload(ids, lineages=lineages)

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        new = self.new_entries
        found = self.base.entries(self._stored(ids)) | {id: new[id] for id in ids if id in new}
        return found | {id: entry for id, entry in self._erased.items() if id in found}

    def edges(
        self, ids: Collection[str], types: Collection[EdgeType], heading: Heading
    ) -> list[Edge]:
        found = self.base.edges(self._stored(ids), types, heading)
        for type in types if ids else ():
            if adjacent := self._adjacent(type, heading):
                found += [edge for id in set(ids) if id in adjacent for edge in adjacent[id]]
        return found

    def walk(self, ids: Collection[str], type: EdgeType, heading: Heading) -> list[Edge]:
        if not ids:
            return []
        adjacent = self._adjacent(type, heading)
        found: list[Edge] = []
        stored: set[Edge] = set()
        seen = set(ids)
        frontier = list(seen)
        walked: set[str] = set()
        # New edges may lead into the store, and amendments lead out of it again.
        while frontier:
            for id in frontier:
                for edge in adjacent.get(id, ()):
                    found.append(edge)
                    if (far := edge.far(heading)) not in seen:
                        seen.add(far)
                        frontier.append(far)
            reached = self.base.walk(set(self._stored(frontier)) - walked, type, heading)
            stored.update(reached)
            walked = {edge.far(heading) for edge in reached} - seen
            seen |= walked
            frontier = list(walked)
        return [*found, *stored]

    def _new_ids(self, types: Collection[str]) -> list[str]:
        return [id for id, entry in self.new_entries.items() if entry.record.type in types]

    def ids(self, types: Collection[str], after: str = "", limit: int | None = None) -> list[str]:
        new = [id for id in self._new_ids(types) if id > after]
        return sorted([*self.base.ids(types, after, limit), *new])[:limit]

    def count(self, types: Collection[str]) -> int:
        return self.base.count(types) + len(self._new_ids(types))

    def verdicts(self, claims: Collection[str]) -> dict[str, Verdict]:
        new = {id: self.new_verdicts[id] for id in claims if id in self.new_verdicts}
        return self.base.verdicts(self._stored(claims)) | new

    def find_claims(
        self,
        where: ClaimFilter,
        now: datetime,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> dict[str, Verdict]:
        spare = None if limit is None else limit + len(self.new_verdicts)
        known = self.base.find_claims(where, now, order, after, spare) | self.new_verdicts
        keys = sorted(order.key(*item) for item in known.items() if where.matches(*item, now))
        page = [id for rank, id in keys if after is None or (rank, id) > after][:limit]
        return {id: known[id] for id in page}

    def count_claims(self, where: ClaimFilter, now: datetime) -> int:
        def matching(verdicts: dict[str, Verdict]) -> int:
            return sum(where.matches(*item, now) for item in verdicts.items())

        replaced = self.base.verdicts(self.new_verdicts)
        return self.base.count_claims(where, now) - matching(replaced) + matching(self.new_verdicts)

    def records_by_key(self, keys: Collection[str]) -> dict[str, list[str]]:
        """Without the batch's own claims, which are compared in memory."""
        found = self.base.records_by_key(keys) if self.base.revision else {}
        new = self.new_keys
        return found | {key: [*found.get(key, ()), *new[key]] for key in keys if key in new}

    def fingerprints(self, ids: Collection[str]) -> dict[str, bytes]:
        made = self._new_fingerprints
        made |= fingerprints_of(
            self.new_entries[id].record for id in ids if id in self.new_entries and id not in made
        )
        return self.base.fingerprints(self._stored(ids)) | {
            id: made[id] for id in ids if id in made
        }
