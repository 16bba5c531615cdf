"""A process is killed while it upgrades a store of the first release."""

import multiprocessing
import time
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.faults.ledger import require
from benchmarks.faults.stores import Stage
from graph_kb import KnowledgeBase
from tests.neo4j_reset import connect, run
from tests.promises.old_stores import load_neo4j, unpack_sqlite
from tests.promises.test_upgrade import FIRST, check_whole


def _old_store(stage: Stage) -> str:
    location = stage.empty_store().location
    if stage.url:
        with connect(location) as driver:
            load_neo4j(FIRST, location, partial(run, driver))
    else:
        unpack_sqlite(FIRST, Path(location))
    return location


def _upgrade(location: str) -> None:
    with KnowledgeBase(location, upgrade=False) as kb:
        kb.upgrade()


def _run_upgrade(location: str, kill_after: float | None) -> float:
    """Returns the seconds that it ran."""
    process = multiprocessing.get_context("fork").Process(target=_upgrade, args=[location])
    start = time.monotonic()
    process.start()
    process.join(kill_after)
    process.kill()
    process.join()
    require(process.exitcode <= 0, f"the upgrade crashed with status {process.exitcode}")
    return time.monotonic() - start


def kill_upgrades(stage: Stage) -> Counter[str]:
    tally: Counter[str] = Counter()
    usual = min(_run_upgrade(_old_store(stage), None) for _ in range(2))
    for _ in range(stage.rounds):
        _run_upgrade(location := _old_store(stage), stage.chance.uniform(0, 1.1 * usual))
        with KnowledgeBase(location, upgrade=False) as kb:
            tally["killed before its commit" if kb.needs_upgrade else "killed after it"] += 1
            require(kb.verify().sound, "verify failed after the kill")
            kb.upgrade()
            check_whole(kb, FIRST)
    return tally
