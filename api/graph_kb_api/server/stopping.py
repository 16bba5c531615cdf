"""Stops a request's work when its client leaves, and bounds its wait for the write lock."""

import asyncio
import threading

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graph_kb.control.cancellation import WorkLimits, WorkStoppedError, limited


class StopAbandonedWork:
    """A server tells of a client that has left only to one who listens, so this always does."""

    def __init__(self, app: ASGIApp, lock_seconds: float) -> None:
        self._app, self._lock_seconds = app, lock_seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        has_left, messages = threading.Event(), asyncio.Queue[Message](1)

        async def listen() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await messages.put(message)
            has_left.set()
            while True:
                await messages.put(message)

        listening = asyncio.create_task(listen())
        try:
            with limited(WorkLimits(has_left.is_set, self._lock_seconds)):
                await self._app(scope, messages.get, send)
        except WorkStoppedError:
            raise ClientDisconnect from None
        finally:
            listening.cancel()
