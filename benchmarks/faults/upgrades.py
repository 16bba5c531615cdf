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


def old_store(stage: Stage) -> str:
    location = stage.empty_store().location
    if stage.url:
        with connect(location) as driver:
            load_neo4j(FIRST, location, partial(run, driver))
    else:
        unpack_sqlite(FIRST, Path(location))
    return location


def check_and_finish(location: str) -> str:
    """Check a store whose upgrade was stopped, and upgrade it. Returns how far that one came."""
    with KnowledgeBase(location, upgrade=False) as kb:
        reached = "before its commit" if kb.needs_upgrade else "after its commit"
        require(kb.verify().sound, "verify failed after the upgrade was stopped")
        kb.upgrade()
        check_whole(kb, FIRST)
    return reached


def _run_upgrade(location: str, kill_after: float | None) -> tuple[float, str]:
    """Returns the seconds that it ran, and how it ended."""
    processes = multiprocessing.get_context("fork")
    is_rebuilding = processes.RawValue("b", False)

    def upgrade() -> None:
        with KnowledgeBase(location, upgrade=False) as kb:
            kb.upgrade(progress=lambda *_: setattr(is_rebuilding, "value", True))

    process = processes.Process(target=upgrade)
    start = time.monotonic()
    process.start()
    process.join(kill_after)
    process.kill()
    process.join()
    require(process.exitcode <= 0, f"the upgrade crashed with status {process.exitcode}")
    killed = "killed rebuilding" if is_rebuilding.value else "killed opening"
    return time.monotonic() - start, killed if process.exitcode else "finished first"


def kill_upgrades(stage: Stage) -> Counter[str]:
    """A run that ends before its kill is checked too, but is not one of the rounds."""
    tally: Counter[str] = Counter()
    usual, kills = min(_run_upgrade(old_store(stage), None)[0] for _ in range(2)), 0
    while kills < stage.rounds:
        _, outcome = _run_upgrade(location := old_store(stage), stage.chance.uniform(0, usual))
        tally[f"{outcome}, {check_and_finish(location)}"] += 1
        kills += outcome != "finished first"
    return tally
