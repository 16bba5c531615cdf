"""Starting and stopping the server."""

import json
import os
import re
import secrets
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import asdict, replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from starlette.applications import Starlette

from graph_kb import InputError, KnowledgeBase
from graph_kb_api.server.app import create_app
from graph_kb_api.server.metrics import SHARED_FOLDER_VARIABLE
from graph_kb_api.server.middleware import check_root_path
from graph_kb_api.shared.access import is_loopback
from graph_kb_api.shared.logs import log_config
from graph_kb_api.shared.settings import Settings
from graph_kb_api.shared.workers import end_reads_in

# How a worker process learns what to serve.
_HANDOVER_VARIABLE = "GRAPH_KB_WORKER"
_SHUTDOWN_SECONDS = 30
_SHUTDOWN_READ_SECONDS = 2
_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/*?#\s]+")


def serve(
    location: str,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    workers: int = 1,
    log_level: str = "info",
    state: Mapping[str, object] | None = None,
    **options: Any,
) -> None:
    """Serve a store, creating it if needed, until a signal. `options` are `Settings`.

    `state` is set on `app.state`, for the explorer; with several workers it must be JSON.
    """
    settings = Settings(**options)
    for origin in settings.cors_origins:
        if not _ORIGIN.fullmatch(origin):
            raise InputError(f"{origin!r} is not an origin; write it like https://app.example.")
    check_root_path(settings.root_path)
    # Loaded now, so that a model which cannot be loaded stops the server from starting.
    _ = settings.model
    with KnowledgeBase(location) as kb, ExitStack() as stack:
        has_tokens = kb.has_tokens()
        if not has_tokens and not is_loopback(host):
            raise InputError(
                "A store with no tokens is served only to its own machine. "
                "Run `graph-kb token create NAME --role admin` first, or listen on 127.0.0.1."
            )
        port = _free_port(host, port)
        address = f"[{host}]" if ":" in host else host
        if not has_tokens and not settings.is_open:
            settings = replace(settings, run_token=f"gkb_{secrets.token_urlsafe(32)}")
        url = f"http://{address}:{port}{settings.root_path}/"
        print(_greeting(url, settings), file=sys.stderr, flush=True)
        if workers > 1:
            folder = stack.enter_context(TemporaryDirectory(prefix="graph-kb-metrics-"))
            handover = json.dumps(
                {"location": location, "settings": asdict(settings), "state": state}
            )
            os.environ.update({_HANDOVER_VARIABLE: handover, SHARED_FOLDER_VARIABLE: folder})
        stack.enter_context(_returning_on_signals())
        uvicorn.run(
            f"{__name__}:worker_app" if workers > 1 else _app(kb, settings, state),
            factory=workers > 1,
            host=host,
            port=port,
            workers=workers,
            log_config=log_config(log_level),
            access_log=False,
            server_header=False,
            ws="websockets-sansio",
            ws_max_size=settings.max_body_bytes,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            timeout_worker_healthcheck=60,
        )


def _greeting(url: str, settings: Settings) -> str:
    if token := settings.run_token:
        return (
            f"Serving {url}?token={token}\n"
            "That address signs you in as an admin, until the server stops. Clients send:\n"
            f"Authorization: Bearer {token}"
        )
    return f"Serving {url}" + (" (open to everyone on this machine)" if settings.is_open else "")


def worker_app() -> Starlette:
    """The application of one of several worker processes."""
    handover = json.loads(os.environ[_HANDOVER_VARIABLE])
    kb = KnowledgeBase(handover["location"], create=False)
    return _app(kb, Settings(**handover["settings"]), handover["state"])


def _app(kb: KnowledgeBase, settings: Settings, state: Mapping[str, object] | None) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        _end_reads_on_signals()
        with kb:
            yield

    app = create_app(kb, settings)
    app.router.lifespan_context = lifespan
    for name, value in (state or {}).items():
        setattr(app.state, name, value)
    return app


def _end_reads_on_signals() -> None:
    """Makes SIGINT and SIGTERM end reads too. Uvicorn's own handlers wait for every request."""

    def handle(uvicorns: Callable[..., object], *arguments: object) -> None:
        end_reads_in(_SHUTDOWN_READ_SECONDS)
        uvicorns(*arguments)

    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, partial(handle, handler))


def _free_port(host: str, port: int) -> int:
    """Check that the port can be bound, to fail more clearly than Uvicorn. Port 0 picks one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        message = f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        raise InputError(message) from None


@contextmanager
def _returning_on_signals() -> Iterator[None]:
    """Absorb the signal that Uvicorn raises again after stopping, so that the store is closed."""
    is_main = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if is_main else None
    try:
        yield
    except KeyboardInterrupt:
        pass
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)
