"""A view that keeps what it has read, since each statement costs a round trip to the server."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime

from graph_kb.model.graph import Edge, EdgeType, Heading
from graph_kb.model.log import Entry, Revision
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Verdict
from graph_kb.store.neo4j.database import Query
from graph_kb.store.neo4j.neighbourhood import EdgeSet, read_neighbourhood
from graph_kb.store.neo4j.view import Neo4jView

# A larger read is worth its round trip, and is neither loaded ahead nor kept.
_MOST_IDS = 500
_FEW_CLAIMS = 50
_MOST_BYTES = 30_000_000
_BYTES_OF_A_ROW = 500


@dataclass
class _Known:
    """What has been read. None stands for an id that is known to have no such row."""

    erasures: int
    size: int = 0
    entries: dict[str, Entry | None] = field(default_factory=dict)
    verdicts: dict[str, Verdict | None] = field(default_factory=dict)
    keys: dict[str, list[str]] = field(default_factory=dict)
    edge_sets: dict[tuple[str, Heading], list[EdgeSet]] = field(default_factory=dict)
    policies: list[str] | None = None
    # The ids whose neighbourhood is loaded, without lineages and with them.
    loaded: dict[bool, set[str]] = field(default_factory=lambda: {False: set(), True: set()})

    def keep_entries(self, asked: Collection[str], found: dict[str, Entry]) -> None:
        self.entries |= dict.fromkeys(asked) | found
        texts = (getattr(entry.record, "text", None) or "" for entry in found.values())
        self.size += _BYTES_OF_A_ROW * (len(asked) + len(found)) + sum(map(len, texts))

    def keep_edges(self, edge_set: EdgeSet) -> None:
        self.edge_sets.setdefault((edge_set.id, edge_set.heading), []).append(edge_set)
        self.size += _BYTES_OF_A_ROW * len(edge_set.edges)

    def edges(self, id: str, types: Collection[EdgeType], heading: Heading) -> list[Edge] | None:
        """A record's edges of these types, unless some of them are unread."""
        if id in self.entries and self.entries[id] is None:
            return []
        unread, found = set(types), []
        for each in self.edge_sets.get((id, heading), ()):
            found += [edge for edge in each.edges if edge.type in unread]
            unread.difference_update(each.types)
        return None if unread else found


class CachingView(Neo4jView):
    """Only a redaction changes what a revision holds, so all is forgotten when `erasures` moves."""

    def __init__(
        self,
        query: Query,
        revisions: Callable[[set[int]], dict[int, Revision]],
        revision: int,
        erasures: Callable[[], int] = int,
    ) -> None:
        super().__init__(query, revisions, revision)
        self._erasures = erasures
        self._kept = _Known(erasures())

    def _known(self, *, adding: bool = False) -> _Known:
        kept = self._kept
        if kept.erasures != self._erasures() or (adding and kept.size > _MOST_BYTES):
            kept = self._kept = _Known(self._erasures())
        return kept

    def preload(self, ids: Collection[str], *, lineages: bool = False) -> None:
        if len(ids) <= _MOST_IDS and (wanted := set(ids) - self._known().loaded[lineages]):
            self._load(wanted, lineages)

    def _load(self, ids: set[str], lineages: bool) -> list[str]:
        """Returns the ids of the changes of policy, which come with every neighbourhood."""
        if not self.revision:
            return []
        known = self._known(adding=True)
        found = read_neighbourhood(self._query, self.revision, ids, lineages=lineages)
        self._revisions.add(found.revisions)
        known.keep_entries(ids, found.entries)
        for edge_set in found.edge_sets:
            known.keep_edges(edge_set)
        known.verdicts |= dict.fromkeys([*ids, *found.entries]) | found.verdicts
        known.loaded[False].update(ids, found.entries)
        if lineages:
            known.loaded[True].update(ids, found.entries.keys() - found.verdicts.keys())
        known.policies = sorted(id for id, e in found.entries.items() if e.record.type == "policy")
        return known.policies

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        kept = self._known().entries
        unread = {id for id in ids if id not in kept}
        found = super().entries(unread)
        if 0 < len(unread) <= _MOST_IDS:
            self._known(adding=True).keep_entries(unread, found)
        return found | {id: entry for id in ids if (entry := kept.get(id))}

    def edges(
        self, ids: Collection[str], types: Collection[EdgeType], heading: Heading
    ) -> list[Edge]:
        found, unread = self._kept_edges(set(ids), types, heading)
        read = super().edges(unread, types, heading)
        if 0 < len(unread) <= _MOST_IDS:
            by_record, known = defaultdict(list), self._known(adding=True)
            for edge in read:
                by_record[edge.near(heading)].append(edge)
            for id in unread:
                known.keep_edges(EdgeSet(id, heading, tuple(types), by_record[id]))
        return found + read

    def _kept_edges(
        self, ids: set[str], types: Collection[EdgeType], heading: Heading
    ) -> tuple[list[Edge], set[str]]:
        known, found, unread = self._known(), [], set()
        for id in ids:
            if (edges := known.edges(id, types, heading)) is None:
                unread.add(id)
            else:
                found += edges
        return found, unread

    def walk(self, ids: Collection[str], type: EdgeType, heading: Heading) -> list[Edge]:
        found: set[Edge] = set()
        frontier, seen, beyond = set(ids), set(ids), set()
        while frontier:
            step, unread = self._kept_edges(frontier, [type], heading)
            found.update(step)
            beyond |= unread
            frontier = {edge.far(heading) for edge in step} - seen
            seen |= frontier
        return list(found.union(super().walk(beyond, type, heading)))

    def ids(self, types: Collection[str], after: str = "", limit: int | None = None) -> list[str]:
        if list(types) != ["policy"]:
            return super().ids(types, after, limit)
        if (policies := self._known().policies) is None:
            policies = self._load(set(), lineages=False)
        return [id for id in policies if id > after][:limit]

    def verdicts(self, claims: Collection[str]) -> dict[str, Verdict]:
        kept = self._known().verdicts
        found = super().verdicts({id for id in claims if id not in kept})
        return found | {id: verdict for id in claims if (verdict := kept.get(id))}

    def find_claims(
        self,
        where: ClaimFilter,
        now: datetime,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> dict[str, Verdict]:
        is_lookup = order is ClaimOrder.ID and after is None and limit is None
        if not is_lookup or where.ids is None or len(where.ids) > _FEW_CLAIMS:
            return super().find_claims(where, now, order, after, limit)
        # Their records are read next, and the statement that loads those has the verdicts too.
        self.preload(where.ids)
        found = sorted(self.verdicts(where.ids).items())
        return {id: verdict for id, verdict in found if where.matches(id, verdict, now)}

    def records_by_key(self, keys: Collection[str]) -> dict[str, list[str]]:
        kept = self._known().keys
        unread = {key for key in keys if key not in kept}
        found = super().records_by_key(unread)
        if 0 < len(unread) <= _MOST_IDS:
            known = self._known(adding=True)
            known.keys |= {key: list(found.get(key, ())) for key in unread}
            known.size += _BYTES_OF_A_ROW * len(unread)
        return found | {key: list(ids) for key in keys if (ids := kept.get(key))}
