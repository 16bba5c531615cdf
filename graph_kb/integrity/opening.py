"""Opens a store so that every read gives today's counts."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from graph_kb.control.progress import Progress
from graph_kb.store import open_store
from graph_kb.store.protocol import Store


def open_counted(
    location: str | Path,
    clock: Callable[[], datetime],
    progress: Progress,
    *,
    create: bool,
    may_upgrade: bool,
) -> Store:
    """Open a store. Only that of an earlier release loads the code that counts it again."""
    store = open_store(location, create=create)
    try:
        if store.is_current():
            return store
        from graph_kb.integrity.upgrading import counted_again

        return counted_again(store, clock(), progress, may_upgrade=may_upgrade)
    except BaseException:
        store.close()
        raise
