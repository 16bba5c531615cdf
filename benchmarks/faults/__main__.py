"""Run the fault scenarios: python -m benchmarks.faults [--short] [SCENARIO ...]"""

import argparse
import logging
import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.faults import disk, interrupts, kills, limits, sharing, upgrades
from benchmarks.faults.ledger import Batch, BrokenPromiseError
from benchmarks.faults.stores import Neo4jServer, Stage, UnavailableError, neo4j
from benchmarks.faults.writers import importing


class Scenario(NamedTuple):
    """`rounds` are those of a short run and of a full one, on each store that it applies to."""

    run: Callable[[Stage], Counter[str]]
    rounds: dict[str, tuple[int, int]]


SCENARIOS = {
    "kills": Scenario(kills.kill_writers, {"sqlite": (24, 600), "neo4j": (4, 120)}),
    "staged": Scenario(kills.kill_staging_writers, {"neo4j": (4, 80)}),
    "upgrade": Scenario(upgrades.kill_upgrades, {"sqlite": (6, 160), "neo4j": (2, 40)}),
    "full-disk": Scenario(disk.fill_disk, {"sqlite": (2, 10)}),
    "ctrl-c": Scenario(interrupts.interrupt_imports, {"sqlite": (4, 40), "neo4j": (2, 24)}),
    "ctrl-c-upgrade": Scenario(
        interrupts.interrupt_upgrades, {"sqlite": (3, 30), "neo4j": (2, 10)}
    ),
    "sharing": Scenario(sharing.share_a_store, {"sqlite": (10, 100), "neo4j": (3, 20)}),
    "neo4j-restart": Scenario(kills.kill_neo4j, {"neo4j": (1, 3)}),
    "limits": Scenario(limits.exceed_limits, {"sqlite": (0, 1)}),
}


def _play(
    options: argparse.Namespace, url: str | None = None, server: Neo4jServer | None = None
) -> bool:
    store, held = "neo4j" if url else "sqlite", True
    for name in options.scenarios:
        if store not in SCENARIOS[name].rounds:
            continue
        rounds, start = SCENARIOS[name].rounds[store][not options.short], time.monotonic()
        with TemporaryDirectory(prefix="graph-kb-faults-") as scratch:
            chance = random.Random(f"{options.seed} {name}")
            try:
                tally = SCENARIOS[name].run(Stage(Path(scratch), chance, rounds, url, server))
                outcome = "held: " + "; ".join(f"{n:,} {what}" for what, n in sorted(tally.items()))
            except BrokenPromiseError as error:
                outcome, held = f"FAILED with seed {options.seed}: {error}", False
            except UnavailableError as error:
                outcome = f"skipped: {error}"
        print(f"{name} on {store} ({time.monotonic() - start:.0f} s) {outcome}", flush=True)
    return held


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.faults")
    parser.add_argument("scenarios", nargs="*", help=f"any of {', '.join(SCENARIOS)}; default: all")
    parser.add_argument("--short", action="store_true", help="a few rounds of each, for CI")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--store", choices=["sqlite", "neo4j"], help="default: both")
    options = parser.parse_args()
    options.scenarios = options.scenarios or list(SCENARIOS)
    if unknown := set(options.scenarios) - SCENARIOS.keys():
        parser.error(f"there is no scenario {min(unknown)}; choose from {', '.join(SCENARIOS)}")
    # Each of hundreds of upgrades would say where its copy is.
    logging.getLogger("graph_kb").setLevel(logging.ERROR)
    # A run that is told to end still stops its servers and unmounts its disks.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # One write loads the engine, for the writers that are forked from here.
    with TemporaryDirectory() as folder, importing(f"{folder}/kb.db", Path(folder)) as write:
        write(Batch("first"), lambda stage: None)
    held = options.store == "neo4j" or _play(options)
    if options.store != "sqlite" and any("neo4j" in SCENARIOS[n].rounds for n in options.scenarios):
        try:
            with neo4j() as (url, server):
                held &= _play(options, url, server)
        except UnavailableError as error:
            print(f"neo4j skipped: {error}")
            held &= not (options.store or os.environ.get("GRAPH_KB_REQUIRE_NEO4J"))
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main())
