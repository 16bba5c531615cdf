"""The middleware that every request passes through, the explorer's too."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Collection
from uuid import uuid4

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from graph_kb import InputError
from graph_kb.control.cancellation import WorkLimits, WorkStoppedError, limited
from graph_kb_api.server.metrics import Metrics
from graph_kb_api.shared.access import AccessDeniedError, Gate, is_local, is_same_origin
from graph_kb_api.shared.failures import Failure, failure_response
from graph_kb_api.shared.logs import request_id
from graph_kb_api.shared.settings import Settings

logger = logging.getLogger(__name__)

# CORS opens only these. They take no cookies, unlike the explorer's routes.
_API_PATHS = ("/graphql", "/import")
_PROBES = ("/health", "/ready")
_SAFE_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_ROOT_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


class Observe:
    """Gives a request its id, logs and counts it, and turns what it raises into a response."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        id = given if _SAFE_ID.fullmatch(given) else uuid4().hex
        request_id.set(id)
        start, status = time.perf_counter(), 0

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                headers["X-Request-ID"] = id
                headers.setdefault("X-Content-Type-Options", "nosniff")
            elif not status:
                status = 101 if message["type"] == "websocket.accept" else 403
            try:
                await send(message)
            except OSError:
                # The client has left. After a socket is accepted, Starlette handles that itself.
                if message["type"] == "websocket.accept":
                    raise ClientDisconnect from None
                raise

        try:
            await self._app(scope, receive, send_marked)
        except ClientDisconnect:
            status = 499
        except Exception as error:
            response = failure_response(error)
            if not status:
                answer = response if scope["type"] == "http" else WebSocketClose(1008)
                await answer(scope, receive, send_marked)
        finally:
            self._record(scope, status, time.perf_counter() - start)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's pattern, not the path, so that callers cannot create new labels.
        route = getattr(scope.get("route"), "path", "other")
        self._metrics.requests.labels(route, status).inc()
        if scope["type"] == "http":
            self._metrics.seconds.labels(route).observe(seconds)
        caller = scope.get("state", {}).get("caller")
        fields = {
            "method": scope.get("method", "WEBSOCKET"),
            "path": scope["path"],
            "status": status,
            "ms": round(seconds * 1000, 1),
            "actor": caller and caller.actor and caller.actor.name,
            "token": caller and caller.token_id,
        }
        level = logging.DEBUG if route in _PROBES and status == 200 else logging.INFO
        logger.log(level, "request", extra={"fields": fields})


class CheckSite:
    """Keeps other sites' pages out, except from the API where CORS is set up for them."""

    def __init__(self, app: ASGIApp, gate: Gate, settings: Settings) -> None:
        self._app, self._gate, self._origins = app, gate, settings.cors_origins
        self._with_cors = CORSMiddleware(
            app,
            allow_origins=self._origins,
            allow_methods=["POST"],
            # Clients add their own, for tracing or to name themselves.
            allow_headers=["*"],
            expose_headers=["X-Request-ID", "Retry-After"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or route_path(scope) in _PROBES:
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        if not is_local(connection):
            await run_in_threadpool(self._gate.check_host, connection)
        if is_same_origin(connection) or scope.get("method") in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        is_listed = "*" in self._origins or connection.headers["origin"] in self._origins
        if not (is_listed and route_path(scope) in _API_PATHS):
            message = "Pages of other sites may not call this server; list one with --cors-origin."
            raise AccessDeniedError(403, message)
        return await self._with_cors(scope, receive, send)


class ExplainBodyLimit:
    """Replaces the bare 413 of Starlette's body limiter by a JSON error that names the limit."""

    def __init__(self, app: ASGIApp, most: int) -> None:
        self._app = app
        message = f"The body is over {most:,} bytes; split it, or use `graph-kb import`."
        self._failure = Failure(413, "LIMIT_EXCEEDED", message)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_replaced = False

        async def send_explained(message: Message) -> None:
            nonlocal is_replaced
            if message["type"] == "http.response.start" and message["status"] == 413:
                is_replaced = True
                await self._failure.response()(scope, receive, send)
            elif not is_replaced:
                await send(message)

        await self._app(scope, receive, send_explained)


class StopAbandonedWork:
    """Stops a request's work when its client leaves, and bounds its wait for the write lock.

    It keeps reading from the connection, since ASGI reports a disconnect only to a reader.
    """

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


def check_root_path(root: str) -> None:
    if not _ROOT_PATH.fullmatch(root):
        raise InputError(
            f"{root!r} is not a root path; write it like /kb, in letters, digits and . _ ~ -"
        )
    if root == "/static":
        raise InputError("The explorer's own files are under /static; choose another root path.")


def route_path(scope: Scope) -> str:
    """A request's path, without the sub-path."""
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))


class UnderRootPath:
    """Puts each request under the sub-path, whether or not the proxy has taken it off."""

    def __init__(self, app: ASGIApp, root: str, routes: Collection[str]) -> None:
        self._app, self._root, self._routes = app, root, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._root and scope["type"] != "lifespan":
            path = scope["path"]
            if path == self._root and path not in self._routes:
                path += "/"
            elif not path.startswith(f"{self._root}/"):
                path = self._root + path
            scope = {**scope, "root_path": self._root, "path": path}
        await self._app(scope, receive, send)
