"""A WebSocket may close at any moment: its operations then stop, and nothing is logged."""

import asyncio
import json
from contextlib import aclosing

import pytest

from graph_kb_api.graphql.runtime import execution
from graph_kb_api.graphql.runtime.context import Context
from graph_kb_api.server.app import create_app
from graph_kb_api.shared.access import Caller, Gate
from graph_kb_api.shared.settings import Settings


@pytest.mark.parametrize("unsent", ["websocket.accept", "connection_ack", '"next"'])
def test_what_is_sent_to_a_client_that_has_left_is_dropped_quietly(local_kb, caplog, unsent):
    query = {"type": "subscribe", "id": "1", "payload": {"query": "{ revision }"}}
    scope = {
        "type": "websocket",
        "path": "/graphql",
        "query_string": b"",
        "headers": [(b"host", b"127.0.0.1"), (b"sec-websocket-protocol", b"graphql-transport-ws")],
        "subprotocols": ["graphql-transport-ws"],
    }
    lost = []

    async def run():
        incoming = asyncio.Queue()
        incoming.put_nowait({"type": "websocket.connect"})
        for message in ({"type": "connection_init"}, query):
            incoming.put_nowait({"type": "websocket.receive", "text": json.dumps(message)})

        async def send(message):
            if unsent in message.get("text", message["type"]):
                lost.append(message)
                incoming.put_nowait({"type": "websocket.disconnect", "code": 1006})
                raise OSError

        await asyncio.wait_for(
            create_app(local_kb, Settings(is_open=True))(scope, incoming.get, send), 60
        )

    asyncio.run(run())
    assert len(lost) == 1
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


def test_an_operation_stops_when_cancelled_just_as_a_step_ends(local_kb, monkeypatch):
    context = Context(local_kb, Gate(local_kb, Settings()), Settings(), Caller(None))

    async def run():
        async def finish_and_cancel(pool, work, *arguments):
            monkeypatch.undo()
            step = asyncio.get_running_loop().create_future()
            step.set_result(work(*arguments))
            task.cancel()
            return await step

        async def consume():
            async with aclosing(execution.stream(context, "{ revision }", None, None)) as results:
                return [result async for result in results]

        monkeypatch.setattr("graph_kb_api.shared.workers.in_pool", finish_and_cancel)
        task = asyncio.create_task(consume())
        await asyncio.wait([task])
        return task.cancelled()

    assert asyncio.run(run())
