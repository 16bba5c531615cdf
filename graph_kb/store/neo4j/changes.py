"""Rows that wait to be written, and the one statement that writes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from graph_kb.model.digests import StoredRecord
from graph_kb.model.graph import NODE_LABELS, Edge
from graph_kb.model.verdict import Standing, Verdict
from graph_kb.store.neo4j.database import Query
from graph_kb.store.neo4j.nodes import FOREVER, properties_of, sort_key
from graph_kb.store.words import terms_of

# A row's weight stands for the server's memory that it takes until its transaction ends.
_CHARACTERS_AS_HEAVY_AS_A_ROW = 500


def _each(rows: str) -> str:
    return f"""UNWIND $rows.{rows} AS row
        MATCH (n:KBRecord {{id: row[0]}}) USING INDEX SEEK n:KBRecord(id)"""


# The server plans it once, since its text never varies and its lists come in one map. As separate
# parameters, each mix of their lengths would be planned anew.
_WRITE = f"""
    CALL () {{ UNWIND $rows.records AS row CREATE (n:KBRecord:$(row[0])) SET n = row[1] }}
    CALL () {{ {_each("edges")} WITH n, row
        MATCH (far:KBRecord {{id: row[2]}}) USING INDEX SEEK far:KBRecord(id)
        CREATE (n)-[:$(row[1]) {{via: row[3], revision: row[4]}}]->(far)
        RETURN count(*) AS edges }}
    CALL () {{ {_each("properties")} SET n += row[1] }}
    CALL () {{ {_each("standings")} MATCH (n)<-[edge:SUPPORTS|REFUTES]-(:KBRecord)
        WITH edge, row[1][edge.via] AS standing WHERE standing <> coalesce(edge.standing, '')
        SET edge.standing = standing }}
    CALL () {{ {_each("retractions")} MATCH (n)-[edge {{via: row[1]}}]->(:KBRecord)
        SET edge.retracted = row[2] }}
    CALL () {{ UNWIND $rows.ended AS row
        MATCH (v:KBVerdict {{claim: row[0]}}) USING INDEX SEEK v:KBVerdict(claim)
        WHERE v.until = {FOREVER} SET v.until = row[1] }}
    CALL () {{ UNWIND $rows.verdicts AS row CREATE (v:KBVerdict) SET v = row }}
    CALL () {{ UNWIND $rows.keys AS row
        CREATE (:KBClaimKey {{key: row[0], claim: row[1], revision: row[2]}}) }}
    CALL () {{ UNWIND $rows.fingerprints AS row
        CREATE (:KBFingerprint {{record: row[0], runs: row[1]}}) }}
    CALL () {{ UNWIND $rows.words AS row
        CREATE (:KBWords {{record: row[0], type: row[1], revision: row[2], terms: row[3]}}) }}
    CALL () {{ UNWIND $rows.revisions AS row CREATE (r:KBRevision:Revision) SET r = row }}
    CALL () {{ UNWIND $rows.revisions AS row
        MATCH (r:KBRevision {{number: row.number}}) USING INDEX SEEK r:KBRevision(number)
        WITH r, r.number - 1 AS number
        MATCH (before:KBRevision {{number: number}}) USING INDEX SEEK before:KBRevision(number)
        CREATE (r)-[:FOLLOWS {{revision: r.number}}]->(before) }}
    RETURN edges"""


@dataclass
class Changes:
    """An edge's ends must be stored, or be among the records here."""

    records: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    # Properties to set on records, by id.
    properties: dict[str, dict[str, Any]] = field(default_factory=dict)
    keys: list[tuple[str, str, int]] = field(default_factory=list)
    fingerprints: list[tuple[str, bytes]] = field(default_factory=list)
    revisions: list[dict[str, Any]] = field(default_factory=list)
    # Edges, with whether the record that states each is out of force.
    retractions: list[tuple[Edge, bool]] = field(default_factory=list)
    _words: list[tuple[str, str, int, str]] = field(default_factory=list)
    _standings: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    _versions: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    _added_weight: int = 0

    @property
    def weight(self) -> int:
        rows = len(self.records) + len(self.edges) + len(self.properties) + len(self.keys)
        return rows + len(self.revisions) + len(self.retractions) + self._added_weight

    def add_record(self, row: StoredRecord) -> None:
        self.records.append((NODE_LABELS[row.type], properties_of(row)))
        self._added_weight += len(row.fields.get("text", "")) // _CHARACTERS_AS_HEAVY_AS_A_ROW
        self.add_words(row)

    def add_words(self, row: StoredRecord) -> None:
        """They have a node of their own, so that reading a record does not fetch them."""
        if terms := terms_of(row.type, row.fields):
            self._words.append((row.id, row.type, row.revision, terms))
            self._added_weight += 1 + len(terms) // _CHARACTERS_AS_HEAVY_AS_A_ROW

    def add_fingerprint(self, id: str, runs: bytes) -> None:
        self.fingerprints.append((id, runs))
        self._added_weight += 1 + len(runs) // _CHARACTERS_AS_HEAVY_AS_A_ROW

    def add_verdict(
        self, claim: str, revision: int, verdict: Verdict, *, show: bool = True
    ) -> None:
        """Begin a version, end the one before, and `show` it on the claim's node."""
        columns = verdict.to_columns()
        if show:
            self.set_properties(claim, columns)
        versions = self._versions.setdefault(claim, [])
        if versions:
            versions[-1]["until"] = revision
        place = {"claim": claim, "sort_key": sort_key(claim), "since": revision, "until": FOREVER}
        versions.append(columns | place)
        self._added_weight += 3

    def add_standings(self, claim: str, standings: Mapping[str, Standing]) -> None:
        """Show each citation's standing on its edge."""
        self._standings.append((claim, {id: each.value for id, each in standings.items()}))
        self._added_weight += len(standings)

    def set_properties(self, id: str, properties: dict[str, Any]) -> None:
        self.properties.setdefault(id, {}).update(properties)

    def write(self, query: Query) -> bool:
        """Returns whether every edge found both of its ends."""
        rows = {
            "records": self.records,
            "edges": [[*edge] for edge in self.edges],
            "properties": list(self.properties.items()),
            "standings": self._standings,
            # Setting a property to null removes it.
            "retractions": list({(e.source, e.via, out or None) for e, out in self.retractions}),
            "ended": [(claim, versions[0]["since"]) for claim, versions in self._versions.items()],
            "verdicts": [version for versions in self._versions.values() for version in versions],
            "keys": self.keys,
            "fingerprints": self.fingerprints,
            "words": self._words,
            "revisions": self.revisions,
        }
        return bool(query(_WRITE, {"rows": rows}) == [(len(self.edges),)])
