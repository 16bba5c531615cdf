"""Ctrl-C, at any moment of `graph-kb import` or `graph-kb upgrade`, start-up included."""

import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from benchmarks.faults.ledger import Batch, Fate, Ledger, require
from benchmarks.faults.stores import Stage
from benchmarks.faults.upgrades import check_and_finish, old_store
from benchmarks.faults.writers import PATIENCE_SECONDS

_EVIDENCE = 2_000
# The command writes a byte once Python itself has started. Before that, no code of ours has run.
_SCRIPT = """
import os, sys
from graph_kb_api.__main__ import run
sys.addaudithook(lambda event, given: event == "import" and given[0] == "graph_kb_api.cli"
                 and os.write(1, b" "))
run()
"""


class _Run(NamedTuple):
    status: int
    output: str
    seconds: float

    @property
    def outcome(self) -> str:
        return "interrupted" if self.status else "finished first"


def _run(arguments: list[str], interrupt_after: float) -> _Run:
    with subprocess.Popen(
        [sys.executable, "-c", _SCRIPT, *arguments],
        bufsize=0,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # A job in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert command.stdout
        command.stdout.read(1)
        start = time.monotonic()
        try:
            with suppress(subprocess.TimeoutExpired):
                command.wait(interrupt_after)
            command.send_signal(signal.SIGINT)
            output = command.communicate(timeout=PATIENCE_SECONDS)[0].decode()
        finally:
            command.kill()
    status = command.returncode
    is_quiet = "Traceback" not in output and "Exception ignored" not in output
    require(is_quiet, f"Ctrl-C printed: {output[-1500:]}")
    require(status in (0, 130, -signal.SIGINT), f"Ctrl-C gave {status}: {output}")
    return _Run(status, output, time.monotonic() - start)


def _moments(stage: Stage, left_alone: _Run) -> Iterator[float]:
    """One moment from each equal share of a run, so that a few rounds cover all of it."""
    require(left_alone.status == 0, "a command that was left alone failed")
    for number in range(stage.rounds):
        yield left_alone.seconds * (number + stage.chance.random()) / stage.rounds


def _import(stage: Stage, ledger: Ledger, interrupt_after: float) -> _Run:
    batch, file = Batch(stage.name(), _EVIDENCE), stage.scratch / "batch.jsonl"
    file.write_bytes(batch.lines())
    run = _run(["import", str(file), "--db", ledger.location], interrupt_after)
    is_accepted = "Accepted" in run.output or run.status == 0
    ledger.fates[batch] = Fate.ACKNOWLEDGED if is_accepted else Fate.UNKNOWN
    return run


def interrupt_imports(stage: Stage) -> Counter[str]:
    tally: Counter[str] = Counter()
    left_alone = _import(stage, stage.empty_store(), PATIENCE_SECONDS)
    for number, moment in enumerate(_moments(stage, left_alone)):
        if number % 4 == 0:
            ledger = stage.empty_store()
        tally[_import(stage, ledger, moment).outcome] += 1
        tally += ledger.check()
    return tally


def interrupt_upgrades(stage: Stage) -> Counter[str]:
    tally: Counter[str] = Counter()
    left_alone = _run(["upgrade", "--db", old_store(stage)], PATIENCE_SECONDS)
    for moment in _moments(stage, left_alone):
        outcome = _run(["upgrade", "--db", location := old_store(stage)], moment).outcome
        tally[f"{outcome}, {check_and_finish(location)}"] += 1
    return tally
