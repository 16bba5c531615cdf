import pytest
from starlette.routing import Route
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from graph_kb import Actor, GraphKBError, InputError
from graph_kb_api.explorer.security import FORM_KEY_COOKIE
from graph_kb_api.server.app import create_app
from graph_kb_api.shared.access import AccessDeniedError, Caller, Gate
from graph_kb_api.shared.settings import Settings
from tests.api.support import LOCAL, Api, bearer, codes, over_socket, token_for
from tests.samples import claim

REVISION = {"query": "{ revision }"}
ELSEWHERE = "https://elsewhere.example"
RUN = {"is_open": False, "run_token": "made-for-this-run"}


@pytest.mark.parametrize("given", [None, "made-for-another-run"])
def test_every_route_needs_the_runs_token(scratch, given):
    api, answered = Api(scratch, **RUN), set()
    api.http.cookies.set(FORM_KEY_COOKIE, key := "0" * 32)
    for route in filter(lambda route: isinstance(route, Route), api.app.routes):
        for method in route.methods - {"HEAD"}:
            options = {"headers": bearer(given), "data": {"form_key": key}}
            if api.http.request(method, route.path, **options).status_code not in (401, 405):
                answered.add(route.path)
    assert answered == {"/health", "/ready", "/sign-in", "/sign-out"}
    assert "`graph-kb serve` prints" in api.post("{ revision }", given).text
    with pytest.raises(WebSocketDisconnect), api.socket(given):
        pass


def test_an_application_is_closed_by_default(scratch):
    http = TestClient(create_app(scratch), base_url=LOCAL)
    assert http.post("/graphql", json=REVISION).status_code == 401


def test_the_runs_token_is_the_local_admins_until_the_store_has_one(kb):
    api, token = Api(kb, **RUN), RUN["run_token"]
    assert api.data("{ viewer { name role } }", token)["viewer"] == {
        "name": "local",
        "role": "ADMIN",
    }
    assert api.send([claim()], token).status_code == 200
    assert not kb.has_tokens()
    stored = token_for(kb)
    assert api.post("{ revision }", token).status_code == 401
    for each in (token, stored):
        assert api.http.get("/", params={"token": each}).status_code == 401


def test_the_printed_address_signs_in_and_drops_its_token(scratch):
    http = Api(scratch, root_path="/kb", **RUN).http
    refused = http.get("/kb/?token=earlier")
    assert (refused.status_code, "earlier" in refused.text) == (401, False)
    assert (
        http.get("/kb/search?q=a&token=made-for-this-run").headers["Location"] == "/kb/search?q=a"
    )
    assert "local</bdi> · admin" in http.get("/kb/").text


def test_with_public_read_only_the_runs_token_writes(scratch):
    api = Api(scratch, public_read=True, **RUN)
    assert api.data("{ viewer { name } }") == {"viewer": None}
    assert api.send([claim()]).status_code == 401


def test_on_an_open_server_the_local_caller_is_an_admin(api):
    viewer = api.data("{ viewer { name kind role } }")["viewer"]
    assert viewer == {"name": "local", "kind": "HUMAN", "role": "ADMIN"}
    assert api.post("{ revision }", "a token of another store").status_code == 401


def test_the_first_token_closes_a_running_server_for_good(kb, api):
    with api.socket() as socket:
        token = token_for(kb, "reader")
        assert codes(over_socket(socket, "{ revision }")) == ["UNAUTHENTICATED"]
    assert api.data("{ viewer { role } }", token) == {"viewer": {"role": "READER"}}
    kb.revoke_token(kb.authenticate(token).id)
    for server in (api, Api(kb)):
        for response in (server.post("{ revision }"), server.post("{ revision }", token)):
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
        statuses = [server.http.get(path).status_code for path in ("/", "/metrics", "/ready")]
        assert statuses == [401, 401, 200]


def test_public_read_lets_anyone_read(scratch):
    token_for(scratch)
    api = Api(scratch, public_read=True)
    assert api.data("{ revision viewer { name } }") == {"revision": 0, "viewer": None}
    assert api.post("{ revision }", "wrong").status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": LOCAL}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Origin": ELSEWHERE}, 403),
        ({"Origin": "http://127.0.0.1:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
@pytest.mark.parametrize("cors_origins", [[], ["*"]])
def test_with_no_tokens_a_web_page_is_kept_out(scratch, headers, status, cors_origins):
    api = Api(scratch, cors_origins=cors_origins)
    assert api.http.post("/graphql", json=REVISION, headers=headers).status_code == status
    assert api.http.get("/", headers=headers).status_code == status
    if status == 403:
        with pytest.raises(WebSocketDisconnect), api.socket(headers=headers):
            pass


def test_with_no_tokens_another_machine_is_kept_out(scratch):
    # Only a label on a call in this process: no packet is sent.
    remote = TestClient(Api(scratch).app, base_url=LOCAL, client=("192.0.2.1", 1))
    assert remote.post("/graphql", json=REVISION).status_code == 403


@pytest.mark.parametrize("path", ["/graphql", "/import"])
def test_the_bodies_that_a_form_can_send_are_refused(scratch, path):
    response = Api(scratch).http.post(path, content="{}", headers={"Content-Type": "text/plain"})
    assert response.status_code == 415


def test_cors_is_off_unless_configured_and_never_opens_the_explorer(scratch):
    headers = {"Origin": ELSEWHERE, **bearer(token_for(scratch))}
    asking = {**headers, "Access-Control-Request-Method": "POST"}
    assert Api(scratch).http.options("/graphql", headers=asking).status_code == 403
    http = Api(scratch, cors_origins=[ELSEWHERE]).http
    for response in (
        http.options("/graphql", headers=asking),
        http.post("/graphql", json=REVISION, headers=headers),
        http.post("/graphql", json=REVISION, headers={"Origin": ELSEWHERE}),
    ):
        assert response.headers["Access-Control-Allow-Origin"] == ELSEWHERE
    own = {"Access-Control-Request-Headers": "apollographql-client-name, traceparent"}
    allowed = http.options("/graphql", headers=asking | own)
    assert allowed.status_code == 200
    assert "traceparent" in allowed.headers["Access-Control-Allow-Headers"]
    assert "--cors-origin" in http.post("/act", headers=headers).text
    assert "Access-Control-Allow-Origin" not in http.get("/", headers=headers).headers


def test_the_write_rate_is_each_tokens_own_and_spans_the_routes(scratch):
    api, one, other = Api(scratch, writes_per_minute=1), *(token_for(scratch) for _ in "12")
    api.app.state.gate._clock = lambda: 0
    assert api.send([claim()], one).status_code == 200
    refused = api.send([claim("d")], one)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "60")
    assert codes(api.ask("mutation { maintain { __typename } }", one)) == ["RATE_LIMITED"]
    assert api.data("{ revision }", one) == {"revision": 1}
    assert api.send([claim("d")], other).status_code == 200


def test_an_allowance_refills_up_to_its_limit(scratch):
    now, caller = [0], Caller(Actor("a"), "id")
    gate = Gate(scratch, Settings(writes_per_minute=2), clock=lambda: now[0])
    for now[0], writes in ((0, 2), (30, 1), (9000, 2)):
        for _ in range(writes):
            gate.admit_write(caller)
        with pytest.raises(AccessDeniedError):
            gate.admit_write(caller)


def test_a_secret_is_in_neither_the_store_nor_a_backup(kb, tmp_path):
    info, secret = kb.create_token(Actor("a-token-holder"))
    assert kb.authenticate(secret) == info
    assert kb.authenticate(secret + "x") is None
    assert secret not in repr(kb._store.tokens.all())
    kb.add(claim())
    kb.backup(tmp_path / "backup.jsonl")
    assert b"Finding c" in (backup := (tmp_path / "backup.jsonl").read_bytes())
    assert info.id.encode() not in backup


@pytest.mark.parametrize("name", ["policy", "local", "Local", " policy", "ｐｏｌｉｃｙ", "x" * 101])
def test_a_token_cannot_pose_as_the_engine(scratch, name):
    with pytest.raises(InputError):
        scratch.create_token(Actor(name))
    assert not scratch.has_tokens()


def test_a_given_secret_is_idempotent_and_stays_revoked(kb):
    actor, secret = Actor("first", "human", "admin"), "s" * 32
    info, _ = kb.create_token(actor, secret=secret)
    kb.revoke_token(info.id)
    assert kb.create_token(actor, secret=secret)[0].revoked_at
    assert (kb.authenticate(secret), len(kb.tokens())) == (None, 1)
    for other, given in ((Actor("second"), secret), (actor, "short")):
        with pytest.raises(InputError):
            kb.create_token(other, secret=given)


def test_only_an_admin_manages_tokens(scratch):
    curator = scratch.acting_as(Actor("c", "human", "curator"))
    for attempt in (curator.tokens, lambda: curator.create_token(Actor("d", "human", "admin"))):
        with pytest.raises(GraphKBError, match="Only an admin"):
            attempt()
