"""Full-text search, on Neo4j's Lucene index."""

import re
from collections.abc import Collection, Sequence

from graph_kb.store.neo4j.database import Database, distinct, sendable
from graph_kb.store.protocol import SEARCHED_TYPES
from graph_kb.store.rows import chunks

# Lucene takes 1,024 clauses a query, and each word makes one for each searched field.
_WORDS_PER_QUERY = 100
_SYNTAX_IN_QUOTES = re.compile(r'["\\\0]')


class Neo4jSearch:
    def __init__(self, database: Database) -> None:
        self._database = database

    def search(
        self, words: Sequence[str], types: Collection[str], revision: int, limit: int
    ) -> list[str]:
        quoted = (f'"{_SYNTAX_IN_QUOTES.sub(" ", sendable(word))}"' for word in words)
        rows = self._database.query(
            """UNWIND $queries AS words
            CALL db.index.fulltext.queryNodes('kb_words', words) YIELD node, score
            WHERE node.type IN $types AND node.revision <= $revision
            WITH node.id AS id, sum(score) AS total
            RETURN id ORDER BY total DESC, id LIMIT $limit""",
            {
                "queries": [" OR ".join(some) for some in chunks(quoted, _WORDS_PER_QUERY)],
                "types": distinct(type for type in types if type in SEARCHED_TYPES),
                "revision": revision,
                "limit": limit,
            },
        )
        return [id for (id,) in rows]
