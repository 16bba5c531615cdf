"""Work stops when nobody waits for it, and a write is safe to try again."""

import asyncio
import json
import socket
import threading
import time
from contextlib import aclosing, contextmanager

import pytest

from graph_kb import KnowledgeBase, Snapshot
from graph_kb.control.cancellation import WorkStoppedError
from graph_kb_api.graphql.operations.subscription import poller_of
from graph_kb_api.graphql.runtime.context import Context
from graph_kb_api.graphql.runtime.execution import stream
from graph_kb_api.graphql.runtime.sharing import shared
from graph_kb_api.shared.access import Caller, Gate
from graph_kb_api.shared.settings import Settings
from tests.api.support import Api, bearer, listening, token_for
from tests.samples import add, claim, sources

CHALLENGE = 'mutation { challenge(claim: "c", reason: "Doubtful") { __typename } }'


@pytest.fixture
def endless_queue(scratch, monkeypatch):
    """Makes the queue read the store until it is stopped."""
    begun, stopped = threading.Event(), threading.Event()

    def queue(*_, **__):
        begun.set()
        try:
            for _ in range(3000):
                scratch.count("claim")
                time.sleep(0.01)
        except WorkStoppedError:
            stopped.set()
            raise

    monkeypatch.setattr(Snapshot, "queue", queue)
    return begun, stopped


@contextmanager
def sent(address, request, body=""):
    """A request whose client leaves at the end of the block."""
    host, port = address.split(":")
    head = f"Host: {address}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(f"{request} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        yield


@pytest.mark.parametrize("path", ["/queue", "/graphql"])
def test_work_stops_at_the_time_limit(scratch, endless_queue, path):
    api = Api(scratch, request_seconds=1)
    answer = api.http.get(path) if path == "/queue" else api.post("{ queue { totalCount } }")
    assert "took over 1 seconds" in answer.text
    assert endless_queue[1].wait(20)


def test_work_stops_when_its_client_leaves(scratch, endless_queue):
    begun, stopped = endless_queue
    with listening(scratch) as address:
        with sent(address, "GET /queue"):
            assert begun.wait(20)
        assert stopped.wait(20)


def test_a_write_that_gets_no_turn_is_told_to_try_again(scratch):
    add(scratch, claim())
    api = Api(scratch, lock_seconds=0.2)
    with scratch._store.write():
        for answer in (api.post(CHALLENGE), api.send(sources("s"))):
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "5")
            assert "nothing was written" in answer.text
        assert api.send(sources("s"), options="?dry_run=true").status_code == 200
    assert scratch.revision == 1


def test_a_write_whose_client_has_left_is_not_committed(scratch, monkeypatch):
    add(scratch, claim())
    begun, ended, challenge = threading.Event(), threading.Event(), KnowledgeBase.challenge

    def watched(*arguments, **options):
        begun.set()
        with pytest.raises(WorkStoppedError):
            challenge(*arguments, **options)
        ended.set()
        raise WorkStoppedError

    monkeypatch.setattr(KnowledgeBase, "challenge", watched)
    with listening(scratch) as address, scratch._store.write():
        with sent(address, "POST /graphql", json.dumps({"query": CHALLENGE})):
            assert begun.wait(20)
        assert ended.wait(15)
    assert scratch.revision == 1


def test_an_idempotency_key_makes_a_retry_write_nothing(kb):
    add(kb, claim())
    one, other = (token_for(kb, name=name) for name in ("one", "other"))
    for token, key, stored in ((one, "a", 1), (one, "a", 1), (one, "b", 2), (other, "a", 3)):
        headers = {"Idempotency-Key": key, **bearer(token)}
        answer = Api(kb).http.post("/graphql", json={"query": CHALLENGE}, headers=headers)
        assert ("errors" in answer.json(), kb.count("challenge")) == (False, stored)


def test_idle_subscriptions_share_one_poll(scratch, monkeypatch):
    polls = []
    monkeypatch.setattr(KnowledgeBase, "tokens", lambda _: polls.append(1) or [])

    async def wait_together():
        waits = (poller_of(scratch, 0).changed_from(None) for _ in range(200))
        return await asyncio.gather(*waits)

    assert (len(set(asyncio.run(wait_together()))), len(polls)) == (1, 1)


def test_one_write_is_read_and_resolved_once_for_many_subscriptions(scratch, monkeypatch):
    reads, changes_after = [], Snapshot.changes_after
    monkeypatch.setattr(Snapshot, "changes_after", lambda *a: reads.append(1) or changes_after(*a))
    settings, query = (
        Settings(poll_seconds=0.01),
        "subscription { verdictChanged { after { %s } } }",
    )
    gate = Gate(scratch, settings)

    async def first_event(field):
        context = Context(scratch, gate, settings, Caller(None))
        async with aclosing(stream(context, query % field, None, None)) as results:
            return await anext(results)

    async def write_under_subscriptions():
        events = asyncio.gather(*map(first_event, ["id", "text"] * 20))
        while poller_of(scratch, 0)._waiting < 40:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.2)
        add(scratch, claim("new", "It rose."))
        return await events

    results = asyncio.run(write_under_subscriptions())
    answers = [result.data["verdictChanged"]["after"] for result in results]
    assert answers == [{"id": "new"}, {"text": "It rose."}] * 20
    # A subscription that was between two polls at the write may come too late to join.
    assert len(reads) < 10 > len(set(map(id, results)))


def test_shared_work_ends_with_its_last_caller():
    async def leave_one_by_one():
        work = asyncio.get_running_loop().create_future()

        async def wait():
            await work

        ended = []
        for caller in [asyncio.create_task(shared("key", wait)) for _ in range(2)]:
            await asyncio.sleep(0.01)
            caller.cancel()
            await asyncio.wait([caller])
            ended.append(work.cancelled())
        return ended

    assert asyncio.run(leave_one_by_one()) == [False, True]
