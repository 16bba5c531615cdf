"""The stores: the only place with SQL or Cypher."""

from pathlib import Path

from graph_kb.errors import InputError
from graph_kb.store.protocol import Store


def open_store(location: str | Path, *, create: bool) -> Store:
    """Open a SQLite file. Each backend is imported only when it is used."""
    if isinstance(location, str) and "://" in location:
        scheme = location.partition("://")[0]
        raise InputError(f"graph-kb has no store for {scheme}:// URLs. Give a file path.")
    from graph_kb.store.sqlite import SQLiteStore

    return SQLiteStore(Path(location), create=create)
