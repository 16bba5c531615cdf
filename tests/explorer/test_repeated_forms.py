import re
from threading import Event

from starlette.testclient import TestClient

from graph_kb.control.cancellation import limited
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.server import middleware
from graph_kb_api.server.app import create_app
from graph_kb_api.shared.settings import Settings
from tests.samples import add, claim


def test_a_form_is_written_once_though_its_client_left_after_the_write(kb, monkeypatch):
    add(kb, claim("kelp"))
    app = create_app(kb, Settings(is_open=True))
    client = TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1))
    form = dict(
        re.findall(r'name="(form_key|form_id)" value="([^"]*)"', client.get("/console").text)
    )
    form["query"] = 'mutation { challenge(claim: "kelp", reason: "Why?") { __typename } }'
    left, render = Event(), PageRequest.render

    def leave_and_render(*arguments, **context):
        left.set()
        return render(*arguments, **context)

    with monkeypatch.context() as leaving:
        leaving.setattr(PageRequest, "render", leave_and_render)
        leaving.setattr(
            middleware, "limited", lambda own: limited(own._replace(should_stop=left.is_set))
        )
        client.post("/console", data=form)
    again = client.post("/console", data=form)
    assert (again.headers.get("X-Repeated"), kb.revision) == ("true", 2)
