"""The driver: sessions, retries, and errors in the user's terms."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

from neo4j import READ_ACCESS, WRITE_ACCESS, GraphDatabase, Session, Transaction
from neo4j.exceptions import ConfigurationError, DriverError, Neo4jError

from graph_kb.errors import InputError, StoreError

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
RETRY_SECONDS = 3.0
_CONNECT_SECONDS = 5.0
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
    return lambda statement, parameters: list(map(tuple, runner.run(statement, dict(parameters))))


def retried(attempt: Callable[[], _T], seconds: float | None = None) -> _T:
    """Outlast a dropped connection or an election. `attempt` must be safe to repeat."""
    deadline, pause = time.monotonic() + (seconds or RETRY_SECONDS), 0.05
    while True:
        try:
            return attempt()
        except (DriverError, Neo4jError) as error:
            if not error.is_retryable() or time.monotonic() + pause > deadline:
                raise
        time.sleep(pause)
        pause = min(2 * pause, 1.0)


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
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                max_connection_pool_size=-1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError):
            raise _not_a_url(url) from None
        # Reads pass bookmarks on too. So once a read has seen a revision's number, the next waits
        # until all of that revision is applied, on whichever server it is routed to.
        self._bookmarks = GraphDatabase.bookmark_manager()
        self._closed = False

    def session(self, mode: str = WRITE_ACCESS, fetch_size: int = -1) -> Session:
        if self._closed:
            raise StoreError(f"The connection to {self.url} has been closed. Open it again.")
        return self._driver.session(
            database=self.name,
            default_access_mode=mode,
            bookmark_manager=self._bookmarks,
            fetch_size=fetch_size,
        )

    def query(
        self, statement: str, parameters: Mapping[str, Any], mode: str = READ_ACCESS
    ) -> list[Any]:
        def attempt() -> list[Any]:
            with self.session(mode) as session:
                return query_in(session)(statement, parameters)

        with self.explaining():
            return retried(attempt)

    def update(self, statement: str, parameters: Mapping[str, Any]) -> list[Any]:
        """A write outside the log. It may be run twice."""
        return self.query(statement, parameters, WRITE_ACCESS)

    def stream(self, statement: str) -> Iterator[Any]:
        with self.explaining(), self.session(READ_ACCESS, fetch_size=2_000) as session:
            yield from session.run(statement)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (DriverError, Neo4jError) as error:
            raise StoreError(self._explained(error)) from error

    def _explained(self, error: DriverError | Neo4jError) -> str:
        server = f"Neo4j at {self.url}"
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
        if "Memory" in code:
            return (
                f"{server} ran out of memory, and nothing was written. "
                "Raise its server.memory.heap.max_size, or write smaller batches."
            )
        return f"{server} answered {code}: {said}."

    def close(self) -> None:
        self._closed = True
        self._driver.close()
