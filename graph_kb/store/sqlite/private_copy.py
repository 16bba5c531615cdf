"""Reading a store of an earlier format that this user cannot write, and so cannot migrate."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from graph_kb.errors import StoreError
from graph_kb.model.versions import FORMAT_VERSION
from graph_kb.store.sqlite.database import Database
from graph_kb.store.sqlite.files import StoreFiles, size_of, version_of

_T = TypeVar("_T")


class PrivateCopy(Database):
    """A temporary copy, which takes the migration's writes and no others."""

    def __init__(self, original: Database) -> None:
        super().__init__(original.path)
        self.lacks_room = original.lacks_room
        self._original = original.files
        self._copied = self._state()
        self._folder = TemporaryDirectory(prefix="graph-kb-")
        self.files = StoreFiles(Path(self._folder.name, "copy.db"))
        self.files.create()
        try:
            with self.connection() as copy:
                original.read(lambda connection: connection.backup(copy))
                copy.execute("PRAGMA journal_mode = WAL")
        except BaseException:
            self.close()
            raise

    def is_read_only(self) -> bool:
        return self.query("PRAGMA user_version", {}) == [(FORMAT_VERSION,)]

    def _state(self) -> object:
        files = self._original
        return version_of(files.main), size_of(files.wal) and version_of(files.wal)

    def read(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        # Otherwise a server would go on accepting a token that the owner has revoked.
        if self._state() != self._copied:
            raise StoreError(f"{self.path} has changed since it was opened. Open it again.")
        return super().read(work)

    def close(self) -> None:
        super().close()
        self._folder.cleanup()
