"""Reading a store whose cache is an earlier release's, without changing it."""

import threading
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from graph_kb.errors import StoreError
from graph_kb.model.log import Revision
from graph_kb.model.verdict import VerdictVersion
from graph_kb.store import open_store
from graph_kb.store.protocol import CacheWriter, Log, Search, Store, View, Writer


class OlderStore:
    """Until the original is upgraded, what needs a cache is read from a temporary copy.

    `fill` puts the original's log into an empty store. It runs when the copy is first needed.
    """

    def __init__(self, original: Store, fill: Callable[[Store], Revision | None]) -> None:
        self._original, self._fill = original, fill
        self._copy: Store | None = None
        self._copied = 0
        self._turn, self._cleanup = threading.Lock(), ExitStack()
        self.log = cast(Log, _Log(original.log, self._cached))
        self.tokens = original.tokens

    def _cached(self, revision: int = 0) -> Store:
        if self._original.is_current():
            return self._original
        with self._turn:
            if self._copy is None:
                folder = self._cleanup.enter_context(TemporaryDirectory(prefix="graph-kb-"))
                copy = open_store(Path(folder, "copy.db"), create=True)
                head = self._fill(self._cleanup.enter_context(closing(copy)))
                self._copy, self._copied = copy, head.number if head else 0
        if revision > self._copied:
            raise StoreError("An earlier release has written to the store. Open it again.")
        return self._copy

    @property
    def index(self) -> Search:
        return self._cached().index

    def view(self, revision: int) -> View:
        # The empty view needs no cache, and is the base that a replay is laid over.
        return (self._cached(revision) if revision else self._original).view(revision)

    def is_current(self) -> bool:
        return self._original.is_current()

    def is_read_only(self) -> bool:
        return self._original.is_read_only()

    def write(self) -> AbstractContextManager[Writer]:
        return self._original.write()

    def replace_cache(self, revision: int, fill: Callable[[CacheWriter], None]) -> bool:
        return self._original.replace_cache(revision, fill)

    def describe(self) -> dict[str, str]:
        return self._original.describe()

    def close(self) -> None:
        self._original.close()
        self._cleanup.close()

    def discard(self) -> None:
        self.close()


class _Log:
    """The original's own, so that `verify` and `backup` see it as it is. Verdicts are today's."""

    def __init__(self, original: Log, cached: Callable[[], Store]) -> None:
        self._original, self._cached = original, cached

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def verdict_history(self, claims: Collection[str], until: int) -> list[VerdictVersion]:
        return self._cached().log.verdict_history(claims, until)

    def verdict_changes(self, after: int, until: int) -> list[VerdictVersion]:
        return self._cached().log.verdict_changes(after, until)
