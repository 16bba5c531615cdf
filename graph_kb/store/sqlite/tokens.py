"""The table of tokens."""

from typing import Any

from graph_kb.model.actors import Actor
from graph_kb.model.scalars import format_time, parse_time
from graph_kb.store.protocol import Token
from graph_kb.store.sqlite.database import Database, json_list
from graph_kb.store.sqlite.view import IDS


class SQLiteTokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, token: Token) -> None:
        actor, revoked = token.actor, token.revoked_at
        times = (format_time(token.created_at), revoked and format_time(revoked))
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)",
                (token.id, token.secret_hash, actor.name, actor.kind, actor.role, *times),
            )

    def get(self, id: str) -> Token | None:
        statement = f"SELECT * FROM tokens WHERE id IN {IDS}"
        rows = self._database.query(statement, {"ids": json_list([id])})
        return _read(rows[0]) if rows else None

    def all(self) -> list[Token]:
        rows = self._database.query("SELECT * FROM tokens ORDER BY created_at, id", {})
        return [_read(row) for row in rows]


def _read(row: Any) -> Token:
    id, secret_hash, name, kind, role, created, revoked = row
    actor = Actor(name, kind, role)
    return Token(id, secret_hash, actor, parse_time(created), revoked and parse_time(revoked))
