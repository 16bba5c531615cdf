"""Opening a database, and the life of a write."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from neo4j import Transaction
from neo4j.exceptions import DriverError, Neo4jError

from graph_kb.control.cancellation import limited, stop_if_asked
from graph_kb.errors import InputError, RefusedError, StoreError
from graph_kb.model.log import Revision
from graph_kb.model.versions import FORMAT_VERSION
from graph_kb.store.locking import LockWait
from graph_kb.store.neo4j import schema
from graph_kb.store.neo4j.cache import CachingView
from graph_kb.store.neo4j.database import Database, commit, query_in
from graph_kb.store.neo4j.lock import Lock, take_lock
from graph_kb.store.neo4j.log import Headers, Neo4jLog
from graph_kb.store.neo4j.search import Neo4jSearch
from graph_kb.store.neo4j.staging import Staging
from graph_kb.store.neo4j.tokens import Neo4jTokens
from graph_kb.store.neo4j.writer import Neo4jWriter
from graph_kb.store.protocol import View, Writer


class Neo4jStore:
    def __init__(self, url: str, *, create: bool) -> None:
        self._database = Database(url)
        self._write_turn = threading.Lock()
        self.log = Neo4jLog(self._database)
        self.index = Neo4jSearch(self._database)
        self.tokens = Neo4jTokens(self._database)
        try:
            self._format = schema.prepare(self._database, create=create)
        except BaseException:
            self.close()
            raise

    def format(self) -> int:
        return self._format

    def view(self, revision: int) -> View:
        return CachingView(
            self._database.query, self.log.revisions, revision, lambda: self.log.erasures
        )

    @contextmanager
    def write(self) -> Iterator[Writer]:
        # Not `execute_write`: it would run the caller's block again, which is not safe to repeat.
        staging = None
        try:
            with self._locked() as (lock, staging):
                writer = Neo4jWriter(query_in(lock.transaction), lock.head, staging)
                yield writer
                if writer.migrated or writer.written:
                    writer.finish()
                    stop_if_asked()
                    self._commit(lock.transaction, writer)
        except (RefusedError, InputError):
            if staging and staging.begun:
                # Taking the lock again clears what was staged. If it fails, the next writer does.
                with suppress(StoreError), self._locked():
                    pass
            raise
        if writer.migrated:
            # Format 1's full-text index. One that cannot be dropped only takes up room.
            with suppress(StoreError):
                self._database.update("DROP INDEX kb_words IF EXISTS", {})
        if writer.erases:
            self.log.erasures += 1

    @contextmanager
    def _locked(self) -> Iterator[tuple[Lock, Staging]]:
        database, wait = self._database, LockWait()
        with (
            wait.holding(self._write_turn),
            database.explaining(outcome="Nothing was written."),
            ExitStack() as cleanup,
        ):
            lock = database.retried(lambda: take_lock(database, wait, cleanup))
            head = lock.head.number if lock.head else 0
            staging = Staging(database, query_in(lock.transaction), head)
            if lock.has_leftovers:
                staging.clear()
            yield lock, staging

    def _commit(self, transaction: Transaction, writer: Neo4jWriter) -> None:
        try:
            commit(transaction)
        except (DriverError, Neo4jError) as error:
            if writer.written and self._was_committed(writer.written[-1]):
                return
            if isinstance(error, Neo4jError) or not writer.written:
                raise
            raise StoreError(
                f"The connection to {self._database.url} was lost, and the batch "
                "was not committed. Write it again."
            ) from error

    def _was_committed(self, revision: Revision) -> bool:
        """Asked under the lock, so the transaction in doubt has ended one way or the other."""

        def look() -> bool:
            with ExitStack() as cleanup:
                lock = take_lock(self._database, LockWait(), cleanup)
                stored = Headers(query_in(lock.transaction)).revisions([revision.number])
            return any(found.hash == revision.hash for found in stored.values())

        try:
            # Stopping now would say that nothing was stored, which is not yet known.
            with limited(None):
                return self._database.retried(look)
        except (DriverError, Neo4jError) as error:
            raise StoreError(
                f"{self._database.url} went away during a commit. The batch is stored whole or "
                f"not at all: it is stored if revision {revision.number} has the hash "
                f"{revision.hash}. Importing the same records again is harmless."
            ) from error

    def describe(self) -> dict[str, str]:
        version, edition = schema.server_of(self._database)
        clashes = ", ".join(schema.clashes(self._database))
        return {
            "store": f"Neo4j {version} {edition}",
            "location": self._database.url,
            "database": self._database.name or "the user's home database",
            "format": str(FORMAT_VERSION),
            **({"clashes": clashes} if clashes else {}),
        }

    def close(self) -> None:
        self._database.close()

    def discard(self) -> None:
        # The constraints stay, since another client may have begun to rely on them.
        self.close()
