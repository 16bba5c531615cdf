"""How costs change from 100,000 records to 1,000,000, and what HTTP adds to a read.

uv run python -m benchmarks.growth [SMALL LARGE]
"""

import http.client
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import median_seconds, timed
from graph_kb import KnowledgeBase

COMMAND = [sys.executable, "-c", "from graph_kb_api.cli import main; main()"]
WITNESS = """query ($id: ID!) { claim(id: $id) { status epistemicState coherence
    support { independentCount citations(standing: [COUNTED]) { nodes { evidence { id } } } } } }"""


def import_in_own_process(file, db):
    """Seconds, and the peak of memory in gigabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, "import", file, "--db", db], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The import failed.")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def small_operations(db, topics):
    rng = random.Random(1)
    claims = [f"c{rng.randrange(topics)}" for _ in range(400)]
    with KnowledgeBase(db) as kb:

        def write(number):
            new = f"new{number}"
            made = workloads.evidence(new, sources=["s0.0"])
            kb.add([made, workloads.citation(new, claims[number])])

        def clusters(_):
            return kb.clusters(limit=50)

        def clusters_after_write(number):
            write(number)
            return timed(clusters, number)[0]

        return {
            "one small write": median_seconds(write, range(200)),
            "one claim": median_seconds(kb.claim, claims),
            "one claim, explained": median_seconds(kb.explain, claims),
            "a page of 50 claims": median_seconds(
                lambda id: kb.claims(after=(0, id), limit=50), claims
            ),
            "a page of 50 clusters, first in the process": timed(clusters, 0)[0],
            "a page of 50 clusters": median_seconds(clusters, range(200)),
            "a page of 50 clusters, after a write": statistics.median(
                map(clusters_after_write, range(200, 400))
            ),
        }


def over_http(db, topics):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    serve = [*COMMAND, "serve", "--db", db, "--port", str(port)]
    with (
        subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        closing(http.client.HTTPConnection("127.0.0.1", port)) as client,
    ):

        def ask(query, **variables):
            body = json.dumps({"query": query, "variables": variables})
            client.request("POST", "/graphql", body, {"Content-Type": "application/json"})
            if errors := json.load(client.getresponse()).get("errors"):
                raise SystemExit(errors)

        try:
            for _ in range(300):
                with suppress(ConnectionError):
                    client.connect()
                    break
                time.sleep(0.1)
            rounds = [
                (timed(ask, "{ revision }")[0], timed(partial(ask, WITNESS, id=f"c{n}"))[0])
                for n in range(min(topics, 500))
            ]
        finally:
            server.terminate()
    bare, full = map(statistics.median, zip(*rounds, strict=True))
    print(f"HTTP: {{ revision }} {bare * 1000:.2f} ms, claim and witness {full * 1000:.2f} ms")


if __name__ == "__main__":
    for records in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            file = workloads.write(workloads.literature(records), Path(folder, "records.jsonl"))
            db = Path(folder, "kb.db")
            seconds, memory = import_in_own_process(file, db)
            size = db.stat().st_size / 1e6
            print(
                f"{records:,} records: import {seconds:.1f} s, {memory:.2f} GB, file {size:,.0f} MB"
            )
            for name, taken in small_operations(db, records // 25).items():
                print(f"{name}: {taken * 1000:.2f} ms", flush=True)
            over_http(db, records // 25)
