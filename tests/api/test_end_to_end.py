"""A real client, over real sockets."""

import asyncio
import json
import re
import signal
import subprocess
import sys
import time
from contextlib import aclosing

import httpx
import pytest
from gql import Client, GraphQLRequest, gql
from gql.transport.exceptions import TransportQueryError
from gql.transport.httpx import HTTPXTransport
from gql.transport.websockets import WebsocketsTransport
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.api.support import bearer, listening, token_for
from tests.effort import slow
from tests.samples import add, cite, claim, evidence, sources

COMMAND = [sys.executable, "-c", "from graph_kb_api.cli import main; main()"]
WATCH = """subscription($after: Int, $claims: [ID!]) {
  verdictChanged(afterRevision: $after, claims: $claims) {
    revision { number } lastOfRevision before { status }
    after { id status reasons { status } } } }"""


def watching(address, token, script, **variables):
    """Run `script(next_event)` against an open subscription."""

    async def run():
        transport = WebsocketsTransport(f"ws://{address}/graphql", init_payload=bearer(token))
        request = GraphQLRequest(WATCH, variable_values=variables)
        async with (
            Client(transport=transport) as session,
            aclosing(session.subscribe(request)) as events,
        ):

            async def next_event():
                event = (await asyncio.wait_for(anext(events), 60))["verdictChanged"]
                before = event["before"] and event["before"]["status"]
                after = event["after"]
                return (
                    event["revision"]["number"],
                    after["id"],
                    before,
                    after["status"],
                    event["lastOfRevision"],
                )

            return await script(next_event)

    return asyncio.run(run())


def test_a_client_needs_nothing_but_the_schema(kb):
    add(kb, sources("a b"), claim(), evidence("x", "a"), evidence("y", "b"), cite("x"))
    headers = bearer(token_for(kb, "contributor"))
    with listening(kb) as address:
        transport = HTTPXTransport(
            f"http://{address}/graphql", headers=headers, trust_env=False, timeout=120
        )
        with Client(transport=transport, fetch_schema_from_transport=True) as session:
            written = session.execute(
                gql("""mutation { submit(batch: {citations: [
                  {evidence: "y", claim: "c", stance: SUPPORTS}]}) { __typename } }""")
            )
            read = session.execute(gql('{ claim(id: "c") { epistemicState } }'))
    assert written == {"submit": {"__typename": "BatchAccepted"}}
    assert read == {"claim": {"epistemicState": "CORROBORATED"}}


def test_a_subscription_sees_another_process_and_resumes(kb, location):
    add(kb, claim("c"), claim("d"))
    token = token_for(kb, "reader")
    challenge = 'mutation { challenge(claim: "d", reason: "No.") { __typename } }'

    async def follow(next_event):
        assert await next_event() == (1, "c", None, "CANDIDATE", False)
        assert await next_event() == (1, "d", None, "CANDIDATE", True)
        command = [*COMMAND, "query", challenge, "--db", location]
        await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
        return await next_event()

    with listening(kb) as address:
        assert watching(address, token, follow, after=0) == (2, "d", "CANDIDATE", "DISPUTED", True)
        kb.transition("d", "rejected", "Missed while away.")
        kb.transition("c", "active", "Missed while away.")
        assert watching(address, token, lambda take: take(), after=2)[:2] == (3, "d")
        assert watching(address, token, lambda take: take(), after=2, claims=["c"])[:2] == (4, "c")
        with pytest.raises(TransportQueryError, match="no revision 9"):
            watching(address, token, lambda take: take(), after=9)


@pytest.mark.parametrize("is_busy", [False, True])
def test_revoking_ends_an_open_subscription(kb, is_busy):
    add(kb, claim())
    token = token_for(kb, "reader")

    async def lose_access(next_event):
        await next_event()
        kb.revoke_token(kb.authenticate(token).id)
        if is_busy:
            add(kb, claim("unseen"))
        await next_event()

    with listening(kb) as address, pytest.raises(TransportQueryError, match="UNAUTHENTICATED"):
        watching(address, token, lose_access, after=0)


@pytest.mark.parametrize("workers", [1, *slow(2)])
def test_serve_answers_and_stops_cleanly(tmp_path, workers):
    db = tmp_path / "new.db"
    command = [*COMMAND, "serve", "--port", "0", "--db", db, "--workers", str(workers)]
    with subprocess.Popen(
        [*command, "--max-aliases", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address, _, header = (server.stderr.readline().strip() for _ in range(3))
            url, token = re.fullmatch(r"Serving (http://\S+/)\?token=(\S+)", address).groups()
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
                while not _answers(http):
                    assert server.poll() is None
                assert http.get("/").status_code == 401
                assert http.get(f"/?token={token}", follow_redirects=True).status_code == 200
                http.headers.update([header.split(": ")])
                for _ in range(6):
                    aliased = {"query": "{ a: revision }"}
                    answer = http.post("/graphql", json=aliased, headers={"Connection": "close"})
                    assert answer.json()["errors"][0]["extensions"]["limit"] == "max_aliases"
                assert 'errors_total{code="LIMIT_EXCEEDED"} 6.0' in http.get("/metrics").text
            assert _close_code_on_stopping(url, token, server) == 1012
        except BaseException:
            server.terminate()
            raise
        logged = [json.loads(line) for line in server.stderr]
    assert server.returncode == 0
    assert token not in str(logged)
    assert {line["level"] for line in logged} == {"info"}
    assert [path.name for path in tmp_path.iterdir()] == ["new.db"]


def test_the_demo_needs_no_token():
    with subprocess.Popen(
        [*COMMAND, "demo", "--port", "0"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as server:
        try:
            line = next(line for line in server.stderr if line.startswith(b"Serving"))
            with httpx.Client(base_url=line.split()[1].decode(), trust_env=False) as http:
                while not _answers(http):
                    assert server.poll() is None
                assert "local</bdi> · admin" in http.get("/", timeout=60).text
        finally:
            server.terminate()


def _close_code_on_stopping(url, token, server):
    address = url.replace("http", "ws", 1) + "graphql"
    with connect(address, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        socket.send(json.dumps({"type": "connection_init", "payload": bearer(token)}))
        socket.recv()
        socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": {"query": WATCH}}))
        socket.send(json.dumps({"type": "ping"}))
        assert json.loads(socket.recv()) == {"type": "pong"}
        server.send_signal(signal.SIGTERM)
        with pytest.raises(ConnectionClosed) as closed:
            socket.recv()
    return closed.value.rcvd.code


def _answers(http):
    try:
        return http.get("/ready").status_code == 200
    except httpx.TransportError:
        time.sleep(0.05)
        return False
