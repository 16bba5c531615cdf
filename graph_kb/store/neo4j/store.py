"""Opening a database, and the life of a write."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from neo4j import Transaction
from neo4j.exceptions import DriverError, Neo4jError

from graph_kb.control.cancellation import limited, stop_if_asked
from graph_kb.errors import InputError, RefusedError, StoreError
from graph_kb.model.log import Revision
from graph_kb.model.versions import FORMAT_VERSION, RULES_VERSION
from graph_kb.store.locking import LockWait
from graph_kb.store.neo4j import schema
from graph_kb.store.neo4j.cache import CachingView
from graph_kb.store.neo4j.database import Database, commit, query_in
from graph_kb.store.neo4j.lock import Lock, take_lock
from graph_kb.store.neo4j.log import Headers, Neo4jLog
from graph_kb.store.neo4j.search import Neo4jSearch
from graph_kb.store.neo4j.staging import Staging
from graph_kb.store.neo4j.tokens import Neo4jTokens
from graph_kb.store.neo4j.writer import Neo4jCacheWriter, Neo4jWriter
from graph_kb.store.protocol import CacheWriter, View, Writer
from graph_kb.store.rows import not_upgraded


class Neo4jStore:
    def __init__(self, url: str, *, create: bool) -> None:
        self._database = Database(url)
        self._write_turn = threading.Lock()
        self.log = Neo4jLog(self._database)
        self.index = Neo4jSearch(self._database)
        self.tokens = Neo4jTokens(self._database)
        try:
            schema.prepare(self._database, create=create)
            self.is_current()
        except BaseException:
            self.close()
            raise

    def is_current(self) -> bool:
        return schema.is_current(*schema.versions(self._database), self._database)

    def is_read_only(self) -> bool:
        return False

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
                if not lock.is_current:
                    raise not_upgraded(f"The store at {self._database.url}")
                writer = Neo4jWriter(query_in(lock.transaction), lock.head, staging)
                yield writer
                if writer.written:
                    writer.finish()
                    stop_if_asked()
                    self._commit(lock.transaction, writer)
        except (RefusedError, InputError):
            if staging and staging.begun:
                # Taking the lock again clears what was staged. If it fails, the next writer does.
                with suppress(StoreError), self._locked():
                    pass
            raise
        if writer.erases:
            self.log.erasures += 1

    def replace_cache(self, revision: int, fill: Callable[[CacheWriter], None]) -> bool:
        def is_wanted(lock: Lock) -> bool:
            return not lock.is_current and revision == (lock.head.number if lock.head else 0)

        def commit_as(lock: Lock, rules: int) -> None:
            statement = "MATCH (h:KBHead) SET h.format = $format, h.rules = $rules"
            query_in(lock.transaction)(statement, {"format": FORMAT_VERSION, "rules": rules})
            commit(lock.transaction)

        # Indexes cannot be made in a transaction that writes.
        schema.create_indexes(self._database)
        # The cache takes many transactions, so first no release may trust it.
        with self._locked() as (lock, _):
            if not is_wanted(lock):
                return False
            commit_as(lock, rules=0)
        with self._locked() as (lock, staging):
            if not is_wanted(lock):
                return False
            staging.empty_cache()
            writer = Neo4jCacheWriter(staging)
            writer.put_words(self.log.scan_records())
            fill(writer)
            writer.finish()
            commit_as(lock, RULES_VERSION)
        # Format 1's full-text index. One that cannot be dropped only takes up room.
        with suppress(StoreError):
            self._database.update("DROP INDEX kb_words IF EXISTS", {})
        return True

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
            "format": str(schema.versions(self._database)[0]),
            **({"clashes": clashes} if clashes else {}),
        }

    def close(self) -> None:
        self._database.close()

    def discard(self) -> None:
        # The constraints stay, since another client may have begun to rely on them.
        self.close()
