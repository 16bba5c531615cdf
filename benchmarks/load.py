"""Readers and writers at once, through two server processes. Exits 1 on any fault.

    uv run python -m benchmarks.load [--db URL-OF-AN-EMPTY-STORE] [--seconds 60]

Each write adds one piece of evidence and cites it for both claims of a pair. So in any one
revision the two claims have equal counts, and there is one piece of evidence for each revision
after the first.

On Linux it also gives the processor time that a request takes in the clients, in the servers, and
in the process that --db-pid names, such as Neo4j's. For that of a read or a write alone, set
--writers or --readers to 0.
"""

import argparse
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from graph_kb import Actor, KnowledgeBase

PAIRS = 200
READ = """query($a: ID!, $b: ID!) {
  revision
  allEvidence(first: 0) { totalCount }
  a: claim(id: $a) { ...counts }
  b: claim(id: $b) { ...counts }
}
fragment counts on Claim {
  revision
  support { independentCount citations(first: 5) { totalCount nodes { standing evidence { id } } } }
}"""
WRITE = """mutation($batch: BatchInput!) {
  submit(batch: $batch) { ... on WriteReport { accepted revision } }
}"""


class FaultError(Exception):
    pass


def ask(connection, token, query, **variables):
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
    body = json.dumps({"query": query, "variables": variables})
    connection.request("POST", "/graphql", body, headers)
    answer = json.load(connection.getresponse())
    if "errors" in answer:
        raise FaultError(f"error: {answer['errors'][0]['extensions']['code']}")
    return answer["data"]


def read(connection, token, pair, _):
    data = ask(connection, token, READ, a=f"a{pair}", b=f"b{pair}")
    support = data["a"]["support"]
    if not (
        data["a"] == data["b"]
        and data["a"]["revision"] == data["revision"] == data["allEvidence"]["totalCount"] + 1
        and support["independentCount"] == support["citations"]["totalCount"]
    ):
        raise FaultError("torn read")
    return data["revision"]


def write(connection, token, pair, name):
    cited = {"evidence": f"e{name}", "stance": "SUPPORTS"}
    batch = {
        "sources": [{"id": f"s{name}"}],
        "evidence": [{"id": f"e{name}", "text": f"Reading {name}", "sources": [f"s{name}"]}],
        "citations": [{**cited, "claim": f"{twin}{pair}"} for twin in "ab"],
    }
    report = ask(connection, token, WRITE, batch=batch)["submit"]
    if not report["accepted"]:
        raise FaultError("refused write")
    return report["revision"]


def client(number, act, ports, token, end, name):
    """Takes turns between the servers. Returns each request's seconds, and the faults."""
    chance, times, faults, newest = random.Random(number), [], Counter(), 0
    turns = itertools.count()
    while (start := time.monotonic()) < end:
        turn = next(turns)
        port = ports[(number + turn) % len(ports)]
        try:
            with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
                revision = act(connection, token, chance.randrange(PAIRS), f"{name}{number}-{turn}")
            if revision < newest:
                raise FaultError("revision went back")
            newest = revision
            times.append(time.monotonic() - start)
        except (FaultError, OSError, HTTPException, ValueError) as fault:
            faults[str(fault)] += 1
    return times, faults


@contextmanager
def server(db, log):
    command = [sys.executable, "-c", "from graph_kb_api.cli import main; main()", "serve"]
    options = ["--port", "0", "--log-level", "warning", "--writes-per-minute", "1000000"]
    with (
        log.open("w") as errors,
        subprocess.Popen([*command, *options, "--db", db], stderr=errors) as process,
    ):
        try:
            while not (port := ready_port(log)):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield port, process.pid
        finally:
            process.terminate()
    print(log.read_text().partition("\n")[2], end="", file=sys.stderr)


def ready_port(log):
    if found := re.search(r"Serving http://127.0.0.1:(\d+)/", log.read_text()):
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", int(found[1]))) as connection:
            connection.request("GET", "/ready")
            return connection.getresponse().status == 200 and int(found[1])
    return None


def processor_seconds(pids):
    """The user and system time of these processes, or 0 where there is no /proc."""
    files = (Path(f"/proc/{pid}/stat") for pid in pids)
    fields = (file.read_text().rpartition(")")[2].split() for file in files if file.exists())
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def run_clients(acts, ports, token, seconds, name):
    """Returns the seconds of each request, by kind, and the faults."""
    end = time.monotonic() + seconds
    with ThreadPoolExecutor(len(acts)) as pool:
        runs = [pool.submit(client, n, act, ports, token, end, name) for n, act in enumerate(acts)]
    times, faults = defaultdict(list), Counter()
    for act, run in zip(acts, runs, strict=True):
        times[act.__name__] += run.result()[0]
        faults += run.result()[1]
    return times, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--db", help="an empty store; by default, a temporary SQLite file")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--readers", type=int, default=32)
    parser.add_argument("--writers", type=int, default=4)
    parser.add_argument("--db-pid", type=int, help="the id of the database's process")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        db = options.db or str(folder / "load.db")
        kb = stack.enter_context(KnowledgeBase(db))
        if kb.revision or kb.has_tokens():
            parser.error("the store is in use, and this would write to it; name an empty one")
        ids = (f"{twin}{pair}" for pair in range(PAIRS) for twin in "ab")
        kb.add([{"type": "claim", "id": id, "text": f"Gauge {id} is steady."} for id in ids])
        _, token = kb.create_token(Actor("load", "service", "contributor"))
        servers = (stack.enter_context(server(db, folder / f"{n}.log")) for n in range(2))
        ports, pids = zip(*servers, strict=True)
        # The servers load their code, and the database plans its statements.
        first, faults = run_clients([read, write] * 2, ports, token, options.seconds / 6, "w")
        processes = {"clients": [os.getpid()], "servers": pids, "database": [options.db_pid]}
        before = {name: processor_seconds(each) for name, each in processes.items()}
        acts, start = [read] * options.readers + [write] * options.writers, time.monotonic()
        times, more_faults = run_clients(acts, ports, token, options.seconds, "")
        elapsed, faults = time.monotonic() - start, faults + more_faults
        spent = {name: processor_seconds(each) - before[name] for name, each in processes.items()}
        if kb.revision != 1 + len(first["write"]) + len(times["write"]):
            faults["revisions differ from the writes answered"] += 1
        sound = kb.verify().sound
        print(kb.describe_store()["store"])
    for name, each in times.items():
        if len(each) > 1:
            cuts = statistics.quantiles(each, n=100, method="inclusive")
            spread = f"median {cuts[49] * 1000:,.0f} ms, 99th percentile {cuts[98] * 1000:,.0f} ms"
            print(f"{len(each):,} {name}s, {len(each) / elapsed:,.1f} a second, {spread}")
    if requests := sum(map(len, times.values())):
        shares = (f"{name} {1000 * each / requests:.1f} ms" for name, each in spent.items() if each)
        print(f"processor time a request: {', '.join(shares)}")
    print(f"faults: {dict(faults) or 'none'}; verify: {'sound' if sound else 'FAILED'}")
    sys.exit(bool(faults) or not sound)


if __name__ == "__main__":
    main()
