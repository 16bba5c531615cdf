"""Full-text search, on FTS5."""

from collections.abc import Collection, Sequence

from graph_kb.store.sqlite.database import Database, json_list
from graph_kb.store.sqlite.view import TYPES, VISIBLE


class SQLiteSearch:
    def __init__(self, database: Database) -> None:
        self._database = database

    def search(
        self, words: Sequence[str], types: Collection[str], revision: int, limit: int
    ) -> list[str]:
        if not words:
            return []
        quoted = ('"' + word.replace('"', " ").replace("\0", " ") + '"' for word in words)
        rows = self._database.query(
            f"""SELECT id FROM words CROSS JOIN records ON place = words.rowid
            WHERE words MATCH :words AND type IN {TYPES} AND +{VISIBLE}
            ORDER BY bm25(words), id LIMIT :limit""",
            {
                "words": " OR ".join(quoted),
                "types": json_list(types),
                "revision": revision,
                "limit": limit,
            },
        )
        return [id for (id,) in rows]
