"""Taking the write lock, which is Neo4j's lock on the `KBHead` node."""

import contextvars
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple
from uuid import uuid4

from neo4j import Transaction

from graph_kb.control.cancellation import WorkStoppedError, limited, work_limits
from graph_kb.errors import BusyError, StoreError
from graph_kb.model.log import Revision
from graph_kb.store.locking import POLL_SECONDS, LockWait
from graph_kb.store.neo4j.database import Database, query_in
from graph_kb.store.neo4j.log import NEWEST, Headers
from graph_kb.store.neo4j.schema import HEAD, is_current
from graph_kb.store.neo4j.staging import IS_STAGING

# Setting a property takes the node's lock, which is held until the transaction ends.
_LOCK = f"""{HEAD} SET h.writes = coalesce(h.writes, 0) + 1
    WITH h RETURN h.format, h.rules, {NEWEST}, {IS_STAGING}"""
_TERMINATE = """SHOW TRANSACTIONS YIELD transactionId AS id, metaData
    WHERE metaData.kb_write = $name TERMINATE TRANSACTIONS id YIELD message RETURN message"""


class Lock(NamedTuple):
    """The transaction that holds the lock, and what it found."""

    transaction: Transaction
    head: Revision | None
    # Whether an earlier writer left staged rows behind.
    has_leftovers: bool
    is_current: bool


def take_lock(database: Database, wait: LockWait, cleanup: ExitStack) -> Lock:
    """`cleanup` rolls the transaction back, unless it was committed."""
    name = uuid4().hex
    transaction = cleanup.enter_context(database.transaction(kb_write=name))
    query = query_in(transaction)
    with _ending_with(wait, database, name):
        ((format, rules, newest, has_leftovers),) = query(_LOCK, {})
    is_usable = is_current(format, rules, database)
    return Lock(transaction, Headers(query).head_from(newest), has_leftovers, is_usable)


@contextmanager
def _ending_with(wait: LockWait, database: Database, name: str) -> Iterator[None]:
    """Cypher cannot try a lock and give up, so another thread ends the waiting transaction."""
    if not work_limits():
        yield
        return
    answered, reasons = threading.Event(), list[BaseException]()

    def watch() -> None:
        try:
            while not answered.wait(POLL_SECONDS):
                wait.check()
        except (BusyError, WorkStoppedError) as reason:
            reasons.append(reason)
            with limited(None), suppress(StoreError):
                database.update(_TERMINATE, {"name": name})

    watcher = threading.Thread(target=contextvars.copy_context().run, args=[watch], daemon=True)
    watcher.start()
    try:
        yield
    finally:
        answered.set()
        watcher.join()
        if reasons:
            raise reasons[0] from None
