"""Reading a store that this user cannot write, and leaving no file beside it.

SQLite would create the `-wal` and `-shm` files, which fails in a read-only folder and elsewhere
locks the owner out. So while they exist they are shared, read-only. While they do not, the store's
file is read with no lock, and a read counts only if the file did not change meanwhile.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, TypeVar

from graph_kb.errors import StoreError
from graph_kb.store.sqlite.database import Database, is_busy
from graph_kb.store.sqlite.files import FileVersion, size_of, version_of

_T = TypeVar("_T")

RETRY_SECONDS = 5.0
_PAUSE_SECONDS = 0.005
_ROWS_PER_CHECK = 256
# What a reader is told while the owner is setting up the `-shm` file.
_PASSING = ("SQLITE_READONLY_RECOVERY", "SQLITE_READONLY_CANTINIT", "SQLITE_CANTOPEN")


class _Connection(sqlite3.Connection):
    # What it reads with no lock, or None if it shares the owner's locks.
    version: FileVersion | None = None


class _UnsettledError(StoreError):
    """The owner is opening, changing or closing the store, so a read should be tried again."""


class ReadOnlyDatabase(Database):
    def is_read_only(self) -> bool:
        return True

    def read(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        def attempt() -> _T:
            with self.connection() as connection:
                return self._checked(connection, lambda: work(connection))

        return _retrying(attempt)

    def stream(self, statement: str) -> Iterator[Any]:
        with self.connection() as connection, closing(connection.cursor()) as cursor:
            self._checked(connection, lambda: cursor.execute(statement))
            while rows := self._checked(connection, lambda: cursor.fetchmany(_ROWS_PER_CHECK)):
                yield from rows

    def _checked(self, connection: sqlite3.Connection, work: Callable[[], _T]) -> _T:
        assert isinstance(connection, _Connection)
        try:
            return work()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "") in _PASSING:
                raise _UnsettledError(str(self._explained(error))) from error
            raise
        finally:
            # Also after an error: a file that is being changed can look damaged.
            if connection.version and connection.version != self._version():
                raise _UnsettledError(f"{self.path} was changed while it was read. Try again.")

    def _version(self) -> FileVersion:
        return version_of(self.files.main)

    def _has_wal(self) -> bool:
        files = self.files
        return size_of(files.wal) > 0 or (os.path.exists(files.wal) and os.path.exists(files.shm))

    def _take(self) -> sqlite3.Connection:
        while True:
            connection = super()._take()
            assert isinstance(connection, _Connection)
            held = connection.version
            if held is None or (not self._has_wal() and held == self._version()):
                return connection
            connection.close()

    def _connect(self) -> sqlite3.Connection:
        return _retrying(self._try_to_connect)

    def _try_to_connect(self) -> _Connection:
        version = None if self._has_wal() else self._version()
        options = "mode=ro&immutable=1" if version else "mode=ro&readonly_shm=1"
        try:
            # No wait for a lock: an owner who holds it is about to delete the WAL.
            connection = self._open(options, _Connection, wait_seconds=0)
        except sqlite3.Error as error:
            lacks_shm = not version and not os.path.exists(self.files.shm)
            if lacks_shm:
                # If the owner had just deleted the WAL, SQLite has made another.
                self.files.remove_stray_wal()
            if lacks_shm and size_of(self.files.wal):
                raise _UnsettledError(
                    f"{self.files.wal} holds part of the store, and only a user who can write "
                    "there can take it in. Copy both files to a folder of your own, and open that."
                ) from error
            is_passing = is_busy(error) or getattr(error, "sqlite_errorname", "") in _PASSING
            has_changed = version != self._version() if version else lacks_shm
            if has_changed or (is_passing and not version):
                raise _UnsettledError(str(self._explained(error))) from error
            raise
        connection.version = version
        return connection


def _retrying(attempt: Callable[[], _T]) -> _T:
    deadline = time.monotonic() + RETRY_SECONDS
    while True:
        try:
            return attempt()
        except _UnsettledError as error:
            if time.monotonic() > deadline:
                raise StoreError(str(error)) from error
        time.sleep(_PAUSE_SECONDS)
