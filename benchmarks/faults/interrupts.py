"""Ctrl-C, at any moment of `graph-kb import`."""

import signal
import subprocess
import threading
import time
from collections import Counter

from benchmarks.faults.ledger import Batch, Fate, Ledger, require
from benchmarks.faults.stores import Stage
from benchmarks.faults.writers import COMMAND, PATIENCE_SECONDS

_EVIDENCE = 2_000
# More than a pipe holds: once this much is written, the command is reading, and has started up.
_HEAD_BYTES = 2**17


def _import(ledger: Ledger, batch: Batch, interrupt_after: float) -> tuple[int, float]:
    """Its exit status, and the seconds from its first read to its end."""
    lines = batch.lines()
    with subprocess.Popen(
        [*COMMAND, "import", "-", "--db", ledger.location],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # A job in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert command.stdin
        command.stdin.write(lines[:_HEAD_BYTES])
        start = time.monotonic()
        timer = threading.Timer(interrupt_after, command.send_signal, [signal.SIGINT])
        timer.start()
        try:
            output = command.communicate(lines[_HEAD_BYTES:], PATIENCE_SECONDS)[0].decode()
        finally:
            timer.cancel()
            timer.join()
            command.kill()
    status = command.returncode
    # Once the command has answered, Ctrl-C reaches only Python's own shutdown.
    is_accepted = "Accepted" in output
    require(is_accepted or "Traceback" not in output, f"Ctrl-C printed: {output[-1500:]}")
    require(is_accepted or status in (130, -signal.SIGINT), f"Ctrl-C gave {status}: {output}")
    ledger.fates[batch] = Fate.ACKNOWLEDGED if is_accepted else Fate.UNKNOWN
    return status, time.monotonic() - start


def interrupt_imports(stage: Stage) -> Counter[str]:
    tally: Counter[str] = Counter()
    status, usual = _import(stage.empty_store(), Batch("usual", _EVIDENCE), PATIENCE_SECONDS)
    require(status == 0, "an import that was left alone failed")
    for number in range(stage.rounds):
        if number % 4 == 0:
            ledger = stage.empty_store()
        # One moment from each equal share of the import, so that a few rounds cover all of it.
        moment = usual * (number + stage.chance.random()) / stage.rounds
        status, _ = _import(ledger, Batch(stage.name(), _EVIDENCE), moment)
        tally["interrupted" if status else "finished first"] += 1
        tally += ledger.check()
    return tally
