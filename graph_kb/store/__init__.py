"""The stores: the only place with SQL or Cypher."""

from pathlib import Path

from graph_kb.store.protocol import Store


def open_store(location: str | Path, *, create: bool) -> Store:
    """Open a Neo4j URL or a SQLite file. Each backend is imported only when it is used."""
    if isinstance(location, str) and "://" in location:
        from graph_kb.store.neo4j import Neo4jStore

        return Neo4jStore(location, create=create)
    from graph_kb.store.sqlite import SQLiteStore

    return SQLiteStore(Path(location), create=create)
