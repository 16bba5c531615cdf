"""How costs change from a small store to a large one, and what HTTP adds to a read.

uv run python -m benchmarks.growth [RECORDS ...]
"""

import http.client
import inspect
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import medians, timed
from graph_kb import Actor, KnowledgeBase

COMMAND = [sys.executable, "-c", "from graph_kb_api.cli import main; main()"]
# More records than this are imported in batches, which bounds the memory.
BATCH = 1_000_000
WITNESS = """query ($id: ID!) { claim(id: $id) { status epistemicState coherence
    support { independentCount citations(standing: [COUNTED]) { nodes { evidence { id } } } } } }"""


def run_in_own_process(*arguments):
    """Seconds of processor time, and the peak of memory in gigabytes."""
    process = subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`{arguments[0]}` failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def import_literature(size, db):
    records, file, runs = workloads.literature(size), db.with_suffix(".jsonl"), []
    for _ in range(0, size, BATCH):
        workloads.write(islice(records, BATCH), file)
        runs.append(run_in_own_process("import", file, "--db", db))
    seconds, memory = sum(each for each, _ in runs), max(each for _, each in runs)
    stored = db.stat().st_size / 1e6
    print(
        f"import of {size:,}: {seconds:.1f} s, {memory:.2f} GB, file {stored:,.0f} MB", flush=True
    )


def first_clusters(db):
    with KnowledgeBase(db) as kb:
        return timed(partial(kb.clusters, limit=50))[0]


def queue_page(kb):
    """The first release has no pages, and lists the whole queue."""
    paging = {"limit": 50} if "limit" in inspect.signature(kb.queue).parameters else {}
    return timed(partial(kb.queue, **paging))[0]


def small_operations(kb, topics):
    """Each takes the number of a round, and returns the seconds to be counted."""
    rng = random.Random(1)

    def any_claim():
        return f"c{rng.randrange(topics)}"

    def write(id):
        made = workloads.evidence(id, sources=["s0.0"])
        return timed(kb.add, [made, workloads.citation(id, any_claim())])[0]

    def clusters(_):
        return timed(partial(kb.clusters, limit=50))[0]

    def clusters_after_write(number):
        write(f"later{number}")
        return clusters(number)

    return {
        "one small write": lambda number: write(f"new{number}"),
        "one claim": lambda _: timed(kb.claim, any_claim())[0],
        "one claim, explained": lambda _: timed(kb.explain, any_claim())[0],
        "50 claims": lambda _: timed(partial(kb.claims, after=(0, any_claim()), limit=50))[0],
        "50 clusters": clusters,
        "50 clusters, after a write": clusters_after_write,
    }


def side_by_side(stores):
    """The stores take turns, so that a busy moment falls on both."""
    for db in stores.values():
        # The system may have dropped the older file from its cache, and not the newer.
        with db.open("rb") as file:
            while file.read(2**24):
                pass
    with ExitStack() as cleanup:
        opened = {size: cleanup.enter_context(KnowledgeBase(db)) for size, db in stores.items()}
        first = [list(map(first_clusters, stores.values())) for _ in range(3)]
        report("50 clusters, first after opening", medians(first))
        report(
            "50 of the queue", medians([list(map(queue_page, opened.values())) for _ in range(3)])
        )
        operations = [small_operations(kb, size // 25) for size, kb in opened.items()]
        for name in operations[0]:
            rounds = [[each[name](number) for each in operations] for number in range(300)]
            report(name, medians(rounds))


def report(name, seconds):
    times = ", ".join(f"{each * 1000:.2f} ms" for each in seconds)
    growth = f" ({seconds[-1] / seconds[0]:.2f}×)" if seconds[1:] else ""
    print(f"{name}: {times}{growth}", flush=True)


def over_http(db, topics):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    serve = [*COMMAND, "serve", "--db", db, "--port", str(port)]
    with KnowledgeBase(db) as kb:
        _, token = kb.create_token(Actor("benchmark", "service", "reader"))
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    with (
        subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        closing(http.client.HTTPConnection("127.0.0.1", port)) as client,
    ):

        def ask(query, **variables):
            body = json.dumps({"query": query, "variables": variables})
            client.request("POST", "/graphql", body, headers)
            if errors := json.load(client.getresponse()).get("errors"):
                raise SystemExit(errors)

        try:
            for _ in range(300):
                with suppress(ConnectionError):
                    client.connect()
                    break
                time.sleep(0.1)
            waited = partial(timed, clock=time.perf_counter)
            rounds = [
                (waited(ask, "{ revision }")[0], waited(partial(ask, WITNESS, id=f"c{n}"))[0])
                for n in range(min(topics, 500))
            ]
        finally:
            server.terminate()
    bare, full = medians(rounds)
    print(f"HTTP: {{ revision }} {bare * 1000:.2f} ms, claim and witness {full * 1000:.2f} ms")


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:] or (100_000, 1_000_000)))
    with tempfile.TemporaryDirectory() as folder:
        stores = {size: Path(folder, f"{size}.db") for size in sizes}
        for size, db in stores.items():
            import_literature(size, db)
        side_by_side(stores)
        over_http(stores[sizes[-1]], sizes[-1] // 25)
