"""Limits, errors, and what an operator sees."""

import json
import logging
import threading
import tracemalloc

import pytest
from starlette.websockets import WebSocketDisconnect

from graph_kb import Snapshot, StoreError
from graph_kb_api.demo import load_sample
from graph_kb_api.graphql.runtime import execution
from graph_kb_api.graphql.schema import executable
from graph_kb_api.graphql.types.fields import cost_of
from graph_kb_api.shared.logs import JsonFormatter
from tests.api.large_claim import object_types, selection
from tests.api.support import Api, bearer, codes, over_socket, token_for
from tests.effort import slow
from tests.samples import add, claim, document, evidence, sources

NESTED = "{ claims(first: 999) { nodes { mentions(first: 999) { nodes { id } } } } }"
DOUBLING = "{ ...f0 } fragment f40 on Query { revision }" + "".join(
    f" fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(40)
)
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("limit", "query"),
    [
        ("max_depth", "{ revisionByNumber(number: 1) " + "{ next " * 19 + "{ number }" + "}" * 20),
        ("max_depth", "{ node(id: " + "[" * 1400 + "]" * 1400 + ") { id } }"),
        ("max_aliases", "{" + " ".join(f"a{n}: revision" for n in range(51)) + "}"),
        ("max_tokens", "{" + " revision" * 3000 + "}"),
        ("max_cost", NESTED),
        ("max_cost", DOUBLING),
        ("max_cost", "{ claims(first: 500) { nodes { fragility { toNone { size } } } } }"),
        ("max_cost", "{ documents(first: 500) { nodes { citedBy { totalCount } } } }"),
        ("max_page_size", "{ claims(first: 1001) { totalCount } }"),
        ("max_page_size", "{ claims(first: -1) { totalCount } }"),
        ("max_page_size", "query($n: Int = 1001) { claims(first: $n) { totalCount } }"),
        ("max_page_size", "query($big: Int) { claims(first: $big) { totalCount } }"),
    ],
    ids=lambda value: value[:20],
)
def test_a_query_over_a_limit_is_refused_before_it_runs(scratch, limit, query):
    api = Api(scratch)
    with api.socket() as socket:
        for response in (api.ask(query, big=1e4), over_socket(socket, query, big=1e4)):
            assert "data" not in response
            (error,) = response["errors"]
            assert error["extensions"] == {"code": "LIMIT_EXCEEDED", "limit": limit}


def test_lists_longer_than_was_estimated_are_stopped(scratch):
    add(scratch, [claim(f"c{n}") for n in range(30)])
    query = "{ claims { nodes { addedIn { records { nodes { id } } } } } }"
    assert len(Api(scratch, max_rows=930).data(query)["claims"]["nodes"]) == 30
    assert Api(scratch, max_rows=929).ask(query)["errors"][0]["extensions"]["limit"] == "max_rows"


QUOTES = "{ allEvidence(first: 300) { nodes { document { %s } } } }"


@pytest.fixture
def long_document(scratch):
    text = "".join(f"Line {n} of a long text. " for n in range(300)).ljust(10**6, "x")
    quotes = (evidence(f"e{n}", document="d", quote=f"Line {n} of a") for n in range(300))
    add(scratch, sources("s"), document("d", "s", text=text), list(quotes))
    return scratch


@pytest.mark.parametrize("fields", ["text", " ".join(f"a{n}: text" for n in range(50))], ids=len)
def test_a_large_answer_is_refused_before_it_is_built(long_document, fields):
    api = Api(long_document)
    tracemalloc.start()
    try:
        with api.socket() as socket:
            for response in (api.ask(QUOTES % fields), over_socket(socket, QUOTES % fields)):
                (error,) = response["errors"]
                assert error["extensions"] == {
                    "code": "LIMIT_EXCEEDED",
                    "limit": "max_answer_bytes",
                }
                assert not response.get("data")
        assert tracemalloc.get_traced_memory()[1] < 64 * 2**20
    finally:
        tracemalloc.stop()
    assert len(api.data('{ document(id: "d") { text } }')["document"]["text"]) == 10**6


def test_the_limit_counts_the_bytes_that_are_sent(scratch):
    add(scratch, [claim(f"c{n}", f'"漢字" {n} é', attributes={"a": "b" * 99}) for n in range(40)])
    query = "{ claims { nodes { aLongAlias: text confidence attributes negated __typename } } }"
    size = len(Api(scratch).post(query).content)
    assert "errors" not in Api(scratch, max_answer_bytes=size * 1.02).ask(query)
    assert codes(Api(scratch, max_answer_bytes=size * 0.98).ask(query)) == ["LIMIT_EXCEEDED"]


def test_a_mutation_whose_answer_is_too_large_says_that_it_wrote(scratch):
    add(scratch, claim())
    challenge = 'challenge(claim: "c", reason: "No.") { __typename }'
    query = f"mutation {{ {challenge} neverRun: {challenge} }}"
    (error,) = Api(scratch, max_answer_bytes=20).ask(query)["errors"]
    assert ("wrote before that point stands" in error["message"], scratch.revision) == (True, 2)


def test_a_list_that_is_not_paged_counts_towards_the_rows(scratch):
    add(scratch, sources("a b c"), document("d", "a b c"))
    query = '{ document(id: "d") { sources { id } } }'
    assert Api(scratch, max_rows=3).data(query)
    assert Api(scratch, max_rows=2).ask(query)["errors"][0]["extensions"]["limit"] == "max_rows"


@pytest.mark.parametrize(
    "root", ["documents", *slow("claims", "sources", "allEvidence", "actions")]
)
def test_a_field_that_reads_once_for_each_row_has_a_cost(scratch, monkeypatch, root):
    load_sample(scratch)
    api, reads, context = Api(scratch, max_cost=10**9), [], Snapshot._context
    monkeypatch.setattr(Snapshot, "_context", lambda self: reads.append(1) or context(self))
    # A snapshot knows its revision without a read.
    monkeypatch.setattr(Snapshot, "revision", property(lambda self: context(self).view.revision))
    (page,) = object_types(executable.query_type.fields[root].type)
    for type in object_types(page.fields["nodes"].type):
        for name, field in type.fields.items():
            own = selection(field, name, "__typename" if object_types(field.type) else "", 2)
            reads.clear()
            rows = api.data(f"{{ {root}(first: 30) {{ nodes {{ ... on {type} {{ {own} }} }} }} }}")
            if len(reads) >= len(rows[root]["nodes"]) > 8:
                assert cost_of(field).points, f"{type}.{name}"


def test_the_cost_follows_the_page_sizes(scratch):
    query = "query($n: Int) { claims(first: $n) { totalCount nodes { id text } } }"
    api = Api(scratch, max_cost=2 + 10 * 3)
    assert api.data(query, n=10)["claims"]["totalCount"] == 0
    assert "cost is 35" in api.ask(query, n=11)["errors"][0]["message"]


@pytest.mark.parametrize("path", ["/graphql", "/import", "/act"])
def test_a_large_body_is_refused_whether_or_not_it_says_its_size(scratch, path):
    types = {"/import": "application/x-ndjson", "/act": "application/x-www-form-urlencoded"}
    headers = {"Content-Type": types.get(path, "application/json")}
    http = Api(scratch, max_body_bytes=100).http
    for body in (b" " * 101, iter([b" " * 60] * 2)):
        response = http.post(path, content=body, headers=headers)
        assert response.status_code == 413
        assert "over 100 bytes" in response.text


def test_a_slow_query_is_answered_for_and_stops_reading(scratch, monkeypatch):
    release, finished, reads = threading.Event(), threading.Event(), []
    api = Api(scratch, request_seconds=0.5)
    monkeypatch.setattr(Snapshot, "queue", lambda *_, **page: release.wait() and [])
    monkeypatch.setattr(Snapshot, "count", lambda *_: reads.append(1))
    resolve = execution._resolve

    def watched(*arguments):
        try:
            return resolve(*arguments)
        finally:
            finished.set()

    monkeypatch.setattr(execution, "_resolve", watched)
    response = api.ask("{ queue { totalCount } sources { totalCount } }")
    assert response["errors"][0]["extensions"]["limit"] == "request_seconds"
    assert api.http.get("/ready").status_code == 200
    release.set()
    assert finished.wait(30)
    assert reads == []


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('{"query": "{ revison }"}', 200, "Did you mean"),
        ('{"query": "{"}', 200, "Syntax Error"),
        ('{"query": "query a { revision } query b { revision }"}', 200, "operationName"),
        ('{"query": "query($n: Int!) { claims(first: $n) { totalCount } }"}', 200, "$n"),
        ('{"query": "subscription { verdictChanged { changed } }"}', 200, "WebSocket"),
        ('{"query": "{ revision }", "variables": []}', 200, "must be an object"),
        (json.dumps({"query": "{" + " revision" * 2990 + "}"}), 200, "repeat fewer"),
        ('{"query": 1}', 200, "must be text"),
        ("{}", 200, "must be text"),
        ('{"query": "\\ud800"}', 400, "not valid JSON"),
        ("[" * 5000, 400, "not valid JSON"),
        ("[]", 400, "one object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_explained(scratch, body, status, words):
    http = Api(scratch).http
    response = http.post("/graphql", content=body, headers=JSON)
    assert (response.status_code, codes(response.json())) == (status, ["BAD_REQUEST"])
    assert words in response.json()["errors"][0]["message"]
    newer = {**JSON, "Accept": "application/graphql-response+json"}
    assert http.post("/graphql", content=body, headers=newer).status_code == 400


@pytest.mark.parametrize(
    "message",
    ["[]", "{", '{"type": "subscribe", "id": [], "payload": {}}', '{"type": "%s"}' % ("x" * 200)],
)
def test_a_malformed_socket_message_closes_it_cleanly(scratch, message):
    with Api(scratch).socket() as socket:
        socket.send_text(message)
        with pytest.raises(WebSocketDisconnect) as closed:
            socket.receive_json()
    assert closed.value.code == 4400


@pytest.mark.parametrize(
    ("fault", "code", "status"),
    [(KeyError, "INTERNAL_ERROR", 500), (StoreError, "STORE_UNAVAILABLE", 503)],
)
def test_a_fault_is_logged_and_masked(scratch, monkeypatch, caplog, fault, code, status):
    def fail(*_, **__):
        raise fault("/secret/path")

    api = Api(scratch)
    monkeypatch.setattr(Snapshot, "queue", fail)
    monkeypatch.setattr(type(scratch), "import_json_lines", fail)
    responses = api.post("{ queue { totalCount } }"), api.send([])
    assert [response.status_code for response in responses] == [200, status]
    for response in responses:
        assert codes(response.json()) == [code]
        assert "secret" not in response.text
        assert response.headers["X-Request-ID"] in response.text
    assert caplog.text.count("/secret/path") >= 2


def test_health_outlives_the_store_and_readiness_does_not(kb, api):
    assert api.http.get("/ready").status_code == 200
    kb.close()
    assert [api.http.get(path).status_code for path in ("/health", "/ready")] == [200, 503]


def test_a_request_is_logged_as_json_without_its_secret(scratch, caplog):
    api, token = Api(scratch), token_for(scratch, name="ann")
    caplog.set_level(logging.INFO, "graph_kb_api")
    caplog.handler.setFormatter(JsonFormatter())
    headers = {"X-Request-ID": "abc-1", **bearer(token)}
    api.http.post("/graphql", json={"query": "{ revision }"}, headers=headers)
    expected = {"request_id": "abc-1", "path": "/graphql", "status": 200, "actor": "ann"}
    assert json.loads(caplog.text).items() >= expected.items()
    assert token not in caplog.text
    assert api.http.get("/health", headers={"X-Request-ID": "a b"}).headers["X-Request-ID"] != "a b"


def test_metrics_count_routes_and_errors(scratch):
    api = Api(scratch)
    api.ask("{ nothing }")
    api.http.get("/made-up")
    text = api.http.get("/metrics").text
    assert 'graph_kb_requests_total{route="/graphql",status="200"} 1.0' in text
    assert 'graph_kb_graphql_errors_total{code="BAD_REQUEST"} 1.0' in text
    assert "made-up" not in text


def test_a_browser_is_sent_to_the_console_and_a_get_runs_nothing(scratch):
    http, address = Api(scratch).http, "/graphql?query={revision}"
    assert http.get(address, headers={"Accept": "text/html"}).headers["Location"] == "/console"
    assert http.get(address).status_code == 405
