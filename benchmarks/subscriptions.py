"""What 1 and 200 subscriptions cost a server: while idle, and for a write that changes 10 claims.

    uv run python -m benchmarks.subscriptions

It needs Linux, where it reads the server's processor time from /proc.
"""

import asyncio
import json
import os
import statistics
import time
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import websockets

from benchmarks import workloads
from benchmarks.load import server
from graph_kb import Actor, KnowledgeBase

CLAIMS = [f"c{n}" for n in range(10)]
IDLE_SECONDS = 10
QUERY = "subscription { verdictChanged { changed after { id support { independentCount } } } }"


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def subscribe(stack, port, token):
    url = f"ws://127.0.0.1:{port}/graphql"
    connection = websockets.connect(url, subprotocols=["graphql-transport-ws"], proxy=None)
    socket = await stack.enter_async_context(connection)
    sign_in = {"Authorization": f"Bearer {token}"}
    await socket.send(json.dumps({"type": "connection_init", "payload": sign_in}))
    await socket.recv()
    await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": {"query": QUERY}}))
    return socket


async def receive_events(socket):
    for _ in CLAIMS:
        if (message := json.loads(await socket.recv()))["type"] != "next":
            raise SystemExit(message)


async def measure(kb, port, pid, token, count):
    async with AsyncExitStack() as stack:
        sockets = [await subscribe(stack, port, token) for _ in range(count)]
        await asyncio.sleep(3)
        before = processor_seconds(pid)
        await asyncio.sleep(IDLE_SECONDS)
        idle, waits, before = processor_seconds(pid) - before, [], processor_seconds(pid)
        for number in range(5):
            made = workloads.evidence(f"e{count}.{number}", sources=["lab"])
            kb.add([made, *(workloads.citation(made["id"], claim) for claim in CLAIMS)])
            start = time.perf_counter()
            await asyncio.gather(*map(receive_events, sockets))
            waits.append(time.perf_counter() - start)
        spent = (processor_seconds(pid) - before) / len(waits)
    print(
        f"{count} subscribed: idle {idle / IDLE_SECONDS:.1%} of a core; a write reaches all in "
        f"{statistics.median(waits):.2f} s, with {spent:.2f} s of processor time"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder, KnowledgeBase(db := f"{folder}/kb.db") as kb:
        kb.add([workloads.source("lab"), *map(workloads.claim, CLAIMS)])
        _, token = kb.create_token(Actor("benchmark", "service", "reader"))
        with server(db, Path(folder, "server.log")) as (port, pid):
            for count in (1, 200):
                asyncio.run(measure(kb, port, pid, token, count))
