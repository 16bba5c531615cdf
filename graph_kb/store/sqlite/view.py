"""Reads of the graph and its verdicts at one revision."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any

import jiter

from graph_kb.model.graph import Edge, EdgeType, Heading
from graph_kb.model.log import Entry, Revision
from graph_kb.model.scalars import format_time
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import VERDICT_COLUMNS, Verdict
from graph_kb.store.rows import (
    RevisionCache,
    range_condition,
    read_record,
    read_verdict,
    unchecked_condition,
)
from graph_kb.store.sqlite.database import Query, json_list
from graph_kb.store.sqlite.schema import POSITION_BITS

EDGE = "e.source, e.type, e.target, coalesce(nullif(e.via, ''), e.source), e.revision"
VERDICT = ", ".join(VERDICT_COLUMNS)
IDS = "(SELECT value FROM json_each(:ids))"
TYPES = "(SELECT value FROM json_each(:types))"
VISIBLE = f"place < ((:revision + 1) << {POSITION_BITS})"

_ENDS = {"out": ("source", "target"), "in": ("target", "source")}
_CURRENT = "since <= :revision AND (until IS NULL OR until > :revision)"
_STATE = """CASE WHEN :now >= stale_at THEN 'stale'
    WHEN :now < authoritative_until THEN 'authoritative' ELSE earned_state END"""


def verdict_of(values: Sequence[Any]) -> Verdict:
    return read_verdict(dict(zip(VERDICT_COLUMNS, values, strict=True)))


def read_fields(text: bytes) -> dict[str, Any]:
    """A row's fields, or none where they are not a JSON object."""
    try:
        fields = jiter.from_json(text)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


class SQLiteView:
    def __init__(
        self, query: Query, revisions: Callable[[set[int]], dict[int, Revision]], revision: int
    ) -> None:
        self._query = query
        self._revisions = RevisionCache(revisions)
        self.revision = revision

    def _rows(self, statement: str, **parameters: Any) -> list[Any]:
        return self._query(statement, {"revision": self.revision, **parameters})

    def _rows_for(self, ids: Collection[str], statement: str, **parameters: Any) -> list[Any]:
        return self._rows(statement, ids=json_list(ids), **parameters) if ids else []

    def preload(self, ids: Collection[str], *, lineages: bool = False) -> None:
        """A file has no round trips to save."""

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        rows = self._rows_for(
            ids,
            "SELECT id, place, salt IS NULL, CAST(fields AS BLOB) FROM records"
            f" WHERE id IN {IDS} AND +{VISIBLE}",
        )
        revisions = self._revisions.including({row[1] >> POSITION_BITS for row in rows})
        entries = {}
        for id, place, erased, fields in rows:
            number, position = divmod(place, 1 << POSITION_BITS)
            record = read_record(id, read_fields(fields), erased)
            entries[id] = Entry(record, revisions[number], position, bool(erased))
        return entries

    def edges(
        self, ids: Collection[str], types: Collection[EdgeType], heading: Heading
    ) -> list[Edge]:
        rows = self._rows_for(
            ids,
            f"SELECT {EDGE} FROM edges e WHERE e.{_ENDS[heading][0]} IN {IDS}"
            f" AND e.type IN {TYPES} AND e.revision <= :revision",
            types=json_list(types),
        )
        return list(map(Edge._make, rows))

    def walk(self, ids: Collection[str], type: EdgeType, heading: Heading) -> list[Edge]:
        near, far = _ENDS[heading]
        step = f"""reached CROSS JOIN edges e
            ON e.{near} = reached.id AND e.type = :type AND e.revision <= :revision"""
        rows = self._rows_for(
            ids,
            f"""WITH RECURSIVE reached (id) AS (
                SELECT value FROM json_each(:ids) UNION SELECT e.{far} FROM {step})
            SELECT {EDGE} FROM {step}""",
            type=type,
        )
        return list(map(Edge._make, rows))

    def ids(self, types: Collection[str], after: str = "", limit: int | None = None) -> list[str]:
        statement = f"""SELECT id FROM records WHERE type = :type AND id > :after AND +{VISIBLE}
            ORDER BY id LIMIT coalesce(:limit, -1)"""
        pages = (self._rows(statement, type=type, after=after, limit=limit) for type in set(types))
        return sorted(id for page in pages for (id,) in page)[:limit]

    def count(self, types: Collection[str]) -> int:
        statement = f"SELECT count(*) FROM records WHERE type IN {TYPES} AND +{VISIBLE}"
        return int(self._rows(statement, types=json_list(types))[0][0])

    def verdicts(self, claims: Collection[str]) -> dict[str, Verdict]:
        rows = self._rows_for(
            set(claims),
            f"""SELECT claim, {VERDICT} FROM json_each(:ids) wanted CROSS JOIN verdicts
            ON claim = wanted.value AND since = (SELECT max(since) FROM verdicts
                WHERE claim = wanted.value AND since <= :revision)""",
        )
        return {row[0]: verdict_of(row[1:]) for row in rows}

    def find_claims(
        self,
        where: ClaimFilter,
        now: datetime,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> dict[str, Verdict]:
        condition, parameters = _condition(where, now)
        rank = " + ".join(f"{weight} * {name}" for name, weight in order.weights.items())
        key = f"{rank}, claim" if rank else "claim"
        if after:
            condition += f" AND ({key}) > ({':rank, :claim' if rank else ':claim'})"
            parameters |= {"rank": after[0], "claim": after[1]}
        rows = self._rows(
            f"SELECT claim, {VERDICT} FROM verdicts WHERE {condition}"
            f" ORDER BY {key} LIMIT coalesce(:limit, -1)",
            limit=limit,
            **parameters,
        )
        return {row[0]: verdict_of(row[1:]) for row in rows}

    def count_claims(self, where: ClaimFilter, now: datetime) -> int:
        condition, parameters = _condition(where, now)
        statement = f"SELECT count(*) FROM verdicts WHERE {condition}"
        return int(self._rows(statement, **parameters)[0][0])

    def records_by_key(self, keys: Collection[str]) -> dict[str, list[str]]:
        statement = f"SELECT key, record FROM keys WHERE key IN {IDS} AND revision <= :revision"
        found = defaultdict(list)
        for key, id in self._rows_for(keys, statement):
            found[key].append(id)
        return dict(found)

    def fingerprints(self, ids: Collection[str]) -> dict[str, bytes]:
        return dict(
            self._rows_for(ids, f"SELECT record, runs FROM fingerprints WHERE record IN {IDS}")
        )


def _condition(where: ClaimFilter, now: datetime) -> tuple[str, dict[str, Any]]:
    # The plus keeps the planner off the index of revisions, which selects nearly everything.
    conditions = [f"+{_CURRENT}"]
    parameters: dict[str, Any] = {"now": format_time(now)}
    choices = {
        "claim": where.ids,
        "iif(lapsed, 'active', status)" if where.lapsed_as_active else "status": where.status,
        _STATE: where.epistemic_state,
        "coherence": where.coherence,
        "balance": where.balance,
        "effective_kind": where.kind,
    }
    for number, (column, allowed) in enumerate(choices.items()):
        if allowed is not None:
            conditions.append(f"{column} IN (SELECT value FROM json_each(:choice{number}))")
            parameters[f"choice{number}"] = json_list(allowed)
    if not where.include_succeeded:
        conditions.append("succeeded = 0")
    if where.contested is not None:
        conditions.append("contested = 1" if where.contested else "contested = 0")
    if where.has_range is not None:
        conditions.append(f"{range_condition()} = {int(where.has_range)}")
    if where.has_unchecked is not None:
        conditions.append(f"{unchecked_condition()} = {int(where.has_unchecked)}")
    if where.min_independent is not None:
        conditions.append("support_independent >= :least")
        parameters["least"] = where.min_independent
    if where.max_independent is not None:
        conditions.append("support_independent <= :most")
        parameters["most"] = where.max_independent
    return " AND ".join(conditions), parameters
