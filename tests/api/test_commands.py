import socket
from datetime import UTC, datetime, timedelta

import pytest

from graph_kb import KnowledgeBase
from tests.samples import add, claim


def test_query_prints_the_response(kb, location, cli):
    add(kb, claim())
    query = "query($id: ID!) { claim(id: $id) { status } }"
    run = cli("query", query, "--variables", '{"id": "c"}', "--db", location)
    assert (run.status, run.json) == (0, {"data": {"claim": {"status": "CANDIDATE"}}})
    wrong = cli("query", "{ nothing }", "--db", location)
    assert (wrong.status, len(wrong.json["errors"])) == (1, 1)
    assert cli("query", query, "--variables", "{", "--db", location).status == 2


def test_query_exits_1_when_a_write_is_refused(scratch, cli):
    mutation = 'mutation { challenge(claim: "absent", reason: "No.") { __typename } }'
    run = cli("query", mutation, "--db", scratch.location)
    assert (run.status, run.json) == (1, {"data": {"challenge": {"__typename": "Refused"}}})


@pytest.mark.parametrize("command", [["query", "{ revision }"], ["token", "list"], ["doctor"]])
def test_reading_a_missing_store_creates_nothing(cli, tmp_path, command):
    assert cli(*command, "--db", tmp_path / "absent.db").status == 3
    assert list(tmp_path.iterdir()) == []


def test_a_tokens_life(kb, location, cli):
    made = cli(
        "token", "create", "[bold]bot", "--kind", "ai", "--role", "curator", "--db", location
    )
    token = kb.authenticate(made.out.strip())
    assert (token.actor.kind, token.actor.role) == ("ai", "curator")
    listed = cli("token", "list", "--db", location).out
    assert token.id in listed
    assert "[bold]bot" in listed
    assert cli("token", "revoke", token.id, "--json", "--db", location).json["revoked_at"]
    assert kb.authenticate(made.out.strip()) is None
    assert cli("token", "revoke", "unknown", "--db", location).status == 2
    assert cli("token", "create", "", "--db", location).status == 2


def test_a_secret_from_the_environment_is_not_printed(scratch, cli, monkeypatch):
    command = ("token", "create", "root", "--secret-from", "FIRST", "--db", scratch.location)
    monkeypatch.delenv("FIRST", raising=False)
    assert cli(*command).status == 2
    monkeypatch.setenv("FIRST", "k" * 40)
    for run in (cli(*command), cli(*command, "--json")):
        assert run.status == 0
        assert "kkkk" not in run.out + run.err
    assert scratch.authenticate("k" * 40).actor.name == "root"


def test_serve_will_not_leave_loopback_without_tokens(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it tried to listen"))
    run = cli("serve", "--host", "0.0.0.0", "--public-read", "--db", tmp_path / "kb.db")
    assert run.status == 2
    assert "token create" in run.err


def test_serve_explains_an_origin_that_no_browser_would_send(cli, tmp_path):
    run = cli("serve", "--cors-origin", "app.example", "--db", tmp_path / "kb.db")
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    assert "https://app.example" in run.err


def test_serve_explains_a_port_in_use(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--port", taken.getsockname()[1], "--db", tmp_path / "kb.db")
    assert run.status == 2
    assert "another --port" in run.err


def test_doctor_finds_a_lockout_and_a_wrong_clock(kb, location, cli):
    add(kb, claim())
    assert cli("doctor", "--db", location).status == 0
    made = cli("token", "create", "ann", "--json", "--db", location).json
    kb.revoke_token(made["token"]["id"])
    with KnowledgeBase(location, clock=lambda: datetime.now(UTC) + timedelta(days=1)) as ahead:
        add(ahead, claim("d"))
    run = cli("doctor", "--json", "--db", location)
    failed = [check["name"] for check in run.json if check["result"] == "failed"]
    assert (run.status, failed) == (1, ["clock", "tokens"])
