"""Processes that write batch after batch, and say how each fared."""

import itertools
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self, TypeAlias

from benchmarks.faults.ledger import Batch, Fate, Ledger, require
from graph_kb import KnowledgeBase, StoreError

COMMAND = [sys.executable, "-m", "graph_kb_api"]
PATIENCE_SECONDS = 180

# Writes a batch, telling the stages that it goes through.
Write: TypeAlias = Callable[[Batch, Callable[[str], None]], None]

# A fork starts with the engine loaded, so a kill lands in a write and not in an import.
_PROCESSES = multiprocessing.get_context("fork")


@contextmanager
def importing(location: str, scratch: Path) -> Iterator[Write]:
    def write(batch: Batch, tell: Callable[[str], None]) -> None:
        file.write_bytes(batch.lines())
        kb.import_files(file, progress=lambda stage, *_: tell(stage))

    file = scratch / f"batch-{os.getpid()}.jsonl"
    with KnowledgeBase(location) as kb:
        yield write


class Writer:
    """Writes until it is killed, or has tried `batches`. Leaving the block kills it."""

    def __init__(
        self,
        ledger: Ledger,
        name: str,
        way: AbstractContextManager[Write],
        batches: int | None = None,
        pause: float = 0,
    ) -> None:
        self.stage, self.acknowledged, self.errors = "Opening", 0, list[str]()
        self._ledger = ledger
        self._news, sender = _PROCESSES.Pipe(duplex=False)

        def work() -> None:
            try:
                with way as write:
                    for number in itertools.islice(itertools.count(), batches):
                        _attempt(write, Batch(f"{name}.{number}"), sender.send)
                        time.sleep(pause)
            except StoreError as error:
                sender.send(("error", str(error)))

        self._process = _PROCESSES.Process(target=work, daemon=True)
        self._process.start()
        sender.close()

    def listen(self, until: Callable[[], object] = lambda: False) -> None:
        """Copy the writer's reports into the ledger, until a condition holds or it ends."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not until():
            has_news = time.monotonic() < deadline and self._news.poll(PATIENCE_SECONDS)
            require(has_news, f"a writer is stuck at {self.stage}: {self.errors[-1:]}")
            try:
                kind, value = self._news.recv()
            except (EOFError, OSError):
                self._process.join()
                status = self._process.exitcode
                require(status in (0, -signal.SIGKILL), f"a writer crashed with status {status}")
                return
            if kind == "stage":
                self.stage = value
            elif kind == "error":
                self.errors.append(value)
            else:
                self._ledger.fates[value] = kind
                self.acknowledged += kind is Fate.ACKNOWLEDGED
                self.stage = "Reading" if kind is Fate.UNKNOWN else "Idle"

    def catch_up(self) -> None:
        self.listen(lambda: self._process.is_alive() and not self._news.poll())

    def await_more(self, batches: int) -> None:
        self.catch_up()
        goal = self.acknowledged + batches
        self.listen(lambda: self.acknowledged >= goal)
        require(self.acknowledged >= goal, f"a writer gave up: {self.errors[-1:]}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self.listen()
        self._news.close()


def _attempt(write: Write, batch: Batch, send: Callable[[object], None]) -> None:
    send((Fate.UNKNOWN, batch))
    try:
        write(batch, lambda stage: send(("stage", stage)))
    except StoreError as error:
        # Any other failure is held to mean that nothing was written.
        if "whole or not at all" not in str(error):
            send((Fate.FAILED, batch))
        send(("error", str(error)))
    else:
        send((Fate.ACKNOWLEDGED, batch))
