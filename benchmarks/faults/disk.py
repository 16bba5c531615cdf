"""The disk under a SQLite store fills up."""

import resource
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.faults.ledger import Batch, Fate, Ledger, require
from benchmarks.faults.stores import Stage
from benchmarks.faults.writers import COMMAND, Write, Writer, importing

_DISK_BYTES = 32 * 2**20
_MOST_ROOM = 600_000
_BATCHES = 25


@contextmanager
def _small_disk(scratch: Path) -> Iterator[tuple[Path, bool]]:
    """A folder, and whether it is a small disk of its own, which takes the right to mount."""
    folder = Path(mkdtemp(dir=scratch))
    mount = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_BYTES}", "tmpfs", str(folder)]
    can_try = shutil.which("mount") is not None
    is_mounted = can_try and subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield folder, is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", folder], check=True)


def _limit_files(size: int | None) -> None:
    if size is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@contextmanager
def _cramped(location: str, scratch: Path, limit: int | None) -> Iterator[Write]:
    _limit_files(limit)
    with importing(location, scratch) as write:
        yield write


def fill_disk(stage: Stage) -> Counter[str]:
    tally: Counter[str] = Counter()
    for number in range(stage.rounds):
        with _small_disk(stage.scratch) as (folder, is_mounted):
            ledger = Ledger(str(folder / "kb.db"))
            # Every other store is created on the full disk.
            _write_freely(stage, ledger, 3 * (number % 2))
            room, filler = int(_MOST_ROOM * stage.chance.random() ** 2), folder / "filler"
            filler.write_bytes(bytes(shutil.disk_usage(folder).free - room if is_mounted else 0))
            # The limit holds for the writer's file of records too.
            limit = None if is_mounted else max(room, 2**15)
            way = _cramped(ledger.location, stage.scratch, limit)
            with Writer(ledger, stage.name(), way, _BATCHES) as writer:
                writer.listen()
            require(writer.errors, "the disk never filled")
            require(all("space" in e for e in writer.errors), f"unclear error: {writer.errors}")
            _import_too_much(ledger, Batch(stage.name(), 10_000), limit)
            filler.unlink()
            tally += ledger.check()
            _write_freely(stage, ledger, 1)
            tally += ledger.check()
        tally.update(acknowledged=writer.acknowledged, failed=len(writer.errors) + 1)
        tally["on a full tmpfs" if is_mounted else "at a file size limit"] += 1
    return tally


def _write_freely(stage: Stage, ledger: Ledger, batches: int) -> None:
    if batches:
        way = importing(ledger.location, stage.scratch)
        with Writer(ledger, stage.name(), way, batches) as writer:
            writer.listen()
        require(writer.acknowledged == batches, f"a write with room failed: {writer.errors}")


def _import_too_much(ledger: Ledger, batch: Batch, limit: int | None) -> None:
    command = subprocess.run(
        [*COMMAND, "import", "-", "--db", ledger.location],
        input=batch.lines(),
        capture_output=True,
        preexec_fn=lambda: _limit_files(limit),
    )
    said = command.stderr.decode()
    require(command.returncode == 3 and "space" in said, f"exit {command.returncode}: {said}")
    ledger.fates[batch] = Fate.FAILED
