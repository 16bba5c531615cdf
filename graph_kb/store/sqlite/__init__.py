"""The embedded store: one SQLite file, which several processes may use at once."""

from graph_kb.store.sqlite.store import SQLiteStore

__all__ = ["SQLiteStore"]
