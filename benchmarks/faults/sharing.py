"""Two writers and a server on one store, while a client writes and reads over HTTP."""

import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpx

from benchmarks.faults.ledger import CITATIONS_PER_BATCH, SHARED_CLAIM, Batch, require
from benchmarks.faults.stores import Stage
from benchmarks.faults.writers import COMMAND, PATIENCE_SECONDS, Write, Writer, importing

NDJSON = {"content-type": "application/x-ndjson"}
_READ = f'{{ revision claim(id: "{SHARED_CLAIM}") {{ support {{ citationCount }} }} }}'


def client_of(url: str) -> httpx.Client:
    return httpx.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False)


@contextmanager
def serving(location: str) -> Iterator[tuple[str, int]]:
    """The URL and process id of `graph-kb serve`, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + PATIENCE_SECONDS
    command = [*COMMAND, "serve", "--port", str(port), "--db", location]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _is_up(url):
                require(server.poll() is None and time.monotonic() < deadline, "no server came up")
                time.sleep(0.1)
            yield url, server.pid
        finally:
            server.kill()


def _is_up(url: str) -> bool:
    with suppress(httpx.TransportError), client_of(url) as client:
        return client.get("/health").is_success
    return False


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
