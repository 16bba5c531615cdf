"""Every field and page of a large claim can be stopped at any point. Work is counted in calls."""

import signal
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import graphql
import httpx
import pytest
from starlette.routing import Route

from graph_kb import KnowledgeBase
from graph_kb.control.cancellation import WorkLimits, WorkStoppedError, limited
from graph_kb_api.explorer.pages.analyses import TABLES, TABS
from graph_kb_api.graphql.runtime import execution
from graph_kb_api.graphql.schema import executable
from graph_kb_api.server.app import create_app
from graph_kb_api.shared import workers
from tests.api.large_claim import field_queries, fill
from tests.api.support import Api, bearer, token_for

REPORTS = 150
# About a tenth of a second's work.
MOST_CALLS_UNCHECKED = 150_000
# After a stop, each GraphQL field that has begun must also be ended.
MOST_CALLS_AFTER_A_STOP = 200_000
ROOMY = {"max_aliases": 10**4, "max_cost": 10**15, "max_tokens": 10**5, "max_rows": 10**7}
QUERIES = field_queries()
NOT_PAGES = ("/graphql", "/health", "/ready", "/metrics")


def pages():
    with KnowledgeBase() as kb:
        routes = create_app(kb).routes
    paths = [r.path for r in routes if isinstance(r, Route) and "GET" in r.methods]
    own = {"/amend": "id=d0", "/retract": "id=s0", "/decide": "id=s0&action=merge&with=s1"}
    own["/options"] = "id=s0&q=kelp"
    own |= {"/cite-documents": "id=d0", "/name-sources": "id=d0"}
    own["/attributions"] = "id=d0&start=0&end=4"
    own |= {"/groups": "by=design", "/published": "since=1900"}
    return [
        *(f"{path}?{own.get(path, 'id=c')}" for path in paths if path not in NOT_PAGES),
        *(f"/claim?id=c&view={view}&by=design" for view in TABS),
        *(f"/figure.svg?id=c&view={view}" for view in ("timeline", "breakdown", "overlap")),
        *(f"/table?name={name}&id={'d0' if 'retr' in name else 'c'}" for name in TABLES),
        *("/table?id=c&format=xlsx", "/what-if?without=s0", "/record?id=d0", "/search?q=kelp"),
    ]


class Watch:
    """Counts the calls between a worker's checks for a stop, and can hold it at one of them."""

    def __init__(self, hold_at=None):
        self.hold_at, self.checks, self.calls, self.longest = hold_at, 0, 0, (0, "")
        self.calls_after_stop, self.running = 0, threading.Lock()

    def count(self, frame, event, argument):
        self.calls += event in ("call", "c_call")

    def note_stretch(self):
        if self.calls > max(self.longest[0], MOST_CALLS_UNCHECKED):
            self.longest = self.calls, "".join(traceback.format_stack(limit=9)[:-2])
        self.calls = 0

    @contextmanager
    def limited(self, limits):
        def should_stop():
            self.checks += 1
            if self.hold_at is None:
                self.note_stretch()
            elif self.checks < self.hold_at:
                # The check at which the work stops must not depend on the machine's speed.
                return False
            else:
                while not limits.should_stop():
                    time.sleep(0.005)
                self.checks += self.hold_at
                sys.setprofile(self.count)
            return limits.should_stop()

        if not threading.current_thread().name.startswith("graph-kb"):
            with limited(limits):
                yield
            return
        with self.running, limited(limits._replace(should_stop=should_stop)):
            sys.setprofile(self.count if self.hold_at is None else None)
            try:
                yield
            finally:
                sys.setprofile(None)
                self.note_stretch()


@pytest.fixture(scope="module")
def large():
    with KnowledgeBase() as kb:
        fill(kb, REPORTS)
        # Imports and templates are loaded once, and cannot be stopped.
        api = Api(kb, request_seconds=3600)
        for path in ("/report?id=c", "/table?id=c&format=xlsx", "/claim?id=c"):
            api.http.get(path)
        yield kb


def assert_stops(kb, monkeypatch, ask):
    """Returns the answer of a run that is not stopped."""
    monkeypatch.setattr(workers, "limited", (whole := Watch()).limited)
    answer = ask(Api(kb, request_seconds=3600, **ROOMY))
    halted, text = whole, ""
    # A cache may shorten the second run, so that it ends before the check at which it is held.
    while "took over" not in text:
        assert halted.checks
        monkeypatch.setattr(workers, "limited", (halted := Watch(halted.checks // 2 or 1)).limited)
        text = ask(Api(kb, request_seconds=0.1, **ROOMY)).text
        assert "took over" in text or halted.checks < halted.hold_at
    with halted.running:
        for watch, most in ((whole, MOST_CALLS_UNCHECKED), (halted, MOST_CALLS_AFTER_A_STOP)):
            calls, where = watch.longest
            assert calls <= most, where
    return answer


@pytest.mark.slow
@pytest.mark.parametrize("name", QUERIES)
def test_every_field_stops_at_the_time_limit(large, monkeypatch, name):
    # Parsing is bounded by `max_tokens`. Doing it first keeps it out of the count.
    prepared = execution.prepare(Api(large, **ROOMY).app.state.settings, QUERIES[name], {}, None)
    monkeypatch.setattr(execution, "prepare", lambda *_: prepared)
    answer = assert_stops(large, monkeypatch, lambda api: api.post(QUERIES[name]))
    assert "errors" not in answer.json()


@pytest.mark.slow
@pytest.mark.parametrize("address", pages())
def test_every_page_stops_at_the_time_limit(large, monkeypatch, address):
    assert Api(large, request_seconds=3600).http.get(address, follow_redirects=True).is_success
    assert_stops(large, monkeypatch, lambda api: api.http.get(address, follow_redirects=True))


def test_the_queries_select_every_field_that_can_be_read():
    selected, types = set(), graphql.TypeInfo(executable)

    class Collect(graphql.Visitor):
        def enter_field(self, node, *_):
            selected.add((types.get_parent_type().name, node.name.value))

    for query in QUERIES.values():
        graphql.visit(graphql.parse(query), graphql.TypeInfoVisitor(types, Collect()))
    readable = graphql.GraphQLSchema(executable.query_type).type_map.values()
    objects = [t for t in readable if graphql.is_object_type(t) and not t.name.startswith("__")]
    assert {(t.name, name) for t in objects for name in t.fields} - selected == set()


def test_influence_stops_between_its_recounts(kb):
    fill(kb, 30)
    database, reads = type(kb._store._database), []
    with pytest.MonkeyPatch.context() as patch:
        query = database.query
        patch.setattr(database, "query", lambda *a, **o: reads.append(1) or query(*a, **o))
        kb.influence("c")
        reads.clear()
        kb.influence("c")
        last = len(reads)
        reads.clear()
        patch.setattr(database, "query", lambda *a, **o: (query(*a, **o), reads.append(1))[0])
        with limited(WorkLimits(lambda: len(reads) == last)), pytest.raises(WorkStoppedError):
            kb.influence("c")


ENDLESS_SERVER = """
import sys
from graph_kb import Snapshot
from graph_kb_api.cli import main

def influence(snapshot, claim, once=Snapshot.influence, **options):
    print("begun", flush=True)
    while True:
        once(snapshot, claim, **options)

Snapshot.influence = influence
main()
"""


def test_a_busy_server_answers_and_sigterm_ends_its_reads(local_kb):
    fill(local_kb, 30)
    query = {"query": '{ claim(id: "c") { influence(first: 200) { label } } }'}
    command = [sys.executable, "-c", ENDLESS_SERVER, "serve", "--db", local_kb.location]
    command += ["--port", "0", "--request-seconds", "3600", "--log-level", "error"]
    headers, pipe = bearer(token_for(local_kb)), subprocess.PIPE
    with (
        subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as server,
        httpx.Client(
            base_url=server.stderr.readline().split()[1],
            headers=headers,
            timeout=120,
            transport=httpx.HTTPTransport(retries=8),
        ) as http,
        ThreadPoolExecutor(20) as clients,
    ):
        try:
            page = clients.submit(http.get, "/claim?id=c&view=influence")
            server.stdout.readline()
            asked = clients.submit(http.post, "/graphql", json=query)
            server.stdout.readline()
            # More than there are threads for ordinary reads.
            for _ in range(18):
                clients.submit(http.post, "/graphql", json=query)
            assert http.post("/graphql", json={"query": "{ revision }"}).json()["data"]
            server.send_signal(signal.SIGTERM)
            for answer in (page.result(), asked.result()):
                assert (answer.status_code, "shutting down" in answer.text) == (503, True)
            assert (server.wait(120), server.stderr.read()) == (0, "")
        finally:
            server.kill()
