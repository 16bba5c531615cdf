"""Connections to one file: pooling, transactions, checkpoints, and errors in the user's terms."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import StoreError
from graph_kb.store.locking import POLL_SECONDS, LockWait
from graph_kb.store.rows import DamagedError
from graph_kb.store.sqlite.files import StoreFiles, blocked_fix, file_uri, size_of
from graph_kb.store.sqlite.schema import APPLICATION_ID, not_ours

_T = TypeVar("_T")
_Connection = TypeVar("_Connection", bound=sqlite3.Connection)

LOCK_WAIT_SECONDS = 120.0
# A WAL is cut back to this size when it starts again, so a larger one is due for a checkpoint.
WAL_LIMIT_BYTES = 4 * 2**20
_BUSY_SECONDS = 5
_PAUSE_SECONDS = 0.002
_ATTEMPTS_PER_WAIT = 20
_CHECKPOINT_WAIT_SECONDS = 0.25
# What a full disk can cause. Only the first says so.
_NEED_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
_PRAGMAS = (
    "synchronous = FULL",
    # On macOS, a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
    "fullfsync = ON",
    "cache_size = -65536",
    "trusted_schema = OFF",
    # See `_checkpoint`.
    "wal_autocheckpoint = 0",
    f"journal_size_limit = {WAL_LIMIT_BYTES}",
)

# Runs a statement with named parameters, and returns its rows.
Query: TypeAlias = Callable[[str, Mapping[str, Any]], list[Any]]


def json_list(values: Iterable[object]) -> str:
    """A set as one parameter, for `json_each`, which has no limit on its size."""
    # SQLite cuts JSON text at a NUL, which no id holds.
    return json.dumps(list(values)).replace("\\\\", "\\u005c").replace("\\u0000", "\\ud800")


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


class DiskFullError(StoreError):
    """One of the store's files cannot be made, or cannot grow."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files = StoreFiles(path)
        # Set if it is a full disk that made this read-only: the message for a write.
        self.lacks_room = ""
        self._failed_checkpoints = 0
        self._idle: list[sqlite3.Connection] = []
        self._write_turn = threading.Lock()
        self._closed = False

    def is_read_only(self) -> bool:
        return False

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._take()
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self._closed:
                    self.close()
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def _take(self) -> sqlite3.Connection:
        if self._closed:
            raise StoreError(f"{self.path} has been closed. Open it again.")
        try:
            return self._idle.pop()
        except IndexError:
            pass
        return self._connect()

    def _connect(self) -> sqlite3.Connection:
        connection = self._open("mode=rw", sqlite3.Connection, _BUSY_SECONDS)
        self.files.share_with_group()
        return connection

    def _open(self, options: str, kind: type[_Connection], wait_seconds: float) -> _Connection:
        connection = sqlite3.connect(
            f"{file_uri(self.files.main)}?{options}",
            uri=True,
            timeout=wait_seconds,
            isolation_level=None,
            check_same_thread=False,
            factory=kind,
        )
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            # The first read opens the WAL.
            connection.execute("PRAGMA schema_version").fetchall()
            _wait_for_locks(connection, _BUSY_SECONDS)
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def read(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        with self.connection() as connection:
            return work(connection)

    def query(self, statement: str, parameters: Mapping[str, Any]) -> list[Any]:
        stop_if_asked()
        return self.read(lambda connection: connection.execute(statement, parameters).fetchall())

    def stream(self, statement: str) -> Iterator[Any]:
        with self.connection() as connection:
            cursor = connection.execute(statement)
            try:
                yield from cursor
            finally:
                cursor.close()

    @contextmanager
    def transaction(self, wait_seconds: float | None = None) -> Iterator[sqlite3.Connection]:
        if self.is_read_only():
            raise StoreError(
                self.lacks_room
                or f"Cannot write to {self.path}: it or its folder is read-only for this user. "
                "Nothing was written. Change the permissions, or work on a copy."
            )
        wait = LockWait(wait_seconds or LOCK_WAIT_SECONDS)
        with wait.holding(self._write_turn), self.connection() as connection:
            with _rolling_back(connection):
                execute_when_free(connection, "BEGIN IMMEDIATE", wait)
                yield connection
                stop_if_asked()
                connection.execute("COMMIT")
            # It is committed, so nothing below may read as its failure.
            with suppress(sqlite3.Error, StoreError):
                self._checkpoint_if_due(connection)

    def _checkpoint_if_due(self, holder: sqlite3.Connection) -> None:
        if size_of(self.files.wal) <= WAL_LIMIT_BYTES:
            return
        # Under constant reads only a wait succeeds, but a long read must not slow every write.
        is_patient = self._failed_checkpoints % _ATTEMPTS_PER_WAIT == 1
        with self.connection() as worker, _rolling_back(holder):
            _wait_for_locks(holder, 0)
            try:
                # If another writer was quicker, this fails, and the checkpoint falls to that one.
                holder.execute("BEGIN IMMEDIATE")
            finally:
                _wait_for_locks(holder, _BUSY_SECONDS)
            is_done = _checkpoint(holder, worker, _CHECKPOINT_WAIT_SECONDS if is_patient else 0)
        self._failed_checkpoints = 0 if is_done else self._failed_checkpoints + 1

    def empty_wal(self, seconds: float) -> bool:
        """Leave no earlier page in the WAL's file. False if a read prevents it for `seconds`."""
        deadline, pause = time.monotonic() + seconds, 0.0
        with self.connection() as holder, self.connection() as worker:
            while True:
                with _rolling_back(holder):
                    execute_when_free(holder, "BEGIN IMMEDIATE")
                    if not _checkpoint(holder, worker, deadline - time.monotonic()):
                        return False
                    # Reads that began before the checkpoint ended keep the WAL from starting again.
                    time.sleep(pause)
                if self._restart_wal(holder):
                    return True
                if time.monotonic() > deadline:
                    return False
                pause = min(1.0, 2 * pause + _PAUSE_SECONDS)

    def _restart_wal(self, connection: sqlite3.Connection) -> bool:
        """Write one page. After a whole checkpoint, SQLite then cuts the WAL down to that page."""
        (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
        connection.execute("PRAGMA journal_size_limit = 0")
        try:
            execute_when_free(connection, f"PRAGMA application_id = {APPLICATION_ID}")
        finally:
            connection.execute(f"PRAGMA journal_size_limit = {WAL_LIMIT_BYTES}")
        # Room for headers and padding.
        return size_of(self.files.wal) < 4 * int(page_bytes)

    def _explained(self, error: sqlite3.Error) -> StoreError:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            return not_ours(self.path)
        if name.startswith("SQLITE_CORRUPT"):
            return DamagedError(f"SQLite cannot read {self.path} ({error})")
        is_full = name.startswith(_NEED_ROOM) and self.files.is_disk_full()
        if is_full or name in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"):
            others = "" if is_full else ", this user's quota or the temporary folder"
            return DiskFullError(
                f"Cannot write to {self.path}: the disk at {self.files.disk()}{others} is full. "
                "Nothing was written. Free some space there and run this again, or move the "
                "store: `graph-kb backup` to another disk, then `graph-kb restore`."
            )
        if is_busy(error):
            fix = "Another process is writing to it; try again when that has finished."
        elif blocking := self.files.blocking():
            fix = blocked_fix(blocking)
        else:
            fix = "Check its folder, its permissions and the free space on its disk."
        return StoreError(f"Cannot use {self.path}: {error}. {fix}")

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def remove_if(self, is_unused: Callable[[sqlite3.Connection], bool]) -> None:
        """Delete the closed store, unless any other connection has it open."""
        uri = f"{file_uri(self.files.main)}?mode=rw"
        with (
            suppress(sqlite3.Error, OSError),
            closing(sqlite3.connect(uri, uri=True, timeout=0)) as connection,
        ):
            # In this mode the first read locks everyone else out, and needs no room on the disk.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if is_unused(connection):
                if os.name == "nt":
                    # Windows deletes no file that anyone has open.
                    connection.close()
                self.files.remove()


def execute_when_free(
    connection: sqlite3.Connection, statement: str, wait: LockWait | None = None
) -> None:
    """Wait for another process's lock. SQLite's own wait is cut short, as nothing can end it."""
    wait = wait or LockWait(LOCK_WAIT_SECONDS)
    _wait_for_locks(connection, POLL_SECONDS)
    try:
        while True:
            try:
                connection.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if not is_busy(error):
                    raise
            wait.check()
            time.sleep(_PAUSE_SECONDS)
    finally:
        _wait_for_locks(connection, _BUSY_SECONDS)


def _wait_for_locks(connection: sqlite3.Connection, seconds: float) -> None:
    connection.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")


@contextmanager
def _rolling_back(connection: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def _checkpoint(holder: sqlite3.Connection, worker: sqlite3.Connection, seconds: float) -> bool:
    """Whether all of the WAL was moved. Earlier reads may hold it up, for `seconds` at most.

    `holder` has the write lock, and has changed nothing. Before 3.51.3, SQLite can corrupt a file
    if one connection commits while another starts a checkpoint. Its automatic checkpoints take no
    write lock, and its blocking ones go on without it when their wait ends, so neither is used.
    """
    assert holder.in_transaction
    deadline = time.monotonic() + seconds
    while True:
        is_busy, frames, moved = worker.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if not is_busy and frames == moved:
            return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(_PAUSE_SECONDS)
