"""Two writers and a server on one store, while a client writes and reads over HTTP."""

import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx

from benchmarks.faults.ledger import CITATIONS_PER_BATCH, SHARED_CLAIM, Batch, require
from benchmarks.faults.stores import Stage
from benchmarks.faults.writers import COMMAND, PATIENCE_SECONDS, Write, Writer, importing

NDJSON = {"content-type": "application/x-ndjson"}
_READ = f'{{ revision claim(id: "{SHARED_CLAIM}") {{ support {{ citationCount }} }} }}'


def client_of(url: str) -> httpx.Client:
    base, _, token = url.partition("?token=")
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=base, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)


@contextmanager
def serving(location: str) -> Iterator[tuple[str, int]]:
    """The printed address and the process id of `graph-kb serve`, on loopback."""
    deadline, command = time.monotonic() + PATIENCE_SECONDS, [*COMMAND, "serve", "--port", "0"]
    with (
        NamedTemporaryFile() as log,
        subprocess.Popen([*command, "--db", location], stdout=log, stderr=log) as server,
    ):
        try:
            while not (url := _ready_address(Path(log.name))):
                require(server.poll() is None and time.monotonic() < deadline, "no server came up")
                time.sleep(0.1)
            yield url, server.pid
        finally:
            server.kill()


def _ready_address(log: Path) -> str | None:
    if printed := re.search(r"Serving (\S+)\n", log.read_text()):
        with suppress(httpx.TransportError), client_of(printed[1]) as client:
            return printed[1] if client.get("/health").is_success else None
    return None


@contextmanager
def _posting(url: str) -> Iterator[Write]:
    def write(batch: Batch, tell: object) -> None:
        client.post("/import", content=batch.lines(), headers=NDJSON).raise_for_status()

    with client_of(url) as client:
        yield write


def share_a_store(stage: Stage) -> Counter[str]:
    """Each writer has `rounds` batches. Every read must show a whole number of them."""
    ledger, reads, newest = stage.empty_store(), 0, 0
    with serving(ledger.location) as (url, _), ExitStack() as running:
        ways = [*(importing(ledger.location, stage.scratch) for _ in range(2)), _posting(url)]
        writers = [
            running.enter_context(Writer(ledger, stage.name(), w, stage.rounds)) for w in ways
        ]
        client = running.enter_context(client_of(url))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (acknowledged := sum(w.acknowledged for w in writers)) < len(ways) * stage.rounds:
            answer = client.post("/graphql", json={"query": _READ}).json()
            require("errors" not in answer, f"a read failed: {answer}")
            revision, claim = answer["data"]["revision"], answer["data"]["claim"]
            citations = claim["support"]["citationCount"] if claim else 0
            require(citations == CITATIONS_PER_BATCH * revision, f"a read was torn: {answer}")
            require(revision >= max(newest, acknowledged), f"a read was behind: {answer}")
            if revision > newest:
                deadline = time.monotonic() + PATIENCE_SECONDS
            require(time.monotonic() < deadline, "the writers are stuck")
            reads, newest = reads + 1, revision
            for writer in writers:
                writer.catch_up()
                require(not writer.errors, f"a write failed: {writer.errors}")
    return ledger.check() + Counter(acknowledged=acknowledged, reads=reads)
