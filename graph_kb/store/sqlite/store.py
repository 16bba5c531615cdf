"""Opening a file, and the life of a write."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from graph_kb.control.cancellation import limited
from graph_kb.errors import StoreError
from graph_kb.model.versions import FORMAT_VERSION
from graph_kb.store.protocol import View, Writer
from graph_kb.store.sqlite import schema
from graph_kb.store.sqlite.database import Database, DiskFullError, execute_when_free
from graph_kb.store.sqlite.files import StoreFiles, blocked_fix, size_of, version_of
from graph_kb.store.sqlite.log import SQLiteLog
from graph_kb.store.sqlite.private_copy import PrivateCopy
from graph_kb.store.sqlite.read_only import ReadOnlyDatabase
from graph_kb.store.sqlite.search import SQLiteSearch
from graph_kb.store.sqlite.tokens import SQLiteTokens
from graph_kb.store.sqlite.view import SQLiteView
from graph_kb.store.sqlite.writer import SQLiteWriter

SCRUB_WAIT_MS = 30_000

logger = logging.getLogger(__name__)


class SQLiteStore:
    _database: Database

    def __init__(self, path: Path, *, create: bool) -> None:
        if not create and _is_absent(path):
            raise StoreError(
                f"There is no store at {path}. Check the path, or import into it first."
            )
        self._files = StoreFiles(path)
        try:
            self._open(path, create)
            self._format = self._prepare(False)
            if self._database.is_read_only() and self._format < FORMAT_VERSION:
                with closing(self._database) as original:
                    self._database = PrivateCopy(original)
        except BaseException:
            self.discard()
            raise
        self.log = SQLiteLog(self._database)
        self.index = SQLiteSearch(self._database)
        self.tokens = SQLiteTokens(self._database)

    def _open(self, path: Path, create: bool) -> None:
        is_read_only = self._files.are_read_only()
        self._database = ReadOnlyDatabase(path) if is_read_only else Database(path)
        create = create and not is_read_only
        self._is_new = create and self._files.create()
        inode = version_of(self._files.main).inode
        try:
            self._prepare(create)
        except DiskFullError as error:
            if not size_of(self._files.main) or self._is_new:
                raise
            # There is no room for the `-shm` file, and a reader can do without it.
            self._database.close()
            self._database = ReadOnlyDatabase(path)
            self._database.lacks_room = str(error)
            self._prepare(False)
        except StoreError:
            if version_of(self._files.main).inode == inode:
                raise
        # Until it was locked, the process that made the file could discard it.
        if version_of(self._files.main).inode != inode:
            self._database.close()
            self._open(path, create)

    def _prepare(self, create: bool) -> int:
        """Give an empty file its tables. Returns the file's format."""
        path = self._database.path
        version = self._database.read(lambda connection: schema.format_version(connection, path))
        if version:
            return version
        if not create:
            raise schema.not_ours(path)
        with self._database.connection() as connection:
            execute_when_free(connection, "PRAGMA journal_mode = WAL")
        with self._database.transaction() as connection:
            # Another process may have set it up meanwhile.
            if version := schema.format_version(connection, path):
                return version
            for format in schema.TABLES:
                schema.put_format(connection, format)
        return FORMAT_VERSION

    def format(self) -> int:
        return self._format

    def view(self, revision: int) -> View:
        return SQLiteView(self._database.query, self.log.revisions, revision)

    @contextmanager
    def write(self) -> Iterator[Writer]:
        with self._database.transaction() as connection:
            # A newer release may have migrated the file since it was opened.
            yield SQLiteWriter(connection, schema.format_version(connection, self._database.path))
        # The batch is committed, so nothing below may read as its failure.
        with limited(None):
            self._finish_redactions()

    def _finish_redactions(self) -> None:
        try:
            with self._database.connection() as connection:
                (pending,) = connection.execute("SELECT max(id) FROM pending_scrub").fetchone()
                if pending is None:
                    return
                # Rewrite the file, so that erased text is in no free page and not in the WAL.
                execute_when_free(connection, "VACUUM")
                if not self._database.empty_wal(SCRUB_WAIT_MS / 1000):
                    raise StoreError("a long read holds the write-ahead log")
                execute_when_free(connection, f"DELETE FROM pending_scrub WHERE id <= {pending:d}")
        except StoreError as error:
            cause = error.__cause__ or error
            logger.warning("Written, but redacted text may stay until the next write: %s.", cause)

    def describe(self) -> dict[str, str]:
        blocking, wal_bytes = self._files.blocking(), size_of(self._files.wal)
        return {
            "store": f"SQLite {sqlite3.sqlite_version}",
            "location": str(self._database.path),
            "format": str(FORMAT_VERSION),
            **({"access": "read-only"} if self._database.is_read_only() else {}),
            **({"full": self._database.lacks_room} if self._database.lacks_room else {}),
            **({"blocked": blocked_fix(blocking)} if blocking else {}),
            **({"wal_bytes": str(wal_bytes)} if wal_bytes else {}),
        }

    def close(self) -> None:
        self._database.close()

    def discard(self) -> None:
        self.close()
        if self._is_new:
            self._database.remove_if(schema.holds_nothing)


def _is_absent(path: Path) -> bool:
    """False also where a folder on the way is closed to this user, which SQLite then reports."""
    try:
        path.stat()
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False
