"""Clients and servers for the API's tests."""

import json
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.testclient import TestClient

from graph_kb import Actor
from graph_kb_api.server.app import create_app
from graph_kb_api.shared.settings import Settings

ROOT = Path(__file__).resolve().parents[2]
# As the demo is, so that a test needs a token only where it is about one.
OPEN = {"is_open": True}
LOCAL = "http://127.0.0.1"


def token_for(kb, role="admin", kind="human", name=None):
    return kb.create_token(Actor(name or f"{kind}-{role}", kind, role))[1]


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def codes(response):
    return [error["extensions"]["code"] for error in response.get("errors", ())]


class Api:
    """The application, called in this process."""

    def __init__(self, kb, **settings):
        self.app = create_app(kb, Settings(**OPEN | settings))
        self.http = TestClient(self.app, base_url=LOCAL, follow_redirects=False)

    def post(self, query, token=None, **variables):
        body = {"query": query, "variables": variables}
        return self.http.post("/graphql", json=body, headers=bearer(token))

    def ask(self, query, token=None, **variables):
        return self.post(query, token, **variables).json()

    def data(self, query, token=None, **variables):
        response = self.ask(query, token, **variables)
        assert "errors" not in response, response["errors"]
        return response["data"]

    def send(self, records, token=None, options=""):
        headers = {"Content-Type": "application/x-ndjson", **bearer(token)}
        lines = "".join(json.dumps(record) + "\n" for record in records)
        return self.http.post("/import" + options, content=lines, headers=headers)

    @contextmanager
    def socket(self, token=None, headers=None):
        """A WebSocket that has sent `connection_init`."""
        address, protocols = "ws://127.0.0.1/graphql", ["graphql-transport-ws"]
        with self.http.websocket_connect(address, protocols, headers=headers or {}) as socket:
            socket.send_json({"type": "connection_init", "payload": bearer(token)})
            assert socket.receive_json() == {"type": "connection_ack"}
            yield socket


def over_socket(socket, query, **variables):
    """The response to a query or a mutation."""
    payload = {"query": query, "variables": variables}
    socket.send_json({"type": "subscribe", "id": "1", "payload": payload})
    message = socket.receive_json()
    if message["type"] == "error":
        return {"errors": message["payload"]}
    assert socket.receive_json()["type"] == "complete"
    return message["payload"]


@contextmanager
def listening(kb, state=None, **settings):
    """The application on a real loopback socket. Yields its host and port."""
    app = create_app(kb, Settings(poll_seconds=0.02, **OPEN | settings))
    for name, value in (state or {}).items():
        setattr(app.state, name, value)
    server = uvicorn.Server(uvicorn.Config(app, port=0, log_config=None, ws="websockets-sansio"))
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        while not server.started:
            assert thread.is_alive()
            time.sleep(0.01)
        yield f"127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()
