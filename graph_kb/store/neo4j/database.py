"""The driver: sessions, retries, and errors in the user's terms."""

import logging
import os
import re
import signal
import ssl
import threading
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

from neo4j import READ_ACCESS, WRITE_ACCESS, GraphDatabase, Session, Transaction
from neo4j.exceptions import (
    ConfigurationError,
    ConnectionAcquisitionTimeoutError,
    DriverError,
    Neo4jError,
)

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import InputError, StoreError
from graph_kb.store.neo4j.shared_reads import SharedReads

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
# How long to go on trying a server that has answered before, and one that never has.
RETRY_SECONDS = 30.0
FIRST_RETRY_SECONDS = 3.0
CONNECT_SECONDS = 5.0
# A pooled connection that has been idle this long is tested before it is used.
IDLE_SECONDS = 2.0
# Aura closes connections at an hour.
_CONNECTION_LIFE_SECONDS = 45 * 60
_TOO_LARGE_TO_INDEX = re.compile("too large (to|for the) index")
_SURROGATE = re.compile("[\ud800-\udfff]")

# Runs a statement with named parameters, and returns its rows.
Query: TypeAlias = Callable[[str, Mapping[str, Any]], list[Any]]
_T = TypeVar("_T")

# Each failure is raised once, as a StoreError. Python would print the driver's log of it too.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def sendable(text: str) -> str:
    """A value to look up. Bolt cannot carry a lone surrogate, and no id holds one, or a NUL."""
    return text if text.isascii() else _SURROGATE.sub("\0", text)


def distinct(values: Iterable[str]) -> list[str]:
    return [sendable(str(value)) for value in set(values)]


def query_in(runner: Session | Transaction) -> Query:
    def query(statement: str, parameters: Mapping[str, Any]) -> list[Any]:
        stop_if_asked()
        return list(map(tuple, runner.run(statement, dict(parameters))))

    return query


def commit(transaction: Transaction) -> None:
    """Commit, and let a first Ctrl-C wait for the server's answer."""
    with interrupt_deferred():
        transaction.commit()


def _tls_failure(error: BaseException | None) -> ssl.SSLError | None:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return error


def _may_pass(error: DriverError | Neo4jError) -> bool:
    is_stalled = isinstance(error, ConnectionAcquisitionTimeoutError)
    return (error.is_retryable() or is_stalled) and not _tls_failure(error)


def _not_a_url(url: str) -> InputError:
    return InputError(
        f"{url!r} is not a Neo4j URL. Write it like neo4j://host:7687, "
        "and name the database in NEO4J_DATABASE."
    )


def _check_url(url: str) -> None:
    """The driver would ignore a path, and take a missing host for this machine."""
    if (scheme := url.partition("://")[0]) not in SCHEMES:
        raise InputError(
            f"graph-kb has no store for {scheme}:// URLs. "
            "Give a file path, or a bolt://, neo4j:// or neo4j+s:// URL."
        )
    if "@" in url:
        raise InputError("Leave the login out of the URL: set NEO4J_USERNAME and NEO4J_PASSWORD.")
    try:
        parts = urlsplit(url)
        is_whole = (parts.hostname or "").encode("idna") and parts.port != 0
    except ValueError:
        raise _not_a_url(url) from None
    if not is_whole or parts.path.strip("/"):
        raise _not_a_url(url)


class Database:
    def __init__(self, url: str) -> None:
        _check_url(url)
        self.url = url
        self.name = os.environ.get("NEO4J_DATABASE") or None
        self._user = os.environ.get("NEO4J_USERNAME") or "neo4j"
        password = os.environ.get("NEO4J_PASSWORD")
        try:
            self._driver = GraphDatabase.driver(
                url,
                auth=(self._user, password) if password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=2 * CONNECT_SECONDS,
                liveness_check_timeout=IDLE_SECONDS,
                max_connection_lifetime=_CONNECTION_LIFE_SECONDS,
                max_connection_pool_size=-1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError):
            raise _not_a_url(url) from None
        # Reads pass bookmarks on too. So once a read has seen a revision's number, the next waits
        # until all of that revision is applied, on whichever server it is routed to.
        self._bookmarks = GraphDatabase.bookmark_manager()
        self._reads = SharedReads()
        self._closed = self._has_answered = False

    def session(
        self, mode: str = WRITE_ACCESS, fetch_size: int = -1
    ) -> AbstractContextManager[Session]:
        if self._closed:
            raise StoreError(f"The connection to {self.url} has been closed. Open it again.")
        session = self._driver.session(
            database=self.name,
            default_access_mode=mode,
            bookmark_manager=self._bookmarks,
            fetch_size=fetch_size,
        )
        return closing_session(session)

    @contextmanager
    def transaction(self, **metadata: str) -> Iterator[Transaction]:
        """A write transaction, which is rolled back unless the block gives it to `commit`."""
        with ExitStack() as cleanup:
            with interrupt_deferred():
                session = cleanup.enter_context(self.session())
                transaction = session.begin_transaction(metadata=metadata)
            yield transaction

    def query(
        self, statement: str, parameters: Mapping[str, Any], mode: str = READ_ACCESS
    ) -> list[Any]:
        def send() -> list[Any]:
            with self.session(mode) as session:
                return query_in(session)(statement, parameters)

        def attempt() -> list[Any]:
            with interrupt_deferred():
                if mode != READ_ACCESS:
                    return send()
                stop_if_asked()
                return self._reads.read((statement, repr(parameters)), send)

        with self.explaining():
            return self.retried(attempt)

    def retried(self, attempt: Callable[[], _T]) -> _T:
        """Outlast a restart or an election. `attempt` must be safe to repeat."""
        seconds = RETRY_SECONDS if self._has_answered else FIRST_RETRY_SECONDS
        deadline, pause = time.monotonic() + seconds, 0.05
        while True:
            try:
                result = attempt()
            except (DriverError, Neo4jError) as error:
                if not _may_pass(error) or time.monotonic() + pause > deadline:
                    raise
            else:
                self._has_answered = True
                return result
            stop_if_asked()
            time.sleep(pause)
            pause = min(2 * pause, 1.0)

    def update(self, statement: str, parameters: Mapping[str, Any]) -> list[Any]:
        """A write outside the log. It may be run twice."""
        return self.query(statement, parameters, WRITE_ACCESS)

    def stream(self, statement: str) -> Iterator[Any]:
        with self.explaining(), ExitStack() as cleanup:
            with interrupt_deferred():
                session = cleanup.enter_context(self.session(READ_ACCESS, fetch_size=2_000))
                rows = session.run(statement)
            yield from rows

    @contextmanager
    def explaining(self, outcome: str = "") -> Iterator[None]:
        try:
            yield
        except (DriverError, Neo4jError) as error:
            raise StoreError(f"{self._explained(error)} {outcome}".strip()) from error

    def _explained(self, error: DriverError | Neo4jError) -> str:
        server = f"Neo4j at {self.url}"
        if tls := _tls_failure(error):
            return (
                f"TLS with {server} failed: {getattr(tls, 'verify_message', None) or tls.reason}. "
                "Use +s for a certificate that this machine trusts, +ssc for a self-signed one, "
                "and neither for a server without TLS."
            )
        if isinstance(error, DriverError):
            cause = str(error).partition("\n")[0].rstrip(".:")
            return f"Cannot reach {server}: {cause}. Check the URL, and that the server is up."
        code, said = error.code or "", " ".join((error.message or "").split()).rstrip(".")
        if code.endswith(("Unauthorized", "AuthenticationRateLimit")):
            return (
                f"{server} refused the login of {self._user!r}. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if code.endswith("DatabaseNotFound"):
            return f"{server} has no database {self.name!r}. Create it, or correct NEO4J_DATABASE."
        if code.endswith("ConstraintValidationFailed") or _TOO_LARGE_TO_INDEX.search(said):
            return (
                f"A constraint or an index of {server} refuses the batch: {said[:200]}. "
                "`graph-kb doctor` names those that clash with graph-kb's labels."
            )
        if "Memory" in code:
            return (
                f"{server} ran out of memory. "
                "Raise its server.memory.heap.max_size, or write smaller batches."
            )
        return f"{server} answered {code}: {said}."

    def close(self) -> None:
        self._closed = True
        self._driver.close()


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Handle a first Ctrl-C only after the block. A second one is handled at once.

    Use it where the driver takes a connection from its pool or gives one back, since it cleans up
    there before `closing_session` can.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not (is_main and callable(handler := signal.getsignal(signal.SIGINT))):
        yield
        return
    pressed = False

    def remember(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, handler)

    signal.signal(signal.SIGINT, remember)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            handler(signal.SIGINT, None)


@contextmanager
def closing_session(session: Session) -> Iterator[Session]:
    """Close the session after the block, which rolls back an open transaction.

    After Ctrl-C, drop its connection instead; the server then rolls back too. Interrupted in the
    middle of a message, the driver would go on using it, and hang or put it back in its pool.
    """
    try:
        yield session
    except (KeyboardInterrupt, SystemExit):
        # A session that exits as cancelled drops its connection, and sends and reads nothing more.
        session.__exit__(CancelledError, CancelledError(), None)  # type: ignore[no-untyped-call]
        raise
    finally:
        with interrupt_deferred(), suppress(DriverError, Neo4jError):
            session.close()
