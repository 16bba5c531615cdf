"""Tokens, as nodes apart from the graph."""

from collections.abc import Mapping
from typing import Any

from graph_kb.model.actors import Actor
from graph_kb.model.scalars import format_time, parse_time
from graph_kb.store.neo4j.database import Database, sendable
from graph_kb.store.protocol import Token


class Neo4jTokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, token: Token) -> None:
        node = {
            "id": token.id,
            "secret_hash": token.secret_hash,
            "actor": token.actor.name,
            "actor_kind": token.actor.kind,
            "role": token.actor.role,
            "created_at": format_time(token.created_at),
            "revoked_at": token.revoked_at and format_time(token.revoked_at),
        }
        self._database.update("MERGE (t:KBToken {id: $node.id}) SET t = $node", {"node": node})

    def get(self, id: str) -> Token | None:
        statement = "MATCH (t:KBToken {id: $id}) RETURN properties(t)"
        rows = self._database.query(statement, {"id": sendable(id)})
        return _read(rows[0][0]) if rows else None

    def all(self) -> list[Token]:
        statement = "MATCH (t:KBToken) RETURN properties(t) ORDER BY t.created_at, t.id"
        return [_read(node) for (node,) in self._database.query(statement, {})]


def _read(node: Mapping[str, Any]) -> Token:
    actor = Actor(node["actor"], node["actor_kind"], node["role"])
    revoked = parse_time(node["revoked_at"]) if "revoked_at" in node else None
    return Token(node["id"], node["secret_hash"], actor, parse_time(node["created_at"]), revoked)
