"""Signing in, revocation and forms, on a real server with two worker processes over Neo4j."""

import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest
from websockets.sync.client import connect

from graph_kb import Actor, KnowledgeBase
from tests.api.support import bearer
from tests.api.test_end_to_end import COMMAND, WATCH
from tests.explorer.reader import Page
from tests.explorer.test_sending_forms import CHALLENGE, filled
from tests.samples import add, claim

FIRST, SECOND = BOTH = (0, 1)


class Server:
    """One browser's view of a server, in which the test chooses the worker for each request."""

    def __init__(self, process, url, run_token):
        self.url, self.run_token, self.cookies = url, run_token, httpx.Cookies().jar
        self.workers = []
        while len(self.workers) < 2:
            assert process.poll() is None
            time.sleep(0.05)
            self.workers = list(filter(_listens, psutil.Process(process.pid).children()))

    @contextmanager
    def only(self, worker):
        """Pause the other worker, so that this one accepts the next connection."""
        other = self.workers[1 - worker]
        other.suspend()
        try:
            while other.status() != psutil.STATUS_STOPPED:
                time.sleep(0.001)
            yield
        finally:
            other.resume()

    @contextmanager
    def client(self, worker):
        """A client whose connection this worker holds, as each response checks."""

        def check(response):
            own_end = response.extensions["network_stream"].get_extra_info("client_addr")
            assert own_end in [each.raddr for each in self.workers[worker].net_connections()]

        options = {
            "base_url": self.url,
            "cookies": self.cookies,
            "event_hooks": {"response": [check]},
        }
        with httpx.Client(**options, trust_env=False, timeout=120) as http:
            with self.only(worker):
                http.get("/health")
            yield http

    def request(self, worker, method, path, **options):
        with self.client(worker) as http:
            return Page(http.request(method, path, follow_redirects=True, **options))

    def get(self, worker, path):
        return self.request(worker, "GET", path)

    def send(self, worker, form):
        return self.request(worker, "POST", form[0], data=form[1])

    def send_to_both_at_once(self, form):
        def send(http):
            return Page(http.post(form[0], data=form[1], follow_redirects=True))

        with ExitStack() as stack, ThreadPoolExecutor(2) as pool:
            return list(pool.map(send, [stack.enter_context(self.client(each)) for each in BOTH]))

    def sign_in(self, secret):
        return self.send(SECOND, filled(self.get(FIRST, "/sign-in"), token=secret))

    def statuses(self, token=None):
        """What each worker answers to the browser, or to a program with this token."""
        if token is None:
            return [self.get(each, "/queue").status for each in BOTH]
        query = {"json": {"query": "{ revision }"}, "headers": bearer(token)}
        return [self.request(each, "POST", "/graphql", **query).status for each in BOTH]


def _listens(process):
    return any(each.status == psutil.CONN_LISTEN for each in process.net_connections())


@pytest.fixture
def kb(neo4j_location):
    with KnowledgeBase(neo4j_location) as opened:
        add(opened, claim())
        yield opened


@pytest.fixture
def server(kb, neo4j_location):
    options = ["--db", neo4j_location, "--port", "0", "--workers", "2", "--log-level", "warning"]
    with subprocess.Popen(
        [*COMMAND, "serve", *options], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            greeting = [process.stderr.readline() for _ in range(3)]
            yield Server(process, *re.match(r"Serving (\S+)/\?token=(\S+)", greeting[0]).groups())
        finally:
            process.terminate()
        assert process.stderr.read() == ""


def subscribe(socket, token):
    socket.send(json.dumps({"type": "connection_init", "payload": bearer(token)}))
    assert json.loads(socket.recv(120)) == {"type": "connection_ack"}
    payload = {"query": WATCH, "variables": {"after": 0}}
    socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
    assert '"CANDIDATE"' in socket.recv(120)


def test_signing_in_and_out_and_revoking_hold_on_both_workers(kb, server):
    assert server.statuses() == [401, 401]
    server.get(FIRST, f"/?token={server.run_token}")
    assert server.statuses() == server.statuses(server.run_token) == [200, 200]

    # The first stored token ends the one that the server printed.
    token, secret = kb.create_token(Actor("Mo"))
    assert server.statuses(server.run_token) == server.statuses() == [401, 401]
    assert server.sign_in("mistyped").status == 401
    page = server.sign_in(secret)
    assert all("Mo" in server.get(each, "/").text(".account") for each in BOTH)
    server.send(FIRST, filled(page, "form[action='/sign-out']"))
    assert server.statuses() == [401, 401]

    server.sign_in(secret)
    assert server.statuses() == server.statuses(secret) == [200, 200]
    address = server.url.replace("http", "ws", 1) + "/graphql"
    with ExitStack() as stack:
        sockets = []
        for worker in BOTH:
            with server.only(worker):
                opening = connect(address, subprotocols=["graphql-transport-ws"], proxy=None)
                sockets.append(stack.enter_context(opening))
            subscribe(sockets[-1], secret)
        kb.revoke_token(token.id)
        assert all("UNAUTHENTICATED" in socket.recv(120) for socket in sockets)
    assert server.statuses(secret) == [401, 401]
    for worker in BOTH:
        # A refusal takes the cookie away, so each worker is shown a fresh one.
        token, secret = kb.create_token(Actor("Mo"))
        assert server.sign_in(secret).status == 200
        kb.revoke_token(token.id)
        assert "unknown or revoked" in server.get(worker, "/").text()


def test_a_form_writes_once_whichever_workers_it_reaches(kb, server):
    token, secret = kb.create_token(Actor("Mo"))
    server.sign_in(secret)

    def challenge_form():
        page = server.get(FIRST, "/claim?id=c")
        return filled(page, "form:has([value=challenge])", reason="Too few.")

    def notices(pages):
        return {page.text(".notice") for page in pages}

    form = challenge_form()
    first = server.send(FIRST, form)
    add(kb, claim("d"))
    assert notices([first, server.send(SECOND, form)]) == {"Recorded as revision 2."}
    assert notices(server.send_to_both_at_once(challenge_form())) == {"Recorded as revision 4."}

    form = filled(server.get(FIRST, "/console"), query=CHALLENGE)
    answers = [server.send(each, form).response for each in BOTH]
    assert [each.headers.get("X-Repeated") for each in answers] == [None, "true"]
    assert kb.revision == 5

    form = challenge_form()
    kb.revoke_token(token.id)
    asked = server.send(SECOND, form)
    assert (asked.status, kb.revision) == (401, 5)
    again = filled(asked, token=kb.create_token(Actor("Mo"))[1])
    assert notices(server.send(each, again) for each in BOTH) == {"Recorded as revision 6."}
    assert (kb.revision, kb.count("challenge")) == (6, 4)
