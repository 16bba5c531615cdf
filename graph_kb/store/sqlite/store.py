"""Opening a file, and the life of a write."""

import logging
import math
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from graph_kb.control.cancellation import limited
from graph_kb.errors import StoreError
from graph_kb.model.log import Revision
from graph_kb.model.versions import RULES_VERSION
from graph_kb.store.protocol import CacheWriter, View, Writer
from graph_kb.store.rows import not_upgraded
from graph_kb.store.sqlite import schema
from graph_kb.store.sqlite.database import Database, DiskFullError, execute_when_free
from graph_kb.store.sqlite.files import StoreFiles, blocked_fix, size_of, version_of
from graph_kb.store.sqlite.log import SQLiteLog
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
            self._prepare(create=False)
            self.is_current()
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
            self._prepare(create=create)
        except DiskFullError as error:
            if not size_of(self._files.main) or self._is_new:
                raise
            # There is no room for the `-shm` file, and a reader can do without it.
            self._database.close()
            self._database = ReadOnlyDatabase(path)
            self._database.lacks_room = str(error)
            self._prepare(create=False)
        except StoreError:
            if version_of(self._files.main).inode == inode:
                raise
        # Until it was locked, the process that made the file could discard it.
        if version_of(self._files.main).inode != inode:
            self._database.close()
            self._open(path, create)

    def _prepare(self, *, create: bool) -> None:
        """Give an empty file its tables."""
        if self._format():
            return
        if not create:
            raise schema.not_ours(self._database.path)
        with self._database.connection() as connection:
            execute_when_free(connection, "PRAGMA journal_mode = WAL")
        with self._database.transaction() as connection:
            # Another process may have set it up meanwhile.
            if not schema.format_version(connection, self._database.path):
                schema.create_tables(connection)

    def _format(self) -> int:
        return self._database.read(lambda each: schema.format_version(each, self._database.path))

    def is_current(self) -> bool:
        return self._database.read(lambda each: schema.is_current(each, self._database.path))

    def is_read_only(self) -> bool:
        return self._database.is_read_only()

    def view(self, revision: int) -> View:
        return SQLiteView(self._database.query, self.log.revisions, revision)

    @contextmanager
    def write(self) -> Iterator[Writer]:
        with self._database.transaction() as connection:
            # A newer release may have upgraded the file since it was opened.
            if not schema.is_current(connection, self._database.path):
                raise not_upgraded(self._database.path)
            yield SQLiteWriter(connection)
        # The batch is committed, so nothing below may read as its failure.
        with limited(None):
            self._finish_redactions()

    def replace_cache(self, revision: int, fill: Callable[[CacheWriter], None]) -> bool:
        path = self._database.path
        # Another process's rebuild is worth waiting for, however large the store.
        with self._database.transaction(wait_seconds=math.inf) as connection:
            writer = SQLiteWriter(connection)
            head = writer.head()
            if schema.is_current(connection, path) or revision != (head.number if head else 0):
                return False
            copy = head and self._copy_beside(head)
            schema.empty_cache(connection)
            writer.index_words()
            fill(writer)
        if copy:
            logger.warning("For the earlier release, the store is kept as %s.", copy)
        return True

    def _copy_beside(self, head: Revision) -> Path:
        """The name has the head's hash, so a file that has it already is of an earlier attempt."""
        copy = Path(f"{self._files.main}.before-rules-{RULES_VERSION}-{head.hash[:8]}")
        if copy.exists():
            return copy
        partial = Path(f"{copy}.partial")
        try:
            partial.unlink(missing_ok=True)
            partial.touch(0o600, exist_ok=False)
            with closing(sqlite3.connect(partial)) as target, self._database.connection() as source:
                target.execute("PRAGMA journal_mode = OFF")
                source.backup(target)
            return partial.rename(copy)
        except (OSError, sqlite3.Error, StoreError) as error:
            with suppress(OSError):
                partial.unlink()
            raise StoreError(
                f"Cannot copy the store to {copy} before its upgrade: {error.__cause__ or error}. "
                "The store is unchanged. Check the free space in its folder, and try again."
            ) from error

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
            "format": str(self._format()),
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
